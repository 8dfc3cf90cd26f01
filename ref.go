package serialgc

import (
	"math/rand/v2"
	"sync/atomic"
	"unsafe"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// A Ref refers to an object of type T. It is good until its mutator's next call
// that may collect; after that, using it panics. The zero Ref is nil, and a nil
// Ref never goes stale.
//
// Objects move, so Refs cannot be compared with == or be keys of a Go map. Use
// [Ref.IsNil], [Same] and [Ref.Hash].
type Ref[T any] struct {
	_ [0]func(*T) // forbids ==, and conversion to a Ref of another type
	r ref
}

// A ref is an address, with the stamp of the mutator when it was current.
type ref struct {
	addr  heap.Addr
	stamp uint32
}

// Any is the type of a [Ref] or [RefField] that may refer to any object. Get one
// with [Ref.Any], and go back with the Cast or As method of the object's type.
type Any struct{ _ [0]func() }

// IsNil says whether r refers to nothing.
func (r Ref[T]) IsNil() bool { return r.r.addr == 0 }

// Any forgets r's type.
func (r Ref[T]) Any() Ref[Any] { return Ref[Any]{r: r.r} }

// Same says whether a and b are the same object, or both nil.
func Same[A, B any](m *Mutator, a Ref[A], b Ref[B]) (same bool) {
	inline(func() { same = m.addrOrNil(a.r) == m.addrOrNil(b.r) })
	return same
}

// Hash returns the object's identity hash: a random number that is never zero
// and stays with the object when it moves. The hash of nil is zero.
func (r Ref[T]) Hash(m *Mutator) uint32 { return m.identityHash(r.r) }

func (m *Mutator) identityHash(r ref) uint32 {
	if r.addr == 0 {
		return 0
	}
	hash := (*uint32)(m.at(r, object.HashOffset))
	// Of several mutators that ask at once, the first decides.
	for atomic.LoadUint32(hash) == 0 {
		atomic.CompareAndSwapUint32(hash, 0, rand.Uint32())
	}
	return *hash
}

// TypeName returns the name of the object's type, or "nil".
func (r Ref[T]) TypeName(m *Mutator) string { return m.typeName(r.r) }

func (m *Mutator) typeName(r ref) string {
	if r.addr == 0 {
		return "nil"
	}
	return m.core.Heap.Types.Lookup(m.core.Header(m.addrOrNil(r)).Type()).Name
}

// addrOrNil returns r's address once it has checked that r is current.
func (m *Mutator) addrOrNil(r ref) heap.Addr {
	if r.stamp != m.core.Stamp && r.addr != 0 {
		panic(staleError{m, r, m.core.Stamp})
	}
	return r.addr
}

// at returns a pointer into a current object. An offset of zero can only come
// from a descriptor that was never defined.
func (m *Mutator) at(r ref, offset uint64) unsafe.Pointer {
	if raceDetector {
		m.core.RaceProbe = true
	}
	if r.addr == 0 {
		panic(errNil)
	}
	if r.stamp != m.core.Stamp {
		panic(staleError{m, r, m.core.Stamp})
	}
	if offset == 0 {
		panic(errUndefined)
	}
	// The inner sum does not wait for the address, which may be a cache miss away.
	return unsafe.Add(unsafe.Add(m.core.Base, offset), r.addr*object.WordSize)
}

// load returns the reference in a slot.
func (m *Mutator) load(slot unsafe.Pointer) ref {
	if raceDetector {
		m.core.RaceRead(slot, object.SlotSize)
	}
	return ref{heap.Addr(*(*uint32)(slot)), m.core.Stamp}
}
