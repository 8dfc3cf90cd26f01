package serialgc

import (
	"math"
	"unsafe"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// A Value is what a variable of a dynamic language holds: nil, a reference, an
// integer of 51 bits, a float64 or a 32-bit constant. None of them needs an
// allocation, and in the heap a Value takes 8 bytes. The zero Value is nil.
//
// A Value that holds a reference goes stale as a [Ref] does. The others never do.
type Value struct {
	r ref // addr holds the bits, whatever they stand for
	// As the last field this also adds padding, by which generic code knows a Value.
	_ [0]func()
}

// The bits of a Value, in rising order:
//
//	0                nil
//	below 2^32       a reference
//	below 2^33       a constant
//	2^50 to 3·2^50   an integer, plus 2^51
//	from 3·2^50 on   a float, plus 3·2^50
//
// The floats fit because only NaNs lie above minus infinity, and all become one.
const (
	// MinValueInt and MaxValueInt bound the integers that a Value holds.
	MinValueInt = -1 << 50
	MaxValueInt = 1<<50 - 1

	constZero = 1 << 32
	intZero   = 1 << 51
	floatZero = 3 << 50
	oneNaN    = 0x7ff8 << 48
)

// FitsValue says whether a Value can hold n.
func FitsValue(n int64) bool { return uint64(n-MinValueInt) < intZero }

// IntValue returns n as a Value. It panics unless [FitsValue] says that it can.
func IntValue(n int64) Value {
	if uint64(n-MinValueInt) >= intZero {
		panic(errIntRange)
	}
	return Value{r: ref{addr: heap.Addr(n + intZero)}}
}

// FloatValue returns f as a Value. Every float is kept exactly, but for the sign
// and payload of a NaN.
func FloatValue(f float64) Value {
	bits := math.Float64bits(f)
	if f != f {
		bits = oneNaN
	}
	return Value{r: ref{addr: heap.Addr(bits + floatZero)}}
}

// ConstValue returns a Value that means whatever the program takes c to mean:
// true, a character, an opcode.
func ConstValue(c uint32) Value { return Value{r: ref{addr: heap.Addr(c) + constZero}} }

// Value returns r as a Value.
func (r Ref[T]) Value() Value { return Value{r: r.r} }

// IsNil says whether v is nil.
func (v Value) IsNil() bool { return v.r.addr == 0 }

// IsRef says whether v refers to an object.
func (v Value) IsRef() bool { return v.r.addr.IsRef() }

// Ref returns the object that v refers to, or nil if it holds anything else.
func (v Value) Ref() Ref[Any] {
	if v.r.addr >= constZero {
		v.r.addr = 0
	}
	return Ref[Any]{r: v.r}
}

// IsInt says whether v is an integer.
func (v Value) IsInt() bool { return v.r.addr-(intZero+MinValueInt) < intZero }

// Int returns the integer in v. If there is none, ok is false and n means nothing.
func (v Value) Int() (n int64, ok bool) {
	return int64(v.r.addr - intZero), v.r.addr-(intZero+MinValueInt) < intZero
}

// Float returns the float in v. If there is none, ok is false and f means nothing.
func (v Value) Float() (f float64, ok bool) {
	return math.Float64frombits(uint64(v.r.addr - floatZero)), v.r.addr >= floatZero
}

// Const returns the constant in v. If there is none, ok is false and c means nothing.
func (v Value) Const() (c uint32, ok bool) { return uint32(v.r.addr), v.r.addr/constZero == 1 }

// Is says whether v is the constant c.
func (v Value) Is(c uint32) bool { return v.r.addr == heap.Addr(c)+constZero }

// SameValue says whether a and b are the same object, or have the same kind and
// bits. So 1 is not 1.0, 0.0 is not -0.0, and NaN is NaN.
func SameValue(m *Mutator, a, b Value) bool { return m.bitsOf(a.r) == m.bitsOf(b.r) }

// bitsOf is addrOrNil for the ref in a Value.
func (m *Mutator) bitsOf(r ref) heap.Addr {
	if r.stamp != m.core.Stamp && r.addr-1 < constZero-1 {
		panic(staleError{m, r, m.core.Stamp})
	}
	return r.addr
}

func (m *Mutator) loadValue(slot unsafe.Pointer) Value {
	if raceDetector {
		m.core.RaceRead(slot, object.WordSize)
	}
	return Value{r: ref{*(*heap.Addr)(slot), m.core.Stamp}}
}

// storeValue is store for a wide slot.
func storeValue(m *Mutator, holder heap.Addr, slot unsafe.Pointer, r ref, remember func(*Mutator, unsafe.Pointer, heap.Addr)) {
	if raceDetector {
		m.core.RaceWrite(slot, object.WordSize)
	}
	*(*heap.Addr)(slot) = m.bitsOf(r)
	if holder < m.core.Boundary {
		remember(m, slot, r.addr)
	}
}

// A ValueField describes a [Value] in the objects of type O. In a type that has
// one, each [RefField] takes 8 bytes too.
type ValueField[O any] struct {
	_      [0]func() *O // unlike any other field's, so that none converts to it
	offset uint64
}

// Get returns the field of o.
func (f ValueField[O]) Get(m *Mutator, o Ref[O]) Value { return m.loadValue(m.at(o.r, f.offset)) }

// Set changes the field of o.
func (f ValueField[O]) Set(m *Mutator, o Ref[O], v Value) {
	m.setField(o.r, f.offset, v.r, (*Mutator).at, storeValue)
}

// SetIn is Set for the object in a root. See [RefField.SetIn].
func (f ValueField[O]) SetIn(m *Mutator, o Root[O], v Value) {
	m.setFieldIn(o.h, f.offset, v.r, (*Mutator).rooted, setValueField)
}

func setValueField(m *Mutator, o ref, offset uint64, v ref) {
	m.setField(o, offset, v, (*Mutator).at, storeValue)
}

// A ValueRoot is a [Root] that holds a [Value], on the same stack.
type ValueRoot struct{ h rootHandle }

// KeepValue makes a root that holds v.
func KeepValue(m *Mutator, v Value) ValueRoot { return ValueRoot{m.keepValue(v.r, pushRoot)} }

func (m *Mutator) keepValue(r ref, push func(*Mutator, heap.Addr) rootHandle) rootHandle {
	return push(m, m.bitsOf(r))
}

// Get returns the root's value.
func (r ValueRoot) Get(m *Mutator) Value { return Value{r: m.rooted(r.h)} }

// Set makes the root hold v instead.
func (r ValueRoot) Set(m *Mutator, v Value) { m.root(r.h).Addr = m.bitsOf(v.r) }

// Pop drops the root, which must be the mutator's newest, and returns its value.
func (r ValueRoot) Pop(m *Mutator) Value { return Value{r: m.pop(r.h, (*Mutator).rooted)} }
