package vet

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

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
	if c.Dynamic && c.object != nil && c.object.Pkg() != f.pass.Pkg && !strings.HasPrefix(c.object.Name(), "New") {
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

// methodsIn returns what another package may call through the arguments: the methods of values
// in interfaces that hold a mutator, and the functions that an argument was made from.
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
			found = append(found, f.methodsIn([]ssa.Value{arg.X})...)
		case *ssa.Extract:
			found = append(found, f.methodsIn([]ssa.Value{arg.Tuple})...)
		case *ssa.Call:
			if maker := staticObject(&arg.Call); maker != nil && !inLibrary(maker) && maker.Pkg() != f.pass.Pkg && strings.HasPrefix(maker.Name(), "New") {
				found = append(found, f.methodsIn(arg.Call.Args)...)
				for _, given := range arg.Call.Args {
					if signatureOf(given.Type()) != nil {
						found = append(found, f.functionsAt(given)...)
					}
				}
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
		unknown.Collects, unknown.Dynamic = false, false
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
