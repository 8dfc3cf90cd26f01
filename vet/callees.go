package vet

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A callee is one of the functions that a call may reach.
type callee struct {
	// summary is nil for a parameter, of which each caller knows more.
	*summary
	param *ssa.Parameter
	// name is empty for a literal.
	name   string
	object *types.Func
	source *ssa.Function
	// A method value, or an interface's method, lacks the receiver among its arguments. It is
	// nil if it is not known.
	bound    bool
	receiver ssa.Value
}

// A resolver finds the callees of the calls in one function.
type resolver struct {
	*checker
	fn *ssa.Function
}

func (r *resolver) invokedBy(call *ssa.CallCommon) []callee {
	if box, ok := call.Value.(*ssa.MakeInterface); ok {
		return r.methods(box.X.Type(), box.X, call.Method.Name())
	}
	return r.dispatched(call.Value.Type(), call.Method)
}

// dispatched returns the methods that an interface's may stand for.
func (r *resolver) dispatched(iface types.Type, method *types.Func) []callee {
	found := r.implementations(iface, method)
	named := namedOf(iface)
	isOpen := method.Pkg() != r.pass.Pkg || named != nil && named.Exported() && method.Exported() && r.pass.Pkg.Name() != "main"
	if isOpen || found == nil {
		unknown := r.unknown(method.Signature(), nameOf(method, r.pass.Pkg))
		if fact := new(summary); method.Pkg() != r.pass.Pkg && r.pass.ImportObjectFact(method.Origin(), fact) && fact.Collects {
			unknown.Collects, unknown.Chain = true, fact.Chain
		}
		unknown.Waits = foreignSummary(method).Waits
		found = append(found, unknown)
	}
	return found
}

func (r *resolver) implementations(iface types.Type, method *types.Func) (found []callee) {
	for _, t := range r.boxed {
		if methods, ok := iface.Underlying().(*types.Interface); ok && r.mayImplement(t, methods) {
			found = append(found, r.methods(t, nil, method.Name())...)
		}
	}
	return found
}

// mayImplement goes by names and numbers of parameters, since either side may be generic.
func (r *resolver) mayImplement(t types.Type, iface *types.Interface) bool {
	for wanted := range iface.Methods() {
		object, _, _ := types.LookupFieldOrMethod(t, false, wanted.Pkg(), wanted.Name())
		method, ok := object.(*types.Func)
		if !ok || method.Signature().Params().Len() != wanted.Signature().Params().Len() ||
			method.Signature().Results().Len() != wanted.Signature().Results().Len() {
			return false
		}
	}
	return true
}

// methods returns those of the named methods that t has.
func (r *resolver) methods(t types.Type, receiver ssa.Value, names ...string) (found []callee) {
	for _, name := range names {
		object, _, _ := types.LookupFieldOrMethod(t, false, r.pass.Pkg, name)
		if method, ok := object.(*types.Func); ok && !types.IsInterface(method.Signature().Recv().Type()) {
			c := r.declared(method)
			c.bound, c.receiver = true, receiver
			found = append(found, c)
		}
	}
	return found
}

// unknown stands for any function of a type. It can reach the mutator if it deals in the heap's types.
func (r *resolver) unknown(signature *types.Signature, name string) callee {
	s := &summary{Collects: r.mentionsHeap(signature), Dynamic: true}
	for i := range signature.Params().Len() {
		t := signature.Params().At(i).Type()
		if r.holdsMutator(t) {
			s.Mutators = append(s.Mutators, input{Param: i})
		}
		for _, l := range r.leaves(t) {
			if !l.indirect || l.path == elements {
				s.Needs = append(s.Needs, input{Param: i, Path: l.path})
			}
		}
		if signatureOf(t) != nil {
			s.Calls = append(s.Calls, invocation{Input: input{Param: i}, Repeats: signature.Results().Len() == 0})
		}
	}
	return callee{summary: s, name: name}
}

func (r *resolver) declared(object *types.Func) callee {
	object = object.Origin()
	c := callee{name: nameOf(object, r.pass.Pkg), object: object}
	if object.Pkg() == r.pass.Pkg {
		if fn := r.functions[0].Prog.FuncValue(object); fn != nil && fn.Blocks != nil {
			c.source, c.summary = fn, r.summaryOf(fn, r.fn)
			return c
		}
		return r.unknown(object.Signature(), c.name) // it is in assembly
	}
	if r.imported[object] == nil {
		fact := new(summary)
		switch found := r.pass.ImportObjectFact(object, fact); {
		case inLibrary(object):
			fact = librarySummary(object, found)
		case !found:
			fact = foreignSummary(object)
		}
		r.imported[object] = fact
	}
	c.summary = r.imported[object]
	return c
}

// functionsIn returns the functions that v may be. If keepParams, one that is a parameter of
// this function, or of one around it, is left for the callers to fill in.
func (r *resolver) functionsIn(v ssa.Value, keepParams bool, seen map[ssa.Value]bool) (found []callee) {
	if seen[v] {
		return nil
	}
	seen[v] = true
	all := func(keepParams bool, values ...ssa.Value) (found []callee) {
		for _, v := range values {
			found = append(found, r.functionsIn(v, keepParams, seen)...)
		}
		return found
	}
	unknown := func(name string) []callee {
		if signature := signatureOf(v.Type()); signature != nil {
			return []callee{r.unknown(signature, cmp.Or(name, "a function value"))}
		}
		return nil
	}
	// What others can store in an open slot is not known.
	from := func(s slot, name string, open bool) []callee {
		_, isLocal := s.variable.(*ssa.Alloc)
		found := all(keepParams && isLocal, r.stored[s]...)
		if len(r.stored[s]) == 0 || open && r.pass.Pkg.Name() != "main" {
			return append(found, unknown(name)...)
		}
		return found
	}
	fromField := func(field *types.Var) []callee {
		return from(slot{field: field.Origin()}, field.Name(), field.Exported() || field.Pkg() != r.pass.Pkg)
	}
	switch v := v.(type) {
	case *ssa.Const:
		return nil
	case *ssa.Function:
		return r.named(v, nil)
	case *ssa.MakeClosure:
		return r.named(v.Fn.(*ssa.Function), v)
	case *ssa.Phi:
		return all(keepParams, v.Edges...)
	case *ssa.ChangeType:
		return all(keepParams, v.X)
	case *ssa.Parameter:
		if keepParams && encloses(v.Parent(), r.fn) {
			return []callee{{param: v, name: v.Name()}}
		}
		return from(slot{variable: v}, v.Name(), token.IsExported(v.Parent().Name()) && v.Parent().Parent() == nil)
	case *ssa.Field:
		return fromField(fieldOf(v.X.Type(), v.Field))
	case *ssa.Index, *ssa.Lookup:
		return from(elementSlot(v.Type()), "", true)
	case *ssa.UnOp:
		if v.Op != token.MUL {
			break
		}
		s := r.slotOf(v.X)
		switch variable := s.variable.(type) {
		case *ssa.Global:
			return from(s, variable.Name(), token.IsExported(variable.Name()))
		case *ssa.Alloc:
			return from(s, variable.Comment, false)
		}
		if s.field != nil {
			return fromField(s.field)
		}
		return from(s, "", true)
	case *ssa.Extract:
		switch tuple := v.Tuple.(type) {
		case *ssa.Call:
			return r.returnedBy(tuple, v.Type(), seen)
		case *ssa.Lookup, *ssa.Next:
			return from(elementSlot(v.Type()), "", true)
		}
	case *ssa.Call:
		return r.returnedBy(v, v.Type(), seen)
	}
	return unknown("")
}

func (r *resolver) named(fn *ssa.Function, closure *ssa.MakeClosure) []callee {
	object, ok := fn.Object().(*types.Func)
	if !ok {
		if fn.Blocks == nil || fn.Pkg != r.functions[0].Pkg { // another package's initialiser
			return nil
		}
		return []callee{{summary: r.summaryOf(fn, r.fn), source: fn}}
	}
	if receiver := object.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
		if closure == nil {
			return []callee{r.unknown(fn.Signature, object.Name())}
		}
		return r.dispatched(receiver.Type(), object)
	}
	c := r.declared(object)
	if closure != nil && strings.HasSuffix(fn.Name(), "$bound") {
		if c.bound = true; closure.Parent() == r.fn {
			c.receiver = closure.Bindings[0]
		}
	}
	return []callee{c}
}

func (r *resolver) returnedBy(call *ssa.Call, t types.Type, seen map[ssa.Value]bool) (found []callee) {
	signature := signatureOf(t)
	if signature == nil {
		return nil
	}
	makers := []callee{{}}
	if fn := call.Call.StaticCallee(); fn != nil {
		makers = r.named(fn, nil)
	}
	for _, maker := range makers {
		switch {
		case maker.summary == nil:
			found = append(found, r.unknown(signature, "a function value"))
		case maker.unfinished:
		case maker.foreign: // it wraps the functions that it was given, as iter.Pull does
			var given []callee
			for _, arg := range call.Call.Args {
				if signatureOf(arg.Type()) != nil {
					given = append(given, r.functionsIn(arg, false, seen)...)
				}
			}
			s := r.merged(given)
			s.Calls = r.unknown(signature, "").Calls
			found = append(found, callee{summary: s, name: maker.name})
		case maker.Returns != nil:
			found = append(found, callee{summary: maker.Returns, name: maker.name})
		default:
			found = append(found, r.unknown(signature, maker.name))
		}
	}
	return found
}

// merged returns a summary that covers all the callees, and mentions none of their variables.
func (r *resolver) merged(callees []callee) *summary {
	s := new(summary)
	for _, c := range callees {
		if chain := r.chainOf(c, map[ssa.Value]bool{}); chain != nil && !s.Collects {
			s.Collects, s.Chain = true, chain
		}
		if c.summary == nil || c.bound {
			continue
		}
		own := c.portable()
		for _, need := range own.Needs {
			s.Needs = addInput(s.Needs, need)
		}
		for _, call := range own.Calls {
			if !slices.Contains(s.Calls, call) {
				s.Calls = append(s.Calls, call)
			}
		}
	}
	return s
}

// chainOf returns how c may collect, given all that is passed for the parameters of the
// functions around it, or nil.
func (r *resolver) chainOf(c callee, seen map[ssa.Value]bool) []string {
	var params []ssa.Value
	switch {
	case c.summary == nil:
		params = append(params, c.param)
	case c.Collects:
		return c.chain(c.Chain)
	default:
		for _, call := range c.Calls {
			if call.Input.outer != nil && call.Mode != elsewhere {
				params = append(params, call.Input.outer)
			}
		}
	}
	for _, param := range params {
		for _, passed := range r.functionsIn(param, false, seen) {
			if chain := r.chainOf(passed, seen); chain != nil {
				return slices.Compact(c.chain(chain))
			}
		}
	}
	return nil
}

// chain puts c's name before the rest of a chain. It is never nil.
func (c callee) chain(rest []string) []string {
	if c.name == "" {
		return append([]string{}, rest...)
	}
	return append([]string{c.name}, rest...)
}
