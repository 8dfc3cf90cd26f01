package collections

import (
	"iter"
	"math/rand/v2"

	"github.com/serialgc/serialgc"
)

// Map is the type of a hash map in the heap, as in Ref[Map[int64, bool]]. Its
// operations are those of [MapType].
//
// Keys compare as [serialgc.Element.Equal] does: scalars by value, strings by
// their contents and other objects by identity. A nil Ref can be a key.
type Map[K, V any] struct {
	serialgc.Type[Map[K, V]]
	index   serialgc.RefField[Map[K, V], serialgc.Array[uint64]]
	stamps  serialgc.RefField[Map[K, V], serialgc.Array[uint32]]
	keys    serialgc.RefField[Map[K, V], serialgc.Array[K]]
	values  serialgc.RefField[Map[K, V], serialgc.Array[V]]
	clock   serialgc.Field[Map[K, V], uint64] // ticks for each new entry
	length  serialgc.Field[Map[K, V], int32]
	used    serialgc.Field[Map[K, V], uint32] // no position from this one on has an entry
	free    serialgc.Field[Map[K, V], uint32] // the first position on the free list plus one, or zero
	changes serialgc.Field[Map[K, V], uint32] // counts updates and deletions, as a hint to loops
	seed    serialgc.Field[Map[K, V], uint64] // odd and secret; gives each map hashes and an order of its own
}

// A MapType describes the maps from K to V.
type MapType[K, V any] struct {
	layout *mapLayout[K, V] // behind a pointer, so that a descriptor fits a register
}

type mapLayout[K, V any] struct {
	Map[K, V]
	indexArray serialgc.ScalarArray[uint64]
	stampArray serialgc.ScalarArray[uint32]
	keyArray   serialgc.ArrayType[K]
	valueArray serialgc.ArrayType[V]
	key        serialgc.Element[K]
	value      serialgc.Element[V]
}

// DefineMap returns the descriptor of the maps from K to V. It panics with an
// error matching [serialgc.ErrLayout] if either cannot be stored in a heap.
func DefineMap[K, V any]() MapType[K, V] {
	return MapType[K, V]{&mapLayout[K, V]{
		indexArray: serialgc.DefineScalarArray[uint64](), stampArray: serialgc.DefineScalarArray[uint32](),
		keyArray: serialgc.DefineArray[K](), key: serialgc.DefineElement[K](),
		valueArray: serialgc.DefineArray[V](), value: serialgc.DefineElement[V](),
		Map: serialgc.Define[Map[K, V]](),
	}}
}

// New returns an empty map. It may collect.
func (t MapType[K, V]) New(m *serialgc.Mutator) serialgc.Ref[Map[K, V]] {
	return defined(t.layout).create(m)
}

func (d *mapLayout[K, V]) create(m *serialgc.Mutator) serialgc.Ref[Map[K, V]] {
	r := d.New(m)
	d.seed.Set(m, r, rand.Uint64()|1)
	return d.resize(m, r, firstMapCapacity)
}

// Len returns the number of entries in r.
func (t MapType[K, V]) Len(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]]) int {
	if t.layout == nil { // defined would take this past the inliner's budget
		panic(errUndefined)
	}
	return int(t.layout.length.Get(m, r))
}

// Get returns the value of key and true, or zero and false if r lacks the key.
func (t MapType[K, V]) Get(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], key K) (value V, ok bool) {
	d := defined(t.layout)
	if _, _, position := d.find(m, r, key); position >= 0 {
		return d.valueArray.Get(m, d.values.Get(m, r), position), true
	}
	return value, false
}

// GetIn is Get for the map in a root.
func (t MapType[K, V]) GetIn(m *serialgc.Mutator, r serialgc.Root[Map[K, V]], key K) (value V, ok bool) {
	inline(func() { value, ok = t.Get(m, r.Get(m), key) })
	return value, ok
}

// Put makes value the value of key. If r has an equal key, that one stays. Put
// panics if key is a NaN. It may collect.
func (t MapType[K, V]) Put(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], key K, value V) {
	d := defined(t.layout)
	if hash, i, position := d.find(m, r, key); position >= 0 {
		d.valueArray.Set(m, d.values.Get(m, r), position, value)
		d.noteChange(m, r)
	} else {
		d.add(m, r, hash, i, key, value)
	}
	m.Safepoint()
}

// PutIn is Put for the map in a root. It may collect. Of key and value only one
// may allocate, and only if the other is a scalar or is evaluated after it.
func (t MapType[K, V]) PutIn(m *serialgc.Mutator, r serialgc.Root[Map[K, V]], key K, value V) {
	inline(func() { t.Put(m, r.Get(m), key, value) })
}

// Delete drops the entry of key, and says whether there was one.
func (t MapType[K, V]) Delete(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]], key K) bool {
	d := defined(t.layout)
	_, i, position := d.find(m, r, key)
	if position >= 0 {
		d.remove(m, r, i, position)
	}
	return position >= 0
}

// DeleteIn is Delete for the map in a root.
func (t MapType[K, V]) DeleteIn(m *serialgc.Mutator, r serialgc.Root[Map[K, V]], key K) bool {
	return t.Delete(m, r.Get(m), key)
}

// Clear drops every entry. The capacity stays.
func (t MapType[K, V]) Clear(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]]) {
	defined(t.layout).clear(m, r)
}

func (d *mapLayout[K, V]) clear(m *serialgc.Mutator, r serialgc.Ref[Map[K, V]]) {
	used := int(d.used.Get(m, r))
	d.keyArray.Clear(m, d.keys.Get(m, r), 0, used)
	d.valueArray.Clear(m, d.values.Get(m, r), 0, used)
	clear(d.indexOf(m, r))
	d.length.Set(m, r, 0)
	d.startAfresh(m, r)
}

// All yields the keys and values of the map in a root, in an order that differs
// from map to map and as keys come and go. It never collects by itself.
//
// The loop's body may allocate and may change the map. An entry that is there
// throughout is yielded once, with the value that it then has; one deleted before
// its turn is not yielded; one added may or may not be. No key is yielded twice,
// unless the loop itself lasts for over 500 million additions.
func (t MapType[K, V]) All(m *serialgc.Mutator, r serialgc.Root[Map[K, V]]) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		d := defined(t.layout)
		hashAt := func(r serialgc.Ref[Map[K, V]], position int) uint32 {
			seed := d.seed.Get(m, r)
			return permute(d.key.SeededHash(m, d.keyArray.Get(m, d.keys.Get(m, r), position), seed), seed)
		}
		d.iterate(m, func() serialgc.Ref[Map[K, V]] { return r.Get(m) }, hashAt, yield)
	}
}

// Is says whether r refers to a map from K to V. It is false for nil.
func (t MapType[K, V]) Is(m *serialgc.Mutator, r serialgc.Ref[serialgc.Any]) bool {
	return defined(t.layout).Is(m, r)
}

// As returns r and true if it refers to a map from K to V, and otherwise nil and false.
func (t MapType[K, V]) As(m *serialgc.Mutator, r serialgc.Ref[serialgc.Any]) (serialgc.Ref[Map[K, V]], bool) {
	return defined(t.layout).As(m, r)
}

// Cast returns r as a map from K to V. It panics if r is neither nil nor such a map.
func (t MapType[K, V]) Cast(m *serialgc.Mutator, r serialgc.Ref[serialgc.Any]) serialgc.Ref[Map[K, V]] {
	return defined(t.layout).Cast(m, r)
}
