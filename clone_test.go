package serialgc_test

import (
	"sync/atomic"
	"testing"

	"github.com/serialgc/serialgc"
)

// cloneOf clones h, and verifies and closes the clone when the test ends.
func cloneOf(t tester, h *serialgc.Heap) *serialgc.Heap {
	t.Helper()
	clone, err := h.Clone()
	succeed(t, err)
	t.Cleanup(func() {
		succeed(t, clone.Verify())
		succeed(t, clone.Close())
	})
	succeed(t, clone.Verify())
	return clone
}

func rootIn[T any](t tester, clone *serialgc.Heap, p serialgc.Persistent[T]) serialgc.Persistent[T] {
	t.Helper()
	p, found := p.In(clone)
	equal(t, "the root is in the clone", found, true)
	return p
}

func TestClonesAreIndependentOfEachOtherAndTheOriginal(t *testing.T) {
	h := newHeap(t, roomy)
	var old serialgc.Persistent[Node]
	var stack *serialgc.Stack
	var hash uint32
	do(t, h, func(m *mutator) {
		old, stack = serialgc.Persist(m, node.New(m)), serialgc.NewStack(m, 1)
		m.CollectFull()
		young := newNode(m, 1) // only a dirty card leads to it
		node.Next.Set(m, old.Get(m), young)
		hash = young.Hash(m)
		stack.Set(0, newNode(m, 1).Value())
	})
	// advance requires both nodes to hold want, and adds one to them.
	advance := func(clone *serialgc.Heap, want int64) {
		do(t, clone, func(m *mutator) {
			s, found := stack.In(clone)
			equal(t, "the stack is in the clone", found, true)
			s.Use(m)
			makeGarbage(m, 9*mb)
			young := node.Next.Get(m, rootIn(t, clone, old).Get(m))
			equal(t, "hash", young.Hash(m), hash)
			for _, n := range []nodeRef{young, node.Cast(m, s.Get(0).Ref())} {
				equal(t, "value", node.Value.Get(m, n), want)
				node.Value.Set(m, n, want+1)
			}
			wantPanic(t, func() { old.Get(m) }, "another heap")
		})
	}
	first := cloneOf(t, h)
	advance(first, 1)
	second, grandchild := cloneOf(t, h), cloneOf(t, first)
	succeed(t, h.Close())
	advance(first, 2)
	advance(second, 1)
	advance(grandchild, 2)
	_, err := h.Clone()
	wantError(t, err, serialgc.ErrClosed)
}

func TestCloneLacksRootsThatCameLaterOrWereReleased(t *testing.T) {
	h := newHeap(t, smallest)
	var before, inClone, later serialgc.Persistent[Node]
	do(t, h, func(m *mutator) {
		inClone, before = serialgc.Persist(m, nodeRef{}), serialgc.Persist(m, nodeRef{})
		before.Release(m)
	})
	clone := cloneOf(t, h)
	do(t, clone, rootIn(t, clone, inClone).Release)
	do(t, h, func(m *mutator) {
		later = serialgc.Persist(m, inClone.Get(m))
		_, found := serialgc.NewStack(m, 1).In(clone)
		equal(t, "a later stack is found", found, false)
	})
	for _, p := range []serialgc.Persistent[Node]{before, inClone, later, {}} {
		_, found := p.In(clone)
		equal(t, "found", found, false)
	}
}

func TestCloneSharesGoValuesAndLeavesCleanersBehind(t *testing.T) {
	h, value, runs := newHeap(t, smallest), new(int), 0
	var root serialgc.Persistent[serialgc.Handle[*int]]
	do(t, h, func(m *mutator) {
		root = serialgc.Persist(m, intHandle.New(m, value))
		onDeath(m, root.Get(m), func(*mutator) { runs++ })
	})
	clone := cloneOf(t, h)
	drop := func(root serialgc.Persistent[serialgc.Handle[*int]]) func(*mutator) {
		return func(m *mutator) {
			equal(t, "Go value", intHandle.Get(m, root.Get(m)), value)
			root.Release(m)
			m.CollectFull()
			m.AwaitCleaners()
			equal(t, "runs", runs, 1)
		}
	}
	do(t, h, drop(root))
	do(t, clone, drop(rootIn(t, clone, root)))
}

func TestCloneOfAHeapThatHasGrownFullOrShrunkIsSound(t *testing.T) {
	skipUnderRaceDetector(t)
	inHeap(t, "-Xms2m -Xmx12m -XX:-ShrinkHeapInSteps", func(h *serialgc.Heap, m *mutator) {
		l := fillHeap(t, m)
		for range 2 {
			head := serialgc.Persist(m, l.head.Get(m))
			m.Blocking(func() {
				clone := cloneOf(t, h)
				equal(t, "tenured", clone.Stats().Tenured, h.Stats().Tenured)
				do(t, clone, func(m *mutator) {
					m.CollectFull()
					(&list{serialgc.Keep(m, rootIn(t, clone, head).Get(m)), l.length}).check(t, m)
					fillHeap(t, m)
				})
			})
			head.Release(m)
			l.drop(m)
			m.CollectFull()
			l.grow(m, kb)
		}
	})
}

func TestCloneBesideRunningMutatorsSeesOneMoment(t *testing.T) {
	h := newHeap(t, smallest)
	var head serialgc.Persistent[Node]
	var done atomic.Bool
	do(t, h, func(m *mutator) { head = serialgc.Persist(m, newNode(m, 0)) })
	wait := goDo(h, func(m *mutator) error {
		for i := int64(1); !done.Load(); i++ {
			n := newNode(m, i%1000)
			if i%1000 != 0 {
				node.Next.Set(m, n, head.Get(m))
			}
			head.Set(m, n)
		}
		return nil
	})
	defer func() {
		done.Store(true)
		succeed(t, wait())
	}()
	for range 20 {
		clone := cloneOf(t, h)
		do(t, clone, func(m *mutator) {
			m.CollectYoung()
			n := rootIn(t, clone, head).Get(m)
			(&list{serialgc.Keep(m, n), node.Value.Get(m, n) + 1}).check(t, m)
		})
	}
}

func TestARootIsItsOwnCopyInItsOwnHeap(t *testing.T) {
	inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
		p := serialgc.Persist(m, newNode(m, 7))
		same, found := p.In(h)
		equal(t, "found", found, true)
		equal(t, "value", node.Value.Get(m, same.Get(m)), 7)
		p.Release(m)
		_, found = p.In(h)
		equal(t, "found after Release", found, false)
	})
}
