package vet

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// An Unsafe view is an ordinary string or slice, so its type does not give it a cell. A place
// gets one when a view is first found to reach it.

func (f *flow) isView(p place) bool { return slices.Contains(f.views[p.root], p.path) }

func (f *flow) markView(p place) {
	if f.isView(p) || len(f.views[p.root]) >= maxLeaves {
		return
	}
	f.views[p.root], f.grown = append(f.views[p.root], p.path), true
	// Closures that were analysed earlier may have captured it.
	if variable, ok := p.root.(*ssa.Alloc); ok && variable.Heap {
		for _, fn := range f.functions {
			if fn != f.fn && f.summaries[fn] != nil && encloses(variable.Parent(), fn) {
				f.enqueue(fn)
			}
		}
	}
}

func canBeView(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&types.IsString != 0
	case *types.Slice:
		_, ofScalars := t.Elem().Underlying().(*types.Basic)
		return ofScalars && !canBeView(t.Elem())
	}
	return false
}

// inheritView makes a view of each string or slice in a result.
func (f *flow) inheritView(s *state, p place, t types.Type) {
	if canBeView(t) {
		f.markView(p)
		*f.status(s, p) = status{current: true}
		return
	}
	switch t := t.Underlying().(type) {
	case *types.Tuple:
		for i := range t.Len() {
			f.inheritView(s, p.plus(tuplePath(i)), t.At(i).Type())
		}
	case *types.Slice:
		if canBeView(t.Elem()) {
			f.inheritView(s, p.plus(elements), t.Elem())
		}
	}
}

// viewsIn returns the paths of the views within p.
func (f *flow) viewsIn(p place) (paths []string) {
	for _, path := range f.views[p.root] {
		if within(path, p.path) {
			paths = append(paths, path[len(p.path):])
		}
	}
	return paths
}

func (f *flow) useView(s *state, p place, how use) {
	for _, path := range f.viewsIn(p) {
		f.use(s, p.plus(path), how)
	}
}

// useViews checks an instruction that reads or writes the contents of a string or slice.
func (f *flow) useViews(s *state, instruction ssa.Instruction) {
	if len(f.views) == 0 {
		return
	}
	contents := func(v ssa.Value) {
		if p := f.placeOf(v); f.isView(p) {
			f.use(s, p, use{at: instruction.Pos()}.of(v, ""))
		}
	}
	element := func(address ssa.Value) {
		p := f.placeOf(address)
		if last := strings.LastIndex(p.path, elements); last >= 0 && f.isView(place{p.root, p.path[:last]}) {
			f.use(s, place{p.root, p.path[:last]}, use{at: positionOf(instruction, address)}.of(baseOf(address), ""))
		}
	}
	switch i := instruction.(type) {
	case *ssa.UnOp:
		if i.Op == token.MUL {
			element(i.X)
		}
	case *ssa.Store:
		element(i.Addr)
	case *ssa.Index:
		contents(i.X)
	case *ssa.Lookup:
		contents(i.Index)
	case *ssa.MapUpdate:
		contents(i.Key)
	case *ssa.BinOp:
		if other, isConstant := i.Y.(*ssa.Const); !isConstant || !other.IsNil() {
			contents(i.X)
			contents(i.Y)
		}
	case *ssa.Convert:
		contents(i.X)
	case *ssa.MakeInterface:
		if p := f.placeOf(i.X); f.isView(p) {
			f.use(s, p, use{at: positionOf(i, i)}.of(i.X, ""))
		}
	case *ssa.Next:
		if over := i.Iter.(*ssa.Range); f.isView(f.placeOf(over.X)) {
			f.use(s, f.placeOf(over.X), use{at: over.Pos()}.of(over.X, ""))
		}
	}
}

// positionOf falls back on v, and then on what follows, for an instruction that the source only implies.
func positionOf(instruction ssa.Instruction, v ssa.Value) token.Pos {
	if instruction.Pos().IsValid() {
		return instruction.Pos()
	}
	if v.Pos().IsValid() {
		return v.Pos()
	}
	all := instruction.Block().Instrs
	for _, next := range all[slices.Index(all, instruction):] {
		if next.Pos().IsValid() {
			return next.Pos()
		}
	}
	return instruction.Parent().Pos()
}
