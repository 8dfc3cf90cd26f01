package serialgc_test

import (
	"errors"
	"io"
	"sync"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
)

// atDepth calls f below so many frames that a stack trace leaves some out.
func atDepth(depth int, f func()) {
	if depth == 0 {
		f()
		return
	}
	atDepth(depth-1, f)
}

func TestDoInsideDoMayCollect(t *testing.T) {
	for _, depth := range []int{0, 500} {
		inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
			l := newList(m, 10*kb)
			atDepth(depth, func() {
				do(t, h, func(inner *mutator) {
					own := newList(inner, kb)
					atDepth(depth, func() { do(t, h, func(innermost *mutator) { makeGarbage(innermost, 5*mb) }) })
					own.check(t, inner)
				})
			})
			l.check(t, m)
		})
	}
}

func TestDoInsideDoIsAsBlockingIsFromTheFirstCall(t *testing.T) {
	other := newHeap(t, smallest)
	inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
		for _, inner := range []*serialgc.Heap{h, other} {
			n := node.New(m)
			root := serialgc.Keep(m, n)
			do(t, inner, func(*mutator) {
				wantPanic(t, func() { node.New(m) }, "an inner Do")
				wantPanic(t, func() { root.Get(m) }, "an inner Do")
			})
			wantPanic(t, func() { node.Value.Get(m, n) }, "stale")
			node.Value.Get(m, root.Pop(m))
		}
	})
}

func TestOuterMutatorWorksAfterTheInnerDoFails(t *testing.T) {
	closed := newHeap(t, smallest)
	succeed(t, closed.Close())
	inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
		l := newList(m, kb)
		wantError(t, closed.Do(doNothing), serialgc.ErrClosed)
		wantError(t, h.Do(func(inner *mutator) error { keepBytes(inner, 3*mb); return nil }), serialgc.ErrOutOfMemory)
		equal[any](t, "panic", panicOf(func() { _ = h.Do(func(*mutator) error { panic(io.EOF) }) }), io.EOF)
		m.Blocking(func() { do(t, h, (*mutator).CollectFull) })
		l.check(t, m)
	})
}

func TestTwoHeapsMayBeEnteredInOppositeOrders(t *testing.T) {
	a, b := newHeap(t, smallest), newHeap(t, smallest)
	var all sync.WaitGroup
	for _, order := range [][2]*serialgc.Heap{{a, b}, {b, a}, {a, a}} {
		all.Go(func() {
			err := order[0].Do(func(m *mutator) (err error) {
				l := newList(m, kb)
				for i := 0; i < 200 && err == nil; i++ {
					err = order[1].Do(func(inner *mutator) error { inner.CollectYoung(); return nil })
				}
				l.check(t, m)
				return err
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}

func TestCloseInsideItsOwnHeapIsRefusedAndDisturbsNobody(t *testing.T) {
	other := newHeap(t, smallest)
	inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
		visited := make(chan error)
		go func() {
			var err error
			for i := 0; i < 20_000 && err == nil; i++ {
				err = h.Do(doNothing)
			}
			visited <- err
		}()
		refuse := func() { wantError(t, h.Close(), serialgc.ErrMisuse, "Close was called inside Do", "after Do returns") }
		for range 200 {
			refuse()
			m.Blocking(refuse)
			atDepth(500, refuse)
			do(t, other, func(*mutator) { refuse() })
		}
		m.Blocking(func() { succeed(t, <-visited) })
	})
}

func TestRefusedCloseDoesNotReopenAHeapThatIsBeingClosed(t *testing.T) {
	h := newHeap(t, smallest)
	wait := goDo(h, func(m *mutator) error {
		m.Blocking(func() { awaitClosing(h) })
		return h.Close()
	})
	succeed(t, h.Close())
	wantError(t, wait(), serialgc.ErrMisuse)
	wantError(t, h.Do(doNothing), serialgc.ErrClosed)
}

func TestCloseOfAnotherHeapLetsOthersCollect(t *testing.T) {
	outer, closing := newHeap(t, smallest), newHeap(t, smallest)
	wait := goDo(closing, func(*mutator) error {
		awaitClosing(closing)
		return outer.Do(func(m *mutator) error { m.CollectFull(); return nil })
	})
	do(t, outer, func(*mutator) { succeed(t, closing.Close()) })
	succeed(t, wait())
}

func TestOfTwoClosesThatWouldWaitForEachOtherTheSecondIsRefused(t *testing.T) {
	a, b := newHeap(t, smallest), newHeap(t, smallest)
	second := goDo(b, func(*mutator) error {
		awaitClosing(b)
		return a.Close()
	})
	succeed(t, a.Do(func(*mutator) error { return b.Close() }))
	wantError(t, second(), serialgc.ErrMisuse, "each would wait for the other")
}

func TestCallbackIsRefusedItsOwnHeapAndMayUseAnother(t *testing.T) {
	other := newHeap(t, smallest)
	inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
		calls := 0
		callback := func() {
			calls++
			wantError(t, h.Do(doNothing), serialgc.ErrMisuse, "subscriber, logger or writer")
			wantError(t, h.Close(), serialgc.ErrMisuse)
			equal(t, "mutators", h.Stats().Mutators, 1)
			do(t, other, func(inner *mutator) {
				inner.CollectFull()
				wantError(t, h.Do(doNothing), serialgc.ErrMisuse)
			})
		}
		cancel := h.Subscribe(func(gclog.Event) { callback() })
		m.CollectYoung()
		cancel()
		equal(t, "calls of the subscriber", calls, 1)
		wantError(t, m.Dump(writerFunc(func([]byte) (int, error) { callback(); return 0, io.EOF })), io.EOF)
	})
}

func TestCleanerMayEnterItsHeapButNotCloseIt(t *testing.T) {
	inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
		var entered, closed error = io.EOF, nil
		serialgc.AddCleaner(m, node.New(m), func(*mutator) error {
			entered = h.Do(func(inner *mutator) error {
				inner.CollectFull()
				inner.AwaitCleaners()
				return nil
			})
			closed = h.Close()
			return nil
		})
		m.CollectYoung()
		m.AwaitCleaners()
		if entered != nil || !errors.Is(closed, serialgc.ErrMisuse) {
			t.Errorf("Do returned %v, and Close %v", entered, closed)
		}
	})
}

func TestOfTwoSubscribersThatWouldWaitForEachOtherTheSecondIsRefused(t *testing.T) {
	a, b := newHeap(t, smallest), newHeap(t, smallest)
	inB, bTried, tried := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	subscribed := make(chan struct{})
	cancelB := b.Subscribe(func(gclog.Event) {
		close(subscribed)
		<-inB
		tried <- a.Do(doNothing)
		close(bTried)
	})
	collected := goDo(b, func(m *mutator) error { m.CollectYoung(); return nil })
	<-subscribed
	cancelB()
	defer a.Subscribe(func(gclog.Event) {
		succeed(t, b.Do(func(m *mutator) error {
			close(inB)
			m.Blocking(func() { <-bTried })
			m.CollectYoung()
			return nil
		}))
	})()
	do(t, a, (*mutator).CollectYoung)
	wantError(t, <-tried, serialgc.ErrMisuse, "or waiting for")
	succeed(t, collected())
}
