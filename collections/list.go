package collections

import (
	"fmt"
	"iter"
	"math"

	"github.com/serialgc/serialgc"
)

// A list grows as Java's ArrayList does, by half from ten: under a hard limit,
// doubling would waste too much.
const firstListCapacity = 10

// List is the type of a growable list in the heap, as in Ref[List[int64]]. Its
// operations are those of [ListType].
type List[E any] struct {
	serialgc.Type[List[E]]
	// elements is nil until the list first needs room, and holds no reference from length on.
	// Only the vector may set either field.
	elements serialgc.RefField[List[E], serialgc.Array[E]]
	length   serialgc.Field[List[E], int32]
}

// A ListType describes the lists of E.
type ListType[E any] struct {
	layout *listLayout[E] // behind a pointer, so that a descriptor fits in registers
	vector serialgc.UnsafeVector[List[E], E]
}

type listLayout[E any] struct {
	List[E]
	array   serialgc.ArrayType[E]
	element serialgc.Element[E]
}

// DefineList returns the descriptor of the lists of E. It panics with an error
// matching [serialgc.ErrLayout] if E cannot be stored in a heap.
func DefineList[E any]() ListType[E] {
	d := &listLayout[E]{array: serialgc.DefineArray[E](), element: serialgc.DefineElement[E](), List: serialgc.Define[List[E]]()}
	return ListType[E]{d, serialgc.UnsafeVectorOf(d.elements, d.length)}
}

// New returns an empty list. It may collect.
func (t ListType[E]) New(m *serialgc.Mutator) serialgc.Ref[List[E]] { return defined(t.layout).New(m) }

// Len returns the number of elements in l.
func (t ListType[E]) Len(m *serialgc.Mutator, l serialgc.Ref[List[E]]) int {
	return t.vector.Len(m, l)
}

// Cap returns the number of elements that l can hold before it must grow.
func (t ListType[E]) Cap(m *serialgc.Mutator, l serialgc.Ref[List[E]]) (n int) {
	inline(func() {
		d := defined(t.layout)
		if elements := d.elements.Get(m, l); !elements.IsNil() {
			n = d.array.Len(m, elements)
		}
	})
	return n
}

// Get returns l[i].
func (t ListType[E]) Get(m *serialgc.Mutator, l serialgc.Ref[List[E]], i int) E {
	return t.vector.Get(m, l, i)
}

// Set changes l[i].
func (t ListType[E]) Set(m *serialgc.Mutator, l serialgc.Ref[List[E]], i int, e E) {
	t.vector.Set(m, l, i, e)
}

// SetIn is Set for the list in a root.
func (t ListType[E]) SetIn(m *serialgc.Mutator, l serialgc.Root[List[E]], i int, e E) {
	inline(func() { t.Set(m, l.Get(m), i, e) })
}

// Append adds e to the end of l. It may collect.
func (t ListType[E]) Append(m *serialgc.Mutator, l serialgc.Ref[List[E]], e E) {
	inlineStep(func() {
		if !t.vector.Push(m, l, e) {
			t.appendSlow(m, l, e)
		}
		m.Safepoint()
	})
}

// appendSlow appends to a full list, and returns l afresh.
func (t ListType[E]) appendSlow(m *serialgc.Mutator, l serialgc.Ref[List[E]], e E) serialgc.Ref[List[E]] {
	held := t.layout.element.Hold(m, e)
	l = t.grow(m, l, t.Len(m, l)+1)
	t.vector.Push(m, l, held.Pop(m))
	return l
}

// AppendIn is Append for the list in a root. It may collect.
func (t ListType[E]) AppendIn(m *serialgc.Mutator, l serialgc.Root[List[E]], e E) {
	inline(func() { t.Append(m, l.Get(m), e) })
}

// Insert makes e the element at i, from 0 to Len, and moves the later elements
// up. It may collect.
func (t ListType[E]) Insert(m *serialgc.Mutator, l serialgc.Ref[List[E]], i int, e E) {
	d, n := t.layout, t.Len(m, l)
	if uint(i) > uint(n) {
		panic(rangeError{"index", i, n})
	}
	// Append's safepoint could cancel the call with e still at the end.
	if !t.vector.Push(m, l, e) {
		l = t.appendSlow(m, l, e)
	}
	elements := d.elements.Get(m, l)
	e = d.array.Get(m, elements, n)
	t.vector.Copy(m, elements, i+1, elements, i, n-i)
	d.array.Set(m, elements, i, e)
	m.Safepoint()
}

// InsertIn is Insert for the list in a root. It may collect.
func (t ListType[E]) InsertIn(m *serialgc.Mutator, l serialgc.Root[List[E]], i int, e E) {
	t.Insert(m, l.Get(m), i, e)
}

// Remove takes out l[i] and returns it, and moves the later elements down.
func (t ListType[E]) Remove(m *serialgc.Mutator, l serialgc.Ref[List[E]], i int) E {
	e, d := t.Get(m, l, i), t.layout
	elements := d.elements.Get(m, l)
	t.vector.Copy(m, elements, i, elements, i+1, t.Len(m, l)-i-1)
	t.Pop(m, l)
	return e
}

// Pop takes out the last element and returns it. It panics if l is empty.
func (t ListType[E]) Pop(m *serialgc.Mutator, l serialgc.Ref[List[E]]) E {
	e, ok := t.vector.Pop(m, l)
	if !ok {
		panic(errEmpty)
	}
	return e
}

// Truncate drops all but the first length elements. The capacity stays.
func (t ListType[E]) Truncate(m *serialgc.Mutator, l serialgc.Ref[List[E]], length int) {
	if n := t.Len(m, l); uint(length) > uint(n) {
		panic(rangeError{"new length", length, n})
	}
	t.vector.Truncate(m, l, length)
}

// Clear drops every element. The capacity stays.
func (t ListType[E]) Clear(m *serialgc.Mutator, l serialgc.Ref[List[E]]) { t.Truncate(m, l, 0) }

// Grow makes room for n more elements, so that adding them cannot run out of
// memory. It may collect.
func (t ListType[E]) Grow(m *serialgc.Mutator, l serialgc.Ref[List[E]], n int) {
	if n < 0 {
		panic(misuse(fmt.Sprintf("cannot grow a list by %d elements: the number is negative", n)))
	}
	if length := t.Len(m, l); n > t.Cap(m, l)-length {
		t.grow(m, l, length+min(n, math.MaxInt-length))
	}
	m.Safepoint()
}

// grow gives l a capacity of at least needed, and returns l afresh.
func (t ListType[E]) grow(m *serialgc.Mutator, l serialgc.Ref[List[E]], needed int) serialgc.Ref[List[E]] {
	d, capacity := t.layout, t.Cap(m, l)
	capacity += min(capacity/2, serialgc.MaxLength-capacity)
	list := serialgc.Keep(m, l)
	elements := d.array.New(m, max(needed, capacity, firstListCapacity))
	l = list.Pop(m)
	t.vector.MoveTo(m, l, elements)
	return l
}

// All yields the indexes and elements of the list in a root, from first to last.
// The loop's body may allocate and may change the list: as in a counting loop,
// each turn takes the next index, if the list then has it. To remove elements on
// the way, use Backward.
func (t ListType[E]) All(m *serialgc.Mutator, l serialgc.Root[List[E]]) iter.Seq2[int, E] {
	return t.vector.All(m, l)
}

// Backward is All from last to first. Removing the element just yielded, or any
// after it, makes the loop neither miss nor repeat another.
func (t ListType[E]) Backward(m *serialgc.Mutator, l serialgc.Root[List[E]]) iter.Seq2[int, E] {
	return t.vector.Backward(m, l)
}

// Is says whether r refers to a list of E. It is false for nil.
func (t ListType[E]) Is(m *serialgc.Mutator, r serialgc.Ref[serialgc.Any]) bool {
	return defined(t.layout).Is(m, r)
}

// As returns r and true if it refers to a list of E, and otherwise nil and false.
func (t ListType[E]) As(m *serialgc.Mutator, r serialgc.Ref[serialgc.Any]) (serialgc.Ref[List[E]], bool) {
	return defined(t.layout).As(m, r)
}

// Cast returns r as a list of E. It panics if r is neither nil nor such a list.
func (t ListType[E]) Cast(m *serialgc.Mutator, r serialgc.Ref[serialgc.Any]) serialgc.Ref[List[E]] {
	return defined(t.layout).Cast(m, r)
}
