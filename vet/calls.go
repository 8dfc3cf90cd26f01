package vet

import (
	"go/types"
	"slices"
	"strings"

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

// callBack runs the functions that a callee is given.
func (f *flow) callBack(s *state, site ssa.CallInstruction, c callee, args []ssa.Value, m mode) {
	for _, i := range c.Calls {
		var given []callee
		if v := f.valueOf(i.Input, args); v != nil {
			given = f.functionsAt(v)
		} else if i.Input.outer != nil {
			given = f.functionsIn(i.Input.outer, false, map[ssa.Value]bool{})
		}
		run := func(s *state) { f.runGiven(s, site, given, max(m, i.Mode)) }
		switch {
		case i.Mode == elsewhere:
			run(s.clone())
		case i.Repeats:
			// Two turns show all that one turn can do to the next.
			looped := s.clone()
			run(looped)
			s.absorb(looped)
			run(looped)
			s.absorb(looped)
		default:
			run(s)
		}
	}
	if c.foreign && c.object != nil && !strings.HasPrefix(c.object.Name(), "New") {
		perhaps := s.clone()
		f.runGiven(perhaps, site, f.methodsIn(args), m)
		s.absorb(perhaps)
	}
}

// maxNesting ends the search through functions that are passed to each other.
const maxNesting = 6

func (f *flow) runGiven(s *state, site ssa.CallInstruction, given []callee, m mode) {
	if f.nesting++; f.nesting <= maxNesting {
		either(s, given, func(s *state, c callee) { f.enter(s, site, c, nil, m) })
	}
	f.nesting--
}

// printers are the methods that a package may call on a value of any type.
var printers = []string{"String", "Error", "Format", "GoString", "MarshalJSON", "MarshalText", "LogValue"}

// methodsIn returns the methods of the values that a call puts in interfaces, if those hold a mutator.
func (f *flow) methodsIn(args []ssa.Value) (found []callee) {
	for _, arg := range args {
		switch arg := arg.(type) {
		case *ssa.MakeInterface:
			names := printers
			if iface := arg.Type().Underlying().(*types.Interface); !iface.Empty() {
				names = nil
				for method := range iface.Methods() {
					names = append(names, method.Name())
				}
			}
			if f.holdsMutator(arg.X.Type()) {
				found = append(found, f.methods(arg.X.Type(), arg.X, names...)...)
			}
		case *ssa.Slice:
			if list, ok := arg.X.(*ssa.Alloc); ok && list.Comment == "varargs" {
				found = append(found, f.methodsIn(f.storedUnder(list))...)
			}
		}
	}
	return found
}

// storedUnder returns what a local variable's function stores in any part of it.
func (f *flow) storedUnder(variable ssa.Value) (values []ssa.Value) {
	for _, user := range *variable.Referrers() {
		switch user := user.(type) {
		case *ssa.Store:
			if user.Addr == variable {
				values = append(values, user.Val)
			}
		case *ssa.FieldAddr, *ssa.IndexAddr:
			values = append(values, f.storedUnder(user.(ssa.Value))...)
		}
	}
	return values
}

// invoke calls a function that is an input. Here it may collect if any that is passed for it
// may, but each caller is told only that it is called.
func (f *flow) invoke(s *state, site ssa.CallInstruction, c callee, args []ssa.Value, m mode) {
	if signature := signatureOf(c.param.Type()); signature != nil {
		unknown := f.unknown(signature, c.name)
		unknown.Collects = false
		f.enter(s, site, unknown, args, m)
	}
	if !slices.Contains(f.invoked, ssa.Value(c.param)) {
		f.invoked = append(f.invoked, c.param)
	}
	bit := uint64(1) << slices.Index(f.invoked, ssa.Value(c.param))
	in := f.inputAt(place{root: c.param})
	i := slices.IndexFunc(f.found.Calls, func(i invocation) bool { return i.Input == in })
	if i < 0 {
		i, f.found.Calls = len(f.found.Calls), append(f.found.Calls, invocation{Input: in, Mode: m})
	}
	call := &f.found.Calls[i]
	call.Mode, call.Late, call.Repeats = min(call.Mode, m), call.Late || s.collected != nil, call.Repeats || s.invoked&bit != 0
	s.invoked |= bit
	if chain := f.chainOf(c, map[ssa.Value]bool{}); chain != nil {
		s.makeStale(&cause{site: site, chain: chain})
	}
}

func (f *flow) applySets(s, before *state, c callee, args []ssa.Value, why *cause) {
	for _, set := range c.Sets {
		v := f.valueOf(set.Input, args)
		if v == nil {
			continue
		}
		to := f.placeOf(v).plus(set.Input.Path)
		if set.IsView {
			f.markView(to)
		} else if !slices.ContainsFunc(f.leaves(v.Type()), func(l leaf) bool { return l.path == set.Input.Path }) {
			continue
		}
		now := status{current: set.Current}
		if set.Same {
			now = now.join(*f.status(before, to))
		}
		if set.Stale {
			now.stale = why
		}
		f.assign(s, to, now, isElement(f.placeOf(v)))
	}
}

func (f *flow) takeResult(s *state, result *ssa.Call, c callee) {
	now := status{current: c.summary == nil || !c.unfinished && !c.foreign}
	if c.summary != nil && c.foreign {
		for _, arg := range result.Call.Args {
			for _, l := range f.leaves(arg.Type()) {
				now = now.join(*f.status(s, f.placeOf(arg).plus(l.path)))
			}
			now.current = now.current || signatureOf(arg.Type()) != nil
		}
	}
	if f.define(s, result, now); c.summary == nil {
		return
	}
	for _, l := range f.leaves(result.Type()) {
		if slices.ContainsFunc(c.Immediate, func(path string) bool { return within(l.path, path) }) {
			*f.status(s, place{result, l.path}) = status{}
		}
	}
	for _, path := range c.Views {
		f.markView(place{result, path})
		*f.status(s, place{result, path}) = status{current: true}
	}
}

func (f *flow) callBuiltin(s *state, site ssa.CallInstruction, name string) {
	args := site.Common().Args
	for i, arg := range args {
		if name != "len" && name != "cap" && f.isView(f.placeOf(arg)) {
			f.use(s, f.placeOf(arg), f.argumentUse(site, callee{}, i).of(arg, ""))
		}
	}
	addElements := func(to place, from ssa.Value) {
		if slice, ok := from.Type().Underlying().(*types.Slice); ok {
			f.copy(s, to.plus(elements), f.placeOf(from).plus(elements), slice.Elem())
		}
	}
	switch name {
	case "append":
		if result := site.Value(); result != nil {
			f.copy(s, place{root: result}, f.placeOf(args[0]), result.Type())
			addElements(place{root: result}, args[1])
		}
	case "copy":
		addElements(f.placeOf(args[0]), args[1])
	case "clear":
		for _, l := range f.leaves(args[0].Type()) {
			f.assign(s, f.placeOf(args[0]).plus(l.path), status{}, isElement(f.placeOf(args[0])))
		}
	}
}
