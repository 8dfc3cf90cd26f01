package serialgc_test

import (
	"runtime"
	"sync"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
)

func TestStatsCountWhatIsHeld(t *testing.T) {
	h := newHeap(t, smallest)
	counts := func() [6]int {
		s := h.Stats()
		return [6]int{s.ScopedRoots, s.PersistentRoots, s.Stacks, s.Handles, s.Cleaners, s.Mutators}
	}
	do(t, h, func(m *mutator) {
		serialgc.Keep(m, blobs.New(m, nil))
		serialgc.Keep(m, blobs.New(m, nil))
		kept := serialgc.Keep(m, blobs.New(m, nil))
		persistent, stack := serialgc.Persist(m, nodeRef{}), serialgc.NewStack(m, 1)
		cleaner := serialgc.AddCleaner(m, kept.Get(m), doNothing)
		serialgc.AddCleaner(m, kept.Get(m), doNothing)
		equal(t, "counts", counts(), [6]int{3, 1, 1, 3, 2, 1})
		persistent.Release(m)
		stack.Release()
		cleaner.Stop()
		do(t, h, func(*mutator) { equal(t, "counts in an inner Do", counts(), [6]int{3, 0, 0, 3, 1, 2}) })
	})
	do(t, h, func(m *mutator) {
		m.CollectYoung()
		m.AwaitCleaners()
	})
	equal(t, "counts at the end", counts(), [6]int{})
}

// crowd has so many goroutines inside Do at once, and then lets them leave.
func crowd(t *testing.T, h *serialgc.Heap, goroutines int) {
	var inside, all sync.WaitGroup
	inside.Add(goroutines)
	for range goroutines {
		all.Go(func() {
			if err := h.Do(func(m *mutator) error {
				n := serialgc.Keep(m, newNode(m, 7))
				m.Blocking(func() { inside.Done(); inside.Wait() })
				if node.Value.Get(m, n.Get(m)) != 7 {
					t.Error("a node has lost its value")
				}
				return nil
			}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}

func TestWhatIsStoppedReleasedOrIdleGivesItsMemoryBack(t *testing.T) {
	skipUnderRaceDetector(t)
	const n = 200_000
	repeat := func(add func(*mutator) (remove func())) func(*serialgc.Heap) {
		return func(h *serialgc.Heap) {
			do(t, h, func(m *mutator) {
				removers := make([]func(), n)
				for i := range removers {
					removers[i] = add(m)
				}
				for _, remove := range removers {
					remove()
				}
			})
			do(t, h, (*mutator).CollectFull)
		}
	}
	for name, use := range map[string]func(*serialgc.Heap){
		"scoped roots": repeat(func(m *mutator) func() { serialgc.Keep(m, nodeRef{}); return func() {} }),
		"persistent roots": repeat(func(m *mutator) func() {
			p := serialgc.Persist(m, nodeRef{})
			return func() { p.Release(m) }
		}),
		"stacks":      repeat(func(m *mutator) func() { return serialgc.NewStack(m, 1).Release }),
		"handles":     repeat(func(m *mutator) func() { serialgc.Keep(m, blobs.New(m, nil)); return func() {} }),
		"subscribers": repeat(func(m *mutator) func() { return m.Heap().Subscribe(func(gclog.Event) {}) }),
		"cleaners of a live object": func(h *serialgc.Heap) {
			do(t, h, func(m *mutator) {
				live := serialgc.Persist(m, node.New(m))
				for range n {
					serialgc.AddCleaner(m, live.Get(m), doNothing).Stop()
				}
			})
		},
		"cleaners stopped together": repeat(func(m *mutator) func() {
			c := serialgc.AddCleaner(m, serialgc.Keep(m, node.New(m)).Get(m), doNothing)
			return func() { c.Stop() }
		}),
		"a stack that shrinks": func(h *serialgc.Heap) { do(t, h, func(m *mutator) { serialgc.NewStack(m, 10*n).Resize(1) }) },
		"mutators":             func(h *serialgc.Heap) { crowd(t, h, 5000); do(t, h, (*mutator).CollectYoung) },
	} {
		t.Run(name, func(t *testing.T) {
			use(newHeap(t, "-Xmx64m")) // Go keeps a record of each goroutine that it has had
			h := newHeap(t, "-Xmx64m")
			before := goHeapBytes()
			use(h)
			if kept := goHeapBytes() - before; kept > 512*kb {
				t.Errorf("%d KB are still held", kept/kb)
			}
			runtime.KeepAlive(h)
		})
	}
}

func TestCrowdThatHasLeftCostsNoCollections(t *testing.T) {
	collections := func(goroutines int) int {
		h := newHeap(t, roomy)
		crowd(t, h, goroutines)
		do(t, h, (*mutator).CollectFull)
		before := h.Stats().YoungCollections
		do(t, h, func(m *mutator) { makeGarbage(m, 40*mb) })
		equal(t, "mutators", h.Stats().Mutators, 0)
		return h.Stats().YoungCollections - before
	}
	equal(t, "collections after a crowd", collections(5000), collections(1))
}

func TestMissingPopEndsInAnErrorThatSaysSo(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		wantError(t, try(m, func() {
			for {
				serialgc.Keep(m, node.New(m))
			}
		}), serialgc.ErrOutOfMemory, "a Pop or Release may be missing")
		if testing.Short() {
			return
		}
		kept := 0
		wantError(t, try(m, func() {
			for ; ; kept++ {
				serialgc.Keep(m, nodeRef{})
			}
		}), serialgc.ErrOutOfMemory, "a Pop", "is probably missing")
		equal(t, "roots", kept, serialgc.MaxRoots)
	})
}
