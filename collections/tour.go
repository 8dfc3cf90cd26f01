package collections

import (
	"math/bits"
	"runtime"

	"github.com/serialgc/serialgc"
)

// blockLength is how many neighbouring positions a tour visits together: enough to
// share their cache misses.
const blockLength = 64

// A tour is the order in which a loop visits a map's positions. It takes them a
// block at a time, from a scrambled start and in scrambled strides, so a loop that
// stops early has seen a fair sample. In a fixed order, each loop that deletes the
// first entry it meets would have to pass the gap that all the others left.
type tour struct {
	blocks              int // a power of two, so that an odd stride reaches each once
	width               int // of a block; less than blockLength in a small map
	first, stride, turn int
}

// newTour returns a tour of at least n positions. Its arguments decide the order, so
// that loops write nothing to the map, and agree for as long as it is unchanged.
func newTour(n int, mapSeed uint64, additions, length uint32) tour {
	seed := mix(mix(mapSeed^uint64(additions)) + uint64(length))
	positions := 1 << bits.Len(uint(max(n-1, 0)))
	return tour{
		blocks: max(positions/blockLength, 1), width: min(positions, blockLength),
		first: int(seed >> 36), stride: int(seed>>8&(1<<28-1) | 1), turn: int(seed % blockLength),
	}
}

// block returns the least position in the tour's bth block.
func (t tour) block(b int) int { return (t.first + b*t.stride) & (t.blocks - 1) * blockLength }

// offset returns where in a block the ith visit to it is.
func (t tour) offset(i int) int { return (t.turn + i) & (t.width - 1) }

// iterate yields the entries that are older than the loop. It asks for the map afresh
// after each turn, and keeps only numbers meanwhile.
func (d *mapLayout[K, V]) iterate(m *serialgc.Mutator, current func() serialgc.Ref[Map[K, V]], hashAt hasher[K, V], yield func(K, V) bool) {
	r := current()
	began, stamps := d.clock.Get(m, r), d.stampsInUse(m, r)
	changes := d.changes.Get(m, r)
	tour := newTour(len(stamps), d.seed.Get(m, r), uint32(began), uint32(d.length.Get(m, r)))
	for b := range tour.blocks {
		block := tour.block(b)
		if block >= len(stamps) {
			continue
		}
		before := changes
		if changes = d.changes.Get(m, r); changes != before && len(stamps) >= uncachedLength {
			d.warm(m, r, block, min(block+blockLength, len(stamps)), hashAt)
		}
		for i := range tour.width {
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

// noteChange tells any loop that an entry was looked up to be changed or deleted.
func (d *mapLayout[K, V]) noteChange(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]]) {
	inlineStep(func() { d.changes.Set(m, r, d.changes.Get(m, r)+1) })
}

// A hasher returns the hash under which the index has the entry at a position.
type hasher[K, V any] func(r serialgc.Ref[Map[K, V]], position int) uint32

// uncachedLength is the number of entries from which an index outgrows the nearer caches.
const uncachedLength = 1 << 15

// warm reads the home slots of some positions, for a loop that has been changing
// entries. Their cache misses then overlap, where each search would wait for its own.
func (d *mapLayout[K, V]) warm(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], from, to int, hashAt hasher[K, V]) {
	var hashes [blockLength]uint32
	for i := range to - from {
		hashes[i] = hashAt(r, from+i)
	}
	x, sum := d.indexOf(m, r), uint64(0)
	for _, hash := range hashes {
		sum += x[home(hash, len(x))]
	}
	runtime.KeepAlive(sum)
}

func mix(n uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	hi, lo := bits.Mul64(n^golden, golden)
	return hi ^ lo
}
