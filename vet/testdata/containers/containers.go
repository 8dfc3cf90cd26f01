package containers

import (
	"slices"

	gc "github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
	. "github.com/serialgc/serialgc/vet/testdata/helper"
)

type pair struct {
	left, right Ref
	n           int
}

func inStruct(m *gc.Mutator, r Ref) int {
	p := pair{left: r}
	p.right = N.New(m)
	Use(m, p.right)
	Use(m, p.left) // want: p.left is used
	return p.n
}

func sum(m *gc.Mutator, all []Ref) (n int64) {
	for _, r := range all {
		n += Use(m, r)
	}
	return n
}

func inSlice(m *gc.Mutator) {
	var all []Ref
	for range 3 {
		all = append(all, N.New(m))
	}
	sum(m, all) // want: all is used
}

func byIndex(m *gc.Mutator) []Ref {
	all := make([]Ref, 3)
	for i := range all {
		all[i] = N.New(m)
	}
	return all // want: all is returned
}

func inMap(m *gc.Mutator, byName map[string]Ref) {
	byName["a"] = N.New(m)
	for _, r := range byName {
		Use(m, r) // want: r is used
	}
}

func inClosure(m *gc.Mutator, r Ref) {
	read := func() {
		Use(m, r) // want: r is used
	}
	read()
	N.New(m)
	read()
}

func calledTwice(m *gc.Mutator, r Ref) {
	Twice(func() {
		Use(m, r) // want: r is used
		N.New(m)
	})
}

func setInClosure(m *gc.Mutator) {
	var r Ref
	_ = m.Try(func() error { r = N.New(m); return nil })
	Use(m, r)
	_ = m.Try(func() error { Use(m, r); N.New(m); return nil })
	Use(m, r) // want: r is used
}

var table = collections.DefineMap[int64, Ref]()

func inLoopBody(m *gc.Mutator, root gc.Root[collections.Map[int64, Ref]], r Ref) {
	for _, value := range table.All(m, root) {
		gc.Same(m, r, value)
	}
	for range table.All(m, root) {
		Use(m, r) // want: r is used
		N.New(m)
	}
}

func iteratorCollects(m *gc.Mutator, r Ref) {
	for fresh := range Fresh(m) {
		Use(m, fresh)
		Use(m, r) // want: r is used
	}
}

func inField(c *Cursor) {
	c.Renew()
	c.Read()
	c.Spill()
	c.Read() // want: c.At is used after the call of c.Spill
}

type machine struct {
	m    *gc.Mutator
	last gc.Value
}

func (vm *machine) cons() gc.Value { return N.New(vm.m).Value() }

func (vm *machine) step() {
	v := vm.cons()
	vm.cons()
	vm.last = v // want: is stored after the call of vm.cons
}

var current Ref

func inGlobal(m *gc.Mutator) {
	current = N.New(m)
	N.New(m)
	Use(m, current) // want: current is used
}

func reloaded(m *gc.Mutator, all []Ref, roots []gc.Root[Node]) {
	N.New(m)
	for i := range all {
		all[i] = roots[i].Get(m)
	}
	sum(m, all)
}

func collected(m *gc.Mutator) {
	sum(m, slices.Collect(Fresh(m))) // want: the call of slices.Collect
}

// These point to each other in more ways than could be listed.
type (
	a struct {
		a, b, c, d, e *b
		f, g, h       *c
		i, j          *d
		r             Ref
	}
	b struct {
		a, b, c, d, e *c
		f, g, h       *d
		i, j          *e
	}
	c struct {
		a, b, c, d, e *d
		f, g, h       *e
		i, j          *f
	}
	d struct {
		a, b, c, d, e *e
		f, g, h       *f
		i, j          *g
	}
	e struct {
		a, b, c, d, e *f
		f, g, h       *g
		i, j          *h
	}
	f struct {
		a, b, c, d, e *g
		f, g, h       *h
		i, j          *a
	}
	g struct {
		a, b, c, d, e *h
		f, g, h       *a
		i, j          *b
	}
	h struct {
		a, b, c, d, e *a
		f, g, h       *b
		i, j          *c
	}
)

func read(m *gc.Mutator, x *a) { Use(m, x.r) }

func tangled(m *gc.Mutator, x *a) {
	N.New(m)
	read(m, x) // want: x.r is used
}
