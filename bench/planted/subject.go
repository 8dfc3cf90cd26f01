package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"
)

// A target is a package in which mistakes are planted.
type target struct {
	dir string // relative to the module's root
	// skip matches the tests that are left out: the slow ones, and those that race on purpose.
	skip string
}

var targets = []target{
	{"examples/scheme", "AtEveryAllocation|CatchesRunningOut|UncaughtRecursion|TailCalls|DeepData|DroppedPorts|NothingInGo"},
	{"examples/cache", "BadRequests|ConcurrentClients"},
	{"internal/workload", "Scanner|HugeDirectory|PastTheLimit|LoadsKeep|UnderAnyFlags"},
	{"collections", "TestRac|ShortLivedKeys|NothingInGo"},
}

// A subject is a target, loaded with all that it imports.
type subject struct {
	target
	*packages.Package
	text map[string][]byte // of each file but the tests, by path
	// digest covers the code, the tests and the choice of tests.
	digest []byte
}

func load(ctx context.Context, root string, targets []target) ([]*subject, error) {
	var patterns []string
	for _, t := range targets {
		patterns = append(patterns, "./"+t.dir)
	}
	loaded, err := packages.Load(&packages.Config{Context: ctx, Dir: root, Mode: packages.LoadAllSyntax | packages.NeedModule}, patterns...)
	if err != nil {
		return nil, err
	}
	var subjects []*subject
	for _, t := range targets {
		i := slices.IndexFunc(loaded, func(p *packages.Package) bool { return p.Module != nil && p.PkgPath == p.Module.Path+"/"+t.dir })
		if i < 0 {
			return nil, fmt.Errorf("%s has no package %s; give the root of serialgc's source as --root", root, t.dir)
		}
		s := &subject{target: t, Package: loaded[i], text: map[string][]byte{}}
		if s.IllTyped {
			return nil, fmt.Errorf("%s or a package that it imports does not compile: %v", t.dir, s.Errors)
		}
		if err := s.read(); err != nil {
			return nil, err
		}
		subjects = append(subjects, s)
	}
	return subjects, nil
}

func (s *subject) read() error {
	tests, err := filepath.Glob(filepath.Join(s.Dir, "*_test.go"))
	if err != nil {
		return err
	}
	digest := sha256.New()
	fmt.Fprintln(digest, s.skip)
	for _, path := range slices.Concat(s.GoFiles, tests) {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if writeTokens(digest, text); !slices.Contains(tests, path) {
			s.text[path] = text
		}
	}
	s.digest = digest.Sum(nil)
	return nil
}

// writeTokens writes Go source without its comments and layout.
func writeTokens(w io.Writer, text []byte) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		fmt.Fprintln(w, kind, literal)
	}
}

func (s *subject) path(n ast.Node) string { return s.Fset.File(n.Pos()).Name() }

func (s *subject) offset(p token.Pos) int { return s.Fset.File(p).Offset(p) }

func (s *subject) between(from, to token.Pos) string {
	return string(s.text[s.Fset.File(from).Name()][s.offset(from):s.offset(to)])
}

func (s *subject) source(n ast.Node) string { return s.between(n.Pos(), n.End()) }

// with returns the package as it is with other text in one file. Its imports are the subject's own.
func (s *subject) with(path, text string) (*packages.Package, error) {
	changed, err := parser.ParseFile(s.Fset, path, text, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	p := *s.Package
	p.Syntax = slices.Clone(s.Syntax)
	p.Syntax[slices.IndexFunc(s.Syntax, func(f *ast.File) bool { return s.path(f) == path })] = changed
	p.TypesInfo = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
	}
	config := types.Config{Importer: s, Sizes: s.TypesSizes, GoVersion: s.Types.GoVersion()}
	if p.Types, err = config.Check(s.PkgPath, s.Fset, p.Syntax, p.TypesInfo); err != nil {
		return nil, err
	}
	return &p, nil
}

// Import makes a subject a [types.Importer] of the packages that it imports.
func (s *subject) Import(path string) (*types.Package, error) {
	if p := s.Imports[path]; p != nil {
		return p.Types, nil
	}
	return nil, fmt.Errorf("%s does not import %s", s.dir, path)
}
