package serialgc

import (
	"sync/atomic"

	"github.com/serialgc/serialgc/internal/heap"
)

// Load is Get as an atomic operation, for a field that goroutines share without a
// lock. What was stored in an object before a reference to it was given to Store
// or CompareAndSwap is visible to whoever loads that reference.
func (f RefField[O, T]) Load(m *Mutator, o Ref[O]) Ref[T] {
	if raceDetector {
		return Ref[T]{r: ref{heap.Addr(m.core.RaceLoad((*uint32)(m.at(o.r, f.offset)))), m.core.Stamp}}
	}
	a := atomic.LoadUint32((*uint32)(m.at(o.r, f.offset)))
	return Ref[T]{r: ref{heap.Addr(a), m.core.Stamp}}
}

// Store is Set as an atomic operation.
func (f RefField[O, T]) Store(m *Mutator, o Ref[O], v Ref[T]) {
	if raceDetector {
		m.core.RaceStore(m.beforeAtomicStore(o.r, f.offset, v.r), uint32(v.r.addr))
		return
	}
	atomic.StoreUint32(m.beforeAtomicStore(o.r, f.offset, v.r), uint32(v.r.addr))
}

// CompareAndSwap atomically changes the field to v if it holds old, and says
// whether it did.
func (f RefField[O, T]) CompareAndSwap(m *Mutator, o Ref[O], old, v Ref[T]) bool {
	if raceDetector {
		return m.core.RaceCompareAndSwap(m.beforeAtomicStore(o.r, f.offset, v.r), uint32(m.addrOrNil(old.r)), uint32(v.r.addr))
	}
	return atomic.CompareAndSwapUint32(m.beforeAtomicStore(o.r, f.offset, v.r), uint32(m.addrOrNil(old.r)), uint32(v.r.addr))
}

// beforeAtomicStore checks both references and runs the write barrier. No
// collection can come between it and the store.
func (m *Mutator) beforeAtomicStore(o ref, offset uint64, v ref) *uint32 {
	slot := m.at(o, offset)
	if target := m.addrOrNil(v); o.addr < m.core.Boundary {
		remember(m, slot, target)
	}
	return (*uint32)(slot)
}
