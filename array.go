package serialgc

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/serialgc/serialgc/internal/object"
)

// MaxLength is the greatest length of an array or a string. Asking for more is
// running out of memory.
const MaxLength = object.MaxLength

// Array is the type of a fixed-length array in the heap, as in
// Ref[Array[int32]] or Ref[Array[Ref[Node]]]. E is a [Scalar], a [Ref] or a [Value].
type Array[E any] struct{ _ [0]func(*E) }

// An ArrayType describes the arrays of E, for code that is generic in E. Where E
// is known, use [ScalarArray], [RefArray] or [ValueArray], which have all its methods.
type ArrayType[E any] struct {
	caster[Array[E]]
	element Element[E]
}

// DefineArray returns the descriptor of the arrays of E. It panics with an error
// matching [ErrLayout] unless E is a [Scalar], a [Ref] or a [Value].
func DefineArray[E any]() ArrayType[E] {
	return once(func() ArrayType[E] {
		element := DefineElement[E]()
		t := mustRegister(object.RegisterArray("[]"+element.member().GoType.String(), element.member().Field))
		object.Publish(t, reflect.TypeFor[Array[E]](), element.member())
		return ArrayType[E]{caster[Array[E]]{header: t.Header}, element}
	})
}

func (t ArrayType[E]) template() arrayTemplate { return arrayTemplate{t.header, storedSize[E]()} }

// New returns a new array whose elements are zero or nil. It may collect.
func (t ArrayType[E]) New(m *Mutator, length int) Ref[Array[E]] {
	return Ref[Array[E]]{r: m.allocateArray(t.template(), length)}
}

// Take is New in room that [Mutator.Reserve] has made. It never collects.
func (t ArrayType[E]) Take(m *Mutator, length int) Ref[Array[E]] {
	return Ref[Array[E]]{r: m.takeArray(t.template(), length)}
}

// Size returns the bytes that an array of the given length takes.
func (t ArrayType[E]) Size(length int) int { return t.template().size(length) }

// Len returns the length of a.
func (ArrayType[E]) Len(m *Mutator, a Ref[Array[E]]) int { return m.length(a.r) }

// Get returns a[i].
func (ArrayType[E]) Get(m *Mutator, a Ref[Array[E]], i int) (e E) {
	inline(func() { e = loadElement[E](m, element(m, a.r, i, uintptr(storedSize[E]()))) })
	return e
}

// Set changes a[i].
func (ArrayType[E]) Set(m *Mutator, a Ref[Array[E]], i int, e E) {
	inline(func() { storeElement(m, a.r.addr, element(m, a.r, i, uintptr(storedSize[E]())), e) })
}

// SetIn is Set for the array in a root. See [RefField.SetIn].
func (t ArrayType[E]) SetIn(m *Mutator, a Root[Array[E]], i int, e E) { t.Set(m, a.Get(m), i, e) }

// Copy copies n elements from src[from:] to dst[to:]. The two may overlap.
func (ArrayType[E]) Copy(m *Mutator, dst Ref[Array[E]], to int, src Ref[Array[E]], from, n int) {
	target, source := m.copyElements(dst.r, to, src.r, from, n, storedSize[E]())
	if isTraced[E]() && dst.r.addr < m.core.Boundary {
		rememberCopy[E](m, target, source)
	}
}

// copyElements leaves the write barrier to its caller.
func (m *Mutator) copyElements(dst ref, to int, src ref, from, n int, size uint64) (target, source []byte) {
	target, source = m.elements(dst, to, n, size), m.elements(src, from, n, size)
	if raceDetector {
		raceReadSlice(m, source)
		raceWriteSlice(m, target)
	}
	copy(target, source)
	return target, source
}

// Clear sets the n elements from a[from] on to zero or nil.
func (ArrayType[E]) Clear(m *Mutator, a Ref[Array[E]], from, n int) {
	if raceDetector {
		raceWriteSlice(m, m.elements(a.r, from, n, storedSize[E]()))
	}
	clear(m.elements(a.r, from, n, storedSize[E]()))
}

// A ScalarArray describes the arrays of a number type or bool.
type ScalarArray[S Scalar] struct{ ArrayType[S] }

// DefineScalarArray returns the descriptor of the arrays of S.
func DefineScalarArray[S Scalar]() ScalarArray[S] { return ScalarArray[S]{DefineArray[S]()} }

// Get returns a[i].
func (ScalarArray[S]) Get(m *Mutator, a Ref[Array[S]], i int) (s S) {
	if raceDetector {
		m.core.RaceRead(element(m, a.r, i, unsafe.Sizeof(s)), unsafe.Sizeof(s))
	}
	return *(*S)(m.index(a.r, i, unsafe.Sizeof(s), element))
}

// Set changes a[i].
func (ScalarArray[S]) Set(m *Mutator, a Ref[Array[S]], i int, s S) {
	if raceDetector {
		m.core.RaceWrite(element(m, a.r, i, unsafe.Sizeof(s)), unsafe.Sizeof(s))
	}
	*(*S)(m.index(a.r, i, unsafe.Sizeof(s), element)) = s
}

// From returns a new array that holds a copy of values. It may collect.
func (t ScalarArray[S]) From(m *Mutator, values []S) Ref[Array[S]] {
	a := t.New(m, len(values))
	t.Write(m, a, 0, values)
	return a
}

// Read copies len(dst) elements from a[from:] to dst.
func (ScalarArray[S]) Read(m *Mutator, a Ref[Array[S]], from int, dst []S) {
	if raceDetector {
		raceReadSlice(m, scalars[S](m, a.r, from, len(dst)))
	}
	copy(dst, scalars[S](m, a.r, from, len(dst)))
}

// Write copies src to a[to:].
func (ScalarArray[S]) Write(m *Mutator, a Ref[Array[S]], to int, src []S) {
	if raceDetector {
		raceWriteSlice(m, scalars[S](m, a.r, to, len(src)))
	}
	copy(scalars[S](m, a.r, to, len(src)), src)
}

// UnsafeSlice returns a's elements in place. The slice is good for as long as the
// Ref is, and nothing checks that: using it later corrupts the heap. The race
// detector does not see accesses through it.
func (ScalarArray[S]) UnsafeSlice(m *Mutator, a Ref[Array[S]]) (s []S) {
	inline(func() {
		length := m.at(a.r, object.LengthOffset)
		s = unsafe.Slice((*S)(unsafe.Add(length, max(storedSize[S](), 4))), *(*uint32)(length))
	})
	return s
}

func scalars[S Scalar](m *Mutator, a ref, from, n int) []S {
	return unsafe.Slice((*S)(unsafe.Pointer(unsafe.SliceData(m.elements(a, from, n, storedSize[S]())))), n)
}

// A RefArray describes the arrays of references to T.
type RefArray[T any] struct{ ArrayType[Ref[T]] }

// DefineRefArray returns the descriptor of the arrays of references to T.
func DefineRefArray[T any]() RefArray[T] { return RefArray[T]{DefineArray[Ref[T]]()} }

// Get returns a[i].
func (RefArray[T]) Get(m *Mutator, a Ref[Array[Ref[T]]], i int) Ref[T] {
	return Ref[T]{r: m.load(m.index(a.r, i, object.SlotSize, element))}
}

// Set changes a[i].
func (RefArray[T]) Set(m *Mutator, a Ref[Array[Ref[T]]], i int, v Ref[T]) {
	m.setElement(a.r, i, object.SlotSize, v.r, element, store)
}

// A ValueArray describes the arrays of [Value]s.
type ValueArray struct{ ArrayType[Value] }

// DefineValueArray returns the descriptor of the arrays of Values.
func DefineValueArray() ValueArray { return ValueArray{DefineArray[Value]()} }

// Get returns a[i].
func (ValueArray) Get(m *Mutator, a Ref[Array[Value]], i int) Value {
	return m.loadValue(m.index(a.r, i, object.WordSize, element))
}

// Set changes a[i].
func (ValueArray) Set(m *Mutator, a Ref[Array[Value]], i int, v Value) {
	m.setElement(a.r, i, object.WordSize, v.r, element, storeValue)
}

type indexer func(*Mutator, ref, int, uintptr) unsafe.Pointer

func (m *Mutator) index(a ref, i int, size uintptr, element indexer) unsafe.Pointer {
	return element(m, a, i, size)
}

func (m *Mutator) setElement(a ref, i int, size uintptr, v ref, element indexer, store storer) {
	store(m, a.addr, element(m, a, i, size), v, remember)
}

func (m *Mutator) length(a ref) int { return int(*(*uint32)(m.at(a, object.LengthOffset))) }

// element returns a pointer to a[i]. The elements follow the length field, at the
// next multiple of their size.
func element(m *Mutator, a ref, i int, size uintptr) unsafe.Pointer {
	length := m.at(a, object.LengthOffset)
	if uint(i) >= uint(*(*uint32)(length)) {
		panic(indexError{i, *(*uint32)(length)})
	}
	return unsafe.Add(length, max(size, 4)+uintptr(i)*size)
}

// elements returns the bytes of a[from:from+n].
func (m *Mutator) elements(a ref, from, n int, size uint64) []byte {
	length := m.length(a)
	if from < 0 || n < 0 || n > length-from {
		panic(misuse("%d elements from index %d are out of range for length %d", n, from, length))
	}
	return unsafe.Slice((*byte)(m.at(a, object.LengthOffset+max(size, 4)+uint64(from)*size)), uint64(n)*size)
}

func (t arrayTemplate) size(length int) int {
	checkLength(length)
	// Past the limit only the order of magnitude matters: Reserve will refuse it.
	return int(min(object.ArrayWords(min(uint64(length), 1<<40)*t.elementSize)*object.WordSize, math.MaxInt))
}
