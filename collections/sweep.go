package collections

import "github.com/serialgc/serialgc"

// The collector clears the ephemeron of a dead key, but its entry stays in the weak
// map's table until a sweep drops it.

// sweepStep is how many positions each new entry sweeps. A round of the table then
// takes fewer entries than lie between two doublings.
const sweepStep = 4

// sweep drops the cleared entries from the next n positions, and says whether that
// ended a round.
func (d *weakMapLayout[K, V]) sweep(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], n int) (ended bool) {
	t, table := d.tables, d.table.Get(m, r)
	stamps, entries := t.stampsInUse(m, table), t.keys.Get(m, table)
	position := int(d.swept.Get(m, r))
	for end := min(position+n, len(stamps)); position < end; position++ {
		if isEntry(stamps[position]) && d.ephemeron.IsCleared(m, t.keyArray.Get(m, entries, position)) {
			hash := t.valueArray.Get(m, t.values.Get(m, table), position)
			t.remove(m, table, t.indexOf(m, table).locate(slotFor(hash, position)), position)
		}
	}
	if ended = position >= len(stamps); ended {
		position = 0
	}
	d.swept.Set(m, r, uint32(position))
	return ended
}

// sweepAll drops every cleared entry.
func (d *weakMapLayout[K, V]) sweepAll(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]]) {
	d.swept.Set(m, r, 0)
	d.sweep(m, r, serialgc.MaxLength)
}

// shrink gives back the room of a map that is under an eighth full. Entries cannot
// move, so it cuts off only what lies past the last, and has new ones take the lowest
// positions so that more may go next time. It may collect.
func (d *mapLayout[K, V]) shrink(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]]) {
	capacity := len(d.indexOf(m, r))
	if int(d.length.Get(m, r)) >= roomFor(capacity)/8 {
		return
	}
	stamps := d.stampsInUse(m, r)
	used, free := len(stamps), uint32(0)
	for used > 0 && !isEntry(stamps[used-1]) {
		used--
	}
	for position := used - 1; position >= 0; position-- {
		if !isEntry(stamps[position]) {
			stamps[position], free = free<<1, uint32(position)+1
		}
	}
	d.used.Set(m, r, uint32(used))
	d.free.Set(m, r, free)
	needed := firstMapCapacity
	for roomFor(needed) < 2*used {
		needed *= 2
	}
	if needed < capacity {
		d.resize(m, r, needed)
	}
}
