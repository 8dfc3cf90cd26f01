package vet

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// syntax leads from an instruction back to the source, for a finding's place and words.
type syntax struct {
	callsAt   map[token.Pos]*ast.CallExpr
	returnsAt map[token.Pos]*ast.ReturnStmt
	hasCode   map[line]bool
	files     *token.FileSet
}

type line struct {
	file   string
	number int
}

func (s syntax) lineOf(at token.Pos) line {
	position := s.files.PositionFor(at, false)
	return line{position.Filename, position.Line}
}

func newSyntax(set *token.FileSet, files []*ast.File) syntax {
	s := syntax{map[token.Pos]*ast.CallExpr{}, map[token.Pos]*ast.ReturnStmt{}, map[line]bool{}, set}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.Ident:
				s.hasCode[s.lineOf(node.Pos())] = true
			case *ast.CallExpr:
				s.callsAt[node.Lparen] = node
			case *ast.ReturnStmt:
				s.returnsAt[node.Return], s.hasCode[s.lineOf(node.Pos())] = node, true
			case *ast.SelectStmt:
				s.hasCode[s.lineOf(node.Pos())] = true
			}
		}
	}
	return s
}

func (s syntax) callAt(site ssa.CallInstruction) *ast.CallExpr {
	if site == nil {
		return nil
	}
	return s.callsAt[site.Common().Pos()]
}

func (s syntax) startOf(site ssa.CallInstruction) token.Pos {
	if call := s.callAt(site); call != nil {
		return call.Pos()
	}
	return positionOf(site, site.Common().Value)
}

// calleeText returns the function of a call as the source has it, or "" if that is long or implied.
func (s syntax) calleeText(site ssa.CallInstruction) string {
	if call := s.callAt(site); call != nil && len(types.ExprString(call.Fun)) <= maxName {
		return types.ExprString(call.Fun)
	}
	return ""
}

// A use is a place where a reference must be current.
type use struct {
	at token.Pos
	// name is the reference as the source has it, and what is a participle for the use.
	name, what string
	// For an argument: the call, its callee and the argument.
	call   *ast.CallExpr
	callee *types.Func
	value  ssa.Value
}

// of completes a use of the part of v at path.
func (u use) of(v ssa.Value, path string) use {
	if u.value = v; u.name == "" {
		u.name = variableName(v)
	}
	if u.name != "" && (u.call != nil || u.what != "") {
		u.name += path
	}
	return u
}

// temporaries are what SSA calls the variables that the source does not name.
var temporaries = []string{"complit", "slicelit", "makeslice", "varargs", "new"}

func variableName(v ssa.Value) string {
	switch v := v.(type) {
	case *ssa.Parameter, *ssa.FreeVar, *ssa.Global:
		return v.Name()
	case *ssa.Alloc:
		if !slices.Contains(temporaries, v.Comment) {
			return v.Comment
		}
	case *ssa.Phi:
		return v.Comment
	case *ssa.UnOp:
		return variableName(v.X)
	}
	return ""
}

// maxName is the length of the longest expression that a message repeats.
const maxName = 40

func useOf(expression ast.Expr, what string) use {
	u := use{at: expression.Pos(), name: types.ExprString(expression), what: what}
	if len(u.name) > maxName {
		u.name = "this reference"
	}
	return u
}

// argumentUse describes argument i of a callee, counting its receiver.
func (s syntax) argumentUse(site ssa.CallInstruction, c callee, i int) use {
	call := s.callAt(site)
	if call == nil {
		return use{at: s.startOf(site)}
	}
	args := call.Args
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && (c.bound || !site.Common().IsInvoke() && site.Common().Signature().Recv() != nil) {
		args = slices.Concat([]ast.Expr{selector.X}, args)
	} else if c.bound {
		args = slices.Concat([]ast.Expr{call.Fun}, args)
	}
	if i >= len(args) {
		return use{at: call.Pos()}
	}
	u := useOf(args[i], "")
	if site.Common().Signature().Variadic() && i == len(site.Common().Args)-1 && !call.Ellipsis.IsValid() && len(args) > i+1 {
		u.name = "one of " + u.name + ", ..."
	}
	u.call, u.callee = call, c.object
	return u
}

func (s syntax) resultUse(exit *ssa.Return, i int) use {
	if statement := s.returnsAt[exit.Pos()]; statement != nil && len(statement.Results) == len(exit.Results) {
		return useOf(statement.Results[i], "returned")
	}
	at := exit.Pos()
	if body := exit.Parent().Syntax(); body != nil {
		at = cmp.Or(at, body.End()-1)
	}
	return use{at: at, what: "returned"}
}
