package serialgctest

import (
	"errors"
	"testing"

	"github.com/serialgc/serialgc"
)

// NoLeaks returns a function that fails the test if the heap then has more roots, stacks,
// handles, cleaners or mutators than it has now:
//
//	defer serialgctest.NoLeaks(t, heap)()
//
// Both calls collect and run the due cleaners first, so only what is still held counts. Use
// it inside Do to check the scoped roots too, which all end when Do returns.
func NoLeaks(t testing.TB, heap *serialgc.Heap) (check func()) {
	t.Helper()
	before := settle(t, heap)
	return func() {
		t.Helper()
		for i, now := range settle(t, heap) {
			if now.count > before[i].count {
				t.Errorf("the number of %s has grown from %d to %d; %s", now.kind, before[i].count, now.count, now.cure)
			}
		}
	}
}

type holding struct {
	kind  string
	count int
	cure  string
}

type holdings [6]holding

// settle collects until that frees no more, since a cleaner may release what holds another.
func settle(t testing.TB, heap *serialgc.Heap) holdings {
	t.Helper()
	for last := (holdings{}); ; {
		err := heap.Do(func(m *serialgc.Mutator) error {
			m.CollectFull()
			m.AwaitCleaners()
			return nil
		})
		if err != nil && !errors.Is(err, serialgc.ErrClosed) {
			t.Fatalf("collecting to look for leaks: %v", err)
		}
		s := heap.Stats()
		now := holdings{
			{"scoped roots", s.ScopedRoots, "a Pop, or a scope's Close, is missing"},
			{"persistent roots", s.PersistentRoots, "a Release is missing"},
			{"stacks", s.Stacks, "a Release is missing"},
			{"handles", s.Handles, "their objects are still reachable"},
			{"cleaners", s.Cleaners, "their objects are still reachable, or a Stop is missing"},
			{"mutators", s.Mutators, "a goroutine is still inside Do"},
		}
		if last != (holdings{}) && !now.hasFewerThan(last) {
			return now
		}
		last = now
	}
}

func (h *holdings) hasFewerThan(other holdings) bool {
	for i := range h {
		if h[i].count < other[i].count {
			return true
		}
	}
	return false
}
