package collections

import "github.com/serialgc/serialgc"

// A weak map is an array of chains, as many as a power of two. Its entries have no
// fixed positions as a Map's do, because it must shrink once its keys have died.
//
// Invariant: the entries are in the order of their ranks, along each chain and from
// one chain to the next. So a rank can serve as a loop's position. A data race may
// break the order, but no walk goes on to a lesser rank, so none can go round in a circle.

// sweepStep is how many chains each new entry sweeps. A round of the table then
// takes fewer entries than lie between two doublings.
const sweepStep = 4

type link[K, V any] struct {
	serialgc.Type[link[K, V]]
	entry serialgc.RefField[link[K, V], serialgc.Ephemeron[K, V]]
	next  serialgc.RefField[link[K, V], link[K, V]]
	// rank is the key's salted hash above a serial number. Serials fall, so that a
	// key which is deleted and put again stays behind a loop that has passed it.
	rank serialgc.Field[link[K, V], uint64]
}

// A place is a position in a chain. Like the Refs in it, it goes stale.
type place[K, V any] struct {
	layout     *weakMapLayout[K, V]
	owner      serialgc.Ref[WeakMap[K, V]]
	chain      int
	before, at serialgc.Ref[link[K, V]] // nil at the chain's start and at its end
}

func (d *weakMapLayout[K, V]) capacity(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]]) int {
	return d.chainArray.Len(m, d.chains.Get(m, r))
}

func (d *weakMapLayout[K, V]) start(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], chain int) place[K, V] {
	return place[K, V]{layout: d, owner: r, chain: chain, at: d.chainArray.Get(m, d.chains.Get(m, r), chain)}
}

// after returns the link that follows l, or nil.
func (d *weakMapLayout[K, V]) after(m *serialgc.Mutator, l serialgc.Ref[link[K, V]]) (next serialgc.Ref[link[K, V]]) {
	inlineStep(func() {
		if next = d.link.next.Get(m, l); !next.IsNil() && d.link.rank.Get(m, next) <= d.link.rank.Get(m, l) {
			panic(errRaced)
		}
	})
	return next
}

func (p *place[K, V]) advance(m *serialgc.Mutator) {
	p.before, p.at = p.at, p.layout.after(m, p.at)
}

func (p *place[K, V]) entry(m *serialgc.Mutator) serialgc.Ref[serialgc.Ephemeron[K, V]] {
	return p.layout.link.entry.Get(m, p.at)
}

// set makes l the link at p.
func (p *place[K, V]) set(m *serialgc.Mutator, l serialgc.Ref[link[K, V]]) {
	d := p.layout
	if p.at = l; p.before.IsNil() {
		d.chainArray.Set(m, d.chains.Get(m, p.owner), p.chain, l)
	} else {
		d.link.next.Set(m, p.before, l)
	}
}

func (p *place[K, V]) remove(m *serialgc.Mutator) {
	d := p.layout
	p.set(m, d.after(m, p.at))
	d.links.Set(m, p.owner, d.links.Get(m, p.owner)-1)
}

// seek returns the place of a rank in its chain, whether or not a link has it.
func (d *weakMapLayout[K, V]) seek(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], rank uint64) place[K, V] {
	p := d.start(m, r, home(uint32(rank>>32), d.capacity(m, r)))
	for !p.at.IsNil() && d.link.rank.Get(m, p.at) < rank {
		p.advance(m)
	}
	return p
}

func (d *weakMapLayout[K, V]) leastRank(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], key serialgc.Ref[K]) uint64 {
	return uint64(key.Hash(m)*d.salt.Get(m, r)) << 32
}

// find returns the place of key. It never finds nil, which a cleared entry would match.
func (d *weakMapLayout[K, V]) find(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], key serialgc.Ref[K]) (p place[K, V], found bool) {
	least := d.leastRank(m, r, key)
	for p = d.seek(m, r, least); !p.at.IsNil() && d.link.rank.Get(m, p.at)>>32 == least>>32; p.advance(m) {
		if serialgc.Same(m, d.ephemeron.Key(m, p.entry(m)), key) {
			return p, !key.IsNil()
		}
	}
	return p, false
}

// firstLive returns the first link with a rank from least to last whose entry has not
// been cleared, or nil.
func (d *weakMapLayout[K, V]) firstLive(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], least, last uint64) (none serialgc.Ref[link[K, V]]) {
	chains := d.chains.Get(m, r)
	capacity := d.chainArray.Len(m, chains)
	for chain := home(uint32(least>>32), capacity); chain <= home(uint32(last>>32), capacity); chain++ {
		for l := d.chainArray.Get(m, chains, chain); !l.IsNil(); l = d.after(m, l) {
			if rank := d.link.rank.Get(m, l); rank > last {
				return none
			} else if rank >= least && !d.ephemeron.IsCleared(m, d.link.entry.Get(m, l)) {
				return l
			}
		}
	}
	return none
}

func (d *weakMapLayout[K, V]) insert(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], l serialgc.Ref[link[K, V]]) {
	p := d.seek(m, r, d.link.rank.Get(m, l))
	d.link.next.Set(m, l, p.at)
	p.set(m, l)
}

// add makes an entry for a key that the map lacks. It may collect.
func (d *weakMapLayout[K, V]) add(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], key serialgc.Ref[K], value V) {
	d.sweep(m, r, sweepStep)
	scope := m.Open()
	root, heldKey, heldValue := serialgc.Keep(m, r), serialgc.Keep(m, key), d.value.Hold(m, value)
	var l serialgc.Ref[link[K, V]]
	allocate := func() {
		d.fit(m, root)
		e := serialgc.Keep(m, d.ephemeron.New(m, heldKey.Get(m), heldValue.Get(m)))
		l = d.link.New(m)
		d.link.entry.Set(m, l, e.Pop(m))
	}
	if m.Try(func() error { allocate(); return nil }) != nil {
		// The heap may be full of entries that the failed attempt's collections cleared.
		d.sweep(m, root.Get(m), d.capacity(m, root.Get(m)))
		allocate()
	}
	r = root.Get(m)
	d.serial.Set(m, r, d.serial.Get(m, r)-1)
	d.link.rank.Set(m, l, d.leastRank(m, r, heldKey.Get(m))|uint64(d.serial.Get(m, r)))
	d.insert(m, r, l)
	d.links.Set(m, r, d.links.Get(m, r)+1)
	scope.Close()
}

// fit keeps the links for each chain between an eighth and one. It may collect.
func (d *weakMapLayout[K, V]) fit(m *serialgc.Mutator, root serialgc.Root[WeakMap[K, V]]) {
	links, capacity := int(d.links.Get(m, root.Get(m))), d.capacity(m, root.Get(m))
	switch {
	case links >= capacity:
		capacity *= 2
	case links < capacity/8 && capacity > firstMapCapacity:
		capacity /= 2
	default:
		return
	}
	chains := d.chainArray.New(m, capacity)
	r := root.Get(m)
	old := d.chains.Get(m, r)
	d.chains.Set(m, r, chains)
	for chain := range d.chainArray.Len(m, old) {
		for l := d.chainArray.Get(m, old, chain); !l.IsNil(); {
			next := d.after(m, l)
			d.insert(m, r, l)
			l = next
		}
	}
}

// sweep drops the cleared entries from the next n chains.
func (d *weakMapLayout[K, V]) sweep(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], n int) {
	chain, mask := int(d.swept.Get(m, r)), d.capacity(m, r)-1
	for range n {
		chain = (chain + 1) & mask
		for p := d.start(m, r, chain); !p.at.IsNil(); {
			if d.ephemeron.IsCleared(m, p.entry(m)) {
				p.remove(m)
			} else {
				p.advance(m)
			}
		}
	}
	d.swept.Set(m, r, int32(chain))
}
