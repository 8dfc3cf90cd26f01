package collections

import (
	"iter"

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
	table serialgc.RefField[WeakMap[K, V], weakTable[K, V]]
	swept serialgc.Field[WeakMap[K, V], uint32] // the position to sweep next
}

// A weakTable has a weak map's ephemerons where a Map has keys, but indexed by the
// hashes of their own keys. Those hashes are its values, since a sweep needs them
// after the keys are gone.
type weakTable[K, V any] = Map[serialgc.Ref[serialgc.Ephemeron[K, V]], uint32]

// A WeakMapType describes the weak maps from objects of type K to V.
type WeakMapType[K, V any] struct {
	layout *weakMapLayout[K, V] // behind a pointer, so that a descriptor fits a register
}

type weakMapLayout[K, V any] struct {
	WeakMap[K, V]
	tables    *mapLayout[serialgc.Ref[serialgc.Ephemeron[K, V]], uint32]
	ephemeron serialgc.EphemeronType[K, V]
	value     serialgc.Element[V]
}

// DefineWeakMap returns the descriptor of the weak maps from objects of type K to
// V. It panics with an error matching [serialgc.ErrLayout] if V cannot be stored
// in a heap.
func DefineWeakMap[K, V any]() WeakMapType[K, V] {
	return WeakMapType[K, V]{&weakMapLayout[K, V]{
		value: serialgc.DefineElement[V](), ephemeron: serialgc.DefineEphemeron[K, V](),
		tables:  DefineMap[serialgc.Ref[serialgc.Ephemeron[K, V]], uint32]().layout,
		WeakMap: serialgc.Define[WeakMap[K, V]](),
	}}
}

// New returns an empty map. It may collect.
func (t WeakMapType[K, V]) New(m *serialgc.Mutator) serialgc.Ref[WeakMap[K, V]] {
	d := defined(t.layout)
	r := serialgc.Keep(m, d.New(m))
	d.table.SetIn(m, r, d.tables.create(m))
	return r.Pop(m)
}

// Len counts the entries whose keys no collection has found dead. It takes time in
// proportion to the map's size.
func (t WeakMapType[K, V]) Len(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]]) (n int) {
	d := defined(t.layout)
	table := d.table.Get(m, r)
	for position, stamp := range d.tables.stampsInUse(m, table) {
		if isEntry(stamp) && !d.ephemeron.IsCleared(m, d.entry(m, table, position)) {
			n++
		}
	}
	return n
}

// Get returns the value of key and true, or zero and false if r lacks the key.
func (t WeakMapType[K, V]) Get(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], key serialgc.Ref[K]) (value V, ok bool) {
	d := defined(t.layout)
	table := d.table.Get(m, r)
	if _, _, position := d.find(m, table, key); position >= 0 {
		return d.ephemeron.Value(m, d.entry(m, table, position)), true
	}
	return value, false
}

// Put makes value the value of key. It panics if key is nil. It may collect.
func (t WeakMapType[K, V]) Put(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], key serialgc.Ref[K], value V) {
	d := defined(t.layout)
	if key.IsNil() {
		panic(errNilKey)
	}
	table := d.table.Get(m, r)
	if hash, _, position := d.find(m, table, key); position >= 0 {
		d.ephemeron.SetValue(m, d.entry(m, table, position), value)
		d.tables.noteChange(m, table)
	} else {
		d.add(m, r, hash, key, value)
	}
	m.Safepoint()
}

// PutIn is Put for the map in a root, with the caveat of [MapType.PutIn]. It may collect.
func (t WeakMapType[K, V]) PutIn(m *serialgc.Mutator, r serialgc.Root[WeakMap[K, V]], key serialgc.Ref[K], value V) {
	t.Put(m, r.Get(m), key, value)
}

// Delete drops the entry of key, and says whether there was one.
func (t WeakMapType[K, V]) Delete(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], key serialgc.Ref[K]) bool {
	d := defined(t.layout)
	table := d.table.Get(m, r)
	_, i, position := d.find(m, table, key)
	if position >= 0 {
		d.tables.remove(m, table, i, position)
	}
	return position >= 0
}

// Clear drops every entry.
func (t WeakMapType[K, V]) Clear(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]]) {
	d := defined(t.layout)
	d.tables.clear(m, d.table.Get(m, r))
}

// All yields the keys and values of the map in a root, as [MapType.All] does. An
// entry whose key is found dead counts as deleted.
func (t WeakMapType[K, V]) All(m *serialgc.Mutator, r serialgc.Root[WeakMap[K, V]]) iter.Seq2[serialgc.Ref[K], V] {
	return func(yield func(serialgc.Ref[K], V) bool) {
		d := defined(t.layout)
		hashAt := func(table serialgc.Ref[weakTable[K, V]], position int) uint32 {
			return d.tables.valueArray.Get(m, d.tables.values.Get(m, table), position)
		}
		d.tables.iterate(m, func() serialgc.Ref[weakTable[K, V]] { return d.table.Get(m, r.Get(m)) }, hashAt,
			func(e serialgc.Ref[serialgc.Ephemeron[K, V]], _ uint32) bool {
				key := d.ephemeron.Key(m, e)
				return key.IsNil() || yield(key, d.ephemeron.Value(m, e))
			})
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

func (d *weakMapLayout[K, V]) entry(m *serialgc.Mutator, table serialgc.Ref[weakTable[K, V]], position int) (e serialgc.Ref[serialgc.Ephemeron[K, V]]) {
	inlineStep(func() { e = d.tables.keyArray.Get(m, d.tables.keys.Get(m, table), position) })
	return e
}

// find is a Map's, for the keys of the ephemerons. It never finds nil, which a cleared
// one would match.
func (d *weakMapLayout[K, V]) find(m *serialgc.Mutator, table serialgc.Ref[weakTable[K, V]], key serialgc.Ref[K]) (hash uint32, i, position int) {
	hash = permute(key.Hash(m), d.tables.seed.Get(m, table))
	x := d.tables.indexOf(m, table)
	if key.IsNil() {
		return hash, 0, -1
	}
	i = home(hash, len(x))
	for range x {
		slot := x[i]
		if position = positionIn(slot); position < 0 ||
			hashIn(slot) == hash && serialgc.Same(m, d.ephemeron.Key(m, d.entry(m, table, position)), key) {
			return hash, i, position
		}
		i = (i + 1) & (len(x) - 1)
	}
	panic(errRaced)
}

// add makes an entry for a key that the map lacks. It may collect.
func (d *weakMapLayout[K, V]) add(m *serialgc.Mutator, r serialgc.Ref[WeakMap[K, V]], hash uint32, key serialgc.Ref[K], value V) {
	roundEnded := d.sweep(m, r, sweepStep)
	scope := m.Open()
	root, heldKey, heldValue := serialgc.Keep(m, r), serialgc.Keep(m, key), d.value.Hold(m, value)
	insert := func() {
		e := d.ephemeron.New(m, heldKey.Get(m), heldValue.Get(m))
		table := d.table.Get(m, root.Get(m))
		d.tables.add(m, table, hash, home(hash, len(d.tables.indexOf(m, table))), e, hash)
	}
	err := m.Try(func() error {
		if roundEnded {
			d.tables.shrink(m, d.table.Get(m, r))
		}
		insert()
		return nil
	})
	if err != nil {
		// The heap may be full of entries that the failed attempt's collections cleared.
		d.sweepAll(m, root.Get(m))
		insert()
	}
	scope.Close()
}
