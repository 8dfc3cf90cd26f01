package main

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"
)

type kind string

const (
	droppedRoot   kind = "drop a root"
	droppedReload kind = "drop a reload"
	swapped       kind = "swap"
)

var kinds = []kind{droppedRoot, droppedReload, swapped}

// A mutant is a subject with one mistake, which lies within one declaration and adds no line.
type mutant struct {
	subject *subject
	kind    kind
	at      token.Pos
	decl    ast.Decl
	edits   []edit
	// key is the same for as long as the subject's digest and the mistake are.
	key string
}

// A planter lists the mutants of a subject. It knows the library's API, and nothing of the checker.
type planter struct {
	*subject
	mutants []*mutant
}

// mutantsOf returns each mutant once, whether it compiles or not.
func mutantsOf(s *subject) []*mutant {
	p := planter{subject: s}
	for c := range inspector.New(s.Syntax).Root().Preorder() {
		p.dropRoots(c)
		p.dropReloads(c)
		p.swap(c)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(p.mutants, func(m *mutant) bool {
		repeated := seen[m.key]
		seen[m.key] = true
		return repeated
	})
}

func (p *planter) plant(k kind, at inspector.Cursor, edits ...edit) {
	slices.SortStableFunc(edits, inOrder)
	for i := 1; i < len(edits); i++ {
		if edits[i].from < edits[i-1].to {
			return
		}
	}
	m := &mutant{subject: p.subject, kind: k, at: at.Node().Pos(), edits: edits}
	for c := range at.Enclosing((*ast.FuncDecl)(nil), (*ast.GenDecl)(nil)) {
		m.decl = c.Node().(ast.Decl)
	}
	digest := sha256.New()
	fmt.Fprintf(digest, "%x\n", p.digest)
	writeTokens(digest, []byte(p.source(m.decl)+"\n"+m.between(m.decl.Pos(), m.decl.End())))
	m.key = hex.EncodeToString(digest.Sum(nil)[:12])
	p.mutants = append(p.mutants, m)
}

// between returns the mutant's text for a range of the source that includes all its edits.
func (m *mutant) between(from, to token.Pos) string { return m.subject.edited(from, to, m.edits) }

func (m *mutant) path() string { return m.subject.path(m.decl) }

// text returns the whole of the changed file.
func (m *mutant) text() string { return m.subject.editedFile(m.edits) }

func (m *mutant) typeCheck() (*packages.Package, error) { return m.subject.with(m.path(), m.text()) }
