package main

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// dropReloads makes the code use a reference from before the point where it reads it afresh.
func (p *planter) dropReloads(c inspector.Cursor) {
	switch n := c.Node().(type) {
	case *ast.AssignStmt:
		p.dropAssignment(c, n)
	case *ast.CallExpr:
		if p.isReload(n) {
			p.hoist(c, n)
		}
		p.readRootFirst(c, n)
	}
}

// dropAssignment discards the result of r = f(m, r) or r = root.Get(m).
func (p *planter) dropAssignment(c inspector.Cursor, assignment *ast.AssignStmt) {
	if assignment.Tok != token.ASSIGN {
		return
	}
	for i, variable := range assignment.Lhs {
		value := assignment.Rhs[min(i, len(assignment.Rhs)-1)]
		isVariable := func(e ast.Expr) bool { return p.source(e) == p.source(variable) }
		if p.isRef(variable) && (contains(value, p.isReload) || p.isCall(value) && contains(value, isVariable)) {
			p.plant(droppedReload, c, replace(variable, "_"))
		}
	}
}

// readRootFirst turns SetIn(m, root, f()) into Set(m, root.Get(m), f()).
func (p *planter) readRootFirst(c inspector.Cursor, call *ast.CallExpr) {
	rename, ok := p.withoutIn(call)
	if ok && slices.ContainsFunc(call.Args[2:], func(e ast.Expr) bool { return contains(e, p.isCall) }) {
		p.plant(droppedReload, c, rename, insert(call.Args[1].End(), ".Get("+p.source(call.Args[0])+")"))
	}
}

// hoist moves a reload, in turn, to the start of its statement, above the statement before
// (or else the one around it), and out of its loop. It must pass a call on the way.
func (p *planter) hoist(c inspector.Cursor, reload *ast.CallExpr) {
	statement, ok := statementOf(c)
	if _, discarded := c.Parent().Node().(*ast.ExprStmt); !ok || discarded {
		return
	}
	above := func(place inspector.Cursor, passes func(ast.Expr) bool) {
		if contains(place.Node(), passes) {
			p.plant(droppedReload, c, insert(place.Node().Pos(), "early := "+p.source(reload)+"; "), replace(reload, "early"))
		}
	}
	isEarlierCall := func(e ast.Expr) bool { return e.End() <= reload.Pos() && p.isCall(e) }
	above(statement, isEarlierCall)
	if before, ok := previous(statement); ok {
		above(before, p.isCall)
	} else if around, ok := statementOf(statement.Parent()); ok {
		above(around, isEarlierCall)
	}
	for loop := range c.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		place, _ := statementOf(loop)
		above(place, p.isCall)
		break
	}
}
