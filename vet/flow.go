package vet

import (
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"
)

// A flow follows the references of one function along every path. Each place that may hold one
// has a cell, and a call that may collect makes every cell stale that is not nil or immediate.
//
// The states are first brought to a fixed point. A last pass then makes the findings and the summary.
type flow struct {
	resolver
	cells  map[place]int
	inputs []int // the cells that exist before the call, in the order of their bits
	places []place
	// grown means that an input has been met for the first time, and the states lack it.
	grown bool

	callees map[ssa.Value][]callee
	// invoked are the functions that are inputs, in the order of their bits.
	invoked []ssa.Value
	written []int
	waits   []wait
	nesting int

	last     bool
	found    summary
	findings []analysis.Diagnostic
}

// A status is what a cell may hold. The zero status is nil or an immediate value.
type status struct {
	// inputs has a bit for each input that it may be, if nothing has collected since the call.
	inputs  uint64
	current bool
	stale   *cause
}

const maxInputs = 64

// A cause is a call that may collect.
type cause struct {
	site  ssa.CallInstruction
	chain []string
}

func (a status) join(b status) status {
	if a.stale == nil {
		a.stale = b.stale
	}
	return status{a.inputs | b.inputs, a.current || b.current, a.stale}
}

type state struct {
	cells []status
	// collected leaves out the functions that are inputs.
	collected *cause
	// invoked has a bit for each of those that has been called.
	invoked uint64
}

func (s *state) clone() *state { return &state{slices.Clone(s.cells), s.collected, s.invoked} }

func (s *state) at(cell int) *status {
	for len(s.cells) <= cell {
		s.cells = append(s.cells, status{})
	}
	return &s.cells[cell]
}

// absorb adds another path's state, and says whether that brought anything new.
func (s *state) absorb(other *state) (changed bool) {
	for cell, b := range other.cells {
		a := s.at(cell)
		if joined := a.join(b); joined != *a {
			*a, changed = joined, true
		}
	}
	if s.collected == nil && other.collected != nil {
		s.collected, changed = other.collected, true
	}
	changed = changed || other.invoked&^s.invoked != 0
	s.invoked |= other.invoked
	return changed
}

func (s *state) makeStale(why *cause) {
	for i, cell := range s.cells {
		if cell != (status{}) {
			s.cells[i] = status{stale: cell.join(status{stale: why}).stale}
		}
	}
}

func (c *checker) analyse(fn *ssa.Function) (*summary, []analysis.Diagnostic) {
	f := &flow{resolver: resolver{c, fn}, cells: map[place]int{}, callees: map[ssa.Value][]callee{}, grown: true}
	var entries []*state
	for f.grown {
		f.grown = false
		entries = f.solve()
	}
	f.last = true
	var exit *state
	for _, block := range fn.Blocks {
		s := entries[block.Index]
		if s == nil {
			continue
		}
		f.runBlock(s, block)
		if _, returns := block.Instrs[len(block.Instrs)-1].(*ssa.Return); returns && exit == nil {
			exit = s
		} else if returns {
			exit.absorb(s)
		}
	}
	f.summariseExit(exit)
	f.settleWaits()
	f.checkRoots()
	return &f.found, f.findings
}

// solve returns the state at the start of each block, or nil for one that is never reached.
func (f *flow) solve() []*state {
	entries, pending := make([]*state, len(f.fn.Blocks)), make([]bool, len(f.fn.Blocks))
	entries[0], pending[0] = new(state), true
	for bit, cell := range f.inputs {
		entries[0].at(cell).inputs = 1 << bit
	}
	for order := f.fn.DomPreorder(); slices.Contains(pending, true); {
		for _, block := range order {
			if !pending[block.Index] {
				continue
			}
			pending[block.Index] = false
			s := entries[block.Index].clone()
			f.runBlock(s, block)
			for i, next := range block.Succs {
				arriving := f.cross(s, block, i)
				if entries[next.Index] == nil {
					entries[next.Index], pending[next.Index] = arriving, true
				} else if entries[next.Index].absorb(arriving) {
					pending[next.Index] = true
				}
			}
		}
	}
	return entries
}

// cross returns the state on the way from a block to its ith successor.
func (f *flow) cross(s *state, from *ssa.BasicBlock, i int) *state {
	tested := s.clone()
	if branch, ok := from.Instrs[len(from.Instrs)-1].(*ssa.If); ok {
		f.learn(tested, branch.Cond, i == 0)
	}
	arriving, to := tested.clone(), from.Succs[i]
	for _, instruction := range to.Instrs {
		if phi, ok := instruction.(*ssa.Phi); ok {
			f.copyBetween(arriving, place{root: phi}, tested, f.placeOf(phi.Edges[slices.Index(to.Preds, from)]), phi.Type())
		}
	}
	if !to.Dominates(from) {
		f.forgetRefilled(arriving, to)
	}
	return arriving
}

// status returns a pointer that is good until the next call.
func (f *flow) status(s *state, p place) *status { return s.at(f.cell(p)) }

func (f *flow) cell(p place) int {
	cell, known := f.cells[p]
	if !known {
		cell = len(f.places)
		f.cells[p], f.places = cell, append(f.places, p)
		if f.isInput(p.root) && len(f.inputs) < maxInputs {
			f.inputs, f.grown = append(f.inputs, cell), true
		}
	}
	return cell
}

// isInput says whether a root's references are there before the call. A global that only
// its initialiser sets holds none, since there is no mutator yet.
func (f *flow) isInput(root ssa.Value) bool {
	if global, ok := root.(*ssa.Global); ok {
		return f.changedGlobals[global]
	}
	return f.isOutside(root)
}

// isOutside says whether root is a parameter, a global or a variable of an enclosing function.
func (f *flow) isOutside(root ssa.Value) bool {
	switch root.(type) {
	case *ssa.Parameter, *ssa.Global:
		return true
	}
	return root.Parent() != nil && root.Parent() != f.fn
}

func (f *flow) inputAt(p place) input {
	if param, ok := p.root.(*ssa.Parameter); ok && param.Parent() == f.fn {
		return input{Param: slices.Index(f.fn.Params, param), Path: p.path}
	}
	return input{outer: p.root, Path: p.path}
}

// summariseExit takes the state in which the function returns, or nil if it never does.
func (f *flow) summariseExit(exit *state) {
	if f.found.Throws != nil && f.recovers() {
		f.found.Collects, f.found.Chain = true, f.found.Throws
	}
	if exit == nil {
		return
	}
	if exit.collected != nil {
		f.found.Collects, f.found.Chain = true, exit.collected.chain
	}
	for _, cell := range f.written {
		now, own := *exit.at(cell), uint64(0)
		if bit := slices.Index(f.inputs, cell); bit >= 0 {
			own = 1 << bit
		}
		f.found.Sets = append(f.found.Sets, outcome{
			Input: f.inputAt(f.places[cell]), IsView: f.isView(f.places[cell]),
			Same: now.inputs&own != 0, Current: now.current || now.inputs&^own != 0, Stale: now.stale != nil,
		})
	}
	result := place{root: f.fn}
	for _, l := range f.leaves(resultType(f.fn.Signature)) {
		if held := *f.status(exit, result.plus(l.path)); held == (status{}) {
			f.found.Immediate = append(f.found.Immediate, l.path)
		} else if held.stale != nil && l.generic {
			f.found.Stale = append(f.found.Stale, l.path)
		}
	}
	f.found.Views = slices.Clone(f.views[f.fn])
}

// recovers says whether the function defers one that calls recover.
func (f *flow) recovers() bool {
	for instruction := range instructions(f.fn) {
		if deferred, ok := instruction.(*ssa.Defer); ok && deferred.Call.StaticCallee() != nil {
			for inner := range instructions(deferred.Call.StaticCallee()) {
				if call, ok := inner.(*ssa.Call); ok && call.Call.Value.Name() == "recover" {
					return true
				}
			}
		}
	}
	return false
}
