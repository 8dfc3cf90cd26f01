package vet

import (
	"go/token"
	"go/types"
	"math/bits"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

func (f *flow) runBlock(s *state, block *ssa.BasicBlock) {
	for _, instruction := range block.Instrs {
		f.useViews(s, instruction)
		f.noteWait(instruction)
		f.step(s, instruction)
	}
}

func (f *flow) step(s *state, instruction ssa.Instruction) {
	switch i := instruction.(type) {
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap:
		if v := i.(ssa.Value); f.placeOf(v).root == v {
			f.define(s, v, status{})
		}
	case *ssa.TypeAssert, *ssa.Select:
		f.define(s, i.(ssa.Value), status{current: true})
	case *ssa.UnOp:
		if i.Op == token.ARROW {
			f.define(s, i, status{current: true})
		} else if field, ok := i.X.(*ssa.FieldAddr); ok && isReference(i.Type()) && f.isAlwaysImmediate(fieldOf(field.X.Type(), field.Field)) {
			f.define(s, i, status{})
		} else if i.Op == token.MUL {
			f.copy(s, f.placeOf(i), f.placeOf(i.X), i.Type())
		}
	case *ssa.Lookup:
		if tuple, ok := i.Type().(*types.Tuple); ok {
			f.copy(s, place{i, tuplePath(0)}, f.placeOf(i.X).plus(elements), tuple.At(0).Type())
		} else {
			f.copy(s, place{root: i}, f.placeOf(i.X).plus(elements), i.Type())
		}
	case *ssa.Next:
		f.copy(s, place{i, tuplePath(2)}, f.placeOf(i.Iter.(*ssa.Range).X).plus(elements), i.Type().(*types.Tuple).At(2).Type())
	case *ssa.Store:
		f.store(s, f.placeOf(i.Addr), i.Val, i)
	case *ssa.MapUpdate:
		f.store(s, f.placeOf(i.Map).plus(elements), i.Value, i)
	case *ssa.Send:
		f.handOver(s, i.X, use{at: i.Pos()})
	case *ssa.Return:
		f.leave(s, i)
	case *ssa.Call:
		f.call(s, i, enabled)
	case *ssa.Go:
		f.call(s.clone(), i, elsewhere)
	case *ssa.RunDefers:
		f.runDefers(s, i.Block())
	}
}

func (f *flow) runDefers(s *state, at *ssa.BasicBlock) {
	for _, instruction := range slices.Backward(slices.Collect(instructions(f.fn))) {
		if deferred, ok := instruction.(*ssa.Defer); ok && deferred.Block().Dominates(at) {
			f.call(s, deferred, enabled)
		} else if ok && reaches(deferred.Block(), at) {
			perhaps := s.clone()
			f.call(perhaps, deferred, enabled)
			s.absorb(perhaps)
		}
	}
}

func (f *flow) define(s *state, v ssa.Value, as status) {
	for _, l := range f.leaves(v.Type()) {
		*f.status(s, place{v, l.path}) = as
	}
	for _, path := range f.views[v] {
		*f.status(s, place{v, path}) = status{}
	}
}

func isElement(p place) bool { return strings.Contains(p.path, elements) }

func (f *flow) copy(s *state, to, from place, t types.Type) { f.copyBetween(s, to, s, from, t) }

func (f *flow) copyBetween(s *state, to place, source *state, from place, t types.Type) {
	if to == from {
		return
	}
	paths := slices.Concat(f.viewsIn(from), f.viewsIn(to))
	for _, path := range f.viewsIn(from) {
		f.markView(to.plus(path))
	}
	for _, l := range f.leaves(t) {
		paths = append(paths, l.path)
	}
	for _, path := range paths {
		f.assign(s, to.plus(path), *f.status(source, from.plus(path)), isElement(to))
	}
}

// assign changes a cell. If weak, it is one element that changes, and the others stay as they were.
func (f *flow) assign(s *state, to place, now status, weak bool) {
	cell := f.cell(to)
	if weak {
		now = now.join(*s.at(cell))
	}
	if *s.at(cell) = now; f.isOutside(to.root) && !slices.Contains(f.written, cell) {
		f.written = append(f.written, cell)
	}
}

func (f *flow) store(s *state, to place, v ssa.Value, at ssa.Instruction) {
	if f.isOutside(to.root) && to != f.placeOf(v) {
		f.handOver(s, v, use{at: at.Pos(), what: "stored"})
	}
	f.copy(s, to, f.placeOf(v), v.Type())
}

// handOver uses the references of a value that goes where they are no longer followed. It
// leaves out those that were never this function's: in an input's slices, and behind any pointer
// but one to a variable of its own. A generic one is left for a caller that knows its type.
func (f *flow) handOver(s *state, v ssa.Value, how use) {
	p, ownPointers := f.placeOf(v), 0
	if _, isVariable := p.root.(*ssa.Alloc); isVariable && p.path == "" && isPointer(v.Type()) {
		ownPointers = 1
	}
	for _, l := range f.leaves(v.Type()) {
		if !l.generic && (!l.indirect || !f.isOutside(p.root) && l.pointers <= ownPointers) {
			f.use(s, p.plus(l.path), how.of(v, l.path))
		}
	}
}

func resultType(f *types.Signature) types.Type {
	if f.Results().Len() == 1 {
		return f.Results().At(0).Type()
	}
	return f.Results()
}

// leave puts the results in the place whose root is the function.
func (f *flow) leave(s *state, exit *ssa.Return) {
	for i, v := range exit.Results {
		to := place{root: f.fn}
		if len(exit.Results) > 1 {
			to.path = tuplePath(i)
		}
		how := f.resultUse(exit, i)
		f.copy(s, to, f.placeOf(v), v.Type())
		f.handOver(s, v, how)
		f.useView(s, f.placeOf(v), how)
		if param, ok := f.placeOf(v).root.(*ssa.Parameter); ok && f.placeOf(v).path == "" && canBeView(v.Type()) {
			if n := slices.Index(f.fn.Params, param); n >= 0 && !slices.Contains(f.found.Slices, n) {
				f.found.Slices = append(f.found.Slices, n)
			}
		}
		if signatureOf(v.Type()) != nil {
			f.returnFunction(s, v)
		}
	}
}

func (f *flow) returnFunction(s *state, v ssa.Value) {
	callees := f.functionsAt(v)
	for _, c := range callees {
		if c.summary != nil {
			f.meetNeeds(s, nil, c, nil)
		}
	}
	if f.last {
		if f.found.Returns != nil {
			callees = append(slices.Clone(callees), callee{summary: f.found.Returns})
		}
		f.found.Returns = f.merged(callees)
	}
}

// use reports a stale cell, once on each path. If the cell may be an input, the callers must check it.
func (f *flow) use(s *state, p place, how use) {
	held := *f.status(s, p)
	if held.stale != nil {
		*f.status(s, p) = status{}
	}
	if !f.last {
		return
	}
	if held.stale != nil {
		f.reportStale(p, how, held.stale)
	}
	for left := held.inputs; left != 0; left &= left - 1 {
		need := f.inputAt(f.places[f.inputs[bits.TrailingZeros64(left)]])
		need.usedAt, need.name = how.at, how.name
		f.found.Needs = addInput(f.found.Needs, need)
	}
}

// reaches says whether a path of at least one step leads from one block to another.
func reaches(from, to *ssa.BasicBlock) bool {
	seen := map[*ssa.BasicBlock]bool{}
	for next := slices.Clone(from.Succs); len(next) > 0 && !seen[to]; next = next[1:] {
		if !seen[next[0]] {
			seen[next[0]], next = true, append(next, next[0].Succs...)
		}
	}
	return seen[to]
}
