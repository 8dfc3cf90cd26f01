package stale

import (
	"log"

	gc "github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
	. "github.com/serialgc/serialgc/vet/testdata/helper"
)

func rarePath(m *gc.Mutator, isNew bool) int {
	s := gc.Strings.New(m, "a")
	Intern(m, isNew)
	return gc.Strings.Len(m, s) // want: s is used after the call of Intern on line 13, which may collect (helper.Intern -> grow -> serialgc.Type.New); hold it in a root
}

func twoNew(m *gc.Mutator) {
	a := N.New(m)
	b := N.New(m)
	N.Next.Set(m, a, b) // want: or Reserve room for both
	Use(m, a)
}

func argumentOrder(m *gc.Mutator, root gc.Root[Node]) {
	N.Next.Set(m, root.Get(m), N.New(m)) // want: root.Get(m) is used ... pass a root to SetIn
	N.Next.SetIn(m, root, N.New(m))
	gc.Same(m, N.New(m), N.New(m)) // want: evaluate that one first
}

func returned(m *gc.Mutator, r Ref) Ref {
	m.Safepoint()
	return r // want: r is returned after
}

func deferred(m *gc.Mutator, lock *gc.Mutex) Ref {
	defer m.Safepoint()
	return N.New(m) // want: is returned after the call of m.Safepoint, deferred
}

func nextTurn(m *gc.Mutator, r Ref) {
	for range 3 {
		Use(m, r) // want: r is used
		N.New(m)
	}
}

func list(m *gc.Mutator) {
	var head Ref
	for range 3 {
		n := N.New(m)
		N.Next.Set(m, n, head) // want: head is used
		head = n
	}
}

func converted(m *gc.Mutator, s *gc.Stack, r Ref) {
	v := r.Value()
	m.CollectYoung()
	s.Set(0, v)        // want: v is used ... (KeepValue)
	N.Cast(m, r.Any()) // want: r.Any() is used
}

func recursive(m *gc.Mutator, r Ref, depth int) {
	if depth == 0 {
		N.New(m)
		return
	}
	recursive(m, Ref{}, depth-1)
	Use(m, r) // want: call of recursive
}

func innerDo(m *gc.Mutator, h *gc.Heap, r Ref) {
	_ = h.Do(func(*gc.Mutator) error { return nil })
	Use(m, r) // want: the call of h.Do
}

func acrossDo(h *gc.Heap) {
	var r Ref
	_ = h.Do(func(m *gc.Mutator) error { r = N.New(m); return nil })
	_ = h.Do(func(m *gc.Mutator) error {
		Use(m, r) // want: r is used ... (Persist)
		return nil
	})
}

var lists = collections.DefineList[Ref]()

func appended(m *gc.Mutator, l gc.Ref[collections.List[Ref]], r Ref) {
	lists.Append(m, l, r)
	lists.Len(m, l) // want: collections.ListType.Append
}

func generic[E any](m *gc.Mutator, array gc.ArrayType[E], e E) {
	array.Set(m, array.New(m, 1), 0, e) // want: e is used ... (Element.Hold)
}

func fatalPath(m *gc.Mutator, r Ref, bad bool) {
	if bad {
		N.New(m)
		log.Fatal("bad")
	}
	Use(m, r)
}

type Object gc.Value

func defined(m *gc.Mutator, s *gc.Stack, o Object) {
	N.New(m)
	s.Set(0, gc.Value(o)) // want: gc.Value(o) is used
}

func protected(m *gc.Mutator, bad bool) {
	defer func() { _ = recover() }()
	if bad {
		panic(N.New(m).IsNil())
	}
}

func recovered(m *gc.Mutator, r Ref) {
	protected(m, true)
	Use(m, r) // want: the call of protected
}

func through[T any](m *gc.Mutator, v T) T {
	m.Safepoint()
	return v
}

func instantiated(m *gc.Mutator, r Ref) {
	through(m, 1)
	Use(m, through(m, r)) // want: the call of through
}
