package main

import (
	"go/ast"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// isListed says whether c is one of a sequence of statements, so that another may go beside it.
func isListed(c inspector.Cursor) bool {
	switch c.Node().(type) {
	case nil, *ast.CaseClause, *ast.CommClause:
		return false
	}
	k, _ := c.ParentEdge()
	return k == edge.BlockStmt_List || k == edge.CaseClause_Body || k == edge.CommClause_Body
}

// statementOf returns the innermost listed statement that is or encloses c.
func statementOf(c inspector.Cursor) (inspector.Cursor, bool) {
	for c := range c.Enclosing() {
		if isListed(c) {
			return c, true
		}
	}
	return inspector.Cursor{}, false
}

// previous returns the statement before a listed one.
func previous(statement inspector.Cursor) (inspector.Cursor, bool) {
	before, ok := statement.PrevSibling()
	return before, ok && isListed(before)
}
