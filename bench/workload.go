package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

const (
	megabyte = 1 << 20

	// indexWorkload takes a directory of GOROOT.
	indexWorkload = "index"
)

// A heapClass is a range of heap sizes.
type heapClass string

const (
	small heapClass = "small" // 16 to 32 MB
	usual heapClass = "usual" // about 128 MB live
	large heapClass = "large" // about 4 GB
)

// A fit is how much room a heap has beside its live data.
type fit string

const (
	roomy fit = "roomy"
	tight fit = "tight"
)

var (
	heapClasses = []heapClass{small, usual, large}
	fits        = []fit{roomy, tight}

	// Tenured is two thirds of the heap: twice the live data, or an eighth more than it.
	heapPerLive = map[fit]float64{roomy: 3, tight: 1.7}
)

// A size is a workload's argument, with the most data that it then keeps alive
// at serialgc's object sizes.
type size struct {
	arg    string
	liveMB int
}

// A ladder has a program's size for each heap and fit that it runs in.
type ladder map[heapClass]map[fit]size

func byFit(whenRoomy, whenTight size) map[fit]size {
	return map[fit]size{roomy: whenRoomy, tight: whenTight}
}

func anyFit(s size) map[fit]size { return byFit(s, s) }

// inMegabytes serves the programs whose argument is their live data.
var inMegabytes = ladder{
	small: anyFit(size{"10", 10}),
	usual: anyFit(size{"128", 128}),
	large: byFit(size{"1365", 1365}, size{"2400", 2400}),
}

type program struct {
	name  string
	sizes ladder
}

// suite has the programs with twins.
var suite = []program{
	{indexWorkload, ladder{ // measured on the source of Go 1.26
		small: anyFit(size{"src/cmd/vendor", 10}),
		usual: anyFit(size{"src", 75}),
	}},
	{"binarytrees", ladder{ // the stretch tree: 2^(N+2) nodes of 16 bytes
		small: byFit(size{"17", 8}, size{"18", 16}),
		usual: anyFit(size{"21", 128}),
		large: byFit(size{"24", 1024}, size{"25", 2048}),
	}},
	{"gcbench", ladder{ // the stretch tree, 2^(DEPTH+3) nodes of 24 bytes, or half of that and an array of 4 MB
		small: byFit(size{"15", 7}, size{"16", 12}),
		usual: anyFit(size{"18", 48}),
		large: byFit(size{"23", 1536}, size{"24", 3072}),
	}},
	{"cache", ladder{ // 64 bytes an entry, and 4 a bucket
		small: anyFit(size{"145000", 10}),
		usual: anyFit(size{"2000000", 130}),
		large: byFit(size{"20300000", 1367}, size{"35300000", 2411}),
	}},
	{"graph", ladder{ // 32 bytes a node, and 4 in the table
		small: anyFit(size{"290000", 10}),
		usual: anyFit(size{"4000000", 137}),
		large: byFit(size{"39800000", 1367}, size{"70200000", 2411}),
	}},
	{"sparse", inMegabytes},
	{"queue", inMegabytes},
	{"strings", inMegabytes},
	{"linked", inMegabytes},
	{"json", inMegabytes},
	{"weak", inMegabytes},
	{"mutators", inMegabytes},
}

// A workload is a program at one size, with the heap that every contestant gets.
// In the table without flags it has no Fit and no HeapBytes.
type workload struct {
	Table     tableName `json:"table"`
	Name      string    `json:"name"`
	Heap      heapClass `json:"heap"`
	Fit       fit       `json:"fit"`
	Arg       string    `json:"arg"`
	LiveBytes int64     `json:"live_bytes"`
	HeapBytes int64     `json:"heap_bytes"`
	title     string    // the name and the argument
}

// newWorkload returns a program in a roomy heap.
func newWorkload(name string, s size) workload {
	w := workload{Table: sameHeap, Name: name, Arg: s.arg, LiveBytes: int64(s.liveMB) * megabyte, title: name + " " + s.arg}
	return w.fitted(roomy)
}

func (w workload) fitted(f fit) workload {
	// Serial rounds its heap up to 2 MB, and Go's limit must not be left behind.
	const step = 2 * megabyte
	w.Fit, w.HeapBytes = f, step*int64(math.Ceil(heapPerLive[f]*float64(w.LiveBytes)/step))
	return w
}

// place names w's row in its table.
func (w workload) place() string {
	return strings.TrimSuffix(fmt.Sprintf("%s-%s-%s", w.Name, w.Heap, w.Fit), "-")
}

func workloadNames() []string {
	var names []string
	for _, p := range slices.Concat(suite, heldOutSuite) {
		names = append(names, p.name)
	}
	return names
}

// choose returns the known values that a flag names, in their own order.
func choose[T ~string](flag string, names []string, known []T) ([]T, error) {
	var all []string
	var chosen []T
	for _, value := range known {
		all = append(all, string(value))
		if slices.Contains(names, string(value)) {
			chosen = append(chosen, value)
		}
	}
	if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(all, name) }) {
		return nil, fmt.Errorf("--%s is %q; choose from %s", flag, strings.Join(names, ","), strings.Join(all, ", "))
	}
	return chosen, nil
}

// chooseWorkloads returns the part of the matrix that opts name, table by table
// and small heaps first.
func chooseWorkloads(opts options) ([]workload, error) {
	tables, tableErr := choose("table", opts.tables, tableNames)
	names, nameErr := choose("workload", opts.workloads, workloadNames())
	heaps, heapErr := choose("heap", opts.heaps, heapClasses)
	chosenFits, fitErr := choose("fit", opts.fits, fits)
	if err := errors.Join(tableErr, nameErr, heapErr, fitErr); err != nil {
		return nil, err
	}
	var chosen []workload
	for _, table := range tables {
		for _, heap := range heaps {
			for _, p := range contests[table].programs {
				if slices.Contains(names, p.name) {
					chosen = append(chosen, p.rows(table, heap, chosenFits)...)
				}
			}
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("%s has no size for that heap in that table; choose another --heap or --table", strings.Join(names, ", "))
	}
	return chosen, nil
}

// rows returns p in each fit, or without flags, once at its size for a roomy heap.
func (p program) rows(table tableName, heap heapClass, chosenFits []fit) []workload {
	if table == noFlags {
		chosenFits = []fit{roomy}
	}
	var rows []workload
	for _, f := range chosenFits {
		if s, ok := p.sizes[heap][f]; ok {
			w := newWorkload(p.name, s).fitted(f)
			w.Table, w.Heap = table, heap
			if table == noFlags {
				w.Fit, w.HeapBytes = "", 0
			}
			rows = append(rows, w)
		}
	}
	return rows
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
		return copyFile(io.Discard, path)
	})
}
