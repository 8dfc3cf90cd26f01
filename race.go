package serialgc

import "unsafe"

// The race detector cannot see the heap, so each access to a field or an element is
// announced with RaceRead or RaceWrite. The calls stand under "if raceDetector", which
// costs other builds nothing, even in the inliner's budget.
//
// Headers, lengths and strings never change, and hashes and soft references' timestamps
// may be set by concurrent readers, so none of these is announced.

// raceReadSlice announces a read of elements in the heap.
func raceReadSlice[T any](m *Mutator, s []T) { m.core.RaceRead(extentOf(s)) }

// raceWriteSlice announces a write of elements in the heap.
func raceWriteSlice[T any](m *Mutator, s []T) { m.core.RaceWrite(extentOf(s)) }

func extentOf[T any](s []T) (start unsafe.Pointer, size uintptr) {
	return unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s)) * unsafe.Sizeof(s[0])
}
