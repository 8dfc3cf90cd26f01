package vet

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// staticObject returns the declared function that a call names, or nil.
func staticObject(call *ssa.CallCommon) *types.Func {
	if fn, ok := call.Value.(*ssa.Function); ok && !call.IsInvoke() {
		if object, ok := fn.Object().(*types.Func); ok {
			return object.Origin()
		}
	}
	return nil
}

func (f *flow) functionsAt(v ssa.Value) []callee {
	if _, known := f.callees[v]; !known {
		f.callees[v] = f.functionsIn(v, true, map[ssa.Value]bool{})
	}
	return f.callees[v]
}

func (f *flow) call(s *state, site ssa.CallInstruction, m mode) {
	call := site.Common()
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		f.callBuiltin(s, site, builtin.Name())
		return
	}
	var callees []callee
	if call.IsInvoke() {
		callees = f.invokedBy(call)
	} else {
		callees = f.functionsAt(call.Value)
	}
	either(s, callees, func(s *state, c callee) {
		f.enter(s, site, c, call.Args, m)
		if result := site.Value(); result != nil {
			f.takeResult(s, result, c)
		}
	})
}

// either makes s the join of what each callee would leave.
func either(s *state, callees []callee, run func(*state, callee)) {
	if len(callees) == 0 {
		return
	}
	var before *state
	if len(callees) > 1 {
		before = s.clone()
	}
	run(s, callees[0])
	for _, c := range callees[1:] {
		other := before.clone()
		run(other, c)
		s.absorb(other)
	}
}

// enter applies a callee's summary. Args is nil if it is a function called at site that calls it.
func (f *flow) enter(s *state, site ssa.CallInstruction, c callee, args []ssa.Value, m mode) {
	if c.summary == nil {
		f.invoke(s, site, c, args, m)
		return
	}
	if c.bound {
		args = append([]ssa.Value{c.receiver}, args...)
	}
	f.meetNeeds(s, site, c, args)
	f.noteMutators(site, c, args, m)
	f.noteWaitIn(site, c, m)

	why := &cause{site: site, chain: c.chain(c.Chain)}
	f.found.Dynamic = f.found.Dynamic || c.Dynamic && !c.foreign
	if f.found.Throws == nil && c.Throws != nil {
		f.found.Throws = c.chain(c.Throws)
	}
	before, collectsAfter := s, c.Collects
	if len(c.Sets) > 0 {
		before = s.clone()
	}
	if slices.ContainsFunc(c.Calls, func(i invocation) bool { return i.Late }) {
		f.collect(s, why)
		collectsAfter = slices.ContainsFunc(c.Calls, func(i invocation) bool { return i.Followed })
	}
	f.callBack(s, site, c, args, m)
	if collectsAfter {
		f.collect(s, why)
	}
	// The callee reads a view that it is given, for all that is known, until it returns.
	for i, arg := range args {
		if arg != nil && f.isView(f.placeOf(arg)) {
			f.use(s, f.placeOf(arg), f.argumentUse(site, c, i).of(arg, ""))
		}
	}
	f.applySets(s, before, c, args, why)
}

func (f *flow) collect(s *state, why *cause) {
	s.makeStale(why)
	if s.collected == nil {
		s.collected = why
	}
	if f.found.Throws == nil {
		f.found.Throws = why.chain
	}
	for i := range f.found.Calls {
		if bit := slices.IndexFunc(f.invoked, func(v ssa.Value) bool { return f.inputAt(place{root: v}) == f.found.Calls[i].Input }); s.invoked>>bit&1 != 0 {
			f.found.Calls[i].Followed = true
		}
	}
}

// valueOf returns what a callee's input is here, or nil if it is out of sight.
func (f *flow) valueOf(in input, args []ssa.Value) ssa.Value {
	switch {
	case in.outer != nil && (in.outer.Parent() == nil || encloses(in.outer.Parent(), f.fn)):
		return in.outer
	case in.outer == nil && in.Param < len(args):
		return args[in.Param]
	}
	return nil
}

func (f *flow) meetNeeds(s *state, site ssa.CallInstruction, c callee, args []ssa.Value) {
	for _, need := range c.Needs {
		v := f.valueOf(need, args)
		if v == nil {
			continue
		}
		how := use{at: need.usedAt, name: need.name}
		if need.outer == nil {
			how = f.argumentUse(site, c, need.Param)
		} else if _, isGlobal := v.(*ssa.Global); isGlobal && site != nil {
			how.at = site.Pos()
		}
		// The callee's leaf may be a type parameter, and here a struct.
		for _, l := range f.leaves(v.Type()) {
			if within(l.path, need.Path) {
				f.use(s, f.placeOf(v).plus(l.path), how.of(v, l.path))
			}
		}
		f.useView(s, f.placeOf(v).plus(need.Path), how.of(v, need.Path))
	}
}
