// Scheme is an interpreter of R7RS Scheme whose values, environments and
// continuations live in a serialgc heap. It shows how to carry a language on the
// library's public API; docs/embedding.md is its tour.
//
//	scheme [heap flags] [--image IMAGE] [--save-image IMAGE] [FILE]
//
// Without FILE it reads, evaluates and prints the forms on standard input.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
)

const usage = `Usage: scheme [heap flags] [--image IMAGE] [--save-image IMAGE] [FILE]

Runs the R7RS program in FILE, or without one a REPL on standard input.
Heap flags are spelled as on the JVM, such as -Xmx64m or -Xlog:gc, and are also
read from SERIALGC_OPTIONS. "serialgc flags" lists them.

  --image IMAGE       start from IMAGE, with all that was defined in it
  --save-image IMAGE  save the heap to IMAGE if the program or REPL ends with status 0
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
	o, err := parseOptions(args)
	if err != nil {
		return err
	}
	config, err := serialgc.ParseFlagsWithEnv(o.heapFlags...)
	if err != nil {
		return err
	}
	for _, warning := range config.Warnings() {
		fmt.Fprintln(world.errors, "scheme: warning:", warning)
	}
	run := func(vm *machine) error { return vm.repl(world) }
	if o.program != "" {
		source, err := os.Open(o.program)
		if err != nil {
			return err
		}
		defer source.Close() //nolint:errcheck // it is only read
		run = func(vm *machine) error { return vm.load(o.program, source, false) }
	}
	return withMachine(config, o.image, world, func(vm *machine) error {
		if err := run(vm); o.saveImage == "" || err != nil && !errors.Is(err, exitStatus(0)) {
			return err
		}
		if err := vm.saveImage(o.saveImage); err != nil {
			return fmt.Errorf("cannot save the image: %w", err)
		}
		return nil
	})
}

// withMachine calls f with an interpreter in a heap of its own. It starts from the
// image in a file, or from the prelude if image is "".
func withMachine(config serialgc.Config, image string, world console, f func(*machine) error) error {
	open, start := serialgc.New, newMachine
	if image != "" {
		open = func(config serialgc.Config) (*serialgc.Heap, error) { return openImage(image, config) }
		start = resumeMachine
	}
	heap, err := open(config)
	if err != nil {
		return err
	}
	var flushed error
	err = heap.Do(func(m *serialgc.Mutator) error {
		vm, err := start(m, world)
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
