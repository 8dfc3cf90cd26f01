package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

// heapFlags are those of every test's heap. SERIALGC_OPTIONS adds to them.
var heapFlags = []string{"-Xmx4m", "-Xmn256k"}

// roomy is added to them by the tests whose data must be large.
var roomy = []string{"-Xmx64m", "-Xmn8m"}

// inMachine calls f with an interpreter, verifies its heap and returns its output.
func inMachine(t testing.TB, f func(*machine) error, flags ...string) (string, error) {
	t.Helper()
	config, err := serialgc.ParseFlagsWithEnv(slices.Concat(heapFlags, flags)...)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err = withMachine(config, "", console{strings.NewReader(""), &out, io.Discard}, func(vm *machine) error {
		err := f(vm)
		if err := vm.m.Verify(); err != nil {
			t.Error(err)
		}
		return err
	})
	return out.String(), err
}

func (vm *machine) loadText(source string) error {
	return vm.load("test", strings.NewReader(source), false)
}

func evaluate(t *testing.T, source string, flags ...string) (string, error) {
	t.Helper()
	return inMachine(t, func(vm *machine) error { return vm.loadText(source) }, flags...)
}

// passChecks runs a program that calls check, from testdata/check.scm.
func passChecks(t *testing.T, source string, flags ...string) {
	t.Helper()
	out, err := inMachine(t, func(vm *machine) error {
		if err := vm.loadText(readFile(t, "testdata/check.scm")); err != nil {
			return err
		}
		return vm.loadText(source + "\n(display (> checks 0))")
	}, flags...)
	if err != nil || out != "#t" {
		t.Errorf("output %q, error: %v", out, err)
	}
}

func readFile(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeProgram(t *testing.T, source string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "program.scm")
	if err := os.WriteFile(name, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

type outcome struct {
	status      int
	out, errors string
}

func runCommand(input string, args ...string) outcome {
	var out, errors strings.Builder
	status := command(slices.Concat(heapFlags, args), console{strings.NewReader(input), &out, &errors})
	return outcome{status, out.String(), errors.String()}
}
