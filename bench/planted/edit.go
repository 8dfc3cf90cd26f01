package main

import (
	"cmp"
	"go/ast"
	"go/token"
	"strings"
)

// An edit replaces a range of the source.
type edit struct {
	from, to token.Pos
	text     string
}

func replace(n ast.Node, text string) edit { return edit{n.Pos(), n.End(), text} }

func insert(at token.Pos, text string) edit { return edit{at, at, text} }

func inOrder(a, b edit) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) }

// edited returns a range of the source after edits, which are in order and within it.
func (s *subject) edited(from, to token.Pos, edits []edit) string {
	var text strings.Builder
	for _, e := range edits {
		text.WriteString(s.between(from, e.from))
		text.WriteString(e.text)
		from = e.to
	}
	return text.String() + s.between(from, to)
}

func (s *subject) editedFile(edits []edit) string {
	file := s.Fset.File(edits[0].from)
	return s.edited(file.Pos(0), file.Pos(file.Size()), edits)
}
