package serialgc_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
)

// together runs f in four mutators at once.
func together(t *testing.T, h *serialgc.Heap, f func(*mutator)) {
	var waits []func() error
	for range 4 {
		waits = append(waits, goDo(h, func(m *mutator) error { return try(m, func() { f(m) }) }))
	}
	for _, wait := range waits {
		succeed(t, wait())
	}
}

func TestCompareAndSwapLosesNoUpdateAndPublishesWhatCameBefore(t *testing.T) {
	const each = 2000
	h := newHeap(t, smallest)
	var top serialgc.Persistent[Node]
	do(t, h, func(m *mutator) {
		top = serialgc.Persist(m, node.New(m))
		m.CollectFull()
	})
	// The race detector sees these, and only the heap's field orders their use.
	var slots [4 * each]int64
	var nextSlot atomic.Int64
	together(t, h, func(m *mutator) {
		first := nextSlot.Add(each) - each
		for i := first; i < first+each; i++ {
			makeGarbage(m, 200)
			n := newNode(m, i)
			slots[i] = i
			for pushed := false; !pushed; {
				old := node.Next.Load(m, top.Get(m))
				if !old.IsNil() && slots[node.Value.Get(m, old)] != node.Value.Get(m, old) {
					t.Error("a node was published before its slot")
				}
				node.Next.Set(m, n, old)
				pushed = node.Next.CompareAndSwap(m, top.Get(m), old, n)
			}
		}
	})
	do(t, h, func(m *mutator) {
		count := 0
		for n := node.Next.Load(m, top.Get(m)); !n.IsNil(); n = node.Next.Get(m, n) {
			count++
		}
		equal(t, "nodes", count, len(slots))
	})
}

func TestAtomicStoresRunTheWriteBarrierAndRefuseStaleReferences(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		old := serialgc.Keep(m, node.New(m))
		for _, store := range []func(nodeRef){
			func(n nodeRef) { node.Next.Store(m, old.Get(m), n) },
			func(n nodeRef) { equal(t, "swapped", node.Next.CompareAndSwap(m, old.Get(m), nodeRef{}, n), true) },
		} {
			m.CollectFull()
			n := newNode(m, 7)
			store(n)
			m.CollectYoung()
			wantPanic(t, func() { store(n) }, "stale")
			wantPanic(t, func() { node.Next.CompareAndSwap(m, old.Get(m), n, nodeRef{}) }, "stale")
			equal(t, "swapped", node.Next.CompareAndSwap(m, old.Get(m), nodeRef{}, nodeRef{}), false)
			equal(t, "value", node.Value.Get(m, node.Next.Load(m, old.Get(m))), 7)
			node.Next.Store(m, old.Get(m), nodeRef{})
		}
	})
}

func TestMutexExcludesWhileItsHolderCollects(t *testing.T) {
	var lock serialgc.Mutex
	count := 0
	together(t, newHeap(t, smallest), func(m *mutator) {
		for range 100 {
			lock.Lock(m)
			before := count
			m.CollectYoung()
			count = before + 1
			lock.Unlock()
		}
	})
	equal(t, "count", count, 400)
}

func TestCancellationUnwindsPastTryAtEachKindOfSafepoint(t *testing.T) {
	h := newHeap(t, roomy)
	for name, step := range map[string]func(*mutator){
		"Safepoint": (*mutator).Safepoint, "young": (*mutator).CollectYoung, "full": (*mutator).CollectFull,
		"Blocking":     func(m *mutator) { m.Blocking(func() {}) },
		"small object": func(m *mutator) { node.New(m) },
		"large object": func(m *mutator) { byteArray.New(m, mb) },
		"Reserve":      func(m *mutator) { m.Reserve(node.Size()); node.Take(m) },
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			err := h.DoContext(ctx, func(m *mutator) error {
				cancel()
				err := try(m, func() {
					for {
						step(m)
					}
				})
				return errors.Join(errors.New("Try returned"), err)
			})
			equal(t, "error", err, context.Canceled)
			equal(t, "error at the start", h.DoContext(ctx, func(*mutator) error { panic("called") }), context.Canceled)

			// These two are given the mutator that was just cancelled.
			again := func(m *mutator) error { step(m); return m.Verify() }
			succeed(t, h.DoContext(t.Context(), again))
			succeed(t, h.Do(again))
		})
	}
}

func TestCancellationNeverLeavesTheMutexHeld(t *testing.T) {
	h := newHeap(t, smallest)
	var lock serialgc.Mutex
	for range 200 {
		equal(t, "the mutex is free", lock.TryLock(), true)
		ctx, cancel := context.WithCancel(t.Context())
		err := h.DoContext(ctx, func(m *mutator) error {
			unlocked := make(chan struct{})
			defer func() { <-unlocked }()
			go func() {
				cancel()
				lock.Unlock()
				close(unlocked)
			}()
			lock.Lock(m)
			defer lock.Unlock()
			for {
				m.Blocking(func() { <-unlocked })
			}
		})
		equal(t, "error", err, context.Canceled)
	}
}

//go:noinline
func waitWithoutBlocking(warned chan struct{}) { <-warned }

//go:noinline
func waitInBlocking(m *mutator, warned chan struct{}) { m.Blocking(func() { <-warned }) }

func TestMutatorThatKeepsTheWorldWaitingIsNamedWithItsStack(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	h := newLoggedHeap(t, smallest+" -Xlog:safepoint=warning", &log)
	entered, warned := make(chan struct{}), make(chan struct{})
	h.Subscribe(func(e gclog.Event) {
		if e.Kind == gclog.Stall {
			close(warned)
		}
	})
	innocent := goDo(h, func(m *mutator) error { entered <- struct{}{}; waitInBlocking(m, warned); return nil })
	culprit := goDo(h, func(*mutator) error { entered <- struct{}{}; waitWithoutBlocking(warned); return nil })
	<-entered
	<-entered
	do(t, h, (*mutator).CollectYoung)
	succeed(t, errors.Join(innocent(), culprit()))
	wantMatch(t, log.String(), `(?s)\[warning\]\[safepoint\] A collection has waited .* for 1 of the mutators.*waitWithoutBlocking`)
	equal(t, "stacks in the warning", strings.Count(log.String(), "(*Heap).Do("), 1)
}

func TestSafepointLogHasALineForEachStop(t *testing.T) {
	var log strings.Builder
	collectBothWays(t, newLoggedHeap(t, roomy+" -Xlog:safepoint", &log))
	const prefix = `\[[\d.]+s\]\[info\]\[safepoint\] Safepoint `
	const times = `, Time since last: \d+ ns, Reaching safepoint: \d+ ns, At safepoint: [1-9]\d* ns, Total: [1-9]\d* ns\n`
	wantMatch(t, log.String(), `^`+prefix+`"GenCollectForAllocation"`+times+prefix+`"GenCollectFull"`+times+`$`)
}

func TestTheVeryNextSafepointSeesACancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	wantError(t, newHeap(t, smallest).DoContext(ctx, func(m *mutator) error {
		cancel()
		m.Safepoint()
		return nil
	}), context.Canceled)
}
