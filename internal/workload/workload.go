// Package workload holds the sample programs of "serialgc run". Each uses the
// public API alone, checks its own results, and prints the same under any flags.
package workload

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/serialgc/serialgc"
)

// A Program runs on a heap and prints its results to out. ctx is the context of
// m's Do, for the program to pass to any further Do that it starts.
type Program func(ctx context.Context, m *serialgc.Mutator, out io.Writer) error

// A Workload is a sample program with one argument.
type Workload struct {
	Name, Summary string
	// Argument names the argument. Default is its value when none is given, or
	// empty if it is required.
	Argument, Default string
	// Prepare checks the argument, before any heap exists.
	Prepare func(argument string) (Program, error)
}

// All lists the workloads.
var All = []Workload{
	{"index", "Builds an inverted index of the files under DIR, and prints the commonest words", "DIR", "", prepareIndex},
	{"list", `Adds the string "abc" to a growable list N times`, "N", "100000", sized(0, 1<<30, list)},
	{"binarytrees", "The Benchmarks Game's binary-trees, to depth N", "N", "", sized(0, 30, binaryTrees)},
	{"gcbench", "GCBench, with a long-lived tree of depth DEPTH", "DEPTH", "16", sized(0, 28, gcBench)},
	{"cache", "Replaces at random the values of a hash table of N entries", "N", "2000000", sized(1, 1<<30, cache)},
	{"graph", "Partly replaces a random graph of N nodes between six full collections", "N", "4000000", sized(1, 1<<30, graph)},
	{"sparse", "Stores new objects now and then into large, mostly empty arrays", "MB", "64", loaded(sparseFixedMB, sparse)},
	{"queue", "Passes middle-aged messages through a queue that overflows the survivors", "MB", "64", loaded(queueFixedMB, queue)},
	{"strings", "Cuts, joins and replaces strings and buffers of 8 bytes to 64 KB", "MB", "64", loaded(stringsFixedMB, mixedStrings)},
	{"linked", "Rebuilds segments of one long linked list, and traverses it", "MB", "64", loaded(linkedFixedMB, linked)},
	{"json", "Parses JSON documents into trees, and queries a window of them", "MB", "64", loaded(jsonFixedMB, jsonWindow)},
	{"weak", "Replaces and reads weak references, half of them to objects that are held", "MB", "64", loaded(weakFixedMB, weakTable)},
	{"mutators", "Replaces short lists on four goroutines, each with its own table", "MB", "64", prepareMutators},
	{"shop", "Serves five days of traffic to a web shop of N products", "N", "100000", sized(1, 1<<24, shop)},
	{"compiler", "Compiles and runs seven programs, the largest of N functions", "N", "30000", sized(1, 1<<24, compiler)},
	{"store", "Reads and writes N keys in a log-structured store with snapshots", "N", "300000", sized(1, 1<<24, store)},
}

// sized prepares a program whose argument is a whole number from least to most.
func sized(least, most int, run func(*serialgc.Mutator, io.Writer, int) error) func(string) (Program, error) {
	return func(argument string) (Program, error) {
		n, err := wholeNumber(argument, least, most)
		if err != nil {
			return nil, err
		}
		return func(_ context.Context, m *serialgc.Mutator, out io.Writer) error { return run(m, out, n) }, nil
	}
}

func wholeNumber(text string, least, most int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
	}
	return n, nil
}
