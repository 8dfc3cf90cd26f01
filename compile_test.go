package serialgc_test

import (
	"cmp"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/serialgc/serialgc"

// compiledPackages imports this package, as compiled, for the type checker.
func compiledPackages(t *testing.T) types.Importer {
	files := map[string]string{}
	for line := range strings.Lines(goTool(t, "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", ".")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
}

const client = `package client
import gc "` + module + `"
type A struct { gc.Type[A]; Next gc.RefField[A, A]; Value gc.Field[A, int64] }
type B struct { gc.Type[B] }
var (
	m *gc.Mutator
	typeA = gc.Define[A]()
	a gc.Ref[A]
	b gc.Ref[B]
)
func _() { `

func TestMisuseDoesNotCompile(t *testing.T) {
	config := types.Config{Importer: compiledPackages(t)}
	check := func(statement string) error {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "client.go", client+statement+" }", 0)
		succeed(t, err)
		_, err = config.Check("client", files, []*ast.File{file}, nil)
		return err
	}
	succeed(t, check("typeA.Next.Set(m, a, a); _ = gc.Same(m, a, b)"))

	for statement, words := range map[string]string{
		"_ = a == a":                                          "cannot be compared",
		"var _ map[gc.Ref[A]]int":                             "invalid map key",
		"_ = gc.Ref[B](a)":                                    "cannot convert",
		"_ = gc.Ref[A](a.Any())":                              "cannot convert",
		"_ = gc.Ref[gc.String](a.Any())":                      "cannot convert",
		"_ = gc.Root[B](gc.Keep(m, a))":                       "cannot convert",
		"_ = gc.Persistent[B](gc.Persist(m, a))":              "cannot convert",
		"_ = gc.Type[B](typeA.Type)":                          "cannot convert",
		"_ = gc.Field[B, int64](typeA.Value)":                 "cannot convert",
		"_ = gc.Field[A, int8](typeA.Value)":                  "cannot convert",
		"_ = gc.RefField[A, B](typeA.Next)":                   "cannot convert",
		"_ = gc.RefField[A, int64](typeA.Value)":              "cannot convert",
		"_ = gc.ArrayType[int64](gc.DefineArray[int8]())":     "cannot convert",
		"_ = gc.Element[string](gc.DefineElement[int]())":     "cannot convert",
		"var _ gc.Field[A, gc.Ref[A]]":                        "does not satisfy",
		"var _ gc.Field[A, *int]":                             "does not satisfy",
		"var _ gc.Field[A, uintptr]":                          "does not satisfy",
		"gc.DefineScalarArray[string]()":                      "does not satisfy",
		"type C struct{ V gc.Field[C, int] }; gc.Define[C]()": "does not satisfy",
		"type C struct{ gc.Type[A] }; gc.Define[C]()":         "does not satisfy",
		"typeA.Value.Get(m, b)":                               "cannot use b",
		"typeA.Next.Set(m, a, b)":                             "cannot use b",
	} {
		t.Run(statement, func(t *testing.T) {
			err := check(statement)
			if err == nil {
				t.Fatal("it compiles")
			}
			wantWords(t, err.Error(), words)
		})
	}
}

func TestOnlyUnsafeNamesReturnViewsOfTheHeap(t *testing.T) {
	api, err := compiledPackages(t).Import(module)
	succeed(t, err)
	var functions []*types.Func
	for _, name := range api.Scope().Names() {
		switch object := api.Scope().Lookup(name).(type) {
		case *types.Func:
			functions = append(functions, object)
		case *types.TypeName:
			for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
				functions = append(functions, method.Obj().(*types.Func))
			}
		}
	}
	// These return a heap, a snapshot, a type, a stack, a caller's own slice, call stacks, and text about flags.
	allowed := map[string]bool{"New": true, "AllocationSites": true, "Heap": true, "Clone": true, "DefineType": true, "NewStack": true, "In": true, "Append": true, "Warnings": true,
		"FindType": true, "TypeOf": true, "Snapshot": true, "LoadSnapshot": true, "ReadSnapshot": true}
	views := 0
	for _, f := range functions {
		for result := range f.Signature().Results().Variables() {
			if !f.Exported() || !regexp.MustCompile(`^(\*|\[\]|unsafe\.|uintptr)`).MatchString(result.Type().String()) {
				continue
			}
			if strings.HasPrefix(f.Name(), "Unsafe") {
				views++
			} else if !allowed[f.Name()] {
				t.Errorf("%v returns a pointer or a slice", f)
			}
		}
	}
	if views == 0 {
		t.Error("the search did not find even UnsafeSlice")
	}
}

func TestFastPathsAreInlined(t *testing.T) {
	skipUnderRaceDetector(t)
	var (
		function = regexp.MustCompile(`^\S+/fastpaths\.([A-Z]\w*) STEXT`)
		// A function that is passed as an argument is loaded into a register and called.
		load = regexp.MustCompile(`\t(?:MOVQ|MOVD|LEAQ)\t(.*)·f\(SB\)`)
		call = regexp.MustCompile(`\tCALL\t(?:(.*)\(SB\))?`)
		// Slow paths, panics, and what Go needs to grow a stack or the slice of roots.
		allowed = regexp.MustCompile(`Slow$|^runtime\.(gopanic|panic|convT|morestack|growslice|gcWriteBarrier)`)
	)
	var current, loaded string
	functions := 0
	for line := range strings.Lines(goTool(t, "build", "-gcflags=-S", "./testdata/fastpaths")) {
		if !strings.HasPrefix(line, "\t") {
			current = ""
		}
		if match := function.FindStringSubmatch(line); match != nil {
			current = match[1]
			functions++
		} else if match := load.FindStringSubmatch(line); match != nil {
			loaded = match[1]
		} else if match := call.FindStringSubmatch(line); match != nil {
			if callee := cmp.Or(match[1], loaded, "an unknown function"); current != "" && !allowed.MatchString(callee) {
				t.Errorf("%s calls %s", current, callee)
			}
			loaded = ""
		}
	}
	source, err := os.ReadFile("testdata/fastpaths/fastpaths.go")
	succeed(t, err)
	equal(t, "functions in the assembly listing", functions, strings.Count(string(source), "\nfunc "))
}

// Into a very large function, such as an interpreter's loop, Go inlines only what
// costs 20 or less.
func TestStackOperationsAreCheapEnoughForAnyCaller(t *testing.T) {
	report := goTool(t, "build", "-gcflags=-m=2", ".")
	for _, method := range []string{"Get", "Move", "SetInt"} {
		match := regexp.MustCompile(`can inline \(\*Stack\)\.` + method + ` with cost (\d+)`).FindStringSubmatch(report)
		if match == nil {
			t.Fatalf("Stack.%s cannot be inlined", method)
		}
		cost, err := strconv.Atoi(match[1])
		succeed(t, err)
		if cost > 20 {
			t.Errorf("Stack.%s costs %d", method, cost)
		}
	}
}
