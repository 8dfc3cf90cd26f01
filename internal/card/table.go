// Package card remembers where the old generation may point into the young, and
// where its objects start.
//
// Invariant: between collections, an old slot that holds a young reference lies
// on a dirty card, and a dirty card lies in a dirty group. A needless dirty card
// costs time; a missing one loses data.
package card

import (
	"bytes"
	"unsafe"

	"github.com/serialgc/serialgc/internal/object"
)

const (
	// Words is the size of a card: 512 bytes, as on the JVM.
	Words = 64
	// GroupWords is the size of a group of cards. One byte per group lets a
	// collection pass over 8 GB of clean cards by reading 8 KB.
	GroupWords = 2048 * Words

	dirty = 1
)

// A Table has one byte for each card of a heap and one for each group. Zero is
// clean, so fresh memory is a clean table.
type Table struct{ Cards, Groups unsafe.Pointer }

// A Run is a range of dirty cards.
type Run struct{ Start, End object.Addr }

// Dirty records that the word at a may hold a young reference. Mutators may call
// it concurrently: they all store the same byte.
func (t Table) Dirty(a object.Addr) {
	*(*byte)(unsafe.Add(t.Cards, a/Words)) = dirty
	*(*byte)(unsafe.Add(t.Groups, a/GroupWords)) = dirty
}

// IsDirty says whether the next young collection will look at the word at a.
func (t Table) IsDirty(a object.Addr) bool {
	return *(*byte)(unsafe.Add(t.Cards, a/Words)) == dirty && *(*byte)(unsafe.Add(t.Groups, a/GroupWords)) == dirty
}

// TakeDirty cleans the dirty cards from start to end, which are multiples of
// Words, and appends them to runs until that is full. It returns where to go on.
// Cards before that point may be dirtied again meanwhile, and stay dirty.
func (t Table) TakeDirty(runs []Run, start, end object.Addr) ([]Run, object.Addr) {
	cards := unsafe.Slice((*byte)(t.Cards), end/Words)
	groups := unsafe.Slice((*byte)(t.Groups), (end+GroupWords-1)/GroupWords)
	for start < end && len(runs) < cap(runs) {
		if start%GroupWords == 0 {
			group := skipClean(groups, uint64(start/GroupWords))
			if start = object.Addr(group) * GroupWords; start >= end {
				break
			}
			// A group that reaches outside the range has cards that are not ours to clean.
			if start+GroupWords <= end {
				groups[group] = 0
			}
		}
		groupEnd := min(end, (start/GroupWords+1)*GroupWords)
		inGroup := cards[:groupEnd/Words]
		first := skipClean(inGroup, uint64(start/Words))
		next := first
		for ; next < uint64(len(inGroup)) && inGroup[next] == dirty; next++ {
			inGroup[next] = 0
		}
		start = object.Addr(next) * Words
		if next > first {
			runs = append(runs, Run{object.Addr(first) * Words, start})
		}
	}
	return runs, min(start, end)
}

// Clean cleans every card and group that the range from start to end touches.
func (t Table) Clean(start, end object.Addr) {
	groups := unsafe.Slice((*byte)(t.Groups), (end+GroupWords-1)/GroupWords)
	for group := skipClean(groups, uint64(start/GroupWords)); group < uint64(len(groups)); group = skipClean(groups, group) {
		groups[group] = 0
		*(*[GroupWords / Words]byte)(unsafe.Add(t.Cards, group*(GroupWords/Words))) = [GroupWords / Words]byte{}
	}
}

// skipClean returns the index of the first dirty byte from i on, or the length.
func skipClean(marks []byte, i uint64) uint64 {
	if n := bytes.IndexByte(marks[i:], dirty); n >= 0 {
		return i + uint64(n)
	}
	return uint64(len(marks))
}
