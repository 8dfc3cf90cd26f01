package collections

import "github.com/serialgc/serialgc"

// A map's entries lie in three parallel arrays, of keys, values and stamps, and an
// index leads to them. An entry keeps its position for life, so a loop needs only a
// position to go on after any change, and its order owes nothing to the hashes. If
// it did, deleting in that order would crowd the entries left into a part of the index.
//
// Invariant: a position below used either has an entry, whose stamp is odd, or is on
// the free list, which runs through even stamps. Wherever there is no entry, the
// key and the value are zero.

const firstMapCapacity = 8

// roomFor returns how many entries an index of the given length may lead to.
func roomFor(capacity int) int { return capacity / 4 * 3 }

// An entry's stamp is the map's clock just before it was made, cut to 32 bits, plus
// one. By its age a loop tells an entry that was made after the loop began.
const (
	tick = 2
	// horizon is the greatest age that is told apart. Each time that the clock has gone
	// this far, greater ages are cut down to it, so that none wraps round.
	horizon = 1 << 30
)

func isEntry(stamp uint32) bool             { return stamp&1 != 0 }
func age(stamp uint32, clock uint64) uint32 { return uint32(clock) - stamp }

func (d *mapLayout[K, V]) indexOf(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]]) (x index) {
	inlineStep(func() { x = d.indexArray.UnsafeSlice(m, d.index.Get(m, r)) })
	return x
}

// stampsInUse returns the stamps below used, in place. They go stale as an index does.
func (d *mapLayout[K, V]) stampsInUse(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]]) (stamps []uint32) {
	inlineStep(func() {
		stamps = d.stampArray.UnsafeSlice(m, d.stamps.Get(m, r))
		stamps = stamps[:min(int(d.used.Get(m, r)), len(stamps))]
	})
	return stamps
}

// permute gives the hash under which an index has a key. It is one to one, since a
// seed is odd; tests set an even one to make keys collide. Saved maps hold its
// results, so it may never change.
func permute(hash uint32, seed uint64) uint32 { return hash * uint32(seed) }

// find returns the hash of key, where in the index the search for it ended, and the
// position of its entry, which is negative if there is none.
func (d *mapLayout[K, V]) find(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], key K) (hash uint32, i, position int) {
	inline(func() {
		seed := d.seed.Get(m, r)
		hash = permute(d.key.SeededHash(m, key, seed), seed)
		x := index(d.indexArray.UnsafeSlice(m, d.index.Get(m, r)))
		i = home(hash, len(x))
		for range x {
			slot := x[i]
			if position = positionIn(slot); position < 0 ||
				hashIn(slot) == hash && d.key.Equal(m, d.keyArray.Get(m, d.keys.Get(m, r), position), key) {
				return
			}
			i = (i + 1) & (len(x) - 1)
		}
		panic(errRaced)
	})
	return hash, i, position
}

// add makes an entry for a key whose search ended at i. It may collect.
func (d *mapLayout[K, V]) add(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], hash uint32, i int, key K, value V) {
	if !d.key.Equal(m, key, key) {
		panic(errNaNKey)
	}
	x, length := d.indexOf(m, r), d.length.Get(m, r)
	if int(length) >= roomFor(len(x)) {
		heldKey, heldValue := d.key.Hold(m, key), d.value.Hold(m, value)
		r = d.resize(m, r, 2*len(x))
		value, key = heldValue.Pop(m), heldKey.Pop(m)
		x = d.indexOf(m, r)
		i = home(hash, len(x))
	}
	stamps, clock := d.stamps.Get(m, r), d.clock.Get(m, r)
	position, reused := int(d.used.Get(m, r)), false
	if free := d.free.Get(m, r); free != 0 {
		position, reused = int(free)-1, true
	}
	// Storing the value first makes a stale one panic before anything has changed.
	d.valueArray.Set(m, d.values.Get(m, r), position, value)
	d.keyArray.Set(m, d.keys.Get(m, r), position, key)
	if reused {
		d.free.Set(m, r, d.stampArray.Get(m, stamps, position)>>1)
	} else {
		d.used.Set(m, r, uint32(position)+1)
	}
	d.stampArray.Set(m, stamps, position, uint32(clock)+1)
	x.insert(i, slotFor(hash, position))
	d.length.Set(m, r, length+1)
	d.clock.Set(m, r, clock+tick)
	if (clock+tick)%horizon == 0 {
		limitAges(d.stampArray.UnsafeSlice(m, stamps), clock+tick)
	}
}

func limitAges(stamps []uint32, clock uint64) {
	for position, stamp := range stamps {
		if isEntry(stamp) && age(stamp, clock) > horizon {
			stamps[position] = uint32(clock) - horizon - 1
		}
	}
}

// remove drops the entry at a position, which the index has at i.
func (d *mapLayout[K, V]) remove(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], i, position int) {
	d.indexOf(m, r).remove(i)
	d.noteChange(m, r)
	d.keyArray.Set(m, d.keys.Get(m, r), position, *new(K))
	d.valueArray.Set(m, d.values.Get(m, r), position, *new(V))
	d.stampArray.Set(m, d.stamps.Get(m, r), position, d.free.Get(m, r)<<1)
	d.free.Set(m, r, uint32(position)+1)
	length := d.length.Get(m, r) - 1
	d.length.Set(m, r, length)
	if length == 0 {
		d.startAfresh(m, r)
	}
}

// startAfresh forgets the positions of a map that has no entries, so that loops need
// not look at them.
func (d *mapLayout[K, V]) startAfresh(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]]) {
	d.used.Set(m, r, 0)
	d.free.Set(m, r, 0)
}

// resize gives r an index of the given length and arrays to match, and returns r
// afresh. The map is not touched until all four exist.
func (d *mapLayout[K, V]) resize(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], capacity int) serialgc.Ref[Map[K, V]] {
	scope, root, room := m.Open(), serialgc.Keep(m, r), roomFor(capacity)
	keptIndex := serialgc.Keep(m, d.indexArray.New(m, capacity))
	keptStamps := serialgc.Keep(m, d.stampArray.New(m, room))
	keptKeys := serialgc.Keep(m, d.keyArray.New(m, room))
	values := d.valueArray.New(m, room)
	r, slots, stamps, keys := root.Get(m), keptIndex.Get(m), keptStamps.Get(m), keptKeys.Get(m)
	scope.Close()

	if used := int(d.used.Get(m, r)); used > 0 {
		d.stampArray.Copy(m, stamps, 0, d.stamps.Get(m, r), 0, used)
		// Copy would trust the old arrays' cards, which a racing store has yet to dirty.
		oldKeys, oldValues := d.keys.Get(m, r), d.values.Get(m, r)
		for position := range used {
			d.keyArray.Set(m, keys, position, d.keyArray.Get(m, oldKeys, position))
			d.valueArray.Set(m, values, position, d.valueArray.Get(m, oldValues, position))
		}
		x := index(d.indexArray.UnsafeSlice(m, slots))
		for _, slot := range d.indexOf(m, r) {
			if slot != 0 {
				x.insert(home(hashIn(slot), capacity), slot)
			}
		}
	}
	d.stamps.Set(m, r, stamps)
	d.keys.Set(m, r, keys)
	d.values.Set(m, r, values)
	d.index.Set(m, r, slots)
	return r
}
