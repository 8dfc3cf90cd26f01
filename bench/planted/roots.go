package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// dropRoots takes each root that a statement declares from all its uses, and from each in turn.
func (p *planter) dropRoots(c inspector.Cursor) {
	declaration, ok := c.Node().(*ast.AssignStmt)
	if !ok || declaration.Tok != token.DEFINE || len(declaration.Lhs) != len(declaration.Rhs) || !isListed(c) {
		return
	}
	for i, value := range declaration.Rhs {
		root := p.TypesInfo.Defs[declaration.Lhs[i].(*ast.Ident)]
		if root == nil || !p.isKeep(value) {
			continue
		}
		var uses []inspector.Cursor
		for use := range c.Parent().Preorder((*ast.Ident)(nil)) {
			if p.TypesInfo.Uses[use.Node().(*ast.Ident)] == root {
				uses = append(uses, use)
			}
		}
		p.removeRoot(c, value.(*ast.CallExpr), uses)
		for _, use := range uses {
			if edits := p.bypassRoot(use); edits != nil {
				p.plant(droppedRoot, use, append(edits, p.nameUnrooted(declaration, i)...)...)
			}
		}
	}
}

// methodCall returns the call of which use is the receiver, and the method's name.
func methodCall(use inspector.Cursor) (call *ast.CallExpr, method string) {
	if selector, ok := use.Parent().Node().(*ast.SelectorExpr); ok {
		if call, ok := use.Parent().Parent().Node().(*ast.CallExpr); ok && call.Fun == selector {
			return call, selector.Sel.Name
		}
	}
	return nil, ""
}

// isDiscarded says whether the call of which use is the receiver is a statement, deferred or not.
func isDiscarded(use inspector.Cursor) bool {
	k, _ := use.Parent().Parent().ParentEdge()
	return k == edge.ExprStmt_X || k == edge.DeferStmt_Call
}

// inCall returns the edit that takes the In from the call to which use gives its root.
func (p *planter) inCall(use inspector.Cursor) (edit, bool) {
	if k, i := use.ParentEdge(); k != edge.CallExpr_Args || i != 1 {
		return edit{}, false
	}
	return p.withoutIn(use.Parent().Node().(*ast.CallExpr))
}

// removeRoot makes the root's variable hold the plain reference.
func (p *planter) removeRoot(declaration inspector.Cursor, keep *ast.CallExpr, uses []inspector.Cursor) {
	edits := []edit{replace(keep, p.source(keep.Args[1]))}
	for _, use := range uses {
		name := p.source(use.Node())
		call, method := methodCall(use)
		rename, isIn := p.inCall(use)
		switch {
		case isIn:
			edits = append(edits, rename)
		case call == nil:
			return // something needs it as a root
		case method == "Set":
			edits = append(edits, edit{call.Pos(), call.Args[1].Pos(), name + " = "}, edit{call.Args[1].End(), call.End(), ""})
		case isDiscarded(use):
			edits = append(edits, replace(use.Parent().Parent().Parent().Node(), ""))
		default:
			edits = append(edits, replace(call, name))
		}
	}
	p.plant(droppedRoot, declaration, edits...)
}

const unrooted = "unrooted"

// bypassRoot returns the edits that make one use take the reference from before it was rooted.
func (p *planter) bypassRoot(use inspector.Cursor) []edit {
	if rename, ok := p.inCall(use); ok {
		return []edit{rename, replace(use.Node(), unrooted)}
	}
	call, method := methodCall(use)
	switch {
	case method == "Get":
		return []edit{replace(call, unrooted)}
	case method != "Pop" || isDiscarded(use):
		return nil
	}
	// The root is still popped, or the next Pop would fail for another reason.
	statement, _ := statementOf(use)
	switch n := statement.Node().(type) {
	case *ast.AssignStmt, *ast.ExprStmt:
		return []edit{replace(call, unrooted), insert(n.End(), "; "+p.source(call))}
	default:
		return []edit{replace(call, unrooted), insert(n.Pos(), p.source(call)+"; ")}
	}
}

// nameUnrooted returns the edits that put the reference given to the i-th Keep in a variable
// first. They keep the order of evaluation.
func (p *planter) nameUnrooted(declaration *ast.AssignStmt, i int) []edit {
	list := func(expressions []ast.Expr) string {
		var texts []string
		for _, e := range expressions {
			texts = append(texts, p.source(e))
		}
		return strings.Join(texts, ", ")
	}
	keep := declaration.Rhs[i].(*ast.CallExpr)
	head := fmt.Sprintf("%s := %s; %s := ", unrooted, p.source(keep.Args[1]), list(declaration.Lhs[i:]))
	if i > 0 {
		head = fmt.Sprintf("%s := %s; %s", list(declaration.Lhs[:i]), list(declaration.Rhs[:i]), head)
	}
	return []edit{{declaration.Pos(), keep.Pos(), head}, replace(keep.Args[1], unrooted)}
}
