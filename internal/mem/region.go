// Package mem is the one door to the operating system's memory.
//
// A byte of a Region is reserved (touching it may fault) or committed (readable
// and writable, and backed by the OS when first touched). Commit rounds its
// range outwards to whole pages and the calls that give memory back round
// inwards, so no call ever takes away a byte outside its range.
package mem

import (
	"fmt"
	"os"
	"unsafe"
)

// A Region is one reservation of address space, outside Go's heap.
type Region struct {
	base unsafe.Pointer
	size uint64
	// open regions are accessible throughout from the start, which makes a small
	// heap one system call and one mapping.
	open bool
}

var pageSize = uint64(os.Getpagesize())

// Reserve reserves size bytes of address space. They read as zero once committed.
func Reserve(size uint64) (Region, error) {
	r := Region{size: roundUp(size), open: size <= openLimit}
	var err error
	if r.base, err = reserve(r.size, r.open); err != nil {
		return Region{}, fmt.Errorf("reserving %d bytes of address space: %w", size, err)
	}
	avoidHugePages(r.bytes(0, r.size))
	return r, nil
}

// At returns a pointer to the byte at offset.
func (r *Region) At(offset uint64) unsafe.Pointer { return unsafe.Add(r.base, offset) }

// Commit makes the bytes from start to end accessible.
func (r *Region) Commit(start, end uint64) error {
	if r.open || start >= end {
		return nil
	}
	if err := commit(r.bytes(roundDown(start), roundUp(end))); err != nil {
		return fmt.Errorf("committing %d bytes: %w", end-start, err)
	}
	return nil
}

// Decommit gives the pages from start to end back to the OS. They must be
// committed again before use, and need not read as zero then.
func (r *Region) Decommit(start, end uint64) {
	if r.open {
		r.Discard(start, end)
	} else if pages := r.pagesWithin(start, end); pages != nil {
		decommit(pages)
	}
}

// Discard lets the OS drop the committed pages from start to end. They stay
// accessible, and each then holds either zeros or what it held before.
func (r *Region) Discard(start, end uint64) {
	if pages := r.pagesWithin(start, end); pages != nil {
		discard(pages)
	}
}

// Populate has the OS back the committed pages from start to end now rather
// than at their first use. It changes no byte, and may do nothing.
func (r *Region) Populate(start, end uint64) {
	if start < end {
		populate(r.bytes(roundDown(start), roundUp(end)))
	}
}

// PreferHugePages asks the OS to back the bytes from start to end with huge pages from now
// on. Until then a region has none, even where the system's default is to use them.
func (r *Region) PreferHugePages(start, end uint64) {
	if pages := r.pagesWithin(start, end); pages != nil {
		preferHugePages(pages)
	}
}

// Release returns the whole reservation. No pointer into it may be used again.
func (r *Region) Release() error {
	err := release(r.base, r.size)
	if err != nil {
		// At Linux's limit on mappings the addresses stay taken, but the memory need not.
		r.Discard(0, r.size)
	}
	*r = Region{}
	if err != nil {
		return fmt.Errorf("releasing the heap's memory: %w", err)
	}
	return nil
}

func (r *Region) bytes(start, end uint64) []byte {
	return unsafe.Slice((*byte)(r.base), r.size)[start:end]
}

func (r *Region) pagesWithin(start, end uint64) []byte {
	if start, end = roundUp(start), roundDown(end); start < end {
		return r.bytes(start, end)
	}
	return nil
}

func roundDown(n uint64) uint64 { return n &^ (pageSize - 1) }
func roundUp(n uint64) uint64   { return roundDown(n + pageSize - 1) }
