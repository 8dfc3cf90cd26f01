package main

import (
	"fmt"
	"go/ast"
	"path/filepath"
	"slices"
	"strings"
)

// Compiling a package takes several times as long as testing it, so a batch of mutants shares
// one executable. Each is a copy of its function, to which the original hands over if this
// variable of the environment has the mutant's number. The checker never sees that form.
const selector = "PLANTED_MUTANT"

const selectorFile = `package %s

import (
	"os"
	"strconv"
)

var plantedMutant, _ = strconv.Atoi(os.Getenv(%q))
`

// canShare says whether the mutant's function can pass all its arguments to a copy that then behaves the same.
func (m *mutant) canShare() bool {
	f, ok := m.decl.(*ast.FuncDecl)
	if !ok {
		return false
	}
	isRecover := func(e ast.Expr) bool { name, ok := e.(*ast.Ident); return ok && name.Name == "recover" }
	return !contains(f, isRecover) && !slices.Contains(slices.Concat(names(f.Recv), names(f.Type.TypeParams), names(f.Type.Params)), "_")
}

// names returns the names in a list of parameters, with _ for those that have none.
func names(list *ast.FieldList) (all []string) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		if field.Names == nil {
			all = append(all, "_")
		}
		for _, name := range field.Names {
			all = append(all, name.Name)
		}
	}
	return all
}

// overlayOf returns, by path, the files that hold a batch of one subject's mutants, numbered
// from 1. A batch of one is the mutant itself.
func overlayOf(batch []*mutant) map[string]string {
	s := batch[0].subject
	if len(batch) == 1 {
		return map[string]string{batch[0].path(): batch[0].text()}
	}
	edits := map[string][]edit{}
	for i, m := range batch {
		f, name := m.decl.(*ast.FuncDecl), fmt.Sprint("planted", i+1)
		edits[m.path()] = append(edits[m.path()],
			insert(f.Body.Lbrace+1, fmt.Sprintf("if plantedMutant == %d { %s }; ", i+1, handOver(f, name))),
			insert(f.End(), "\n"+s.between(f.Pos(), f.Name.Pos())+name+m.between(f.Name.End(), f.End())))
	}
	files := map[string]string{filepath.Join(s.Dir, "planted.go"): fmt.Sprintf(selectorFile, s.Name, selector)}
	for path, edits := range edits {
		slices.SortStableFunc(edits, inOrder)
		files[path] = s.editedFile(edits)
	}
	return files
}

// handOver returns the statements by which f leaves its work to a copy.
func handOver(f *ast.FuncDecl, callee string) string {
	if f.Recv != nil {
		callee = names(f.Recv)[0] + "." + callee
	}
	if f.Type.TypeParams != nil {
		callee += "[" + strings.Join(names(f.Type.TypeParams), ", ") + "]"
	}
	arguments := strings.Join(names(f.Type.Params), ", ")
	if parameters := f.Type.Params.List; len(parameters) > 0 {
		if _, variadic := parameters[len(parameters)-1].Type.(*ast.Ellipsis); variadic {
			arguments += "..."
		}
	}
	if f.Type.Results == nil {
		return callee + "(" + arguments + "); return"
	}
	return "return " + callee + "(" + arguments + ")"
}
