// Scheme is an interpreter of R7RS Scheme whose values, environments and
// continuations live in a serialgc heap. It shows how to carry a language on the
// library's public API; docs/embedding.md is its tour.
//
//	scheme [heap flags] [FILE]
//
// Without FILE it reads, evaluates and prints the forms on standard input.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
)

const usage = `Usage: scheme [heap flags] [FILE]

Runs the R7RS program in FILE, or without one a REPL on standard input.
Heap flags are spelled as on the JVM, such as -Xmx64m or -Xlog:gc, and are also
read from SERIALGC_OPTIONS. "serialgc flags" lists them.
`

func main() { os.Exit(command(os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr})) }

// command returns the exit status.
func command(args []string, world console) int {
	if slices.Contains(args, "-h") || slices.Contains(args, "--help") {
		fmt.Fprint(world.out, usage)
		return 0
	}
	err := interpret(args, world)
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, gclog.ErrHelp) {
		fmt.Fprint(world.out, gclog.Help())
		return 0
	}
	if err != nil {
		fmt.Fprintln(world.errors, "scheme:", err)
		return 1
	}
	return 0
}

func interpret(args []string, world console) error {
	flags := 0
	for flags < len(args) && strings.IndexAny(args[flags], "-@") == 0 {
		flags++
	}
	files := args[flags:]
	if len(files) > 1 {
		return fmt.Errorf("unexpected %q after the file; give heap flags first, and then one file", files[1])
	}
	config, err := serialgc.ParseFlagsWithEnv(args[:flags]...)
	if err != nil {
		return err
	}
	for _, warning := range config.Warnings() {
		fmt.Fprintln(world.errors, "scheme: warning:", warning)
	}
	if len(files) == 0 {
		return withMachine(config, world, func(vm *machine) error { return vm.repl(world) })
	}
	source, err := os.Open(files[0])
	if err != nil {
		return err
	}
	err = withMachine(config, world, func(vm *machine) error { return vm.load(files[0], source, false) })
	return errors.Join(err, source.Close())
}

// withMachine calls f with a new interpreter in a heap of its own.
func withMachine(config serialgc.Config, world console, f func(*machine) error) error {
	heap, err := serialgc.New(config)
	if err != nil {
		return err
	}
	var flushed error
	err = heap.Do(func(m *serialgc.Mutator) error {
		vm, err := newMachine(m, world)
		if err != nil {
			return err
		}
		defer m.Blocking(func() { flushed = vm.stdout.flush() })
		return f(vm)
	})
	// Lost output is a failure, even of a program that called exit.
	if lost := errors.Join(flushed, heap.Close()); lost != nil {
		return lost
	}
	return err
}
