// The Go twins run the workloads of "serialgc run" on Go's own heap, with
// ordinary structs and pointers. Each checks its results and prints what its
// namesake prints.
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
)

var sizedWorkloads = map[string]func(size int) error{
	"binarytrees": binaryTrees,
	"gcbench":     gcBench,
	"cache":       cache,
	"graph":       graph,
}

var loadedWorkloads = map[string]struct {
	fixedMB int
	run     func(load) error
}{
	"sparse":   {sparseFixedMB, sparse},
	"queue":    {queueFixedMB, queue},
	"strings":  {stringsFixedMB, mixedStrings},
	"linked":   {linkedFixedMB, linked},
	"json":     {jsonFixedMB, jsonWindow},
	"weak":     {weakFixedMB, weakTable},
	"mutators": {mutatorsFixedMB, mutators},
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 2 {
		return errors.New("want two arguments: WORKLOAD ARG")
	}
	name, arg := args[0], args[1]
	if name == "index" {
		return index(arg)
	}
	if workload, ok := loadedWorkloads[name]; ok {
		l, err := parseLoad(arg, workload.fixedMB)
		if err != nil {
			return err
		}
		return workload.run(l)
	}
	workload, ok := sizedWorkloads[name]
	if !ok {
		return fmt.Errorf("no workload is named %q", name)
	}
	size, err := strconv.ParseInt(arg, 10, 32)
	if err != nil || size < 1 {
		return fmt.Errorf("%s takes a positive 32-bit number, not %q", name, arg)
	}
	return workload(int(size))
}
