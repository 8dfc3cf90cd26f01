package vet

import (
	"go/ast"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	driver "golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

// The analyzer reads the code of collections, and its users read the comments. They must agree.
func TestCollectionsAreMarkedExactlyWhereTheyMayCollect(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Context: t.Context()}, library+"/collections")
	if err != nil {
		t.Fatal(err)
	}
	graph, err := driver.Analyze([]*analysis.Analyzer{Analyzer}, loaded, nil)
	if err != nil {
		t.Fatal(err)
	}
	action, collecting := graph.Roots[0], 0
	if action.Err != nil {
		t.Fatal(action.Err)
	}
	for _, file := range action.Package.Syntax {
		for _, decl := range file.Decls {
			f, ok := decl.(*ast.FuncDecl)
			if !ok || !f.Name.IsExported() {
				continue
			}
			var fact summary
			at := action.Package.Fset.Position(f.Pos())
			if !action.ObjectFact(action.Package.TypesInfo.Defs[f.Name], &fact) {
				t.Errorf("%v: %s has no summary", at, f.Name)
			}
			if marked := strings.Contains(strings.Join(strings.Fields(f.Doc.Text()), " "), marking); marked != fact.Collects {
				t.Errorf("%v: %s may collect: %t; its comment says %q: %t", at, f.Name, fact.Collects, marking, marked)
			}
			if fact.Collects {
				collecting++
			}
		}
	}
	if collecting == 0 {
		t.Error("no method was found to collect")
	}
}
