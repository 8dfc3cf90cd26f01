package serialgc

import (
	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// is says whether r refers to an object of the type with the given header.
func (m *Mutator) is(r ref, header object.Header) bool {
	if header == 0 {
		panic(errUndefined)
	}
	if r.addr == 0 {
		return false
	}
	// A call of addrOrNil would leave As too dear to inline.
	if r.stamp != m.core.Stamp {
		panic(staleError{m, r, m.core.Stamp})
	}
	return m.core.Header(r.addr).Type() == header.Type()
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
