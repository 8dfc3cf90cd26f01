package serialgc_test

import (
	"bytes"
	"iter"
	"slices"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

// A twinSlot mirrors a slot of a Stack: a twin, or else a Value that is no reference.
type twinSlot struct {
	twin  *twin
	plain serialgc.Value
}

func (w *model) useStack() {
	if w.stack == nil {
		w.stack, w.slots = serialgc.NewStack(w.m, 4), make([]twinSlot, 4)
	} else {
		w.stack.Use(w.m)
	}
}

func (w *model) changeStack() {
	i, j := w.random.IntN(len(w.slots)), w.random.IntN(len(w.slots))
	n := w.random.IntN(len(w.slots) - max(i, j) + 1)
	switch oneOf(w, "on the stack", "set", "set", "set", "get", "int", "move", "copy", "save", "clear", "resize", "release") {
	case "set":
		r, o := w.someObject()
		w.stack.Set(i, r.Value())
		w.slots[i] = twinSlot{twin: o}
	case "get":
		w.attach(w.stack.Get(i).Ref(), w.slots[i].twin)
	case "int":
		w.stack.SetInt(i, int64(j))
		w.slots[i] = twinSlot{plain: serialgc.IntValue(int64(j))}
	case "move":
		w.stack.Move(i, j)
		w.slots[i] = w.slots[j]
	case "copy":
		w.stack.Copy(i, j, n)
		copy(w.slots[i:], w.slots[j:j+n])
	case "save":
		saved := serialgc.Keep(w.m, valueArray.New(w.m, n))
		w.stack.Save(saved.Get(w.m), 0, j, n)
		w.m.CollectYoung()
		w.stack.Restore(i, saved.Pop(w.m), 0, n)
		copy(w.slots[i:], w.slots[j:j+n])
	case "clear":
		w.stack.Clear(i, n)
		clear(w.slots[i : i+n])
	case "resize":
		slots := make([]twinSlot, 1+w.random.IntN(20))
		w.stack.Resize(len(slots))
		copy(slots, w.slots)
		w.slots = slots
	case "release":
		w.stack.Release()
		w.stack = nil
		w.useStack()
	}
}

// A containerKind starts empty, has no numbers, and cannot be taken from a reservation.
type containerKind[T any] struct {
	container interface {
		New(*mutator) serialgc.Ref[T]
		Is(*mutator, anyRef) bool
	}
}

func (containerKind[T]) shape(int) (refs, numbers int) { return 0, 0 }
func (containerKind[T]) size(int) int                  { panic("a container has no published size") }

func (k containerKind[T]) create(m *mutator, _ int, _ []byte, _ bool) anyRef {
	return k.container.New(m).Any()
}

func (k containerKind[T]) hasNumbers(m *mutator, r anyRef, _ int, _ []byte) bool {
	return k.container.Is(m, r)
}

type listKind struct {
	containerKind[collections.List[anyRef]]
}

var (
	anyList  = collections.DefineList[anyRef]()
	lists    = &listKind{containerKind[collections.List[anyRef]]{anyList}}
	anyMaps  = newMapKind[collections.Map[anyRef, anyRef]](collections.DefineMap[anyRef, anyRef](), false)
	weakMaps = newMapKind[collections.WeakMap[serialgc.Any, anyRef]](collections.DefineWeakMap[serialgc.Any, anyRef](), true)
)

func (*listKind) get(m *mutator, r anyRef, i int) anyRef {
	return anyList.Get(m, anyList.Cast(m, r), i)
}
func (*listKind) set(m *mutator, r anyRef, i int, v anyRef) { anyList.Set(m, anyList.Cast(m, r), i, v) }

func (w *model) changeList() {
	r, o := w.find(lists)
	root := serialgc.Keep(w.m, anyList.Cast(w.m, r))
	for range 1 + w.choose("changes", 8) {
		w.changeListOnce(root, o)
		equal(w.t, "the list's length", anyList.Len(w.m, root.Get(w.m)), len(o.refs))
	}
	root.Pop(w.m)
}

func (w *model) changeListOnce(root serialgc.Root[collections.List[anyRef]], o *twin) {
	v, target := w.someObject()
	m, l, i := w.m, root.Get(w.m), w.random.IntN(len(o.refs)+1)
	change := oneOf(w, "on the list", "Append", "AppendIn", "Insert", "InsertIn", "Grow", "SetIn", "Remove", "Pop", "All", "Backward", "Truncate")
	switch {
	case change == "Append":
		anyList.Append(m, l, v)
		o.refs = append(o.refs, target)
	case change == "AppendIn":
		anyList.AppendIn(m, root, v)
		o.refs = append(o.refs, target)
	case change == "Insert":
		anyList.Insert(m, l, i, v)
		o.refs = slices.Insert(o.refs, i, target)
	case change == "InsertIn" || i == len(o.refs):
		anyList.InsertIn(m, root, i, v)
		o.refs = slices.Insert(o.refs, i, target)
	case change == "Grow":
		anyList.Grow(m, l, 3*i)
		equal(w.t, "the list has room", anyList.Cap(m, root.Get(m)) >= len(o.refs)+3*i, true)
	case change == "SetIn":
		anyList.SetIn(m, root, i, v)
		o.refs[i] = target
	case change == "Remove":
		w.checkIs(anyList.Remove(m, l, i), o.refs[i])
		o.refs = slices.Delete(o.refs, i, i+1)
	case change == "Pop":
		w.checkIs(anyList.Pop(m, l), o.refs[len(o.refs)-1])
		o.refs = o.refs[:len(o.refs)-1]
	case change == "All":
		w.checkTurns(anyList.All(m, root), slices.All(o.refs))
	case change == "Backward":
		w.checkTurns(anyList.Backward(m, root), slices.Backward(o.refs))
	case i == 0:
		anyList.Clear(m, l)
		o.refs = nil
	default:
		anyList.Truncate(m, l, i)
		o.refs = o.refs[:i]
	}
}

// checkTurns follows a loop over a list, whose body allocates.
func (w *model) checkTurns(got iter.Seq2[int, anyRef], want iter.Seq2[int, *twin]) {
	var indexes []int
	var twins []*twin
	for i, o := range want {
		indexes, twins = append(indexes, i), append(twins, o)
	}
	turn := 0
	for i, r := range got {
		equal(w.t, "the index", i, indexes[turn])
		w.checkIs(r, twins[turn])
		empty.New(w.m)
		turn++
	}
	equal(w.t, "turns", turn, len(twins))
}

// checkIs requires that r looks like o, without following its references.
func (w *model) checkIs(r anyRef, o *twin) {
	equal(w.t, "the reference is nil", r.IsNil(), o == nil)
	if o != nil && o.weak == nil {
		w.checkNumbers(r, o)
	}
}

// mapType is what MapType and WeakMapType have in common.
type mapType[T any] interface {
	New(*mutator) serialgc.Ref[T]
	Is(*mutator, anyRef) bool
	Cast(*mutator, anyRef) serialgc.Ref[T]
	Len(*mutator, serialgc.Ref[T]) int
	Clear(*mutator, serialgc.Ref[T])
	All(*mutator, serialgc.Root[T]) iter.Seq2[anyRef, anyRef]
	Get(*mutator, serialgc.Ref[T], anyRef) (anyRef, bool)
	Put(*mutator, serialgc.Ref[T], anyRef, anyRef)
	PutIn(*mutator, serialgc.Root[T], anyRef, anyRef)
	Delete(*mutator, serialgc.Ref[T], anyRef) bool
}

// A mapper is a kind of map. The model tells its keys apart by identity hash, and
// so never puts two with the same hash in one map.
type mapper interface {
	isWeak() bool
	entriesByHash(t tester, m *mutator, r anyRef) map[uint32]foundEntry
}

type mapKind[T any] struct {
	containerKind[T]
	typ  mapType[T]
	weak bool
}

func newMapKind[T any](typ mapType[T], weak bool) *mapKind[T] {
	return &mapKind[T]{containerKind[T]{typ}, typ, weak}
}

func (k *mapKind[T]) isWeak() bool { return k.weak }

func (k *mapKind[T]) entriesByHash(t tester, m *mutator, r anyRef) map[uint32]foundEntry {
	root, found := serialgc.Keep(m, k.typ.Cast(m, r)), map[uint32]foundEntry{}
	for key, value := range k.typ.All(m, root) {
		got, ok := k.typ.Get(m, root.Get(m), key)
		equal(t, "a key of the loop leads to its value", ok && serialgc.Same(m, got, value), true)
		found[key.Hash(m)] = foundEntry{key, value, true}
	}
	equal(t, "the map's length", k.typ.Len(m, root.Pop(m)), len(found))
	return found
}

func equalKeys(a, b *twin) bool {
	return a == b || a.isString() && b.isString() && bytes.Equal(a.numbers, b.numbers)
}

func (w *model) changeMap()     { anyMaps.change(w) }
func (w *model) changeWeakMap() { weakMaps.change(w) }

func (k *mapKind[T]) change(w *model) {
	r, o := w.find(k)
	root := serialgc.Keep(w.m, k.typ.Cast(w.m, r))
	for range 1 + w.choose("changes", 8) {
		k.changeOnce(w, root, o)
	}
	if w.choose("clear the map", 8) == 7 {
		k.typ.Clear(w.m, root.Get(w.m))
		o.entries = nil
	}
	root.Pop(w.m)
}

func (k *mapKind[T]) changeOnce(w *model, root serialgc.Root[T], o *twin) {
	key, keyTwin := w.someObject()
	value, valueTwin := w.pick()
	if either(w, "the key is the value") {
		value, valueTwin = key, keyTwin
	}
	m, r := w.m, root.Get(w.m)
	if keyTwin.hash == 0 {
		keyTwin.hash = key.Hash(m)
	}
	i := slices.IndexFunc(o.entries, func(e *twinEntry) bool { return e.key == keyTwin || !k.weak && equalKeys(e.key, keyTwin) })
	got, present := k.typ.Get(m, r, key)
	equal(w.t, "the map has the key", present, i >= 0)
	if present {
		w.checkIs(got, o.entries[i].value)
	} else if slices.ContainsFunc(o.entries, func(e *twinEntry) bool { return e.key.hash == keyTwin.hash }) {
		return
	}
	switch change := oneOf(w, "on the map", "Put", "PutIn", "Put", "PutIn", "Delete", "Delete"); change {
	case "Put":
		k.typ.Put(m, r, key, value)
	case "PutIn":
		k.typ.PutIn(m, root, key, value)
	default:
		equal(w.t, change, k.typ.Delete(m, r, key), present)
		if present {
			o.entries = slices.Delete(o.entries, i, i+1)
		}
		return
	}
	if present {
		o.entries[i].value = valueTwin
	} else {
		o.entries = append(o.entries, &twinEntry{keyTwin, valueTwin})
	}
}
