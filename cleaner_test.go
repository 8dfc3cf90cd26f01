package serialgc_test

import (
	"errors"
	"io"
	"runtime"
	"testing"
	"weak"

	"github.com/serialgc/serialgc"
)

var intHandle = serialgc.DefineHandle[*int]()

// newHandle also returns a test of whether Go's collector could free the value.
func newHandle(m *mutator) (root serialgc.Root[serialgc.Handle[*int]], isFreed func() bool) {
	value := &new([8]int)[0] // too large to share a block with others
	pointer := weak.Make(value)
	return serialgc.Keep(m, intHandle.New(m, value)), func() bool {
		runtime.GC()
		return pointer.Value() == nil
	}
}

func TestGoValueIsReleasedWhenItsHandleDies(t *testing.T) {
	h := newHeap(t, roomy)
	var lastIsFreed func() bool
	do(t, h, func(m *mutator) {
		for _, collect := range []func(){m.CollectYoung, m.CollectFull} {
			root, isFreed := newHandle(m)
			*intHandle.Get(m, root.Get(m)) = 7
			collect()
			equal(t, "freed while held", isFreed(), false)
			equal(t, "value", *intHandle.Get(m, root.Pop(m)), 7)
			collect()
			equal(t, "freed", isFreed(), true)
		}
		_, lastIsFreed = newHandle(m)
		errorHandle := serialgc.DefineHandle[error]()
		succeed(t, errorHandle.Get(m, errorHandle.New(m, nil)))
	})
	succeed(t, h.Close())
	equal(t, "freed by Close", lastIsFreed(), true)
}

func TestHandlesAndCleanersFollowTheirObjectsThroughPromotionFailure(t *testing.T) {
	inHeap(t, "-Xms8m -Xmx8m -Xmn7m -XX:SurvivorRatio=30", func(h *serialgc.Heap, m *mutator) {
		const n = 2000
		all, cleaned := serialgc.Keep(m, anyArray.New(m, n)), 0
		for i := range n {
			handle := intHandle.New(m, &i)
			onDeath(m, handle, func(*mutator) { cleaned += 1 + i%2*n })
			if i%2 == 1 {
				anyArray.SetIn(m, all, i, handle.Any())
			}
		}
		newList(m, 3*mb)
		m.CollectYoung()
		m.AwaitCleaners()
		equal(t, "collections", collectionCounts(h), "1 young, 1 full")
		equal(t, "cleaned", cleaned, n/2)
		for range n {
			intHandle.New(m, nil) // takes the places that are free again
		}
		for i := 1; i < n; i += 2 {
			equal(t, "value", *intHandle.Get(m, intHandle.Cast(m, anyArray.Get(m, all.Get(m), i))), i)
		}
	})
}

func onDeath[T any](m *mutator, r serialgc.Ref[T], f func(*mutator)) serialgc.Cleaner {
	return serialgc.AddCleaner(m, r, func(m *mutator) error {
		f(m)
		return nil
	})
}

func TestCleanerRunsOutsideThePauseAndMayCollect(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		resumed, runs := make(chan struct{}), 0
		onDeath(m, node.New(m), func(m *mutator) {
			m.Blocking(func() { <-resumed })
			onDeath(m, node.New(m), func(*mutator) { runs++ })
			makeGarbage(m, 4*mb)
			m.AwaitCleaners()
			runs++
		})
		m.CollectYoung()
		m.CollectFull()
		close(resumed)
		m.AwaitCleaners()
		m.AwaitCleaners() // for the one that became due meanwhile
		equal(t, "runs", runs, 2)
	})
}

func TestCleanerThatGoesWrongDoesNotStopTheOthers(t *testing.T) {
	for _, tc := range []struct {
		report  string
		cleaner func(*mutator) error
	}{
		{"a cleaner failed: EOF", func(*mutator) error { return io.EOF }},
		{"a cleaner panicked: boom", func(m *mutator) error { keepBytes(m, kb); panic("boom") }},
		{"out of memory", func(m *mutator) error { keepBytes(m, 4*mb); return nil }},
		{"", func(m *mutator) error { m.Blocking(runtime.Goexit); return nil }},
	} {
		h, runs := newHeap(t, smallest), 0
		add := func(m *mutator) {
			serialgc.AddCleaner(m, node.New(m), tc.cleaner)
			onDeath(m, node.New(m), func(*mutator) { runs++ })
		}
		do(t, h, func(m *mutator) {
			add(m)
			m.CollectYoung()
			m.AwaitCleaners()
			equal(t, "runs", runs, 1)
			add(m)
		})
		err := h.Close()
		equal(t, "runs after Close", runs, 2)
		if equal(t, "Close reports it", err != nil, tc.report != ""); err != nil {
			wantWords(t, err.Error(), tc.report)
		}
	}
}

func TestStoppedCleanerNeverRunsAndTheRestRunOnceByClose(t *testing.T) {
	h, ran := newHeap(t, smallest), ""
	note := func(name string) func(*mutator) {
		return func(m *mutator) {
			ran += name
			m.CollectFull()
		}
	}
	do(t, h, func(m *mutator) {
		stopped, dead := onDeath(m, node.New(m), note("stopped ")), onDeath(m, node.New(m), note("dead "))
		old := serialgc.Persist(m, node.New(m))
		onDeath(m, old.Get(m), note("old "))
		equal(t, "only the first Stop succeeds", stopped.Stop() && !stopped.Stop(), true)
		m.CollectFull()
		m.AwaitCleaners()
		equal(t, "Stop after the run", dead.Stop(), false)
		onDeath(m, node.New(m), note("young"))
		wantPanic(t, func() { onDeath(m, nodeRef{}, note("nil")) }, "nil")
		wantPanic(t, func() { serialgc.Cleaner{}.Stop() }, "zero value")
	})
	equal(t, "before Close", ran, "dead ")
	succeed(t, errors.Join(h.Close(), h.Close()))
	equal(t, "after Close", ran, "dead old young")
}

func TestCloseFromACleanerIsRefused(t *testing.T) {
	t.Parallel()
	h := newHeap(t, smallest)
	var refusals []error
	closeHeap := func(*mutator) { refusals = append(refusals, h.Close()) }
	do(t, h, func(m *mutator) {
		onDeath(m, node.New(m), closeHeap)
		m.CollectYoung()
		m.AwaitCleaners()
		onDeath(m, node.New(m), closeHeap)
	})
	succeed(t, h.Close())
	equal(t, "cleaners run", len(refusals), 2)
	for _, err := range refusals {
		equal(t, "refused", err != nil, true)
		wantWords(t, err.Error(), "Close was called inside")
	}
}
