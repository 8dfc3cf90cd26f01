// Mutate checks the tests: it breaks the collector in one way after another, and
// requires a test to fail each time. Run it from the module's root:
//
//	go run ./internal/mutate [NAME...]
//
// With arguments it tries only the mutations whose names contain one of them.
//
// All the mutations go into one test binary, each behind a test of an environment
// variable. It is built through an overlay, so no source file is ever written.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// hangLimit ends a mutant that loops. The unchanged code must pass all the tests
// together within it, so slowness alone does not pass for a catch.
const hangLimit = "30s"

// switchVariable is the environment variable that names the mutation in force.
const switchVariable = "SERIALGC_MUTATION"

// A mutation replaces whole statements, whose text occurs once in their file.
type mutation struct {
	name, file, old, new string
	// test and tunedTest are the tests of the root package that have to notice, under the
	// classic policy and the self-tuning one. Code that only one policy runs has only that test.
	test, tunedTest string
}

// A try is one mutation under one of its tests.
type try struct{ name, test string }

func triesOf(chosen []mutation) (tries []try) {
	for _, m := range chosen {
		for _, test := range slices.Compact([]string{m.test, m.tunedTest}) {
			if test != "" {
				tries = append(tries, try{m.name, test})
			}
		}
	}
	return tries
}

func main() {
	chosen := slices.DeleteFunc(mutations, func(m mutation) bool {
		return len(os.Args) > 1 && !slices.ContainsFunc(os.Args[1:], func(part string) bool { return strings.Contains(m.name, part) })
	})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, ".", chosen, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

// run tries the mutations on the module at root, and fails unless all are caught.
func run(ctx context.Context, root string, chosen []mutation, report io.Writer) (err error) {
	if len(chosen) == 0 {
		return errors.New("no mutation has such a name; the names are in internal/mutate/mutations.go")
	}
	scratch, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	b := builder{root: root, scratch: scratch}
	if err := b.build(ctx, chosen); err != nil {
		return err
	}
	tries := triesOf(chosen)
	if err := b.checkUnchanged(ctx, tries); err != nil {
		return err
	}
	survivors := map[string]bool{}
	for _, m := range tries {
		output, passed, err := b.test(ctx, m.name, m.test)
		if err != nil {
			return err
		}
		verdict := "SURVIVED"
		if passed {
			survivors[m.name] = true
		} else {
			verdict = symptom(output)
		}
		if _, err := fmt.Fprintf(report, "%-8s  %s (%s)\n", verdict, m.name, m.test); err != nil {
			return err
		}
	}
	if len(survivors) > 0 {
		return fmt.Errorf("%d of %d mutations survived; strengthen their tests", len(survivors), len(chosen))
	}
	_, err = fmt.Fprintf(report, "%d of %d mutations were caught\n", len(chosen), len(chosen))
	return err
}

// symptom says how a test ended that did not pass.
func symptom(output string) string {
	switch {
	case strings.Contains(output, "panic: test timed out"):
		return "hung"
	case strings.Contains(output, "--- FAIL"):
		return "failed"
	}
	return "crashed"
}

// switchable returns the text of each file that the mutations change, with every
// one of them in it. The variable mutationUnderTest chooses among them.
func switchable(root string, chosen []mutation) (map[string]string, error) {
	byFile := map[string][]mutation{}
	for _, m := range chosen {
		byFile[m.file] = append(byFile[m.file], m)
	}
	texts := map[string]string{}
	for file, inFile := range byFile {
		source, err := os.ReadFile(filepath.Join(root, file))
		if err != nil {
			return nil, err
		}
		text := strings.ReplaceAll(string(source), "\r\n", "\n")
		branches := map[string]string{}
		for _, m := range inFile {
			if n := strings.Count(text, m.old); n != 1 {
				return nil, fmt.Errorf("%s: %q occurs %d times in %s, and must occur once; update the mutation", m.name, m.old, n, file)
			}
			branches[m.old] += fmt.Sprintf("if mutationUnderTest == %q { %s } else ", m.name, m.new)
		}
		var pairs []string
		for old, branch := range branches {
			pairs = append(pairs, old, "\n"+branch+"{ "+old+" }\n")
		}
		texts[file] = strings.NewReplacer(pairs...).Replace(text)
		parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.PackageClauseOnly)
		if err != nil {
			return nil, err
		}
		texts[path.Join(path.Dir(file), "mutation_switch.go")] = fmt.Sprintf(
			"package %s\nimport \"os\"\nvar mutationUnderTest = os.Getenv(%q)\n", parsed.Name, switchVariable)
	}
	return texts, nil
}

// A builder keeps the test binary of the package at root in scratch.
type builder struct{ root, scratch string }

func (b builder) binary() string { return filepath.Join(b.scratch, "tests.exe") }

// checkUnchanged requires that each mutation's test runs and passes without it.
func (b builder) checkUnchanged(ctx context.Context, tries []try) error {
	var tests []string
	for _, m := range tries {
		tests = append(tests, m.test)
	}
	output, _, err := b.test(ctx, "", tests...)
	if err != nil {
		return err
	}
	for _, test := range tests {
		if !strings.Contains(output, "--- PASS: "+test+" ") {
			return fmt.Errorf("%s does not pass on the unchanged code:\n%s", test, output)
		}
	}
	return nil
}

func (b builder) build(ctx context.Context, chosen []mutation) error {
	texts, err := switchable(b.root, chosen)
	if err != nil {
		return err
	}
	replace := map[string]string{}
	for file, text := range texts {
		replace[file] = filepath.Join(b.scratch, strings.ReplaceAll(file, "/", "-"))
		if err := os.WriteFile(replace[file], []byte(text), 0o600); err != nil {
			return err
		}
	}
	overlay := filepath.Join(b.scratch, "overlay.json")
	encoded, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err := errors.Join(err, os.WriteFile(overlay, encoded, 0o600)); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, "go", "test", "-c", "-vet=off", "-o="+b.binary(), "-overlay="+overlay)
	command.Dir = b.root
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("the tests do not compile: %w\n%s", err, output)
	}
	return nil
}

// test runs some tests under the named mutation, or under none.
func (b builder) test(ctx context.Context, name string, tests ...string) (output string, passed bool, err error) {
	command := exec.CommandContext(ctx, b.binary(), "-test.v", "-test.short", "-test.failfast",
		"-test.timeout="+hangLimit, "-test.run=^("+strings.Join(tests, "|")+")$")
	command.Dir = b.root
	// Property tests would save their failures in the source tree.
	command.Env = append(os.Environ(), "RAPID_NOFAILFILE=true", "RAPID_SHRINKTIME=0s", switchVariable+"="+name)
	text, err := command.CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return string(text), false, ctx.Err()
	}
	return string(text), err == nil, err
}
