package serialgc_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the packages from the top down. A package imports only from
// layers below its own. A name that ends in a slash stands for a whole tree.
var layers = [][]string{
	{"cmd/", "examples/", "bench/"},
	{"internal/report/page", "internal/report/screen", "internal/tune/trial"},
	{"vet", "profile", "metrics/", "internal/workload", "internal/report", "internal/jvmtest", "internal/mutate"},
	{"internal/tune"},
	{"gclog/parse"},
	{"collections", "serialgctest"},
	{"."},
	{"internal/hprof", "internal/snapfile"},
	{"internal/heap"},
	{"gclog"},
	{"internal/flags"},
	{"internal/policy"},
	{"internal/card"},
	{"internal/object"},
	{"internal/mem", "internal/machine", "internal/goroutine"},
}

var (
	mayImportUnsafe = []string{".", "internal/snapfile", "internal/hprof", "internal/heap", "internal/card", "internal/object", "internal/mem", "internal/machine"}
	// Packages above the root reach these only through the public API.
	heapInternals = []string{"internal/snapfile", "internal/hprof", "internal/heap", "internal/card", "internal/object", "internal/mem"}
)

func layerOf(dir string) int {
	return slices.IndexFunc(layers, func(layer []string) bool {
		return slices.ContainsFunc(layer, func(name string) bool {
			return name == dir || strings.HasSuffix(name, "/") && strings.HasPrefix(dir+"/", name)
		})
	})
}

// objectionTo says why the package in dir may not have an import, or returns "".
func objectionTo(dir, imported string) string {
	layer := layerOf(dir)
	host, _, _ := strings.Cut(imported, "/")
	rest, ours := strings.CutPrefix(imported+"/", module+"/")
	target := path.Clean(rest)
	switch {
	case layer < 0:
		return "the package is in no layer"
	case imported == "C":
		return "nothing uses cgo"
	case imported == "unsafe" && !slices.Contains(mayImportUnsafe, dir):
		return "the package is not listed as unsafe"
	case ours && layer > 0 && layerOf(target) <= layer:
		return "imports point down the layers"
	case ours && layer < layerOf(".") && slices.Contains(heapInternals, target):
		return "clients use the public API"
	case !ours && strings.Contains(host, ".") && layer >= layerOf("collections") && !strings.HasPrefix(imported, "golang.org/x/sys/"):
		return "the library needs only the standard library and x/sys"
	}
	return ""
}

// Files are parsed rather than built, so that those of every system are checked.
func TestImportsFollowTheRules(t *testing.T) {
	checked := 0
	succeed(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._")):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		succeed(t, err)
		for _, spec := range file.Imports {
			imported, err := strconv.Unquote(spec.Path.Value)
			succeed(t, err)
			if objection := objectionTo(path.Dir(name), imported); objection != "" {
				t.Errorf("%s imports %s, but %s", name, imported, objection)
			}
			checked++
		}
		return nil
	}))
	if checked == 0 {
		t.Error("no import was found")
	}
}

func TestImportRulesCatchEachViolation(t *testing.T) {
	for _, tc := range [][2]string{
		{"internal/new", "fmt"},
		{"cmd/serialgc", "C"},
		{"collections", "unsafe"},
		{"internal/heap", module},
		{"internal/mem", module + "/internal/machine"},
		{"bench", module + "/internal/heap"},
		{"collections", module + "/internal/object"},
		{"collections", "github.com/spf13/cobra"},
	} {
		if objectionTo(tc[0], tc[1]) == "" {
			t.Errorf("%s may import %s", tc[0], tc[1])
		}
	}
}
