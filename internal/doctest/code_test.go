package doctest

import (
	"errors"
	"fmt"
	"go/ast"
	"go/doc"
	"go/doc/comment"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var publicPackages = []string{".", "collections", "gclog", "gclog/parse", "metrics/expvarheap", "metrics/promheap", "profile", "serialgctest", "vet"}

// surroundings is what a fragment of Go may take for granted.
const surroundings = `package fragment

import ("errors"; "expvar"; "fmt"; "io"; "os"; "testing"; "github.com/prometheus/client_golang/prometheus"; %s)

type Node struct {
	serialgc.Type[Node]
	Next  serialgc.RefField[Node, Node]
	Value serialgc.Field[Node, int64]
}

var (
	node    = serialgc.Define[Node]()
	heap    *serialgc.Heap
	m       *serialgc.Mutator
	mu      serialgc.Mutex
	r       serialgc.Ref[Node]
	globals serialgc.Persistent[Node]
	file    *os.File
	intern  func(*serialgc.Mutator, collections.MapType[int64, int64], int64)
	table   collections.MapType[int64, int64]
	root    serialgc.Root[collections.Map[int64, int64]]
	key     int64
	s       serialgc.Ref[serialgc.String]
	load    func(*serialgc.Mutator, *os.File) error
)
`

// fragmentChecker returns a function that type-checks declarations or statements.
// A line of "..." stands for code left out, and names need not be used.
func fragmentChecker(t *testing.T) func(fragment string) error {
	list, imports := []string{"go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, ""
	for _, dir := range publicPackages {
		path := strings.TrimSuffix(module+"/"+dir, "/.")
		list, imports = append(list, path), imports+fmt.Sprintf("%q;", path)
	}
	compiled := map[string]string{}
	for line := range strings.Lines(output(t, checkout, list...)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	files := token.NewFileSet()
	packages := importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })

	return func(fragment string) (faults error) {
		if !strings.HasPrefix(fragment, "func ") {
			fragment = "func _() any {\n" + strings.ReplaceAll(fragment, "\n...\n", "\n") + "\npanic(0) }"
		}
		file, err := parser.ParseFile(files, "fragment.go", fmt.Sprintf(surroundings, imports)+fragment, 0)
		if err != nil {
			return err
		}
		config := types.Config{Importer: packages, Error: func(err error) {
			if !strings.Contains(err.Error(), "and not used") {
				faults = errors.Join(faults, err)
			}
		}}
		_, _ = config.Check("fragment", files, []*ast.File{file}, nil) // Error has had them all
		return faults
	}
}

// packageComment returns the comment of the package in dir, with its links resolved.
func packageComment(t *testing.T, dir string) *comment.Doc {
	paths, err := filepath.Glob(filepath.Join(checkout, dir, "*.go"))
	succeed(t, err)
	files := token.NewFileSet()
	var parsed []*ast.File
	for _, path := range paths {
		file, err := parser.ParseFile(files, path, nil, parser.ParseComments)
		succeed(t, err)
		parsed = append(parsed, file)
	}
	pkg, err := doc.NewFromFiles(files, parsed, module+"/"+dir)
	succeed(t, err)
	return pkg.Parser().Parse(pkg.Doc)
}

func TestFragmentsOfGoCompile(t *testing.T) {
	check := fragmentChecker(t)
	if check(`node.Value.Set(m, r, "seven")`) == nil {
		t.Error("a wrong fragment passed")
	}
	require := func(where, fragment string) {
		if err := check(fragment); err != nil {
			t.Errorf("%s: %v\n%s", where, err, fragment)
		}
	}
	for _, page := range pages(t) {
		for _, code := range blocks(t, page, "go") {
			if code != readmeProgram(t) {
				require(page, code)
			}
		}
	}
	for _, dir := range publicPackages {
		for _, block := range packageComment(t, dir).Content {
			if code, ok := block.(*comment.Code); ok {
				require("package "+dir, code.Text)
			}
		}
	}
}

func TestLinksInPackageCommentsResolve(t *testing.T) {
	unresolved := regexp.MustCompile(`\[[\w./-]+\]`)
	for _, dir := range publicPackages {
		text := packageComment(t, dir)
		for _, block := range text.Content {
			if code, ok := block.(*comment.Code); ok {
				code.Text = ""
			}
		}
		if links := unresolved.FindAll(new(comment.Printer).Text(text), -1); links != nil {
			t.Errorf("package %s has no %s", dir, links)
		}
	}
}

const readmeOutput = "999999\n"

func readmeProgram(t *testing.T) string { return blocks(t, "README.md", "go")[0] }

func TestProgramInTheReadmeRuns(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "main.go", readmeProgram(t))
	if got := output(t, checkout, "go", "run", filepath.Join(dir, "main.go")); got != readmeOutput {
		t.Errorf("it printed %q", got)
	}
}
