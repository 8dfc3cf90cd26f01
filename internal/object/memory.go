package object

import (
	"math"
	"unsafe"
)

const (
	// WordSize is the unit of object sizes and addresses, in bytes.
	WordSize = 8
	// SlotSize is the size of a stored reference, in bytes.
	SlotSize = 4
	// LengthOffset is where an array keeps its length, in bytes from its start.
	LengthOffset = 8
	// ElementsOffset is where an array's elements start, in bytes, unless their
	// alignment moves them to the next word.
	ElementsOffset = 12
	// HashOffset is where the header keeps the identity hash, in bytes. All
	// supported processors are little-endian.
	HashOffset = hashShift / 8
	// MaxLength is the greatest length of an array, as on the JVM.
	MaxLength = 1<<31 - 3
)

// An Addr is an offset into a heap, in words. Zero is nil. An object's address
// fits in 32 bits; the end of the heap may not.
type Addr uint64

// A Slot is the place of a stored reference: an offset into a heap, in units of
// SlotSize.
type Slot uint64

// Plus returns the address that lies the given number of words after a.
func (a Addr) Plus(words uint64) Addr { return a + Addr(words) }

// Slot returns the first half of the word at a.
func (a Addr) Slot() Slot { return Slot(a * 2) }

// Addr returns the word that s lies in.
func (s Slot) Addr() Addr { return Addr(s / 2) }

// Memory turns addresses into pointers. Every address given to it must be
// committed.
type Memory struct{ Base unsafe.Pointer }

// Header returns the word at a.
func (m Memory) Header(a Addr) *Header { return (*Header)(unsafe.Add(m.Base, a*WordSize)) }

func (m Memory) pointer(a Addr) unsafe.Pointer { return unsafe.Add(m.Base, a*WordSize) }

// Words returns n words, starting at a.
func (m Memory) Words(a Addr, n uint64) []Header { return unsafe.Slice(m.Header(a), n) }

// Slots returns the slots from first to end.
func (m Memory) Slots(first, end Slot) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Add(m.Base, first*SlotSize)), end-first)
}

// Load returns the reference in s.
func (m Memory) Load(s Slot) Addr { return Addr(*(*uint32)(unsafe.Add(m.Base, s*SlotSize))) }

// Store puts a reference in s, with no write barrier.
func (m Memory) Store(s Slot, a Addr) { *(*uint32)(unsafe.Add(m.Base, s*SlotSize)) = uint32(a) }

// Length returns the length field of the array at a.
func (m Memory) Length(a Addr) *uint32 {
	return (*uint32)(unsafe.Add(m.Base, a*WordSize+LengthOffset))
}

// LoadWide returns the word of the wide slot s.
func (m Memory) LoadWide(s Slot) Addr { return *(*Addr)(unsafe.Add(m.Base, s*SlotSize)) }

// Target returns the reference in a slot of an object with the given header, or
// nil if it holds something else.
func (m Memory) Target(h Header, s Slot) Addr {
	if h.IsWide() && m.Load(s+1) != 0 {
		return 0
	}
	return m.Load(s)
}

// IsRef says whether a word from a wide slot is a reference other than nil.
func (a Addr) IsRef() bool { return a-1 < math.MaxUint32 }

// Shape returns the size of the object at a, which must not have been copied,
// and the range of its slots.
func (m Memory) Shape(a Addr) (words uint64, first, end Slot) {
	h := *m.Header(a)
	first = a.Slot() + WordSize/SlotSize
	switch {
	case h.SmallWords() != 0:
		return h.SmallShape(a)
	case h.IsArray():
		return h.ArrayShape(a, uint64(*m.Length(a)))
	case h.IsWeak():
		return h.WeakShape(a)
	case h.form() == formSizedStruct:
		size := *m.Length(a)
		first += h.Stride()
		return uint64(size >> 16), first, first + Slot(uint16(size))
	case h.IsFiller():
		return uint64(h >> hashShift), 0, 0
	}
	t := Lookup(h.Type())
	return t.Words, first, first + t.slots
}

// SmallShape is Shape for a small object. The hot loops call it and ArrayShape
// themselves, because these two are inlined and Shape is too big to be.
func (h Header) SmallShape(a Addr) (words uint64, first, end Slot) {
	first = a.Slot() + WordSize/SlotSize
	return h.SmallWords(), first, first + Slot(h.form())
}

// IsArray says whether an object that is not small is an array.
func (h Header) IsArray() bool { return h.form() < 2*tracedArray }

// IsTracedArray says whether an array's elements are slots.
func (h Header) IsTracedArray() bool { return h&(tracedArray<<refsShift) != 0 }

// ArrayWords returns the size of an array of the given length.
func (h Header) ArrayWords(length uint64) uint64 { return ArrayWords(h.elementBytes(length)) }

func (h Header) elementBytes(length uint64) uint64 { return length << (h >> refsShift % tracedArray) }

// ArrayShape is Shape for an array.
func (h Header) ArrayShape(a Addr, length uint64) (words uint64, first, end Slot) {
	bytes := h.elementBytes(length)
	first = Slot(a*2+ElementsOffset/SlotSize) + Slot(h>>wideShift&1)
	if end = first; h.IsTracedArray() {
		end += Slot(bytes / SlotSize)
	}
	return ArrayWords(bytes), first, end
}

// ArrayWords returns the size of an array whose elements take the given bytes.
// Rounding up also makes room for the gap before 8-byte elements.
func ArrayWords(bytes uint64) uint64 { return (bytes + ElementsOffset + WordSize - 1) / WordSize }

// A Pair is two adjacent words.
type Pair [2]Header

// Pairs is an object seen as the pairs that start at each of its words.
type Pairs struct{ start unsafe.Pointer }

// Pairs returns the object at a.
func (m Memory) Pairs(a Addr) Pairs { return Pairs{m.pointer(a)} }

// At returns words i and i+1.
func (p Pairs) At(i uint64) *Pair { return (*Pair)(unsafe.Add(p.start, i*WordSize)) }
