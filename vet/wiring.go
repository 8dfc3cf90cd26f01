package vet

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// wiring is where a package's values go, whatever the order of its statements.
type wiring struct {
	closures map[*ssa.Function]*ssa.MakeClosure
	// stored has all that is stored in each slot, or passed for each parameter.
	stored map[slot][]ssa.Value
	// boxed are the types that are put in interfaces.
	boxed []types.Type
	// changedGlobals are assigned outside the package's initialisers.
	changedGlobals map[*ssa.Global]bool
	places         map[ssa.Value]place
}

// A slot is a variable, a field of all structs of its type, or an element of all containers of a type.
type slot struct {
	variable ssa.Value
	field    *types.Var
	element  string
}

// A place is a part of the value of its root.
type place struct {
	root ssa.Value
	path string
}

func (p place) plus(path string) place { return place{p.root, p.path + path} }

func newWiring(functions []*ssa.Function) *wiring {
	w := &wiring{
		closures: map[*ssa.Function]*ssa.MakeClosure{}, stored: map[slot][]ssa.Value{},
		changedGlobals: map[*ssa.Global]bool{}, places: map[ssa.Value]place{},
	}
	// A function comes before its literals, so their variables are known in time.
	for _, fn := range functions {
		for instruction := range instructions(fn) {
			if closure, ok := instruction.(*ssa.MakeClosure); ok {
				w.closures[closure.Fn.(*ssa.Function)] = closure
			}
			w.note(instruction)
		}
	}
	return w
}

func instructions(fn *ssa.Function) func(func(ssa.Instruction) bool) {
	return func(yield func(ssa.Instruction) bool) {
		for _, block := range fn.Blocks {
			for _, instruction := range block.Instrs {
				if !yield(instruction) {
					return
				}
			}
		}
	}
}

func (w *wiring) note(instruction ssa.Instruction) {
	add := func(to slot, v ssa.Value) { w.stored[to] = append(w.stored[to], v) }
	switch i := instruction.(type) {
	case *ssa.Store:
		add(w.slotOf(i.Addr), i.Val)
		if global, ok := baseOf(i.Addr).(*ssa.Global); ok && !isInitialiser(i.Parent()) {
			w.changedGlobals[global] = true
		}
	case *ssa.MapUpdate:
		add(elementSlot(i.Value.Type()), i.Value)
	case *ssa.MakeInterface:
		w.box(i.X.Type())
	case ssa.CallInstruction:
		if callee := i.Common().StaticCallee(); callee != nil {
			for _, t := range callee.TypeArgs() {
				w.box(t) // its methods may be called through the type parameter
			}
			if callee.Origin() != nil {
				callee = callee.Origin()
			}
			for n, param := range callee.Params {
				add(slot{variable: param}, i.Common().Args[n])
			}
		}
	}
}

func (w *wiring) box(t types.Type) {
	if !slices.Contains(w.boxed, t) {
		w.boxed = append(w.boxed, t)
	}
}

func isInitialiser(fn *ssa.Function) bool {
	return fn.Parent() == nil && fn.Signature.Recv() == nil && (fn.Name() == "init" || strings.HasPrefix(fn.Name(), "init#"))
}

// isAlwaysImmediate says whether no package stores anything in a field but nil and immediate values.
func (w *wiring) isAlwaysImmediate(field *types.Var) bool {
	stored := w.stored[slot{field: field.Origin()}]
	return !field.Exported() && len(stored) > 0 && !slices.ContainsFunc(stored, func(v ssa.Value) bool {
		call, ok := v.(*ssa.Call)
		return !ok || staticObject(&call.Call) == nil || !makesImmediate(staticObject(&call.Call))
	})
}

// baseOf returns the variable that an address lies in, or leads from.
func baseOf(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		return baseOf(v.X)
	case *ssa.IndexAddr:
		return baseOf(v.X)
	case *ssa.UnOp:
		return baseOf(v.X)
	}
	return v
}

func elementSlot(t types.Type) slot { return slot{element: types.TypeString(t.Underlying(), nil)} }

func (w *wiring) slotOf(address ssa.Value) slot {
	switch a := w.captured(address).(type) {
	case *ssa.FieldAddr:
		return slot{field: fieldOf(a.X.Type(), a.Field).Origin()}
	case *ssa.IndexAddr:
		return elementSlot(a.Type().(*types.Pointer).Elem())
	default:
		return slot{variable: a}
	}
}

// captured follows a free variable to the enclosing function's own.
func (w *wiring) captured(v ssa.Value) ssa.Value {
	if free, ok := v.(*ssa.FreeVar); ok && w.closures[free.Parent()] != nil {
		return w.captured(w.closures[free.Parent()].Bindings[slices.Index(free.Parent().FreeVars, free)])
	}
	return v
}

// onlyValue returns the value of a local variable that is assigned once, or nil.
func (w *wiring) onlyValue(address ssa.Value) ssa.Value {
	if variable, ok := w.captured(address).(*ssa.Alloc); ok && len(w.stored[slot{variable: variable}]) == 1 {
		return w.stored[slot{variable: variable}][0]
	}
	return nil
}

func fieldOf(t types.Type, i int) *types.Var {
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return fieldOf(t.Elem(), i)
	case *types.Struct:
		return t.Field(i)
	}
	return types.NewField(token.NoPos, nil, tuplePath(i), t, false) // of a type parameter
}

// placeOf gives one place to a value and to all ways of reaching it from the same root. A
// captured variable has the same root in a closure as outside it.
func (w *wiring) placeOf(v ssa.Value) place {
	if _, known := w.places[v]; !known {
		w.places[v] = place{root: v} // ends a cycle of variables
		w.places[v] = w.derivePlace(v)
	}
	return w.places[v]
}

func (w *wiring) derivePlace(v ssa.Value) place {
	switch v := v.(type) {
	case *ssa.FreeVar:
		return w.placeOf(w.captured(v))
	case *ssa.Alloc:
		if only := w.onlyValue(v); only != nil && isPointer(only.Type()) && encloses(only.Parent(), v.Parent()) {
			return w.placeOf(only)
		}
	case *ssa.FieldAddr:
		return w.placeOf(v.X).plus("." + fieldOf(v.X.Type(), v.Field).Name())
	case *ssa.Field:
		return w.placeOf(v.X).plus("." + fieldOf(v.X.Type(), v.Field).Name())
	case *ssa.IndexAddr:
		return w.placeOf(v.X).plus(elements)
	case *ssa.Index:
		return w.placeOf(v.X).plus(elements)
	case *ssa.Extract:
		return w.placeOf(v.Tuple).plus(tuplePath(v.Index))
	case *ssa.ChangeType:
		return w.placeOf(v.X)
	case *ssa.SliceToArrayPointer:
		return w.placeOf(v.X)
	case *ssa.Slice:
		if end, ok := v.High.(*ssa.Const); !ok || constant.Sign(end.Value) != 0 { // s[:0] holds nothing
			return w.placeOf(v.X)
		}
	case *ssa.UnOp:
		if v.Op == token.MUL && isShared(v.Type()) {
			return w.placeOf(v.X)
		}
	}
	return place{root: v}
}

// encloses says whether inner is fn, or a literal within it.
func encloses(fn, inner *ssa.Function) bool {
	for inner != nil && inner != fn {
		inner = inner.Parent()
	}
	return inner != nil
}
