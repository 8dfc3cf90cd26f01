package collections

import (
	"math/bits"

	"github.com/serialgc/serialgc"
)

// blockLength is how many neighbouring positions a tour visits together: enough to
// share their cache misses.
const blockLength = 16

// A tour is the order in which a loop visits a map's positions. It takes them a
// block at a time, from a scrambled start and in scrambled strides, so a loop that
// stops early has seen a fair sample. In a fixed order, each loop that deletes the
// first entry it meets would have to pass the gap that all the others left.
type tour struct {
	blocks              int // a power of two, so that an odd stride reaches each once
	first, stride, turn int
}

// newTour returns a tour of at least n positions. Its arguments decide the order, so
// that loops write nothing to the map, and agree for as long as it is unchanged.
func newTour(n int, salt, additions, length uint32) tour {
	seed := mix(mix(uint64(salt)<<32|uint64(additions)) + uint64(length))
	return tour{
		blocks: 1 << bits.Len(uint(max(n-1, 0)/blockLength)),
		first:  int(seed >> 36), stride: int(seed>>4&(1<<28-1) | 1), turn: int(seed % blockLength),
	}
}

// block returns the least position in the tour's bth block.
func (t tour) block(b int) int { return (t.first + b*t.stride) & (t.blocks - 1) * blockLength }

// offset returns where in a block the ith visit to it is.
func (t tour) offset(i int) int { return (t.turn + i) & (blockLength - 1) }

// iterate yields the entries that are older than the loop. It asks for the map afresh
// after each turn, and keeps only numbers meanwhile.
func (d *mapLayout[K, V]) iterate(m *serialgc.Mutator, current func() serialgc.Ref[Map[K, V]], yield func(K, V) bool) {
	r := current()
	began, stamps := d.clock.Get(m, r), d.stampsInUse(m, r)
	tour := newTour(len(stamps), d.salt.Get(m, r), uint32(began), uint32(d.length.Get(m, r)))
	for b := range tour.blocks {
		block := tour.block(b)
		for i := 0; i < blockLength && block < len(stamps); i++ {
			position := block + tour.offset(i)
			if position >= len(stamps) || !isEntry(stamps[position]) {
				continue
			}
			if now := d.clock.Get(m, r); uint64(age(stamps[position], now)) < min(now-began, horizon) {
				continue
			}
			if !yield(d.keyArray.Get(m, d.keys.Get(m, r), position), d.valueArray.Get(m, d.values.Get(m, r), position)) {
				return
			}
			r = current()
			stamps = d.stampsInUse(m, r)
		}
	}
}

func mix(n uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	hi, lo := bits.Mul64(n^golden, golden)
	return hi ^ lo
}
