package serialgc

import (
	"fmt"
	"iter"
	"math"
	"unsafe"

	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// An UnsafeVector reaches the elements of an array through the object that owns
// it, with one check of the Ref. It is the core of collections.List, which programs
// should use instead.
//
// The object has a count of the elements in use. A data race can make it exceed the
// array's length, so each operation reads both fields once and stays within that array.
// Nothing checks that the count is zero while the array is nil: if it is not, the
// operations may corrupt the heap.
type UnsafeVector[O, E any] struct {
	_ [0]func(*O, *E)
	// defined has every bit set, but in the zero descriptor.
	defined uint32
}

// vectorFields follow the header.
type vectorFields struct{ array, count uint32 }

// read takes both fields in one load, so that no race can pair a count with the nil
// array that came before it.
func (f *vectorFields) read() vectorFields {
	both := *(*uint64)(unsafe.Pointer(f))
	return vectorFields{uint32(both), uint32(both >> 32)}
}

// UnsafeVectorOf joins two fields. It panics with an error matching [ErrLayout]
// unless they come first in the object, as they do if O has no others.
func UnsafeVectorOf[O, E any](array RefField[O, Array[E]], count Field[O, int32]) UnsafeVector[O, E] {
	if array.offset != object.WordSize || count.offset != array.offset+object.SlotSize {
		panic(fmt.Errorf("%w: a vector's array and count must come first in the object; give its type just these two fields", ErrLayout))
	}
	return UnsafeVector[O, E]{defined: math.MaxUint32}
}

// vector is at, with one branch fewer: a loop of Gets is bound by its branches.
func (m *Mutator) vector(r ref, defined uint32) *vectorFields {
	if r.addr == 0 || r.stamp&defined != m.core.Stamp {
		m.at(r, object.WordSize)
		panic(errUndefined)
	}
	if raceDetector {
		m.core.RaceProbe = true
	}
	return (*vectorFields)(unsafe.Add(m.core.Base, r.addr*object.WordSize+object.WordSize))
}

// Len returns the count.
func (v UnsafeVector[O, E]) Len(m *Mutator, o Ref[O]) (n int) {
	inline(func() { n = int(m.vector(o.r, v.defined).count) })
	return n
}

// Get returns element i, which must be in use.
func (v UnsafeVector[O, E]) Get(m *Mutator, o Ref[O], i int) (e E) {
	inline(func() { e = loadElement[E](m, m.vector(o.r, v.defined).read().having(m, i).element(m, i, storedSize[E]())) })
	return e
}

// Set changes element i, which must be in use.
func (v UnsafeVector[O, E]) Set(m *Mutator, o Ref[O], i int, e E) {
	inline(func() {
		f := m.vector(o.r, v.defined).read().having(m, i)
		storeElement(m, heap.Addr(f.array), f.element(m, i, storedSize[E]()), e)
	})
}

// Push adds e after the elements in use, unless the array is nil or full.
func (v UnsafeVector[O, E]) Push(m *Mutator, o Ref[O], e E) (ok bool) {
	inline(func() {
		fields := m.vector(o.r, v.defined)
		if f := fields.read(); f.array != 0 && f.count < *m.core.Length(heap.Addr(f.array)) {
			storeElement(m, heap.Addr(f.array), f.element(m, int(f.count), storedSize[E]()), e)
			fields.count, ok = f.count+1, true
		}
	})
	return ok
}

// Pop takes out the last element in use, if there is one. A reference is left nil.
func (v UnsafeVector[O, E]) Pop(m *Mutator, o Ref[O]) (e E, ok bool) {
	inline(func() {
		fields := m.vector(o.r, v.defined)
		if f := fields.read(); f.count > 0 {
			p := f.holding(m, int(f.count-1)).element(m, int(f.count-1), storedSize[E]())
			fields.count, e, ok = f.count-1, loadElement[E](m, p), true
			if isTraced[E]() {
				storeElement(m, 0, p, *new(E)) // nil needs no barrier
			}
		}
	})
	return e, ok
}

// All yields the elements in use from first to last. Each turn reads the root anew.
func (v UnsafeVector[O, E]) All(m *Mutator, o Root[O]) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		m.vector(m.rooted(o.h), v.defined) // checks the descriptor once for the whole loop
		for i := 0; ; i++ {
			f := m.vector(m.rooted(o.h), math.MaxUint32).read()
			if i >= int(f.count) {
				return
			}
			if !yield(i, loadElement[E](m, f.holding(m, i).element(m, i, storedSize[E]()))) {
				return
			}
		}
	}
}

// Backward is All from last to first.
func (v UnsafeVector[O, E]) Backward(m *Mutator, o Root[O]) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := int(m.vector(m.rooted(o.h), v.defined).count) - 1; i >= 0; i-- {
			f := m.vector(m.rooted(o.h), math.MaxUint32).read()
			if i >= int(f.count) {
				i = int(f.count)
			} else if !yield(i, loadElement[E](m, f.holding(m, i).element(m, i, storedSize[E]()))) {
				return
			}
		}
	}
}

// Copy is [ArrayType.Copy] for arrays that another goroutine may be changing. That
// one looks for young references to choose the cards to dirty, and a race can hide
// one from it. This one dirties every card that it writes to.
func (UnsafeVector[O, E]) Copy(m *Mutator, dst Ref[Array[E]], to int, src Ref[Array[E]], from, n int) {
	target := m.elements(dst.r, to, n, storedSize[E]())
	copy(target, m.elements(src.r, from, n, storedSize[E]()))
	if isTraced[E]() && n > 0 && dst.r.addr < m.core.Boundary {
		first := heap.Addr(m.offsetOf(unsafe.Pointer(&target[0])) / object.WordSize)
		last := heap.Addr(m.offsetOf(unsafe.Pointer(&target[len(target)-1])) / object.WordSize)
		for a := first - first%card.Words; a <= last; a += card.Words {
			m.core.Cards.Dirty(a)
		}
	}
}

// having returns f once it has checked that element i is in use.
func (f vectorFields) having(m *Mutator, i int) vectorFields {
	if uint(i) >= uint(f.count) {
		panic(vectorIndexError{i, uint(f.count)})
	}
	return f.holding(m, i)
}

// holding returns f once it has checked that its array, which is not nil, has an element i.
func (f vectorFields) holding(m *Mutator, i int) vectorFields {
	if uint32(i) >= *m.core.Length(heap.Addr(f.array)) {
		panic(errVectorRaced)
	}
	return f
}

const errVectorRaced heap.Misuse = "serialgc: this list was spoilt by a data race; " +
	"guard it with a Mutex while any goroutine changes it"

type vectorIndexError struct {
	index int
	count uint
}

func (e vectorIndexError) Error() string {
	return fmt.Sprintf("serialgc: index %d is out of range for a list of length %d", e.index, e.count)
}

func (vectorIndexError) Unwrap() error { return ErrMisuse }

func (f vectorFields) element(m *Mutator, i int, size uint64) unsafe.Pointer {
	array := unsafe.Add(m.core.Base, uint64(f.array)*object.WordSize)
	return unsafe.Add(array, uint64(i)*size+(object.LengthOffset+max(size, 4)))
}
