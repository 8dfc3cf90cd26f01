package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/vet"
)

const vetHelp = `Find mistakes in a Go program's use of a heap, without running it: a Ref, Value or
Unsafe view used after a call that may collect, a mutator in the wrong place, a wait that
holds up collections, and roots that pile up in a loop.

PACKAGES are named as for "go vet", and their tests are checked too. The default is the current
directory. Each finding is one line, and any finding makes the command exit 1. To silence
one, put a comment with a reason on its line or the line before:

  //serialgc:ignore the table is never full here`

// A finding is one line of vet's output.
type finding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

func newVetCommand(asJSON *bool) *cobra.Command {
	var tags string
	var tests bool
	cmd := &cobra.Command{
		Use:     "vet [PACKAGES]",
		Short:   "Find forgotten roots, and other mistakes, in a Go program",
		Long:    vetHelp,
		Example: "  serialgc vet ./...",
		RunE: func(cmd *cobra.Command, packages []string) error {
			findings, err := vetPackages(cmd, tags, packages)
			if err != nil {
				return err
			}
			findings = slices.DeleteFunc(findings, func(f finding) bool { return !tests && strings.HasSuffix(f.File, "_test.go") })
			return printFindings(cmd.OutOrStdout(), findings, *asJSON)
		},
	}
	cmd.Flags().StringVar(&tags, "tags", "", "build `tags`, separated by commas")
	cmd.Flags().BoolVar(&tests, "tests", true, "report findings in test files")
	return cmd
}

// vetPackages has go vet run this program on each package, and so gains its cache.
func vetPackages(cmd *cobra.Command, tags string, packages []string) ([]finding, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if tags != "" {
		packages = append([]string{"-tags=" + tags}, packages...)
	}
	named, err := runGo(cmd, append([]string{"list"}, packages...))
	if err != nil {
		return nil, err
	}
	output, err := runGo(cmd, append([]string{"vet", "-vettool=" + self, "-json"}, packages...))
	if err != nil {
		return nil, err
	}
	return readFindings(output, strings.Fields(string(named)))
}

func runGo(cmd *cobra.Command, args []string) ([]byte, error) {
	var problems bytes.Buffer
	tool := exec.CommandContext(cmd.Context(), "go", args...)
	tool.Stderr = &problems
	output, err := tool.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("vet needs Go, to build the packages: %w", err)
	}
	if err != nil || strings.Contains(problems.String(), "matched no packages") {
		return nil, fmt.Errorf("cannot check the packages:\n%s", cmp.Or(strings.TrimSpace(problems.String()), fmt.Sprint(err)))
	}
	return output, nil
}

var position = regexp.MustCompile(`^(.*?):(\d+)(?::(\d+))?$`)

// readFindings takes one JSON object for each package, and keeps those of the named ones and their tests.
func readFindings(output []byte, named []string) ([]finding, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	found := map[finding]bool{}
	for objects := json.NewDecoder(bytes.NewReader(output)); objects.More(); {
		var byPackage map[string]map[string][]struct{ Posn, Message string }
		if err := objects.Decode(&byPackage); err != nil {
			return nil, fmt.Errorf("cannot read what go vet printed: %w\n%s", err, output)
		}
		for id, byAnalyzer := range byPackage {
			path, _, _ := strings.Cut(id, " ")
			if !slices.Contains(named, path) && !slices.Contains(named, strings.TrimSuffix(path, "_test")) {
				continue
			}
			for _, d := range byAnalyzer[vet.Analyzer.Name] {
				f := finding{File: d.Posn, Message: d.Message}
				if parts := position.FindStringSubmatch(d.Posn); parts != nil {
					f.File = strings.TrimPrefix(parts[1], here+string(filepath.Separator))
					f.Line, _ = strconv.Atoi(parts[2])
					f.Column, _ = strconv.Atoi(parts[3]) // there is none after a //line comment
				}
				found[f] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Message, b.Message))
	}), nil
}

func printFindings(out io.Writer, findings []finding, asJSON bool) error {
	if asJSON {
		_ = json.NewEncoder(out).Encode(map[string][]finding{"findings": append([]finding{}, findings...)}) // out keeps a failure
	} else {
		for _, f := range findings {
			fmt.Fprintf(out, "%s:%d:%d: %s\n", f.File, f.Line, f.Column, f.Message)
		}
	}
	if len(findings) > 0 {
		return errors.New(english.Plural(len(findings), "finding", ""))
	}
	return nil
}
