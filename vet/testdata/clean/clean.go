package clean

import (
	"fmt"

	gc "github.com/serialgc/serialgc"
	. "github.com/serialgc/serialgc/vet/testdata/helper"
)

var empty = gc.ConstValue(2)

func boolean(b bool) gc.Value {
	if b {
		return True()
	}
	return gc.IntValue(0)
}

func immediates(m *gc.Mutator, s *gc.Stack) {
	var null Ref
	values := []gc.Value{gc.IntValue(1), gc.FloatValue(1), empty, boolean(true), {}, null.Value()}
	N.Next.Set(m, N.New(m), null)
	for i, v := range values {
		s.Set(i, v)
	}
}

func tested(m *gc.Mutator, s *gc.Stack, r Ref, v, w gc.Value) Ref {
	if _, isInt := v.Int(); isInt {
		N.New(m)
		s.Set(0, v)
		return Ref{}
	}
	if !w.IsRef() && r.IsNil() {
		N.New(m)
		s.Set(0, w)
	}
	return r
}

func isSmall(v gc.Value) bool {
	n, ok := v.Int()
	return ok && n < 10
}

func onlyLookedAt(m *gc.Mutator, r Ref, v gc.Value) {
	N.New(m)
	fmt.Println(r.IsNil(), isSmall(v))
}

func reserved(m *gc.Mutator) Ref {
	m.Reserve(2 * N.Size())
	a, b := N.Take(m), N.Take(m)
	N.Next.Set(m, a, b)
	return a
}

func reloaded(m *gc.Mutator, r Ref, full bool) Ref {
	if full {
		root := gc.Keep(m, r)
		N.New(m)
		r = root.Pop(m)
	}
	return gc.Charge(m, r, 1)
}

func fail(m *gc.Mutator) {
	N.New(m)
	panic("failed")
}

func expect(m *gc.Mutator, ok bool) {
	if !ok {
		fail(m)
	}
}

func checked(m *gc.Mutator, r Ref) {
	expect(m, true)
	Use(m, r)
}

type walker struct {
	m       *gc.Mutator
	scratch []Ref
}

func (w *walker) walk(r Ref) {
	for w.scratch = append(w.scratch[:0], r); len(w.scratch) > 0; w.scratch = w.scratch[1:] {
		Use(w.m, w.scratch[0])
	}
}

func newWalker(m *gc.Mutator) *walker {
	w := &walker{m: m}
	N.New(m)
	return w
}

func scratch(m *gc.Mutator) {
	w := newWalker(m)
	w.walk(N.New(m))
	w.walk(N.New(m))
}

func handle[T any](m *gc.Mutator, handles gc.HandleType[T], value T) {
	handles.New(m, value)
	handles.New(m, value)
}

var late gc.Value

func init() { late = gc.ConstValue(3) }

type constants struct{ yes gc.Value }

func newConstants() *constants { return &constants{yes: gc.ConstValue(1)} }

func (c *constants) store(m *gc.Mutator, s *gc.Stack) {
	N.New(m)
	s.Set(0, c.yes)
	s.Set(1, late)
}

func WithHeap[T any](h *gc.Heap, f func(*gc.Mutator) T) (result T, err error) {
	err = h.Do(func(m *gc.Mutator) error { result = f(m); return nil })
	return result, err
}
