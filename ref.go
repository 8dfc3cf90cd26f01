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
func Same[A, B any](m *Mutator, a Ref[A], b Ref[B]) bool {
	return m.addrOrNil(a.r) == m.addrOrNil(b.r)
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
		panic(errStale)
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
		panic(errStale)
	}
	if offset == 0 {
		panic(errUndefined)
	}
	// The inner sum does not wait for the address, which may be a cache miss away.
	return unsafe.Add(unsafe.Add(m.core.Base, offset), r.addr*object.WordSize)
}

// load returns the reference in a slot.
func (m *Mutator) load(slot unsafe.Pointer) ref {
	return ref{heap.Addr(*(*uint32)(slot)), m.core.Stamp}
}

// store puts a reference in a slot of the object at holder. It is the write
// barrier: only a store from old to young dirties a card.
func store(m *Mutator, holder heap.Addr, slot unsafe.Pointer, r ref, remember func(*Mutator, unsafe.Pointer, heap.Addr)) {
	*(*uint32)(slot) = uint32(m.addrOrNil(r))
	if holder >= m.core.Tenured {
		remember(m, slot, r.addr)
	}
}

func remember(m *Mutator, slot unsafe.Pointer, target heap.Addr) {
	if m.isYoung(target) {
		m.core.Cards.Dirty(heap.Addr(m.offsetOf(slot) / object.WordSize))
	}
}

func (m *Mutator) isYoung(a heap.Addr) bool { return a != 0 && a < m.core.Tenured }

// offsetOf returns how many bytes into the heap p points.
func (m *Mutator) offsetOf(p unsafe.Pointer) uintptr { return uintptr(p) - uintptr(m.core.Base) }

// is says whether r refers to an object of the type with the given header.
func (m *Mutator) is(r ref, header object.Header) bool {
	if header == 0 {
		panic(errUndefined)
	}
	return r.addr != 0 && m.core.Header(m.addrOrNil(r)).Type() == header.Type()
}

// as returns r if it has the given type, and nil if not.
func (m *Mutator) as(r ref, header object.Header) (ref, bool) {
	if m.is(r, header) {
		return r, true
	}
	return ref{}, false
}

// cast returns r if it is nil or has the given type, and panics if not.
func (m *Mutator) cast(r ref, header object.Header) ref {
	inline(func() {
		if !m.is(r, header) && r.addr != 0 {
			panic(m.castErrorSlow(r, header))
		}
	})
	return r
}

func (m *Mutator) castErrorSlow(r ref, header object.Header) heap.Misuse {
	return misuse("cannot cast a %s to a %s; use As to test an object's type", m.typeName(r), m.core.Heap.Types.Lookup(header.Type()).Name)
}

// A caster gives a descriptor its checked casts.
type caster[T any] struct {
	_      [0]func(*T)
	header object.Header
}

// Is says whether r refers to an object of this type. It is false for nil.
func (c caster[T]) Is(m *Mutator, r Ref[Any]) bool { return m.is(r.r, c.header) }

// As returns r and true if it refers to an object of this type, and otherwise
// nil and false.
func (c caster[T]) As(m *Mutator, r Ref[Any]) (Ref[T], bool) {
	typed, ok := m.as(r.r, c.header)
	return Ref[T]{r: typed}, ok
}

// Cast returns r with this type. It panics if r is neither nil nor of this type.
func (c caster[T]) Cast(m *Mutator, r Ref[Any]) Ref[T] { return Ref[T]{r: m.cast(r.r, c.header)} }
