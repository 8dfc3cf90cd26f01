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

// A table is a map's arrays. It is good for as long as the Refs in it, and each
// use of its hashes follows the check of a Ref with no collection in between.
type table[K, V any] struct {
	layout *mapLayout[K, V]
	hashes []uint32
	keys   serialgc.Ref[serialgc.Array[K]]
	values serialgc.Ref[serialgc.Array[V]]
}

func (d *mapLayout[K, V]) table(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]]) (t table[K, V]) {
	inlineStep(func() {
		t.layout, t.hashes = d, d.hashArray.UnsafeSlice(m, d.hashes.Get(m, r))
		t.keys, t.values = d.keys.Get(m, r), d.values.Get(m, r)
	})
	return t
}

func home(hash uint32, capacity int) int { return int(uint64(hash) * uint64(capacity) >> 32) }

// leastHash returns the first hash whose home is slot.
func leastHash(slot, capacity int) uint32 {
	return uint32(slot) << bits.LeadingZeros32(uint32(capacity-1))
}

// find returns the hash of key, and its slot or else the first free one from its home on.
func (d *mapLayout[K, V]) find(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], key K) (slot int, hash uint32, found bool) {
	inline(func() {
		hash = d.key.Hash(m, key)*d.salt.Get(m, r) | 1
		hashes := d.hashArray.UnsafeSlice(m, d.hashes.Get(m, r))
		for slot = home(hash, len(hashes)); hashes[slot] != 0; slot = (slot + 1) & (len(hashes) - 1) {
			if hashes[slot] == hash && d.key.Equal(m, d.keyArray.Get(m, d.keys.Get(m, r), slot), key) {
				found = true
				return
			}
		}
	})
	return slot, hash, found
}

// add makes an entry for a key that find did not find. It may collect.
func (d *mapLayout[K, V]) add(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], free int, hash uint32, key K, value V) {
	if !d.key.Equal(m, key, key) {
		panic(errNaNKey)
	}
	length, t := d.length.Get(m, r)+1, d.table(m, r)
	if int(length) > len(t.hashes)/4*3 {
		heldKey, heldValue := d.key.Hold(m, key), d.value.Hold(m, value)
		r = d.grow(m, r, 2*len(t.hashes))
		value, key, t = heldValue.Pop(m), heldKey.Pop(m), d.table(m, r)
		free = t.firstFree(hash)
	}
	t.insert(m, free, hash, key, value)
	d.length.Set(m, r, length)
}

// grow moves the entries to larger arrays, and returns r afresh.
func (d *mapLayout[K, V]) grow(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], capacity int) serialgc.Ref[Map[K, V]] {
	r, old := d.replaceTable(m, r, capacity)
	t := d.table(m, r)
	for slot, hash := range old.hashes {
		if hash != 0 {
			t.insert(m, t.firstFree(hash), hash, d.keyArray.Get(m, old.keys, slot), d.valueArray.Get(m, old.values, slot))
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
		old = d.table(m, r)
	}
	d.hashes.Set(m, r, hashes.Get(m))
	d.keys.Set(m, r, keys.Get(m))
	d.values.Set(m, r, values)
	scope.Close()
	return r, old
}

func (t *table[K, V]) firstFree(hash uint32) int {
	slot := home(hash, len(t.hashes))
	for t.hashes[slot] != 0 {
		slot = (slot + 1) & (len(t.hashes) - 1)
	}
	return slot
}

// insert puts an entry in its place in the order, given its firstFree slot.
func (t *table[K, V]) insert(m *serialgc.Mutator, free int, hash uint32, key K, value V) {
	d, mask, first := t.layout, len(t.hashes)-1, home(hash, len(t.hashes))
	// Storing the value first makes a stale one panic before anything has moved.
	d.valueArray.Set(m, t.values, free, value)

	// Hashes are compared by their distance below the free slot's, since they wrap.
	slot, edge := free, leastHash(free, len(t.hashes))
	for slot != first && edge-t.hashes[(slot-1)&mask] < edge-hash {
		t.move(m, slot, (slot-1)&mask)
		slot = (slot - 1) & mask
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
		t.layout.keyArray.Set(m, t.keys, slot, key)
		t.layout.valueArray.Set(m, t.values, slot, value)
		t.hashes[slot] = hash
	})
}

func (t *table[K, V]) clear(m *serialgc.Mutator) {
	t.layout.keyArray.Clear(m, t.keys, 0, len(t.hashes))
	t.layout.valueArray.Clear(m, t.values, 0, len(t.hashes))
	clear(t.hashes)
}
