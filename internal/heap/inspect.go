package heap

import (
	"maps"
	"slices"

	"github.com/serialgc/serialgc/internal/object"
)

// An Inspection is a view of a heap whose world is stopped. Nothing in it moves
// or frees an object, so it shows the heap as the program left it.
type Inspection struct {
	h *Heap
	object.Memory
	// ignored is a root that exists only for the inspection.
	ignored *Root
}

// Inspect stops the world for look. The object at subject, if any, may move before
// then; look is told where it is, and it does not count as held by that.
func (m *Mutator) Inspect(subject Addr, look func(in Inspection, subject Addr)) {
	m.Roots = append(m.Roots, Root{Addr: subject})
	defer func() { m.Roots = m.Roots[:len(m.Roots)-1] }()
	m.stopWorld(func() {
		held := &m.Roots[len(m.Roots)-1]
		// Look may call the user's writer, which may have captured m.
		m.withdraw()
		m.inspects = true
		defer func() {
			m.inspects = false
			m.reinstate()
		}()
		look(Inspection{m.Heap, m.Memory, held}, held.Addr)
	})
}

// TypeOf returns the type of the object at a.
func (in Inspection) TypeOf(a Addr) *object.Type { return in.h.Types.Lookup(in.Header(a).Type()) }

// A RootKind says what holds an object directly.
type RootKind uint8

// The kinds of root.
const (
	GlobalKind RootKind = iota
	PersistentKind
	StackKind
	ScopedKind
)

// Roots calls visit for each root that is not nil, the longest-lived first.
func (in Inspection) Roots(visit func(RootKind, Addr)) {
	each := func(kind RootKind, a Addr) {
		if a.IsRef() {
			visit(kind, a)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in.h.globals)) {
		each(GlobalKind, in.h.globals[name])
	}
	for _, root := range in.h.persistent.live {
		each(PersistentKind, Addr(uint32(root.Word.Load())))
	}
	for _, stack := range in.h.stacks {
		for _, word := range stack.slots {
			each(StackKind, word)
		}
	}
	for m := range in.h.mutators.all {
		for _, roots := range [...][]Root{m.Roots, m.blockedRoots} {
			for i := range roots {
				if &roots[i] != in.ignored {
					each(ScopedKind, roots[i].Addr)
				}
			}
		}
	}
}

// GlobalName returns the first name of a global that holds a.
func (in Inspection) GlobalName(a Addr) string {
	names := slices.Sorted(maps.Keys(in.h.globals))
	return names[slices.IndexFunc(names, func(name string) bool { return in.h.globals[name] == a })]
}

// An Edge is how an object was first reached: from a slot of Holder or, if that is
// nil, from a root.
type Edge struct {
	Target, Holder Addr
	Slot           object.Slot
	Root           RootKind
}

// Trace calls visit once for each live object, nearest the roots first, until it
// returns false. Soft references count as strong. It returns a test for the
// objects that it has visited.
func (in Inspection) Trace(visit func(Edge) bool) (reached func(Addr) bool) {
	seen := newAddrSet(&in.h.arena)
	var queue []uint32
	waiting := map[Addr][]Edge{} // the values of ephemerons, by their unreached keys
	going := true
	reach := func(e Edge) {
		if going && e.Target != 0 && !seen.has(e.Target) {
			seen.add(e.Target)
			queue, going = append(queue, uint32(e.Target)), visit(e)
		}
	}
	in.Roots(func(kind RootKind, a Addr) { reach(Edge{Target: a, Root: kind}) })
	for ; going && len(queue) > 0; queue = queue[1:] {
		a := Addr(queue[0])
		header := *in.Header(a)
		_, first, last := in.Shape(a)
		key := Addr(0)
		if header.IsWeak() && !header.IsSoft() {
			key, first = in.Load(first), first+header.Stride()
		}
		for ; first < last; first += header.Stride() {
			if e := (Edge{Target: in.Target(header, first), Holder: a, Slot: first}); key == 0 || seen.has(key) {
				reach(e)
			} else {
				waiting[key] = append(waiting[key], e)
			}
		}
		for _, e := range waiting[a] {
			reach(e)
		}
		delete(waiting, a)
	}
	return seen.has
}

// A Place is where an object lies.
type Place struct {
	// Space counts eden, the two survivors in address order, tenured and the base from 0.
	Space  int
	Offset int64 // in bytes, from the bottom of the space
}

// PlaceOf may be called by a running mutator: bottoms change only in a pause.
func (h *Heap) PlaceOf(a Addr) Place {
	bottoms := [...]Addr{h.eden.bottom, min(h.from.bottom, h.to.bottom), max(h.from.bottom, h.to.bottom), h.tenured.bottom}
	if h.base.contains(a) {
		return Place{len(bottoms), bytesIn(uint64(a - origin))}
	}
	i := len(bottoms) - 1
	if h.isYoung(a) {
		for i--; a < bottoms[i]; {
			i--
		}
	}
	return Place{i, bytesIn(uint64(a - bottoms[i]))}
}
