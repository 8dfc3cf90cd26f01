package serialgc

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// An Element lets generic code hold, compare and hash values of type E, which is
// a [Scalar], a [Ref] or a [Value]. [ArrayType] stores and copies them.
type Element[E any] struct {
	_    [0]func(*E)
	kind elementKind
}

type elementKind uint8

const (
	undefinedElement elementKind = iota
	integerElement               // and bool: equal when their bits are
	floatElement
	tracedElement
)

// DefineElement returns the descriptor of E. It panics with an error matching
// [ErrLayout] unless E is a [Scalar], a [Ref] or a [Value].
func DefineElement[E any]() Element[E] {
	t := reflect.TypeFor[E]()
	switch kind := t.Kind(); {
	case reflect.Bool <= kind && kind <= reflect.Uint64:
		return Element[E]{kind: integerElement}
	case kind == reflect.Float32 || kind == reflect.Float64:
		return Element[E]{kind: floatElement}
	case t == reflect.TypeFor[Value](), t.Implements(reflect.TypeFor[anyRef]()) && t.PkgPath() == reflect.TypeFor[Any]().PkgPath():
		return Element[E]{kind: tracedElement}
	}
	panic(fmt.Errorf("%w: a %v cannot be an element; no Go value or pointer can be stored in the heap, "+
		"so use a number, a bool, a Value or a Ref (such as Ref[String])", ErrLayout, t))
}

// anyRef is implemented by every Ref.
type anyRef interface{ target() reflect.Type }

func (Ref[T]) target() reflect.Type { return reflect.TypeFor[T]() }

// The three kinds of a valid element differ in size, which tells them apart at
// compile time. loadElement and storeElement ask for the size themselves, since
// even an inlined generic call leaves a look at its dictionary behind.
func isTraced[E any]() bool { return unsafe.Sizeof(*new(E)) > object.WordSize }

// refIn returns the ref that a Ref or a Value is made of.
func refIn[E any](e *E) *ref { return (*ref)(unsafe.Pointer(e)) }

// storedSize returns the bytes that a valid element takes in the heap.
func storedSize[E any]() uint64 {
	if unsafe.Sizeof(*new(E)) == unsafe.Sizeof(ref{}) {
		return object.SlotSize
	}
	return uint64(min(unsafe.Sizeof(*new(E)), object.WordSize))
}

// loadElement returns the element that is stored at p.
func loadElement[E any](m *Mutator, p unsafe.Pointer) (e E) {
	switch unsafe.Sizeof(e) {
	case unsafe.Sizeof(Value{}):
		*(*ref)(unsafe.Pointer(&e)) = m.loadValue(p).r
	case unsafe.Sizeof(ref{}):
		*(*ref)(unsafe.Pointer(&e)) = m.load(p)
	default:
		if raceDetector {
			m.core.RaceRead(p, unsafe.Sizeof(e))
		}
		return *(*E)(p)
	}
	return e
}

// storeElement stores e at p, which is in the object at holder.
func storeElement[E any](m *Mutator, holder heap.Addr, p unsafe.Pointer, e E) {
	if unsafe.Sizeof(e) <= object.WordSize {
		if raceDetector {
			m.core.RaceWrite(p, unsafe.Sizeof(e))
		}
		*(*E)(p) = e
		return
	}
	inlineStep(func() {
		if r := *(*ref)(unsafe.Pointer(&e)); unsafe.Sizeof(e) == unsafe.Sizeof(Value{}) {
			storeValue(m, holder, p, r, remember)
		} else {
			store(m, holder, p, r, remember)
		}
	})
}

func (d Element[E]) member() object.Member {
	held := reflect.TypeFor[E]()
	if r, ok := reflect.TypeAssert[anyRef](reflect.ValueOf(*new(E))); ok {
		held = r.target()
	}
	return object.Member{
		Field: object.Field{Size: storedSize[E](), IsRef: isTraced[E]()}, Kind: reflect.TypeFor[E]().Kind(),
		Holds: object.KeyOf(held), GoType: held,
	}
}

// refMember is the member of a Ref[T].
func refMember[T any]() object.Member {
	return object.Member{Field: object.RefField, Holds: object.KeyOf(reflect.TypeFor[T]()), GoType: reflect.TypeFor[T]()}
}

func (d Element[E]) check() {
	if d.kind == undefinedElement {
		panic(errUndefined)
	}
}

// A Held keeps an element across calls that may collect, as a [Root] does.
type Held[E any] struct {
	scalar E
	root   rootHandle
}

// Hold makes a root for e, on the same stack as [Keep].
func (d Element[E]) Hold(m *Mutator, e E) Held[E] {
	d.check()
	if isTraced[E]() {
		return Held[E]{root: pushRoot(m, m.bitsOf(*refIn(&e)))}
	}
	return Held[E]{e, m.keep(ref{}, pushRoot)}
}

// Get returns the element.
func (h Held[E]) Get(m *Mutator) E { return h.with(m.rooted(h.root)) }

// Pop drops the root, which must be the mutator's newest, and returns the element.
func (h Held[E]) Pop(m *Mutator) E { return h.with(m.pop(h.root, (*Mutator).rooted)) }

func (h Held[E]) with(r ref) E {
	if isTraced[E]() {
		*refIn(&h.scalar) = r
	}
	return h.scalar
}
