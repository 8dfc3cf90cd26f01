package heap

import (
	"fmt"
	"math/rand/v2"
	"sync/atomic"
)

// A Root holds a reference, or any word that a wide slot could, outside the heap.
// Its serial tells a handle to it from one to an earlier root in the same place.
type Root struct {
	Addr   Addr
	Serial uint32
}

// MaxRoots bounds the scoped roots of a mutator, and the persistent roots of a heap.
const MaxRoots = 1 << 24

// A RootID names a persistent root or a stack, and its copy in every clone.
type RootID uint64

var lastRootID atomic.Uint64

// A PersistentRoot is a root that belongs to the heap and not to a mutator.
type PersistentRoot struct {
	// Word is the serial in the high half and the address in the low half, so that
	// one atomic operation checks and changes it. The serial of a free root is even.
	Word atomic.Uint64
	Heap *Heap
	id   RootID
	// index is the root's place in persistentRoots.live.
	index int
}

// persistentRoots keeps the roots in use together, so that a collection pays
// for those and not for the most there ever were.
type persistentRoots struct{ live, free []*PersistentRoot }

// keptFreeRoots bounds the released roots that wait to be used again.
const keptFreeRoots = 1024

// Persist makes a persistent root. It is not a safepoint, but throws at the limit.
func (m *Mutator) Persist(a Addr) (root *PersistentRoot, serial uint32, id RootID) {
	h := m.Heap
	h.mu.Lock()
	defer h.mu.Unlock()
	p := &h.persistent
	if len(p.live) == MaxRoots {
		m.Throw(&OutOfMemoryError{Reason: fmt.Sprintf("the heap has %d persistent roots, which is the limit; a Release is probably missing", MaxRoots)})
	}
	if n := len(p.free); n > 0 {
		root, p.free = p.free[n-1], p.free[:n-1]
		serial = uint32(root.Word.Load()>>32) + 1
	} else {
		root, serial = &PersistentRoot{Heap: h}, rand.Uint32()|1
	}
	root.Word.Store(uint64(serial)<<32 | uint64(a))
	root.index, root.id = len(p.live), RootID(lastRootID.Add(1))
	p.live = append(p.live, root)
	return root, serial, root.id
}

// Release drops a persistent root, unless that was done before.
func (m *Mutator) Release(root *PersistentRoot, serial uint32) bool {
	h := m.Heap
	h.mu.Lock()
	defer h.mu.Unlock()
	if uint32(root.Word.Load()>>32) != serial {
		return false
	}
	root.Word.Store(uint64(serial+1) << 32)
	delete(h.inheritedRoots, root.id)
	p := &h.persistent
	p.live[len(p.live)-1].index = root.index
	p.live = withLastAt(p.live, root.index)
	if len(p.free) < keptFreeRoots {
		p.free = append(p.free, root)
	}
	return true
}

// visitRoots replaces each root that is not nil by what visit returns for it.
// The world is stopped.
func (h *Heap) visitRoots(visit func(Addr) Addr) {
	for m := range h.mutators.all {
		m.Roots, m.blockedRoots = shrunk(m.Roots, keptRoots), shrunk(m.blockedRoots, keptRoots)
		for _, roots := range [...][]Root{m.Roots, m.blockedRoots} {
			for i, root := range roots {
				if root.Addr.IsRef() {
					roots[i].Addr = visit(root.Addr)
				}
			}
		}
	}
	for _, stack := range h.stacks {
		for i, word := range stack.slots {
			if word.IsRef() {
				stack.slots[i] = visit(word)
			}
		}
	}
	for name, old := range h.globals {
		if moved := visit(old); moved != old {
			h.globals[name] = moved
		}
	}
	for _, root := range h.persistent.live {
		word := root.Word.Load()
		if old := Addr(uint32(word)); old != 0 {
			if moved := visit(old); moved != old {
				root.Word.Store(word ^ uint64(old^moved))
			}
		}
	}
}
