package collections

import (
	"iter"
	"math"
	"math/rand/v2"

	"github.com/serialgc/serialgc"
)

// WeakMap is the type of a hash map that does not keep its keys alive, as in
// Ref[WeakMap[Node, int64]], whose keys are Ref[Node]. Its operations are those of
// [WeakMapType]. Keys compare by identity, even if they are strings.
//
// Each entry is a [serialgc.Ephemeron], so its value may refer to its key. The
// collection that finds a key dead ends the entry and frees the key and the value.
// Later calls of Put take back the entry's own room.
type WeakMap[K, V any] struct {
	serialgc.Type[WeakMap[K, V]]
	chains serialgc.RefField[WeakMap[K, V], serialgc.Array[serialgc.Ref[link[K, V]]]]
	links  serialgc.Field[WeakMap[K, V], int32]  // counts those of cleared entries too
	swept  serialgc.Field[WeakMap[K, V], int32]  // the chain that was swept last
	serial serialgc.Field[WeakMap[K, V], uint32] // that of the newest link
	salt   serialgc.Field[WeakMap[K, V], uint32] // as a Map's
}

// A WeakMapType describes the weak maps from objects of type K to V.
type WeakMapType[K, V any] struct {
	layout *weakMapLayout[K, V] // behind a pointer, so that a descriptor fits a register
}

type weakMapLayout[K, V any] struct {
	WeakMap[K, V]
	link       link[K, V]
	chainArray serialgc.RefArray[link[K, V]]
	ephemeron  serialgc.EphemeronType[K, V]
	value      serialgc.Element[V]
}

// DefineWeakMap returns the descriptor of the weak maps from objects of type K to
// V. It panics with an error matching [serialgc.ErrLayout] if V cannot be stored
// in a heap.
func DefineWeakMap[K, V any]() WeakMapType[K, V] {
	return WeakMapType[K, V]{&weakMapLayout[K, V]{
		value: serialgc.DefineElement[V](), ephemeron: serialgc.DefineEphemeron[K, V](),
		link: serialgc.Define[link[K, V]](), chainArray: serialgc.DefineRefArray[link[K, V]](),
		WeakMap: serialgc.Define[WeakMap[K, V]](),
	}}
}

// New returns an empty map. It may collect.
func (t WeakMapType[K, V]) New(m *serialgc.Mutator) serialgc.Ref[WeakMap[K, V]] {
	d := defined(t.layout)
	r := serialgc.Keep(m, d.New(m))
	d.salt.SetIn(m, r, rand.Uint32()|1)
	d.chains.SetIn(m, r, d.chainArray.New(m, firstMapCapacity))
	return r.Pop(m)
}

// Len counts the entries whose keys no collection has found dead. It takes time in
// proportion to the map's size.
func (t WeakMapType[K, V]) Len(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]]) (n int) {
	d := defined(t.layout)
	for chain := range d.capacity(m, r) {
		for p := d.start(m, r, chain); !p.at.IsNil(); p.advance(m) {
			if !d.ephemeron.IsCleared(m, p.entry(m)) {
				n++
			}
		}
	}
	return n
}

// Get returns the value of key and true, or zero and false if r lacks the key.
func (t WeakMapType[K, V]) Get(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], key serialgc.Ref[K]) (value V, ok bool) {
	d := defined(t.layout)
	if p, found := d.find(m, r, key); found {
		return d.ephemeron.Value(m, p.entry(m)), true
	}
	return value, false
}

// Put makes value the value of key. It panics if key is nil. It may collect.
func (t WeakMapType[K, V]) Put(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], key serialgc.Ref[K], value V) {
	d := defined(t.layout)
	if key.IsNil() {
		panic(errNilKey)
	}
	if p, found := d.find(m, r, key); found {
		d.ephemeron.SetValue(m, p.entry(m), value)
	} else {
		d.add(m, r, key, value)
	}
	m.Safepoint()
}

// PutIn is Put for the map in a root, with the caveat of [MapType.PutIn]. It may collect.
func (t WeakMapType[K, V]) PutIn(m *serialgc.Mutator, r serialgc.Root[WeakMap[K, V]], key serialgc.Ref[K], value V) {
	t.Put(m, r.Get(m), key, value)
}

// Delete drops the entry of key, and says whether there was one.
func (t WeakMapType[K, V]) Delete(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], key serialgc.Ref[K]) bool {
	p, found := defined(t.layout).find(m, r, key)
	if found {
		p.remove(m)
	}
	return found
}

// Clear drops every entry.
func (t WeakMapType[K, V]) Clear(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]]) {
	d := defined(t.layout)
	d.chainArray.Clear(m, d.chains.Get(m, r), 0, d.capacity(m, r))
	d.links.Set(m, r, 0)
}

// All yields the keys and values of the map in a root, as [MapType.All] does. An
// entry whose key is found dead counts as deleted.
func (t WeakMapType[K, V]) All(m *serialgc.Mutator, r serialgc.Root[WeakMap[K, V]]) iter.Seq2[serialgc.Ref[K], V] {
	return func(yield func(serialgc.Ref[K], V) bool) { defined(t.layout).iterate(m, r, yield) }
}

// iterate tours the ranges of ranks that the chains had when the loop began, and takes
// each range in order. It relies only on a rank between turns, so the table may change.
func (d *weakMapLayout[K, V]) iterate(m *serialgc.Mutator, root serialgc.Root[WeakMap[K, V]], yield func(serialgc.Ref[K], V) bool) {
	r := root.Get(m)
	ranges := d.capacity(m, r)
	width := math.MaxUint64/uint64(ranges) + 1
	tour := newTour(ranges, d.salt.Get(m, r), d.serial.Get(m, r), uint32(d.links.Get(m, r)))
	for b := range tour.blocks {
		for i := range blockLength {
			n := tour.block(b) + tour.offset(i)
			for least, last := uint64(n)*width, uint64(n+1)*width-1; n < ranges; least++ {
				l := d.firstLive(m, r, least, last)
				if l.IsNil() {
					break
				}
				e := d.link.entry.Get(m, l)
				least = d.link.rank.Get(m, l)
				if !yield(d.ephemeron.Key(m, e), d.ephemeron.Value(m, e)) {
					return
				}
				if r = root.Get(m); least >= last {
					break
				}
			}
		}
	}
}

// Is says whether r refers to a weak map from K to V. It is false for nil.
func (t WeakMapType[K, V]) Is(m *serialgc.Mutator, r serialgc.Ref[serialgc.Any]) bool {
	return defined(t.layout).Is(m, r)
}

// As returns r and true if it refers to a weak map from K to V, and otherwise nil and false.
func (t WeakMapType[K, V]) As(m *serialgc.Mutator, r serialgc.Ref[serialgc.Any]) (serialgc.Ref[WeakMap[K, V]], bool) {
	return defined(t.layout).As(m, r)
}

// Cast returns r as a weak map from K to V. It panics if r is neither nil nor such a map.
func (t WeakMapType[K, V]) Cast(m *serialgc.Mutator, r serialgc.Ref[serialgc.Any]) serialgc.Ref[WeakMap[K, V]] {
	return defined(t.layout).Cast(m, r)
}
