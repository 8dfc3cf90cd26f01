package serialgc

import (
	"fmt"
	"iter"
	"math"
	"unsafe"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// An UnsafeVector reaches the elements of an array through the object that owns
// it, with one check of the Ref and one of the index. It is the core of
// collections.List, which programs should use instead.
//
// The object has a count of the elements in use. Nothing checks that it lies
// between 0 and the array's length, and one that does not corrupts the heap.
type UnsafeVector[O, E any] struct {
	_ [0]func(*O, *E)
	// defined has every bit set, but in the zero descriptor.
	defined uint32
}

// vectorFields follow the header.
type vectorFields struct{ array, count uint32 }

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
	inline(func() { e = loadElement[E](m, m.vector(o.r, v.defined).having(i).element(m, i, storedSize[E]())) })
	return e
}

// Set changes element i, which must be in use.
func (v UnsafeVector[O, E]) Set(m *Mutator, o Ref[O], i int, e E) {
	inline(func() {
		f := m.vector(o.r, v.defined).having(i)
		storeElement(m, heap.Addr(f.array), f.element(m, i, storedSize[E]()), e)
	})
}

// Push adds e after the elements in use, unless the array is nil or full.
func (v UnsafeVector[O, E]) Push(m *Mutator, o Ref[O], e E) (ok bool) {
	inline(func() {
		fields := m.vector(o.r, v.defined)
		if f := *fields; f.array != 0 && f.count < *m.core.Length(heap.Addr(f.array)) {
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
		if f := *fields; f.count > 0 {
			p := f.element(m, int(f.count-1), storedSize[E]())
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
			f := *m.vector(m.rooted(o.h), math.MaxUint32)
			if i >= int(f.count) {
				return
			}
			if !yield(i, loadElement[E](m, f.element(m, i, storedSize[E]()))) {
				return
			}
		}
	}
}

// Backward is All from last to first.
func (v UnsafeVector[O, E]) Backward(m *Mutator, o Root[O]) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := int(m.vector(m.rooted(o.h), v.defined).count) - 1; i >= 0; i-- {
			f := *m.vector(m.rooted(o.h), math.MaxUint32)
			if i >= int(f.count) {
				i = int(f.count)
			} else if !yield(i, loadElement[E](m, f.element(m, i, storedSize[E]()))) {
				return
			}
		}
	}
}

// having returns f once it has checked that element i is in use.
func (f vectorFields) having(i int) vectorFields {
	if uint(i) >= uint(f.count) {
		panic(vectorIndexError{i, uint(f.count)})
	}
	return f
}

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
