package serialgc_test

import (
	"errors"
	"math"
	"testing"

	"github.com/serialgc/serialgc"
)

func TestHeapWorksAfterRunningOut(t *testing.T) {
	skipUnderRaceDetector(t)
	for _, flags := range []string{smallest, "-Xms2m -Xmx8m", "-Xmx4m -Xmn3m", "-Xmx4m -XX:+NeverTenure", "-Xmx4m -XX:PretenureSizeThreshold=8"} {
		t.Run(flags, func(t *testing.T) {
			inHeap(t, flags, func(h *serialgc.Heap, m *mutator) {
				for range 3 {
					l := fillHeap(t, m)
					if s := h.Stats(); l.bytes() < s.MaxHeap/2 || s.Tenured.Capacity-s.Tenured.Used >= int64(node.Size()) {
						t.Fatalf("ran out with %d bytes live: %+v", l.bytes(), s.Spaces)
					}
					l.check(t, m)
					l.drop(m)
				}
			})
		})
	}
}

func TestDoReturnsAnErrorThatSaysWhatDidNotFit(t *testing.T) {
	err := newHeap(t, smallest).Do(func(m *mutator) error {
		keepBytes(m, 3*mb)
		return nil
	})
	wantError(t, err, serialgc.ErrOutOfMemory, "3145728 bytes", "at most 2048K")
}

func TestImpossibleSizesAreOutOfMemory(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		for _, n := range []int{serialgc.MaxLength, serialgc.MaxLength + 1, 1 << 32, 1 << 61, math.MaxInt} {
			node.New(m)
			wantError(t, try(m, func() { int64Array.New(m, n) }), serialgc.ErrOutOfMemory)
			wantError(t, try(m, func() { m.Reserve(n) }), serialgc.ErrOutOfMemory)
			wantError(t, try(m, func() { m.Reserve(int64Array.Size(n)) }), serialgc.ErrOutOfMemory)
		}
	})
}

func TestTryDropsOnlyTheRootsMadeInIt(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		outer := serialgc.Keep(m, newNode(m, 7))
		var inner serialgc.Root[Node]
		wantError(t, try(m, func() {
			inner = serialgc.Keep(m, node.New(m))
			keepBytes(m, 3*mb)
		}), serialgc.ErrOutOfMemory)
		wantPanic(t, func() { inner.Get(m) }, "dropped", "Try")
		equal(t, "value", node.Value.Get(m, outer.Pop(m)), 7)
	})
}

func TestTryReturnsItsFunctionsErrorAndKeepsItsRoots(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		var root serialgc.Root[Node]
		wantError(t, m.Try(func() error {
			root = serialgc.Keep(m, newNode(m, 7))
			return errors.ErrUnsupported
		}), errors.ErrUnsupported)
		equal(t, "value", node.Value.Get(m, root.Get(m)), 7)
	})
}

func TestRunningOutUnwindsToTheNearestTry(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		succeed(t, try(m, func() {
			wantError(t, try(m, func() {
				defer m.Open().Close()
				keepBytes(m, 3*mb)
			}), serialgc.ErrOutOfMemory)
		}))
	})
}

func TestDeferredCallMayRunOutWhileUnwinding(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		var inCleanup error
		err := try(m, func() {
			defer func() { inCleanup = try(m, func() { keepBytes(m, 4*mb) }) }()
			keepBytes(m, 3*mb)
		})
		wantError(t, inCleanup, serialgc.ErrOutOfMemory, "4194304 bytes")
		wantError(t, err, serialgc.ErrOutOfMemory, "3145728 bytes")
	})
}

func TestPanicWhileUnwindingIsNotSwallowed(t *testing.T) {
	h := newHeap(t, smallest)
	equal[any](t, "panic", panicOf(func() {
		_ = h.Do(func(m *mutator) error {
			return try(m, func() {
				defer panic(errors.ErrUnsupported)
				keepBytes(m, 3*mb)
			})
		})
	}), errors.ErrUnsupported)
}

func TestDeferredPopDoesNotHideRunningOutOfMemory(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		wantError(t, try(m, func() {
			defer serialgc.Keep(m, newNode(m, 1)).Pop(m)
			newList(m, 1<<30)
		}), serialgc.ErrOutOfMemory)
	})
}
