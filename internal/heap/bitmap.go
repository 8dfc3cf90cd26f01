package heap

import (
	"math/bits"
	"unsafe"
)

// blockWords is the size of a block: what one word of the bitmap covers.
const blockWords = 64

// A bitmap has one bit for each word of the heap.
type bitmap struct{ table[uint64] }

func blockOf(a Addr) uint64 { return uint64(a / blockWords) }

// blocksTo returns the number of blocks that have a word below end.
func blocksTo(end Addr) uint64 { return blockOf(end + blockWords - 1) }

func (b bitmap) isSet(a Addr) bool { return *b.at(blockOf(a))>>(a%blockWords)&1 != 0 }

// setRange sets the bits from start to end, which must be greater.
func (b bitmap) setRange(start, end Addr) {
	const ones = ^uint64(0)
	block, last := blockOf(start), blockOf(end-1)
	mask := ones << (start % blockWords)
	for ; block < last; block++ {
		*b.at(block) |= mask
		mask = ones
	}
	*b.at(last) |= mask & (ones >> (blockWords - 1 - (end-1)%blockWords))
}

// nextSet returns the first address from a on whose bit is set, or end.
func (b bitmap) nextSet(a, end Addr) Addr { return b.next(a, end, 0) }

// nextClear returns the first address from a on whose bit is clear, or end.
func (b bitmap) nextClear(a, end Addr) Addr { return b.next(a, end, ^uint64(0)) }

func (b bitmap) next(a, end Addr, flip uint64) Addr {
	for a < end {
		if rest := (*b.at(blockOf(a)) ^ flip) >> (a % blockWords); rest != 0 {
			return min(a+Addr(bits.TrailingZeros64(rest)), end)
		}
		a += blockWords - a%blockWords
	}
	return end
}

// countBefore returns the number of set bits before a in its block.
func (b bitmap) countBefore(a Addr) uint32 {
	return uint32(bits.OnesCount64(*b.at(blockOf(a)) & lowBits[a%blockWords]))
}

// count returns the number of set bits from start to end.
func (b bitmap) count(start, end Addr) (n uint64) {
	for _, marks := range b.slice(blockOf(start), blockOf(end)) {
		n += uint64(bits.OnesCount64(marks))
	}
	return n + uint64(b.countBefore(end)) - uint64(b.countBefore(start))
}

// lowBits holds the masks of 0 to 63 bits. A load is cheaper than a variable shift.
var lowBits = func() (masks [blockWords]uint64) {
	for n := range masks {
		masks[n] = 1<<n - 1
	}
	return masks
}()

// setShort sets the bits of an object of less than a block.
func (b bitmap) setShort(a Addr, words uint64) {
	word := b.at(blockOf(a))
	mask := lowBits[words%blockWords]
	*word |= mask << (a % blockWords)
	if uint64(a%blockWords)+words > blockWords {
		*(*uint64)(unsafe.Add(unsafe.Pointer(word), 8)) |= mask >> (-a % blockWords)
	}
}

// setIfClear sets the bit of a, and returns 1 if it was clear. It has no branch
// to mispredict, so the cache misses of successive calls overlap.
func (b bitmap) setIfClear(a Addr) uint64 {
	word := b.at(blockOf(a))
	old := *word
	*word = old | 1<<(a%blockWords)
	return bit(*word != old)
}
