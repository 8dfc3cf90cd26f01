package serialgc_test

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/serialgctest"
)

const (
	withTrail = " -XX:+VerifyMutators"
	blame     = "It was made stale by "
)

// staleUse returns what a use of n panics with.
func staleUse(t *testing.T, m *mutator, n nodeRef) error {
	t.Helper()
	err, _ := panicOf(func() { node.Value.Get(m, n) }).(error)
	wantError(t, err, serialgc.ErrMisuse, "stale reference")
	return err
}

func wantNoBlame(t *testing.T, err error) {
	t.Helper()
	if strings.Contains(err.Error(), blame) {
		t.Errorf("a call is named in: %v", err)
	}
}

// here returns its caller's file and line, as a panic spells them.
func here() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("\n\t%s:%d ", file, line)
}

func TestStalePanicIsAsCertainOfItsCauseAsItCanBe(t *testing.T) {
	for flags, want := range map[string]struct{ own, foreign string }{
		smallest:             {"it was most likely obtained before a call", "another mutator or heap, or else from before"},
		smallest + withTrail: {"it was obtained before a call", "another mutator or heap, and each Do has its own"},
	} {
		inHeap(t, flags, func(_ *serialgc.Heap, m *mutator) {
			n := node.New(m)
			m.Blocking(func() { wantWords(t, staleUse(t, m, n).Error(), "no Ref is good", "inside Blocking") })
			wantWords(t, staleUse(t, m, n).Error(), want.own, "Keep", "arguments in order", "SetIn")

			// One heap in a thousand has stamps that are near by chance.
			var texts string
			for range 4 {
				do(t, newHeap(t, flags), func(other *mutator) {
					err := staleUse(t, other, n)
					wantNoBlame(t, err)
					texts += err.Error()
				})
			}
			wantWords(t, texts, want.foreign, "Persist")
		})
	}
}

func TestStalePanicNamesTheCall(t *testing.T) {
	var (
		lock    serialgc.Mutex
		lists   = collections.DefineList[int64]()
		handles = serialgc.DefineHandle[int]()
		nothing = func(*mutator) error { return nil }
	)
	config := serialgc.Config{MaxHeapSize: 2 * mb}
	serialgctest.Run(t, config, func(t *testing.T, h *serialgc.Heap) {
		other := newHeap(t, smallest)
		do(t, h, func(m *mutator) {
			for _, tc := range []struct {
				function, line string
				call           func()
			}{
				{"serialgc.Type.New", here(), func() { node.New(m) }},
				{"serialgc.ArrayType.New", here(), func() { byteArray.New(m, 1) }},
				{"serialgc.ArrayType.New", here(), func() { byteArray.New(m, 100*kb) }},
				{"serialgc.ArrayType.New", here(), func() { _ = m.Try(func() error { byteArray.New(m, math.MaxInt); return nil }) }},
				{"serialgc.StringType.FromBytes", here(), func() { serialgc.Strings.FromBytes(m, nil) }},
				{"serialgc.HandleType.New", here(), func() { handles.New(m, 0) }},
				{"collections.ListType.New", here(), func() { lists.New(m) }},
				{"serialgc.Mutator.Reserve", here(), func() { m.Reserve(0) }},
				{"serialgc.Mutator.Reserve", here(), func() { m.Reserve(100 * kb) }},
				{"serialgc.Mutator.Safepoint", here(), func() { m.Safepoint() }},
				{"serialgc.Mutator.Blocking", here(), func() { m.Blocking(func() {}) }},
				{"serialgc.Mutator.AwaitCleaners", here(), func() { m.AwaitCleaners() }},
				{"serialgc.Mutator.CollectYoung", here(), func() { m.CollectYoung() }},
				{"serialgc.Mutator.Dump", here(), func() { _ = m.Dump(io.Discard) }},
				{"serialgc.Charge", here(), func() { serialgc.Charge(m, node.Take(m), 1) }},
				{"serialgc.Mutex.Lock", here(), func() { lock.Lock(m); lock.Unlock() }},
				{"serialgc.Heap.Do", here(), func() { _ = h.Do(nothing) }},
				{"serialgc.Heap.DoContext", here(), func() { _ = other.DoContext(context.Background(), nothing) }},
				{"serialgc.Heap.Verify", here(), func() { _ = h.Verify() }},
				{"serialgc.Heap.Close", here(), func() { _ = other.Close() }},
			} {
				// An allocation that fits in reserved room is to be named too.
				m.Reserve(kb)
				n := node.Take(m)
				caller := func() string { tc.call(); return here() }()
				makeGarbage(m, 10*node.Size())
				wantWords(t, staleUse(t, m, n).Error(), blame+tc.function+", called from"+tc.line, caller)
			}
		})
	})
}

func TestStalePanicNamesNoCallOnceTheRecordIsGone(t *testing.T) {
	inHeap(t, smallest+withTrail, func(_ *serialgc.Heap, m *mutator) {
		n := node.New(m)
		makeGarbage(m, 1000*node.Size())
		wantWords(t, staleUse(t, m, n).Error(), blame)
		makeGarbage(m, 100*node.Size())
		wantNoBlame(t, staleUse(t, m, n))
	})
}

func TestStalePanicMayBePrintedLaterAndElsewhere(t *testing.T) {
	var err error
	inHeap(t, smallest+withTrail, func(_ *serialgc.Heap, m *mutator) {
		n := node.New(m)
		m.Safepoint()
		err = staleUse(t, m, n)
		var printing sync.WaitGroup
		printing.Go(func() { wantWords(t, err.Error(), blame+"serialgc.Mutator.Safepoint") })
		makeGarbage(m, 100*node.Size())
		m.Blocking(printing.Wait)
	})
	wantWords(t, err.Error(), "it was obtained before", blame+"serialgc.Mutator.Safepoint")
}

func TestNamingCallsDoesNotChangeWhenCollectionsCome(t *testing.T) {
	// history has the step at which each collection came, and what was in use after every step.
	history := func(flags string) (history []string, collections int) {
		h, random := newHeap(t, classic+" "+flags), rand.New(rand.NewPCG(1, 2))
		cancel := h.Subscribe(func(e gclog.Event) {
			history = append(history, fmt.Sprint(e.Kind, e.Cause, e.Before))
			collections++
		})
		defer cancel()
		for range 10 {
			do(t, h, func(m *mutator) {
				for range 1000 {
					switch size := random.IntN(1 << random.IntN(16)); random.IntN(4) {
					case 0:
						byteArray.New(m, size)
					case 1:
						m.Reserve(size + 2*node.Size())
						node.New(m)
						node.Take(m)
					case 2:
						m.Safepoint()
					default:
						node.New(m)
					}
					history = append(history, fmt.Sprint(h.Stats().Spaces))
				}
			})
		}
		return history, collections
	}
	for _, flags := range []string{smallest, smallest + " -XX:PretenureSizeThreshold=4k"} {
		plain, collections := history(flags)
		if collections < 3 {
			t.Errorf("%s: only %d collections came", flags, collections)
		}
		if traced, _ := history(flags + withTrail); !slices.Equal(plain, traced) {
			t.Errorf("%s: the histories differ", flags)
		}
	}
}
