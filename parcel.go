package serialgc

import "github.com/serialgc/serialgc/internal/heap"

// A Parcel is a copy, in Go's memory, of an object of type T and all that it reaches.
// It carries values from one heap to another, and since no step needs both heaps, that
// cannot deadlock.
//
// A Parcel never changes and outlives its heap. Any goroutine may unpack it, any
// number of times. The zero Parcel holds nil.
type Parcel[T any] struct {
	_    [0]func(*T) // forbids conversion to a Parcel of another type
	core heap.Parcel
}

// Pack copies the objects that r reaches, with their sharing, cycles and identity
// hashes, in time proportional to their size. It never collects, so another goroutine's
// collection waits for it. It reads every field, and so races with any change to them.
//
// A [Weak], [Phantom] or [Ephemeron] is cleared in the copy unless the parcel also
// reaches its key strongly. A [Soft] counts as strong. The copy of a [Handle] shares
// its Go value. Cleaners and charges stay behind.
func Pack[T any](m *Mutator, r Ref[T]) Parcel[T] {
	m.checkEnabled()
	return Parcel[T]{core: m.core.Pack(m.addrOrNil(r.r), raceDetector)}
}

// Unpack returns a new copy of the parcel's objects in m's heap, which needs room
// for them in one block. It may collect. Soft references count as just used.
//
// An object of a [DynamicType] keeps its type if the heap has it, as a clone does.
// Otherwise it takes the heap's first type with the same name and members, which is
// defined if there is none. To reach its fields, define the type before unpacking.
// A heap that can define no more types counts as out of memory.
func (p Parcel[T]) Unpack(m *Mutator) Ref[T] {
	m.Reserve(p.Size())
	return Ref[T]{r: ref{m.core.Unpack(p.core), m.core.Stamp}}
}

// Size returns the bytes that the parcel's objects take in a heap.
func (p Parcel[T]) Size() int { return p.core.Size() }
