package vet_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/serialgc/serialgc/vet"
)

// A line with a comment "want: A ... B" must have one finding, with the words A and B in it.
// No other line may have any.
var want = regexp.MustCompile(`want: (.*?)( \*/.*)?$`)

func TestFindingsAreThoseThatTheCommentsAskFor(t *testing.T) {
	directories, err := filepath.Glob("testdata/*")
	if err != nil {
		t.Fatal(err)
	}
	for i := range directories {
		directories[i] = "./" + directories[i]
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, directories...)
	if err != nil || packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
		t.Fatalf("loaded %d packages: %v", len(loaded), err)
	}
	// The check makes each fact pass through gob, as it does under go vet.
	graph, err := checker.Analyze([]*analysis.Analyzer{vet.Analyzer}, loaded, &checker.Options{SanityCheck: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, root := range graph.Roots {
		t.Run(root.Package.Name, func(t *testing.T) {
			if root.Err != nil {
				t.Fatal(root.Err)
			}
			found := map[string][]string{}
			for _, d := range root.Diagnostics {
				at := root.Package.Fset.Position(d.Pos)
				line := fmt.Sprint(at.Filename, ":", at.Line)
				found[line] = append(found[line], d.Message)
			}
			for _, file := range root.Package.GoFiles {
				compareWithComments(t, file, found)
			}
			for line, messages := range found {
				t.Errorf("%s: unexpected %q", line, messages)
			}
		})
	}
}

// compareWithComments takes the findings that the file asks for out of found.
func compareWithComments(t *testing.T, file string, found map[string][]string) {
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range strings.Split(string(source), "\n") {
		match, line := want.FindStringSubmatch(text), fmt.Sprint(file, ":", i+1)
		if match == nil {
			continue
		}
		isMissing := func(words string) bool { return !strings.Contains(found[line][0], words) }
		if len(found[line]) != 1 || slices.ContainsFunc(strings.Split(match[1], " ... "), isMissing) {
			t.Errorf("%s: got %q, want %q", line, found[line], match[1])
		}
		delete(found, line)
	}
}
