package main

import (
	"go/ast"

	"golang.org/x/tools/go/ast/inspector"
)

// swap exchanges a statement with the one before, if one mentions a reference and the other makes a call.
func (p *planter) swap(c inspector.Cursor) {
	if !isListed(c) {
		return
	}
	before, ok := previous(c)
	if !ok {
		return
	}
	first, second := before.Node(), c.Node()
	switch second.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return // the first would only become unreachable
	}
	if contains(first, p.isRef) && contains(second, p.isCall) || contains(first, p.isCall) && contains(second, p.isRef) {
		p.plant(swapped, before, replace(first, p.source(second)), replace(second, p.source(first)))
	}
}
