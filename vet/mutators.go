package vet

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"
)

var misplaced = map[mode]string{
	blocking:  "the mutator is used inside Blocking, where it is disabled; read what is needed before the call, and store the result after it",
	innerDo:   "the outer mutator is used inside another Do, where it is disabled; use the mutator that this Do gives",
	elsewhere: "the mutator goes to a function that runs later or on another goroutine; call Do there, and share objects through a Persistent",
}

// noteMutators finds whose mutators a callee uses, and reports those that are disabled in this mode.
func (f *flow) noteMutators(site ssa.CallInstruction, c callee, args []ssa.Value, m mode) {
	if !f.last {
		return
	}
	if m == innerDo && c.source != nil {
		f.bodies[c.source] = true
	}
	for _, in := range c.Mutators {
		v, at := f.valueOf(in, args), site.Pos()
		if in.outer != nil {
			at = in.usedAt
		}
		switch {
		case v == nil:
		case m == enabled:
			for _, root := range f.holdersOf(v, map[ssa.Value]bool{}) {
				used := f.inputAt(place{root: root})
				used.usedAt = at
				f.found.Mutators = addInput(f.found.Mutators, used)
			}
		case m == blocking || isMutator(v.Type()) || isMutatorVariable(v) || !f.isRefilled(c.source):
			f.findings = append(f.findings, analysis.Diagnostic{Pos: at, Message: misplaced[m]})
		}
	}
}

func isMutatorVariable(v ssa.Value) bool {
	variable, ok := v.(*ssa.Alloc)
	return ok && isMutator(variable.Type().(*types.Pointer).Elem())
}

// isRefilled says whether a function stores its own mutator somewhere, to use it from there.
func (f *flow) isRefilled(fn *ssa.Function) bool {
	return fn != nil && slices.ContainsFunc(fn.Params, func(p *ssa.Parameter) bool { return isMutator(p.Type()) }) && len(f.escapesIn(fn)) > 0
}

// holdersOf returns the roots, outside this function, of the mutators that v may hold.
func (f *flow) holdersOf(v ssa.Value, seen map[ssa.Value]bool) (roots []ssa.Value) {
	root := f.placeOf(v).root
	if seen[root] {
		return nil
	}
	if seen[root] = true; f.isOutside(root) {
		return []ssa.Value{root}
	}
	var sources []ssa.Value
	switch root := root.(type) {
	case *ssa.Alloc:
		sources = f.storedUnder(root)
	case ssa.Instruction:
		for _, operand := range root.Operands(nil) {
			sources = append(sources, *operand)
		}
	}
	for _, source := range sources {
		if source != nil && f.holdsMutator(source.Type()) {
			roots = append(roots, f.holdersOf(source, seen)...)
		}
	}
	return roots
}

// escapesIn returns the stores by which the mutator that is fn's parameter goes to memory outside it.
func (c *checker) escapesIn(fn *ssa.Function) (stores []*ssa.Store) {
	f := &flow{resolver: resolver{c, fn}}
	isOwn := func(root ssa.Value) bool { return root.Parent() == fn && isMutator(root.Type()) }
	for instruction := range instructions(fn) {
		store, ok := instruction.(*ssa.Store)
		if !ok || !f.isBeyond(store.Addr) {
			continue
		}
		held := []ssa.Value{store.Val}
		switch wrapper := store.Val.(type) {
		case *ssa.MakeClosure:
			held = wrapper.Bindings
		case *ssa.MakeInterface:
			held = []ssa.Value{wrapper.X}
		}
		if slices.ContainsFunc(held, func(v ssa.Value) bool {
			return c.holdsMutator(v.Type()) && slices.ContainsFunc(f.holdersOf(v, map[ssa.Value]bool{}), isOwn)
		}) {
			stores = append(stores, store)
		}
	}
	return stores
}

// isBeyond says whether memory at an address outlasts the function's call.
func (f *flow) isBeyond(address ssa.Value) bool {
	if variable, ok := f.captured(address).(*ssa.Alloc); ok {
		return variable.Parent() != f.fn
	}
	return f.isOutside(f.placeOf(address).root)
}

// escapes returns the findings for mutators that outlast their Do.
func (c *checker) escapes(fn *ssa.Function) (findings []analysis.Diagnostic) {
	add := func(at token.Pos, how string) {
		findings = append(findings, analysis.Diagnostic{Pos: at, Message: "the mutator " + how + "; pass it as an argument, and keep objects with Persist"})
	}
	if c.bodies[fn] {
		for _, store := range c.escapesIn(fn) {
			if !c.isUndone(store) {
				add(store.Pos(), "is stored where it outlasts its Do")
			}
		}
	}
	for instruction := range instructions(fn) {
		if send, ok := instruction.(*ssa.Send); ok && c.holdsMutator(send.X.Type()) {
			add(send.Pos(), "is sent on a channel")
		}
		if update, ok := instruction.(*ssa.MapUpdate); ok && c.bodies[fn] && isMutator(update.Value.Type()) && c.placeOf(update.Map).root.Parent() != fn {
			add(update.Pos(), "is stored where it outlasts its Do")
		}
	}
	return findings
}

// isUndone says whether the same declaration also gives the holder nil, or its old value back.
func (c *checker) isUndone(store *ssa.Store) bool {
	declaration := store.Parent()
	for declaration.Parent() != nil {
		declaration = declaration.Parent()
	}
	for _, fn := range c.functions {
		if !encloses(declaration, fn) {
			continue
		}
		for instruction := range instructions(fn) {
			other, ok := instruction.(*ssa.Store)
			if !ok || other == store || c.slotOf(other.Addr) != c.slotOf(store.Addr) {
				continue
			}
			_, isNil := other.Val.(*ssa.Const)
			if isNil || c.slotOf(store.Addr).field != nil && c.placeOf(other.Val) == c.placeOf(store.Addr) {
				return true
			}
		}
	}
	return false
}
