package vet

import (
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"
)

// checkRoots reports each root that a loop can make again before it has dropped the last, and
// notes for the callers one that the function never drops.
func (f *flow) checkRoots() {
	f.found.DropsRoot = f.dropsInput()
	for instruction := range instructions(f.fn) {
		call, ok := instruction.(*ssa.Call)
		if !ok || call.Call.StaticCallee() == nil {
			continue
		}
		callees := f.functionsAt(call.Call.Value)
		if len(callees) != 1 || !callees[0].LeavesRoot {
			continue
		}
		r := rootSearch{flow: f, made: call, seen: map[*ssa.BasicBlock]bool{}}
		if r.isHandedOn() {
			continue
		}
		r.follow(call.Block(), slices.Index(call.Block().Instrs, instruction)+1)
		if r.repeats {
			f.findings = append(f.findings, analysis.Diagnostic{Pos: f.startOf(call), Message: fmt.Sprintf(
				"%s makes a root on each turn of the loop, and they pile up; Pop it or Close its scope in the loop, without defer, "+
					"or make one root before the loop and Set it", callees[0].chain([]string{"this call"})[0])})
		}
		f.found.LeavesRoot = f.found.LeavesRoot || r.returns && !r.dropped && !r.inStruct
	}
}

// A rootSearch follows the paths from the call that has made a root, up to whatever drops it.
type rootSearch struct {
	*flow
	made                      *ssa.Call
	seen                      map[*ssa.BasicBlock]bool
	repeats, returns, dropped bool
	// inStruct means that it is part of something, which may be what the function returns.
	inStruct bool
}

// isHandedOn says whether the root goes in a slice or map, which needs them all, or a closure may drop it.
func (r *rootSearch) isHandedOn() bool {
	for _, fn := range r.functions {
		if !encloses(r.fn, fn) {
			continue
		}
		for instruction := range instructions(fn) {
			switch i := instruction.(type) {
			case *ssa.Store:
				if r.isMade(i.Val) && r.isListed(i.Addr) {
					return true
				}
				r.inStruct = r.inStruct || r.placeOf(i.Addr).path != "" && r.isMade(i.Val)
			case *ssa.MapUpdate:
				if r.isMade(i.Value) {
					return true
				}
			case *ssa.Call:
				if fn != r.fn && r.drops(i) {
					return true
				}
			}
		}
	}
	return false
}

// isListed says whether what is stored at an address ends up in a slice, an array or a structure of the caller's.
func (r *rootSearch) isListed(address ssa.Value) bool {
	p := r.placeOf(address)
	variable, isLocal := p.root.(*ssa.Alloc)
	return isElement(p) || p.path != "" && (!isLocal || variable.Heap && variable.Comment == "complit")
}

// sourcesOf returns the calls whose results v may be, or be a part of.
func (r *rootSearch) sourcesOf(v ssa.Value, seen map[ssa.Value]bool) (calls []*ssa.Call) {
	if seen[v] {
		return nil
	}
	seen[v] = true
	var earlier []ssa.Value
	switch v := r.captured(v).(type) {
	case *ssa.Call:
		return []*ssa.Call{v}
	case *ssa.Phi:
		earlier = v.Edges
	case *ssa.Alloc:
		earlier = append(r.storedUnder(v), r.stored[slot{variable: v}]...)
	case *ssa.UnOp:
		if field, ok := v.X.(*ssa.FieldAddr); ok && v.Op == token.MUL {
			earlier = r.stored[r.slotOf(field)]
		}
		earlier = append(slices.Clip(earlier), baseOf(v))
	case *ssa.Field:
		earlier = append(earlier, v.X)
	case *ssa.Extract:
		earlier = append(earlier, v.Tuple)
	}
	for _, v := range earlier {
		calls = append(calls, r.sourcesOf(v, seen)...)
	}
	return calls
}

func (r *rootSearch) isMade(v ssa.Value) bool {
	return slices.Contains(r.sourcesOf(v, map[ssa.Value]bool{}), r.made)
}

// drops says whether a call pops the root, closes a scope that may be older, or gives it to a
// function that does either.
func (r *rootSearch) drops(site ssa.CallInstruction) bool {
	call := site.Common()
	object := staticObject(call)
	switch {
	case object == nil:
		return false
	case inLibrary(object) && object.Name() == "Pop" && isRoot(call.Args[0].Type()):
		return r.isMade(call.Args[0])
	case inLibrary(object) && object.Name() == "Close" && isRoot(call.Args[0].Type()):
		opened := r.sourcesOf(call.Args[0], map[ssa.Value]bool{})
		return len(opened) != 1 || opened[0] == r.made || opened[0].Parent() != r.fn && !encloses(r.fn, opened[0].Parent()) || precedes(opened[0], r.made)
	}
	callees := r.functionsAt(call.Value)
	return len(callees) == 1 && callees[0].DropsRoot && slices.ContainsFunc(call.Args, r.isMade)
}

func precedes(a, b ssa.Instruction) bool {
	if all := a.Block().Instrs; a.Block() == b.Block() {
		return slices.Index(all, a) < slices.Index(all, b)
	}
	return a.Parent() == b.Parent() && a.Block().Dominates(b.Block())
}

func (r *rootSearch) follow(block *ssa.BasicBlock, from int) {
	for _, instruction := range block.Instrs[from:] {
		switch i := instruction.(type) {
		case *ssa.Call:
			if r.repeats = r.repeats || i == r.made; i == r.made {
				return
			}
			if r.drops(i) {
				r.dropped = true
				return
			}
		case *ssa.RunDefers:
			for earlier := range instructions(r.fn) {
				if deferred, ok := earlier.(*ssa.Defer); ok && r.drops(deferred) {
					r.dropped = true
					return
				}
			}
		case *ssa.Return:
			r.returns = true
			r.repeats = r.repeats || goesOnLooping(i)
		}
	}
	for _, next := range block.Succs {
		if !r.seen[next] {
			r.seen[next] = true
			r.follow(next, 0)
		}
	}
}

// goesOnLooping recognises the end of a turn in a loop over a function, whose body is a function too.
func goesOnLooping(exit *ssa.Return) bool {
	if exit.Parent().Synthetic != "range-over-func yield" {
		return false
	}
	more, ok := exit.Results[0].(*ssa.Const)
	return ok && more.Value.String() == "true"
}

// dropsInput says whether the function pops a root, or closes a scope, that it has not made.
func (f *flow) dropsInput() bool {
	for instruction := range instructions(f.fn) {
		site, ok := instruction.(ssa.CallInstruction)
		if !ok {
			continue
		}
		object, r := staticObject(site.Common()), rootSearch{flow: f}
		if object != nil && inLibrary(object) && (object.Name() == "Pop" || object.Name() == "Close") && isRoot(site.Common().Args[0].Type()) &&
			!slices.ContainsFunc(r.sourcesOf(site.Common().Args[0], map[ssa.Value]bool{}), func(c *ssa.Call) bool { return c.Parent() == f.fn }) {
			return true
		}
	}
	return false
}
