package serialgc

import (
	"fmt"
	"iter"
	"math"
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// An UnsafeVector reaches the elements of an array through the object that owns
// it, with one check of the Ref and one of the index. It is the core of
// collections.List, which programs should use instead.
//
// The object has a count of the elements in use. It shares a word with the array, and
// each operation reads and writes that word whole, so even in a data race the count in
// hand fits the array in hand. Setting either field directly may corrupt the heap.
type UnsafeVector[O, E any] struct {
	_ [0]func(*O, *E)
	// defined has every bit set, but in the zero descriptor.
	defined uint32
}

// A vectorWord follows the header, and holds the count above the array.
//
// Writing back an array that was read from it needs no barrier, even if a race has
// replaced the array meanwhile: whoever first stored it there dirties the card.
type vectorWord uint64

type vectorFields struct{ array, count uint32 }

func (w vectorWord) fields() vectorFields { return vectorFields{uint32(w), uint32(w >> 32)} }

const oneElement vectorWord = 1 << 32

// UnsafeVectorOf joins two fields. It panics with an error matching [ErrLayout]
// unless they come first in the object, as they do if O has no others.
func UnsafeVectorOf[O, E any](array RefField[O, Array[E]], count Field[O, int32]) UnsafeVector[O, E] {
	if array.offset != object.WordSize || count.offset != array.offset+object.SlotSize {
		panic(fmt.Errorf("%w: a vector's array and count must come first in the object; give its type just these two fields", ErrLayout))
	}
	if !object.SettleVector(object.KeyOf(reflect.TypeFor[O]()), true) {
		panic(fmt.Errorf("%w: a snapshot that was loaded has a %v whose count is past its array", ErrLayout, reflect.TypeFor[O]()))
	}
	return UnsafeVector[O, E]{defined: math.MaxUint32}
}

// vector is at, with one branch fewer: a loop of Gets is bound by its branches.
func (m *Mutator) vector(r ref, defined uint32) *vectorWord {
	if r.addr == 0 || r.stamp&defined != m.core.Stamp {
		m.at(r, object.WordSize)
		panic(errUndefined)
	}
	if raceDetector {
		m.core.RaceRead(m.at(r, object.WordSize), object.WordSize)
	}
	return (*vectorWord)(unsafe.Add(m.core.Base, r.addr*object.WordSize+object.WordSize))
}

// Len returns the count.
func (v UnsafeVector[O, E]) Len(m *Mutator, o Ref[O]) (n int) {
	inline(func() { n = int(m.vector(o.r, v.defined).fields().count) })
	return n
}

// Get returns element i, which must be in use.
func (v UnsafeVector[O, E]) Get(m *Mutator, o Ref[O], i int) (e E) {
	inline(func() {
		e = loadElement[E](m, m.vector(o.r, v.defined).fields().having(i).element(m, i, storedSize[E]()))
	})
	return e
}

// Set changes element i, which must be in use.
func (v UnsafeVector[O, E]) Set(m *Mutator, o Ref[O], i int, e E) {
	inline(func() {
		f := m.vector(o.r, v.defined).fields().having(i)
		storeElement(m, heap.Addr(f.array), f.element(m, i, storedSize[E]()), e)
	})
}

// Push adds e after the elements in use, unless the array is nil or full.
func (v UnsafeVector[O, E]) Push(m *Mutator, o Ref[O], e E) (ok bool) {
	inline(func() {
		word := m.vector(o.r, v.defined)
		w := *word
		if f := w.fields(); f.array != 0 && f.count < *m.core.Length(heap.Addr(f.array)) {
			storeElement(m, heap.Addr(f.array), f.element(m, int(f.count), storedSize[E]()), e)
			if raceDetector {
				m.core.RaceWrite(unsafe.Pointer(word), object.WordSize)
			}
			*word, ok = w+oneElement, true
		}
	})
	return ok
}

// Pop takes out the last element in use, if there is one. A reference is left nil.
func (v UnsafeVector[O, E]) Pop(m *Mutator, o Ref[O]) (e E, ok bool) {
	inline(func() {
		word := m.vector(o.r, v.defined)
		w := *word
		if f := w.fields(); f.count > 0 {
			p := f.element(m, int(f.count-1), storedSize[E]())
			if raceDetector {
				m.core.RaceWrite(unsafe.Pointer(word), object.WordSize)
			}
			*word, e, ok = w-oneElement, loadElement[E](m, p), true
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
			f := m.vector(m.rooted(o.h), math.MaxUint32).fields()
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
		for i := int(m.vector(m.rooted(o.h), v.defined).fields().count) - 1; i >= 0; i-- {
			f := m.vector(m.rooted(o.h), math.MaxUint32).fields()
			if i >= int(f.count) {
				i = int(f.count)
			} else if !yield(i, loadElement[E](m, f.element(m, i, storedSize[E]()))) {
				return
			}
		}
	}
}

// Truncate drops the elements from n on, if there are any. References are left nil.
func (v UnsafeVector[O, E]) Truncate(m *Mutator, o Ref[O], n int) {
	word := m.vector(o.r, v.defined)
	if f := word.fields(); uint(n) < uint(f.count) {
		ArrayType[E]{}.Clear(m, Ref[Array[E]]{r: ref{heap.Addr(f.array), m.core.Stamp}}, n, int(f.count)-n)
		if raceDetector {
			m.core.RaceWrite(unsafe.Pointer(word), object.WordSize)
		}
		*word = vectorWord(f.array) + vectorWord(n)*oneElement
	}
}

// MoveTo copies the elements in use to a, which must have room, and makes it the array.
func (v UnsafeVector[O, E]) MoveTo(m *Mutator, o Ref[O], a Ref[Array[E]]) {
	word := m.vector(o.r, v.defined)
	f := word.fields()
	if f.count > 0 {
		v.Copy(m, a, 0, Ref[Array[E]]{r: ref{heap.Addr(f.array), m.core.Stamp}}, 0, int(f.count))
	}
	if raceDetector {
		m.core.RaceWrite(unsafe.Pointer(word), object.WordSize)
	}
	// Atomic, so that no racing reader sees the array before its contents.
	atomic.StoreUint64((*uint64)(word), uint64(vectorWord(m.addrOrNil(a.r))+vectorWord(f.count)*oneElement))
	if o.r.addr < m.core.Boundary {
		remember(m, unsafe.Pointer(word), a.r.addr)
	}
}

// Copy is [ArrayType.Copy] for arrays that another goroutine may be changing. That
// one looks for young references to choose the cards to dirty, and a race can hide
// one from it. This one dirties every card that it writes to.
func (UnsafeVector[O, E]) Copy(m *Mutator, dst Ref[Array[E]], to int, src Ref[Array[E]], from, n int) {
	target, _ := m.copyElements(dst.r, to, src.r, from, n, storedSize[E]())
	if isTraced[E]() && n > 0 && dst.r.addr < m.core.Boundary {
		first := heap.Addr(m.offsetOf(unsafe.Pointer(&target[0])) / object.WordSize)
		last := heap.Addr(m.offsetOf(unsafe.Pointer(&target[len(target)-1])) / object.WordSize)
		for a := first - first%card.Words; a <= last; a += card.Words {
			m.core.Cards.Dirty(a)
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
