package serialgc

import (
	"math"
	"testing"

	"github.com/serialgc/serialgc/internal/heap"
)

func TestChecksHoldWhileStampsAndSerialsWrapRound(t *testing.T) {
	wantPanic := func(want error, f func()) {
		t.Helper()
		defer func() {
			t.Helper()
			if got := recover(); got != any(want) {
				t.Errorf("got the panic %v, want %v", got, want)
			}
		}()
		f()
	}
	h, err := New(Config{MaxHeapSize: 2 << 20})
	if err != nil {
		t.Fatal(err)
	}
	// Each round puts the wrap at a later step, and the last ones past the end of Do.
	for steps := range uint32(16) {
		var kept *Mutator
		err := h.Do(func(m *Mutator) error {
			kept, m.core.Stamp, m.core.Serial = m, math.MaxUint32-steps*heap.StampStep, math.MaxUint32-steps*heap.StampStep
			for _, mayCollect := range []func(){m.Safepoint, m.CollectYoung, func() {
				m.Blocking(func() { wantPanic(errDisabled, func() { Strings.New(m, "") }) })
			}} {
				s := Strings.New(m, "abc")
				dropped := Keep(m, s)
				root := Keep(m, dropped.Pop(m))
				mayCollect()
				wantPanic(staleError{m, s.r, m.core.Stamp}, func() { Strings.Len(m, s) })
				wantPanic(errNil, func() { Strings.Len(m, Ref[String]{}) })
				wantPanic(errDropped, func() { dropped.Get(m) })
				wantPanic(errDropped, func() { Root[String]{}.Get(m) })
				if !Strings.Equal(m, root.Pop(m), "abc") {
					t.Error("the root lost its string")
				}
			}
			return m.Verify()
		})
		if err != nil {
			t.Error(err)
		}
		wantPanic(errDisabled, func() { Strings.New(kept, "") })
	}
	if err := h.Close(); err != nil {
		t.Error(err)
	}
}
