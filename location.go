package serialgc

import (
	"strconv"

	"github.com/serialgc/serialgc/internal/object"
)

// A Space is one of the parts of a heap. The two survivor spaces take turns.
type Space int

// The spaces, in the order in which an object passes through them.
const (
	Eden Space = iota
	Survivor0
	Survivor1
	Tenured
	// Base holds the objects that the heap shares with a [Snapshot].
	Base
)

// String returns the space's name.
func (s Space) String() string {
	names := [...]string{"eden", "survivor 0", "survivor 1", "tenured", "base"}
	if uint(s) >= uint(len(names)) {
		return "Space(" + strconv.Itoa(int(s)) + ")"
	}
	return names[s]
}

// A Location says where an object is until the next collection.
type Location struct {
	Space Space
	// Offset is from the start of the space. Both are in bytes.
	Offset, Size int64
	// Age counts the young collections survived. It means nothing in Tenured.
	Age int
}

// Locate returns where the object is. It does not collect.
func (r Ref[T]) Locate(m *Mutator) Location {
	m.at(r.r, object.HashOffset)
	words, _, _ := m.core.Shape(r.r.addr)
	place := m.core.Heap.PlaceOf(r.r.addr)
	return Location{Space(place.Space), place.Offset, int64(words) * object.WordSize, int(m.core.Header(r.r.addr).Age())}
}
