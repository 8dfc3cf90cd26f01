package main

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

const library = "github.com/serialgc/serialgc"

// isLibraryType says whether t, or what it points to, is one of the library's types of those names.
func isLibraryType(t types.Type, names ...string) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && isLibraryObject(named.Obj(), names...)
}

func isLibraryObject(o types.Object, names ...string) bool {
	return o != nil && o.Pkg() != nil && o.Pkg().Path() == library && slices.Contains(names, o.Name())
}

// holdsRef says whether t is a Ref, a Value or a type parameter, or is made of one.
func holdsRef(t types.Type) bool { return holdsRefWithin(t, 4) }

func holdsRefWithin(t types.Type, depth int) bool {
	if _, ok := types.Unalias(t).(*types.TypeParam); ok || isLibraryType(t, "Ref", "Value") {
		return true
	}
	if t == nil || depth == 0 {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return holdsRefWithin(f.Type(), depth-1) })
	case *types.Slice:
		return holdsRefWithin(t.Elem(), depth-1)
	case *types.Array:
		return holdsRefWithin(t.Elem(), depth-1)
	}
	return false
}

// contains says whether some expression in n passes the test.
func contains(n ast.Node, test func(ast.Expr) bool) bool {
	for n := range ast.Preorder(n) {
		if e, ok := n.(ast.Expr); ok && test(e) {
			return true
		}
	}
	return false
}

func (s *subject) isRef(e ast.Expr) bool { return holdsRef(s.TypesInfo.TypeOf(e)) }

// isCall says whether e is a call, but for conversions, built-in functions and reloads.
func (s *subject) isCall(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && !s.TypesInfo.Types[call.Fun].IsType() && !s.TypesInfo.Types[call.Fun].IsBuiltin() && !s.isReload(e)
}

// isKeep says whether e makes a scoped root of its second argument.
func (s *subject) isKeep(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && len(call.Args) == 2 && isLibraryObject(typeutil.Callee(s.TypesInfo, call), "Keep", "KeepValue", "Hold")
}

// isReload says whether e reads a root or a stack, or calls a function that only returns such a read.
func (s *subject) isReload(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	callee := typeutil.StaticCallee(s.TypesInfo, call)
	if callee == nil || callee.Pkg() != s.Types {
		return s.readsRoot(call)
	}
	for _, file := range s.Syntax {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Pos() == callee.Pos() && f.Body != nil && len(f.Body.List) == 1 {
				only, ok := f.Body.List[0].(*ast.ReturnStmt)
				return ok && len(only.Results) == 1 && s.readsRoot(only.Results[0])
			}
		}
	}
	return false
}

func (s *subject) readsRoot(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	return ok && (method.Sel.Name == "Get" || method.Sel.Name == "Pop") &&
		isLibraryType(s.TypesInfo.TypeOf(method.X), "Root", "ValueRoot", "Held", "Persistent", "Stack")
}

// withoutIn returns the edit that turns a call such as SetIn(m, root, v) into one of Set.
func (s *subject) withoutIn(call *ast.CallExpr) (edit, bool) {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || len(call.Args) < 2 || !isLibraryType(s.TypesInfo.TypeOf(call.Args[1]), "Root") {
		return edit{}, false
	}
	plain, ok := strings.CutSuffix(method.Sel.Name, "In")
	return replace(method.Sel, plain), ok
}
