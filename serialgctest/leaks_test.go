package serialgctest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/serialgctest"
)

// A witness keeps the errors that would fail its test.
type witness struct {
	testing.TB
	errors strings.Builder
}

func (w *witness) Errorf(format string, args ...any) { fmt.Fprintf(&w.errors, format+"\n", args...) }

var handles = serialgc.DefineHandle[int]()

func nothing(*serialgc.Mutator) error { return nil }

func TestNoLeaksNamesWhatIsLeftBehind(t *testing.T) {
	text := func(m *serialgc.Mutator) serialgc.Ref[serialgc.String] { return serialgc.Strings.New(m, "") }
	for kind, leak := range map[string]func(*testing.T, *serialgc.Mutator){
		"scoped roots":     func(_ *testing.T, m *serialgc.Mutator) { serialgc.Keep(m, text(m)) },
		"persistent roots": func(_ *testing.T, m *serialgc.Mutator) { serialgc.Persist(m, text(m)) },
		"stacks":           func(_ *testing.T, m *serialgc.Mutator) { serialgc.NewStack(m, 1) },
		"handles":          func(_ *testing.T, m *serialgc.Mutator) { serialgc.Persist(m, handles.New(m, 1)) },
		"cleaners": func(_ *testing.T, m *serialgc.Mutator) {
			serialgc.AddCleaner(m, serialgc.Persist(m, text(m)).Get(m), nothing)
		},
		"mutators": func(t *testing.T, m *serialgc.Mutator) {
			heap, entered := m.Heap(), make(chan struct{})
			go heap.Do(func(m *serialgc.Mutator) error { //nolint:errcheck // it only waits
				m.Blocking(func() { close(entered); <-t.Context().Done() })
				return nil
			})
			m.Blocking(func() { <-entered })
		},
	} {
		t.Run(kind, func(t *testing.T) {
			serialgctest.Run(t, small, func(t *testing.T, heap *serialgc.Heap) {
				w := &witness{TB: t}
				err := heap.Do(func(m *serialgc.Mutator) error {
					defer serialgctest.NoLeaks(w, heap)()
					leak(t, m)
					return nil
				})
				if err != nil || !strings.Contains(w.errors.String(), "number of "+kind+" has grown") {
					t.Errorf("got %v and: %s", err, &w.errors)
				}
			})
		})
	}
}

func TestNoLeaksPassesWhatCleanersRelease(t *testing.T) {
	serialgctest.Run(t, small, func(t *testing.T, heap *serialgc.Heap) {
		defer serialgctest.NoLeaks(t, heap)()
		err := heap.Do(func(m *serialgc.Mutator) error {
			last := serialgc.Keep(m, handles.New(m, 0))
			for i := range 5 {
				held := serialgc.Persist(m, last.Get(m))
				last.Set(m, handles.New(m, i))
				serialgc.AddCleaner(m, last.Get(m), func(m *serialgc.Mutator) error { held.Release(m); return nil })
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestAKeptMutatorPanicsDuringALaterDo(t *testing.T) {
	serialgctest.Run(t, small, func(t *testing.T, heap *serialgc.Heap) {
		var kept *serialgc.Mutator
		_ = heap.Do(func(m *serialgc.Mutator) error { kept = m; return nil })
		err := heap.Do(func(m *serialgc.Mutator) error {
			innocent := serialgc.Strings.New(m, "innocent")
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, "after its Do returned") || !serialgc.Strings.Equal(m, innocent, "innocent") {
					t.Errorf("got the panic %s", got)
				}
			}()
			serialgc.Strings.New(kept, "guilty")
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}
