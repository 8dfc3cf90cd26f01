// Package vet finds mistakes in the use of a serialgc heap without running the program.
// "serialgc vet" runs its [Analyzer], and so can any driver of
// [golang.org/x/tools/go/analysis]. It reports:
//
//   - a Ref, a Value or an Unsafe view that is used after a call that may collect;
//   - a mutator that escapes its Do, goes to another goroutine, or is used inside Blocking;
//   - a wait for a channel, a lock or a timer while a mutator is enabled;
//   - roots that pile up in a loop.
//
// A comment with a reason, on the line of a finding or the line before, silences it:
//
//	//serialgc:ignore the table is never full here
package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/ctrlflow"
	"golang.org/x/tools/go/ssa"
)

// Analyzer checks the packages that import serialgc, directly or not.
var Analyzer = &analysis.Analyzer{
	Name:      "serialgc",
	Doc:       "find stale references, misplaced mutators, waits that hold up collections, and roots that pile up",
	Requires:  []*analysis.Analyzer{ctrlflow.Analyzer},
	FactTypes: []analysis.Fact{new(summary), new(client)},
	Run:       run,
}

// A client is the fact that a package can name a mutator. It lists the clients below it too,
// since go vet passes on the facts of direct imports only.
type client struct{ Paths []string }

func (*client) AFact() {}

// A checker analyses one package. Each function is analysed by itself, with the summaries of
// those that it calls, and again whenever one of these changes.
type checker struct {
	pass      *analysis.Pass
	functions []*ssa.Function
	*shapes
	*wiring
	syntax

	summaries map[*ssa.Function]*summary
	imported  map[*types.Func]*summary
	// readers has the functions that were analysed with each one's summary.
	readers  map[*ssa.Function][]*ssa.Function
	queue    []*ssa.Function
	findings map[*ssa.Function][]analysis.Diagnostic
	// views has the paths, under each root, that may hold an Unsafe view.
	views map[ssa.Value][]string
	// bodies are the functions that are given a mutator of their own, as by Do.
	bodies map[*ssa.Function]bool
}

func run(pass *analysis.Pass) (any, error) {
	clients := client{Paths: []string{pass.Pkg.Path()}}
	for _, imported := range pass.Pkg.Imports() {
		if below := new(client); pass.ImportPackageFact(imported, below) {
			clients.Paths = append(clients.Paths, below.Paths...)
		}
	}
	clients.Paths = slices.Compact(slices.Sorted(slices.Values(clients.Paths)))
	switch {
	case pass.Pkg.Path() == library:
		pass.ExportPackageFact(&clients)
		exportMarkings(pass)
	case len(clients.Paths) > 1:
		pass.ExportPackageFact(&clients)
		c := newChecker(pass, func(p *types.Package) bool { return slices.Contains(clients.Paths, p.Path()) })
		c.summarise()
		c.exportSummaries()
		c.report()
	}
	return nil, nil
}

func newChecker(pass *analysis.Pass, isClient func(*types.Package) bool) *checker {
	functions := buildFunctions(pass)
	return &checker{
		pass: pass, functions: functions, shapes: newShapes(isClient), wiring: newWiring(functions), syntax: newSyntax(pass.Fset, pass.Files),
		summaries: map[*ssa.Function]*summary{}, imported: map[*types.Func]*summary{}, readers: map[*ssa.Function][]*ssa.Function{},
		findings: map[*ssa.Function][]analysis.Diagnostic{}, views: map[ssa.Value][]string{}, bodies: map[*ssa.Function]bool{},
	}
}

// buildFunctions returns the package's functions, literals included. The analyzer buildssa would
// also build every package that a client depends on.
func buildFunctions(pass *analysis.Pass) (all []*ssa.Function) {
	program := ssa.NewProgram(pass.Fset, 0)
	program.SetNoReturn(pass.ResultOf[ctrlflow.Analyzer].(*ctrlflow.CFGs).NoReturn)
	for _, p := range pass.Pkg.Imports() {
		program.CreatePackage(p, nil, nil, true)
	}
	built := program.CreatePackage(pass.Pkg, pass.Files, pass.TypesInfo, false)
	built.Build()
	var add func(*ssa.Function)
	add = func(fn *ssa.Function) {
		if fn != nil && fn.Blocks != nil {
			all = append(all, fn)
			for _, literal := range fn.AnonFuncs {
				add(literal)
			}
		}
	}
	add(built.Func("init"))
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				add(program.FuncValue(pass.TypesInfo.Defs[decl.Name].(*types.Func)))
			}
		}
	}
	return all
}

// maxVisits ends the analysis of a recursion whose summaries do not settle.
const maxVisits = 20

func (c *checker) summarise() {
	for _, fn := range c.functions {
		c.summaryOf(fn, nil)
	}
	visits := map[*ssa.Function]int{}
	for len(c.queue) > 0 {
		fn := c.queue[0]
		if c.queue = c.queue[1:]; visits[fn] < maxVisits {
			visits[fn]++
			c.visit(fn)
		}
	}
}

// summaryOf returns what is known so far of a function of this package.
func (c *checker) summaryOf(fn, reader *ssa.Function) *summary {
	if c.summaries[fn] == nil {
		c.summaries[fn] = &summary{unfinished: true}
		c.visit(fn)
	}
	if reader != nil && !slices.Contains(c.readers[fn], reader) {
		c.readers[fn] = append(c.readers[fn], reader)
	}
	return c.summaries[fn]
}

func (c *checker) visit(fn *ssa.Function) {
	old := c.summaries[fn]
	found, findings := c.analyse(fn)
	found.keepChains(old)
	if c.findings[fn] = findings; !found.equal(old) {
		c.summaries[fn] = found
		for _, reader := range c.readers[fn] {
			c.enqueue(reader)
		}
	}
}

func (c *checker) enqueue(fn *ssa.Function) {
	if !slices.Contains(c.queue, fn) {
		c.queue = append(c.queue, fn)
	}
}

func (c *checker) exportSummaries() {
	for _, fn := range c.functions {
		if object, ok := fn.Object().(*types.Func); ok && object.Exported() {
			c.pass.ExportObjectFact(object, c.summaries[fn].portable())
		}
	}
	// Other packages do not see which types implement this one's interfaces.
	for _, name := range c.pass.Pkg.Scope().Names() {
		t := c.pass.Pkg.Scope().Lookup(name).Type()
		if methods, ok := t.Underlying().(*types.Interface); ok {
			for method := range methods.ExplicitMethods() {
				if r := (resolver{checker: c}); method.Pkg() == c.pass.Pkg {
					c.pass.ExportObjectFact(method.Origin(), r.merged(r.implementations(t, method)))
				}
			}
		}
	}
}
