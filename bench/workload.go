package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

const (
	megabyte = 1 << 20

	// heapPerLive leaves tenured, two thirds of the heap, twice the live data.
	heapPerLive = 3

	// indexWorkload reads files, which hides the heap's share of its wall time.
	indexWorkload = "index"
)

// A size is a workload's argument, with the most data that it then keeps alive
// at serialgc's object sizes.
type size struct {
	arg    string
	liveMB int
}

// The argument of index is a directory of GOROOT, and its live data was measured
// on Go 1.26's. The other live sizes follow from the objects.
var suite = []struct {
	name        string
	full, quick size
}{
	{indexWorkload, size{"src", 75}, size{"src/cmd/vendor", 10}},
	{"binarytrees", size{"21", 128}, size{"18", 16}},    // the stretch tree: 2^(N+2) nodes of 16 bytes
	{"gcbench", size{"18", 48}, size{"17", 24}},         // the stretch tree: 2^(DEPTH+3) nodes of 24 bytes
	{"cache", size{"2000000", 130}, size{"200000", 13}}, // 64 bytes an entry, and 4 a bucket
	{"graph", size{"4000000", 137}, size{"400000", 14}}, // 32 bytes a node, and 4 in the table
}

// A workload is a program at one size, with the heap that every contestant gets.
type workload struct {
	Name      string `json:"name"`
	Arg       string `json:"arg"`
	LiveBytes int64  `json:"live_bytes"`
	HeapBytes int64  `json:"heap_bytes"`
	title     string // the name and the argument, free of this machine's paths
}

func newWorkload(name string, s size) workload {
	// Serial rounds its heap up to 2 MB, and Go's limit must not be left behind.
	heapMB := (heapPerLive*s.liveMB + 1) &^ 1
	return workload{name, s.arg, int64(s.liveMB) * megabyte, int64(heapMB) * megabyte, name + " " + s.arg}
}

func workloadNames() []string {
	var names []string
	for _, program := range suite {
		names = append(names, program.name)
	}
	return names
}

// chooseWorkloads returns the named workloads in the suite's order, ready to run.
func chooseWorkloads(ctx context.Context, names []string, quick bool) ([]workload, error) {
	known := workloadNames()
	if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(known, name) }) {
		return nil, fmt.Errorf("--workload is %q; choose from %s", strings.Join(names, ","), strings.Join(known, ", "))
	}
	var chosen []workload
	for _, program := range suite {
		if !slices.Contains(names, program.name) {
			continue
		}
		s := program.full
		if quick {
			s = program.quick
		}
		w := newWorkload(program.name, s)
		if w.Name == indexWorkload {
			var err error
			if w.Arg, err = warmGoSource(ctx, s.arg); err != nil {
				return nil, fmt.Errorf("reading Go's source for index: %w", err)
			}
		}
		chosen = append(chosen, w)
	}
	return chosen, nil
}

// warmGoSource reads a directory of GOROOT, so that the first contestant does
// not pay for the disk, and returns its path.
func warmGoSource(ctx context.Context, dir string) (string, error) {
	dir, err := harness.GoSource(ctx, dir)
	if err != nil {
		return "", err
	}
	return dir, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return cmp.Or(err, ctx.Err())
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, file)
		return errors.Join(err, file.Close())
	})
}
