package collections

import (
	"math/bits"

	"github.com/serialgc/serialgc"
)

// iterate yields a map's entries in the order of their hashes. All that it relies
// on between turns is the last hash, so the map may change in any way.
func (d *mapLayout[K, V]) iterate(m *serialgc.Mutator, root serialgc.Root[Map[K, V]], yield func(K, V) bool) {
	var hash uint32
	for position, capacity, more := 0, 0, true; more; {
		r := root.Get(m)
		hashes := d.hashArray.UnsafeSlice(m, d.hashes.Get(m, r))
		// Unless the last hash has moved, the search can go on from where it is.
		if len(hashes) == capacity && hashes[position&(capacity-1)] == hash {
			position++
		} else {
			position, capacity = home(hash, len(hashes)), len(hashes)
		}
		switch position, hash = after(hashes, position, hash); {
		case hash == 0:
			return
		case hashes[(position+1)&(capacity-1)] == hash:
			more = d.yieldTied(m, root, position&(capacity-1), yield)
		default:
			more = d.yieldSlot(m, r, position&(capacity-1), yield)
		}
	}
}

// after returns the least hash above last, or zero if there is none, and its first
// position from the given one on. Entries that wrapped round are passed over at the
// front, and met at positions past the end.
func after(hashes []uint32, position int, last uint32) (int, uint32) {
	for position = skipFree(hashes, position); position < len(hashes); position++ {
		if hash := hashes[position]; hash > last && home(hash, len(hashes)) <= position {
			return position, hash
		}
	}
	for slot := position - len(hashes); home(hashes[slot], len(hashes)) > slot; slot++ {
		if hashes[slot] > last {
			return len(hashes) + slot, hashes[slot]
		}
	}
	return 0, 0
}

// skipFree passes over up to four free slots without a branch, which would be
// mispredicted at every other slot.
func skipFree(hashes []uint32, position int) int {
	if position+4 > len(hashes) {
		return position
	}
	h := (*[4]uint32)(hashes[position:])
	return position + bits.TrailingZeros32(h[0]&1|h[1]&1<<1|h[2]&1<<2|h[3]&1<<3|1<<4)
}

// yieldTied yields the entries from slot on that share its hash. Since the hash
// cannot tell them apart, it holds all their keys first, and looks each up in turn.
func (d *mapLayout[K, V]) yieldTied(m *serialgc.Mutator, root serialgc.Root[Map[K, V]], slot int, yield func(K, V) bool) bool {
	var t table[K, V]
	t.open(m, d, root.Get(m))
	held, next := d.key.Hold(m, d.keyArray.Get(m, t.keys, slot)), (slot+1)&(len(t.hashes)-1)
	more := t.hashes[next] != t.hashes[slot] || d.yieldTied(m, root, next, yield)
	if slot, _, found := d.find(m, root.Get(m), held.Pop(m)); more && found {
		return d.yieldSlot(m, root.Get(m), slot, yield)
	}
	return more
}

// yieldSlot runs one turn of the loop. The scope keeps the body's roots from
// burying those of yieldTied, and is always opened so that ties change nothing.
func (d *mapLayout[K, V]) yieldSlot(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], slot int, yield func(K, V) bool) (more bool) {
	inline(func() {
		scope := m.Open()
		more = yield(d.keyArray.Get(m, d.keys.Get(m, r), slot), d.valueArray.Get(m, d.values.Get(m, r), slot))
		scope.Close()
	})
	return more
}
