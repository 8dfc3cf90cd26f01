package serialgc

import (
	"fmt"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
	"github.com/serialgc/serialgc/internal/policy"
)

// A template is all that is needed to make an object.
type template struct {
	header object.Header
	// notWords is the complement of the size, so that the zero template is too big
	// for any buffer and takes the slow path, which refuses it.
	notWords uint32
}

func (t template) words() heap.Addr { return heap.Addr(^t.notWords) }

type allocator func(*Mutator, template) heap.Addr

// allocate makes a struct. It may collect.
func (m *Mutator) allocate(t template, fast func(*Mutator, template, allocator) heap.Addr) ref {
	m.core.Stamp += heap.StampStep
	return ref{fast(m, t, allocateSlow), m.core.Stamp}
}

func bump(m *Mutator, t template, slow allocator) heap.Addr {
	a := m.core.Top
	if a+t.words() > m.core.Limit {
		return slow(m, t)
	}
	m.core.Top += t.words()
	*m.core.Header(a) = t.header
	return a
}

//go:noinline
func allocateSlow(m *Mutator, t template) heap.Addr {
	m.core.NoteStep()
	m.checkAllocation(t.header)
	return m.core.Allocate(t.header, uint64(t.words()), 0)
}

func (m *Mutator) checkAllocation(header object.Header) {
	m.checkEnabled()
	if header == 0 {
		panic(errUndefined)
	}
}

// allocateType makes an object of a type that is not an array, where the call need
// not be inlined. It may collect.
func (m *Mutator) allocateType(t *object.Type) ref {
	if t == nil {
		panic(errUndefined)
	}
	m.core.Stamp += heap.StampStep
	if m.core.Top.Plus(t.Words) <= m.core.Limit {
		return m.withLength(ref{bump(m, templateOf(t), allocateSlow), m.core.Stamp}, t)
	}
	m.core.NoteStep()
	m.checkEnabled()
	return ref{m.core.Allocate(t.Header, t.Words, t.Length), m.core.Stamp}
}

func templateOf(t *object.Type) template { return template{t.Header, ^uint32(t.Words)} }

func (m *Mutator) withLength(r ref, t *object.Type) ref {
	if t.Length != 0 {
		*m.core.Length(r.addr) = t.Length
	}
	return r
}

// take makes a struct in reserved room.
func (m *Mutator) take(t template) ref {
	a := m.core.Top
	if a+t.words() > m.core.Reserved {
		panic(takeError(t.header))
	}
	m.core.Top += t.words()
	*m.core.Header(a) = t.header
	return ref{a, m.core.Stamp}
}

// A takeError holds the header of the object that could not be taken.
type takeError object.Header

func (e takeError) Error() string {
	if e == 0 {
		return errUndefined.Error()
	}
	return errNotReserved.Error()
}

func (takeError) Unwrap() error { return ErrMisuse }

// Reserve makes room for objects of the given total size. It may collect. Take can
// then make them without collecting, and Refs stay good meanwhile. Every allocation
// counts against the room, and any other call that may collect ends it.
//
// Keep reservations to a few KB: the room is one block, so a large one can cause
// a collection that the objects alone would not.
func (m *Mutator) Reserve(bytes int) { m.reserve(bytes, reserveSlow) }

func (m *Mutator) reserve(bytes int, slow func(*Mutator, int)) {
	m.core.Stamp += heap.StampStep
	// A negative size is huge here, and a disabled mutator's limit is 0.
	if m.core.Reserved = m.core.Top + heap.Addr(bytes)/object.WordSize; m.core.Reserved >= m.core.Limit {
		slow(m, bytes)
	}
}

func reserveSlow(m *Mutator, bytes int) {
	m.core.NoteStep()
	m.core.Reserved = 0
	m.checkEnabled()
	switch {
	case bytes < 0:
		panic(misuse("cannot reserve %d bytes: the size is negative", bytes))
	case int64(bytes) > policy.HeapLimit:
		m.core.Throw(&heap.OutOfMemoryError{Reason: fmt.Sprintf("%d bytes is more than any heap holds", bytes)})
	}
	m.core.Reserve(uint64(bytes) / object.WordSize)
}

// An arrayTemplate is all that is needed to make an array, but for its length.
type arrayTemplate struct {
	header      object.Header
	elementSize uint64
}

func (t arrayTemplate) words(length int) uint64 {
	return object.ArrayWords(uint64(length) * t.elementSize)
}

// allocateArray makes an array. It may collect.
func (m *Mutator) allocateArray(t arrayTemplate, length int) ref {
	m.core.Stamp += heap.StampStep
	a := m.bumpArray(t, length, m.core.Limit)
	if a == 0 {
		m.core.NoteStep()
		m.checkArray(t, length)
		a = m.core.Allocate(t.header, t.words(length), uint32(length))
	}
	return ref{a, m.core.Stamp}
}

// takeArray makes an array in reserved room.
func (m *Mutator) takeArray(t arrayTemplate, length int) ref {
	a := m.bumpArray(t, length, m.core.Reserved)
	if a == 0 {
		m.checkAllocation(t.header)
		checkLength(length)
		panic(errNotReserved)
	}
	return ref{a, m.core.Stamp}
}

// bumpArray makes an array below limit, or returns nil.
func (m *Mutator) bumpArray(t arrayTemplate, length int, limit heap.Addr) heap.Addr {
	a := m.core.Top
	end := a.Plus(t.words(length))
	if end > limit || uint64(length) > object.MaxLength || t.header == 0 {
		return 0
	}
	m.core.Top, *m.core.Header(a), *m.core.Length(a) = end, t.header, uint32(length)
	return a
}

func (m *Mutator) checkArray(t arrayTemplate, length int) {
	m.checkAllocation(t.header)
	checkLength(length)
	if length > MaxLength {
		m.core.Throw(&heap.OutOfMemoryError{Reason: fmt.Sprintf("a length of %d is past the limit of %d", length, MaxLength)})
	}
}

func checkLength(length int) {
	if length < 0 {
		panic(misuse("cannot make an array of length %d: it is negative", length))
	}
}
