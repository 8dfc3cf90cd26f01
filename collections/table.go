package collections

import (
	"math/bits"

	"github.com/serialgc/serialgc"
)

// A map is three parallel arrays, probed linearly. Their length is a power of
// two, and at most three quarters of their slots are taken. A stored hash is odd,
// and a free slot is zero in all three. The top bits of a hash are its home slot.
//
// Invariant: no free slot lies between an entry and its home, and the entries are
// in the order of their hashes, though the last may wrap round to the front. No
// change to the map disturbs that order, so a hash can serve as a loop's position.

const firstMapCapacity = 8

// A table is a map's arrays. It goes stale as the Refs in it do, but nothing checks
// that of its hashes: open it again after any call that may collect.
type table[K, V any] struct {
	layout *mapLayout[K, V]
	hashes []uint32
	keys   serialgc.Ref[serialgc.Array[K]]
	values serialgc.Ref[serialgc.Array[V]]
}

// open fills t in place: returning a table would stall on copying it.
func (t *table[K, V]) open(m *serialgc.Mutator, d *mapLayout[K, V], r serialgc.Ref[Map[K, V]]) {
	inlineStep(func() {
		t.layout, t.hashes = d, d.hashArray.UnsafeSlice(m, d.hashes.Get(m, r))
		t.keys, t.values = d.keys.Get(m, r), d.values.Get(m, r)
	})
}

func home(hash uint32, capacity int) int { return int(uint64(hash) * uint64(capacity) >> 32) }

// leastHash returns the first hash whose home is slot.
func leastHash(slot, capacity int) uint32 {
	return uint32(slot) << bits.LeadingZeros32(uint32(capacity-1))
}

// find returns the hash of key, and its slot if the map has it.
func (d *mapLayout[K, V]) find(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], key K) (slot int, hash uint32, found bool) {
	inline(func() {
		hash = d.key.Hash(m, key)*d.salt.Get(m, r) | 1
		hashes := d.hashArray.UnsafeSlice(m, d.hashes.Get(m, r))
		for slot = home(hash, len(hashes)); ; slot = (slot + 1) & (len(hashes) - 1) {
			stored := hashes[slot]
			if stored == hash && d.key.Equal(m, d.keyArray.Get(m, d.keys.Get(m, r), slot), key) {
				found = true
				return
			}
			// A free slot ends the search, and so does a greater hash that has not wrapped.
			if stored-1 >= hash && home(stored, len(hashes)) <= slot {
				return
			}
		}
	})
	return slot, hash, found
}

// add makes an entry for a key that the map lacks. It may collect.
func (d *mapLayout[K, V]) add(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], hash uint32, key K, value V) {
	if !d.key.Equal(m, key, key) {
		panic(errNaNKey)
	}
	var t table[K, V]
	t.open(m, d, r)
	length := d.length.Get(m, r) + 1
	if int(length) > len(t.hashes)/4*3 {
		heldKey, heldValue := d.key.Hold(m, key), d.value.Hold(m, value)
		r = d.grow(m, r, 2*len(t.hashes))
		value, key = heldValue.Pop(m), heldKey.Pop(m)
		t.open(m, d, r)
	}
	t.insert(m, hash, key, value)
	d.length.Set(m, r, length)
}

// grow moves the entries to larger arrays, and returns r afresh.
func (d *mapLayout[K, V]) grow(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], capacity int) serialgc.Ref[Map[K, V]] {
	r, old := d.replaceTable(m, r, capacity)
	var t table[K, V]
	t.open(m, d, r)
	for slot, hash := range old.hashes {
		if hash != 0 {
			t.insert(m, hash, d.keyArray.Get(m, old.keys, slot), d.valueArray.Get(m, old.values, slot))
		}
	}
	return r
}

// replaceTable gives r empty arrays, and returns r afresh and its old table, if it
// had one. The map is not touched until all three arrays exist.
func (d *mapLayout[K, V]) replaceTable(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], capacity int) (_ serialgc.Ref[Map[K, V]], old table[K, V]) {
	scope, root := m.Open(), serialgc.Keep(m, r)
	hashes := serialgc.Keep(m, d.hashArray.New(m, capacity))
	keys := serialgc.Keep(m, d.keyArray.New(m, capacity))
	values := d.valueArray.New(m, capacity)
	if r = root.Get(m); !d.hashes.Get(m, r).IsNil() {
		old.open(m, d, r)
	}
	d.hashes.Set(m, r, hashes.Get(m))
	d.keys.Set(m, r, keys.Get(m))
	d.values.Set(m, r, values)
	scope.Close()
	return r, old
}

// insert puts an entry in its place in the order. There must be a free slot.
func (t *table[K, V]) insert(m *serialgc.Mutator, hash uint32, key K, value V) {
	first, mask := home(hash, len(t.hashes)), len(t.hashes)-1
	slot := first
	for t.hashes[slot] != 0 {
		slot = (slot + 1) & mask
	}
	if free := slot; free != first {
		// Storing the value first makes a stale one panic before anything has moved.
		t.layout.valueArray.Set(m, t.values, free, value)
		// Hashes are compared by their distance below the free slot's, since they wrap.
		for edge := leastHash(free, len(t.hashes)); slot != first && edge-t.hashes[(slot-1)&mask] < edge-hash; slot = (slot - 1) & mask {
			t.move(m, slot, (slot-1)&mask)
		}
	}
	t.set(m, slot, hash, key, value)
}

// remove drops an entry, and closes the gap with those after it that are not at home.
func (t *table[K, V]) remove(m *serialgc.Mutator, slot int) {
	for {
		next := (slot + 1) & (len(t.hashes) - 1)
		if hash := t.hashes[next]; hash == 0 || home(hash, len(t.hashes)) == next {
			t.set(m, slot, 0, *new(K), *new(V))
			return
		}
		t.move(m, slot, next)
		slot = next
	}
}

func (t *table[K, V]) move(m *serialgc.Mutator, to, from int) {
	inline(func() {
		t.set(m, to, t.hashes[from], t.layout.keyArray.Get(m, t.keys, from), t.layout.valueArray.Get(m, t.values, from))
	})
}

func (t *table[K, V]) set(m *serialgc.Mutator, slot int, hash uint32, key K, value V) {
	inlineStep(func() {
		t.layout.valueArray.Set(m, t.values, slot, value) // first, since it may be stale
		t.layout.keyArray.Set(m, t.keys, slot, key)
		t.hashes[slot] = hash
	})
}

func (t *table[K, V]) clear(m *serialgc.Mutator) {
	t.layout.keyArray.Clear(m, t.keys, 0, len(t.hashes))
	t.layout.valueArray.Clear(m, t.values, 0, len(t.hashes))
	clear(t.hashes)
}
