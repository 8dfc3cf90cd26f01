package serialgc

import (
	"unsafe"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// Type is embedded in the struct T that describes a kind of object, and gives it
// the methods that make and cast such objects. See [Define].
type Type[T any] struct {
	caster[T]
	notWords uint32
}

// New returns a new object whose fields are zero and nil. It may collect.
func (t Type[T]) New(m *Mutator) Ref[T] {
	return Ref[T]{r: m.allocate(template{t.header, t.notWords}, bump)}
}

// Take is New in room that [Mutator.Reserve] has made. It never collects.
func (t Type[T]) Take(m *Mutator) Ref[T] { return Ref[T]{r: m.take(template{t.header, t.notWords})} }

// Size returns the bytes that one object takes, with its header.
func (t Type[T]) Size() int {
	if t.header == 0 {
		panic(errUndefined)
	}
	return int(^t.notWords) * object.WordSize
}

// Scalar is what a [Field] or a [ScalarArray] can hold.
type Scalar interface {
	~bool | ~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint | ~float32 | ~float64
}

// A Field describes a member of type S in the objects of type O.
type Field[O any, S Scalar] struct {
	_      [0]func(*O, *S)
	offset uint64
}

// Get returns the field of o.
func (f Field[O, S]) Get(m *Mutator, o Ref[O]) S {
	if raceDetector {
		m.core.RaceRead(m.at(o.r, f.offset), unsafe.Sizeof(*new(S)))
	}
	return *(*S)(m.at(o.r, f.offset))
}

// Set changes the field of o.
func (f Field[O, S]) Set(m *Mutator, o Ref[O], v S) {
	if raceDetector {
		m.core.RaceWrite(m.at(o.r, f.offset), unsafe.Sizeof(v))
	}
	*(*S)(m.at(o.r, f.offset)) = v
}

// SetIn is Set for the object in a root. See [RefField.SetIn].
func (f Field[O, S]) SetIn(m *Mutator, o Root[O], v S) {
	if raceDetector {
		m.core.RaceWrite(m.at(m.rooted(o.h), f.offset), unsafe.Sizeof(v))
	}
	*(*S)(m.atRoot(o.h, f.offset, (*Mutator).rooted, (*Mutator).at)) = v
}

// A RefField describes a reference to a T in the objects of type O.
type RefField[O, T any] struct {
	_      [0]func(*O) *T // unlike a Field's, so that neither converts to the other
	offset uint64
}

// Get returns the field of o.
func (f RefField[O, T]) Get(m *Mutator, o Ref[O]) Ref[T] {
	return Ref[T]{r: m.load(m.at(o.r, f.offset))}
}

// Set changes the field of o.
func (f RefField[O, T]) Set(m *Mutator, o Ref[O], v Ref[T]) {
	m.setField(o.r, f.offset, v.r, (*Mutator).at, store)
}

// SetIn is Set for the object in a root, which it reads after v has been
// evaluated. So f.SetIn(m, root, build(m)) is right even if build allocates,
// where f.Set(m, root.Get(m), build(m)) would be given a stale Ref.
func (f RefField[O, T]) SetIn(m *Mutator, o Root[O], v Ref[T]) {
	m.setFieldIn(o.h, f.offset, v.r, (*Mutator).rooted, setField)
}

type storer func(*Mutator, heap.Addr, unsafe.Pointer, ref, func(*Mutator, unsafe.Pointer, heap.Addr))

func (m *Mutator) setField(o ref, offset uint64, v ref, at func(*Mutator, ref, uint64) unsafe.Pointer, store storer) {
	store(m, o.addr, at(m, o, offset), v, remember)
}

func setField(m *Mutator, o ref, offset uint64, v ref) {
	m.setField(o, offset, v, (*Mutator).at, store)
}

func (m *Mutator) atRoot(o rootHandle, offset uint64, rooted func(*Mutator, rootHandle) ref, at func(*Mutator, ref, uint64) unsafe.Pointer) unsafe.Pointer {
	return at(m, rooted(m, o), offset)
}

func (m *Mutator) setFieldIn(o rootHandle, offset uint64, v ref, rooted func(*Mutator, rootHandle) ref, set func(*Mutator, ref, uint64, ref)) {
	set(m, rooted(m, o), offset, v)
}
