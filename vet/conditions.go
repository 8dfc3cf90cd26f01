package vet

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// learn notes that a value is nil or immediate, if a condition shows that.
func (f *flow) learn(s *state, condition ssa.Value, holds bool) {
	switch c := condition.(type) {
	case *ssa.UnOp:
		if c.Op == token.NOT {
			f.learn(s, c.X, !holds)
		}
	case *ssa.Extract: // the ok of Int, Float or Const
		f.learn(s, c.Tuple, holds)
	case *ssa.Call:
		method := staticObject(&c.Call)
		if method == nil || !isConversion(method) || holds == (method.Name() == "IsRef") {
			return
		}
		tested := c.Call.Args[0]
		*f.status(s, f.placeOf(tested)) = status{}
		if load, ok := tested.(*ssa.UnOp); ok && load.Op == token.MUL && load.Block() == c.Block() && !isElement(f.placeOf(load.X)) {
			*f.status(s, f.placeOf(load.X)) = status{}
		}
	}
}

// forgetRefilled empties the slices that a loop over a slice is about to overwrite, one element
// on each turn, without reading them.
func (f *flow) forgetRefilled(s *state, loop *ssa.BasicBlock) {
	if loop.Comment != "rangeindex.loop" {
		return
	}
	var written, read []*ssa.IndexAddr
	for instruction := range instructions(f.fn) {
		element, ok := instruction.(*ssa.IndexAddr)
		if !ok || !loop.Succs[0].Dominates(element.Block()) {
			continue
		}
		index, isCounted := element.Index.(*ssa.BinOp)
		isOnEachTurn := !slices.ContainsFunc(loop.Preds, func(b *ssa.BasicBlock) bool { return loop.Dominates(b) && !element.Block().Dominates(b) })
		isLoaded := slices.ContainsFunc(*element.Referrers(), func(user ssa.Instruction) bool { _, stores := user.(*ssa.Store); return !stores })
		if isCounted && index.Block() == loop && isOnEachTurn && !isLoaded {
			written = append(written, element)
		} else {
			read = append(read, element)
		}
	}
	for _, element := range written {
		if !slices.ContainsFunc(read, func(other *ssa.IndexAddr) bool { return f.placeOf(other) == f.placeOf(element) }) {
			for _, l := range f.leaves(element.Type()) {
				*f.status(s, f.placeOf(element).plus(l.path)) = status{}
			}
		}
	}
}
