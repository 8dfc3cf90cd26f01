package serialgc

import (
	"reflect"
	"unsafe"

	"github.com/serialgc/serialgc/internal/object"
)

// Weak is the type of a reference that does not keep its object alive. The first
// collection that finds no other way to the object clears it. A young collection
// can do so only if both are young and the reference is not promoted by it.
type Weak[T any] struct{ _ [0]func(*T) }

// Soft is the type of a [Weak] reference for caches. It keeps its object while it
// has been read lately (see SoftRefLRUPolicyMSPerMB), but is always cleared before
// the heap runs out of memory.
type Soft[T any] struct{ _ [0]func(*T) }

// Phantom is the type of a [Weak] reference that tells only whether its object has
// died, and never gives it back.
type Phantom[T any] struct{ _ [0]func(*T) }

// Ephemeron is the type of a [Weak] reference to a key, with a value that it keeps
// alive only as long as something else keeps the key. So the value may refer to
// the key. V is a [Scalar], a [Ref] or a [Value].
type Ephemeron[K, V any] struct{ _ [0]func(*K, *V) }

// A weakType is what the descriptors of the weak objects W with a key K share.
type weakType[W, K any] struct {
	caster[W]
	t *object.Type
}

func defineWeak[W, K any](soft bool, value ...object.Member) weakType[W, K] {
	return once(func() weakType[W, K] {
		t := mustRegister(object.RegisterWeak(reflect.TypeFor[W]().String(), soft, len(value) > 0 && value[0].IsRef))
		key := refMember[K]()
		key.Name, key.Offset = "referent", object.KeyOffset
		object.Publish(t, reflect.TypeFor[W](), append([]object.Member{key}, value...)...)
		return weakType[W, K]{caster[W]{header: t.Header}, t}
	})
}

func (t weakType[W, K]) create(m *Mutator, key Ref[K]) Ref[W] {
	kept := Keep(m, key)
	w := m.allocateType(t.t)
	setField(m, w, object.KeyOffset, kept.Pop(m).r)
	return Ref[W]{r: w}
}

func (weakType[W, K]) key(m *Mutator, w Ref[W]) Ref[K] {
	return Ref[K]{r: m.load(m.at(w.r, object.KeyOffset))}
}

// IsCleared says whether w no longer refers to anything.
func (weakType[W, K]) IsCleared(m *Mutator, w Ref[W]) bool {
	return m.load(m.at(w.r, object.KeyOffset)).addr == 0
}

// Clear makes w refer to nothing, as the collector would.
func (weakType[W, K]) Clear(m *Mutator, w Ref[W]) {
	if raceDetector {
		m.core.RaceWrite(m.at(w.r, object.KeyOffset), unsafe.Sizeof(object.Weak{}))
	}
	*(*object.Weak)(m.at(w.r, object.KeyOffset)) = object.Weak{}
}

// A WeakType describes the weak references to T.
type WeakType[T any] struct{ weakType[Weak[T], T] }

// DefineWeak returns the descriptor of the weak references to T.
func DefineWeak[T any]() WeakType[T] { return WeakType[T]{defineWeak[Weak[T], T](false)} }

// New returns a weak reference to r. It may collect.
func (t WeakType[T]) New(m *Mutator, r Ref[T]) Ref[Weak[T]] { return t.create(m, r) }

// Get returns the object, or nil if w has been cleared.
func (t WeakType[T]) Get(m *Mutator, w Ref[Weak[T]]) Ref[T] { return t.key(m, w) }

// A SoftType describes the soft references to T.
type SoftType[T any] struct{ weakType[Soft[T], T] }

// DefineSoft returns the descriptor of the soft references to T.
func DefineSoft[T any]() SoftType[T] { return SoftType[T]{defineWeak[Soft[T], T](true)} }

// New returns a soft reference to r. It may collect.
func (t SoftType[T]) New(m *Mutator, r Ref[T]) Ref[Soft[T]] {
	s := t.create(m, r)
	t.Get(m, s)
	return s
}

// Get returns the object, or nil if s has been cleared. It counts as a use.
func (t SoftType[T]) Get(m *Mutator, s Ref[Soft[T]]) Ref[T] {
	// A reference in a shared base is never cleared, and its page is to stay shared.
	if used := m.at(s.r, object.ValueOffset); !m.inBase(used) {
		*(*uint64)(used) = m.core.Heap.SoftClock
	}
	return t.key(m, s)
}

// A PhantomType describes the phantom references to T.
type PhantomType[T any] struct{ weakType[Phantom[T], T] }

// DefinePhantom returns the descriptor of the phantom references to T.
func DefinePhantom[T any]() PhantomType[T] {
	return PhantomType[T]{defineWeak[Phantom[T], T](false)}
}

// New returns a phantom reference to r. It may collect.
func (t PhantomType[T]) New(m *Mutator, r Ref[T]) Ref[Phantom[T]] { return t.create(m, r) }

// An EphemeronType describes the ephemerons from K to V.
type EphemeronType[K, V any] struct {
	weakType[Ephemeron[K, V], K]
	value Element[V]
}

// DefineEphemeron returns the descriptor of the ephemerons from K to V. It panics
// with an error matching [ErrLayout] if V cannot be stored in a heap.
func DefineEphemeron[K, V any]() EphemeronType[K, V] {
	value := DefineElement[V]()
	member := value.member()
	member.Name, member.Offset = "value", object.ValueOffset
	return EphemeronType[K, V]{defineWeak[Ephemeron[K, V], K](false, member), value}
}

// New returns an ephemeron. With a nil key it is cleared from the start. It may collect.
func (t EphemeronType[K, V]) New(m *Mutator, key Ref[K], value V) Ref[Ephemeron[K, V]] {
	held := t.value.Hold(m, value)
	e := t.create(m, key)
	t.SetValue(m, e, held.Pop(m))
	return e
}

// Key returns the key, or nil if e has been cleared.
func (t EphemeronType[K, V]) Key(m *Mutator, e Ref[Ephemeron[K, V]]) Ref[K] { return t.key(m, e) }

// Value returns the value, or zero if e has been cleared.
func (EphemeronType[K, V]) Value(m *Mutator, e Ref[Ephemeron[K, V]]) V {
	return loadElement[V](m, m.at(e.r, object.ValueOffset))
}

// SetValue changes the value, unless e has been cleared.
func (t EphemeronType[K, V]) SetValue(m *Mutator, e Ref[Ephemeron[K, V]], value V) {
	if !t.IsCleared(m, e) {
		storeElement(m, e.r.addr, m.at(e.r, object.ValueOffset), value)
	}
}
