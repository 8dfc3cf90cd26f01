package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// A cell is all that was measured of one table, workload, heap and fit. The data
// directory keeps it as TABLE-PLACE.json, which names no local path.
type cell struct {
	workload
	Rounds    int       `json:"rounds"`
	Machine   string    `json:"machine"`
	Bandwidth bandwidth `json:"bandwidth,omitzero"`
	Entries   []entry   `json:"contestants"` // serialgc comes first
}

// finisher returns the fastest entry of the teams that ran every round, or nil.
func (c cell) finisher(teams ...team) *entry { return best(c.Entries, wallTime, teams...) }

// runMatrix measures the cells that the data directory lacks, up to the limit,
// and reports on all the chosen ones that it then has.
func runMatrix(ctx context.Context, opts options, workloads []workload, scratch string) (_ *report, err error) {
	data, err := filepath.Abs(cmp.Or(opts.data, scratch))
	if err != nil {
		return nil, err
	}
	builds := filepath.Join(data, "builds")
	if err := os.MkdirAll(builds, 0o777); err != nil {
		return nil, err
	}
	r := race{scratch: scratch, rounds: opts.rounds, timeout: opts.timeout, lenient: true, bar: newProgress(len(workloads) * opts.rounds)}
	defer func() { err = errors.Join(err, r.bar.Finish()) }()

	if r.touch, err = harness.BuildGo(ctx, ".", "./internal/touch", filepath.Join(builds, "touch")); err != nil {
		return nil, err
	}

	budget := harness.Budget{Limit: opts.limit}
	var cells []cell
	var missing []string
	for _, w := range workloads {
		path := filepath.Join(data, fmt.Sprintf("%s-%s.json", w.Table, w.place()))
		c, found, err := recall(path, w)
		switch {
		case err != nil:
			return nil, err
		case found:
			cells = append(cells, c)
			if err := r.bar.Add(opts.rounds); err != nil {
				return nil, err
			}
			continue
		case budget.Spend() != nil:
			continue
		case r.contestants == nil:
			r.bar.Describe("building")
			if r.contestants, missing, err = buildContestants(ctx, builds, opts, workloads); err != nil {
				return nil, err
			}
		}
		if c, err = measureCell(ctx, r, w, builds); err != nil {
			return nil, err
		}
		if err := harness.Store(path, c); err != nil {
			return nil, err
		}
		cells = append(cells, c)
	}
	return &report{cells, missing, len(workloads) - len(cells)}, nil
}

// recall returns the cell at path, if it was measured at w's sizes.
func recall(path string, w workload) (c cell, found bool, err error) {
	found, err = harness.Load(path, &c)
	c.title = w.title
	return c, found && c.workload == w && len(c.Entries) > 0, err
}

func measureCell(ctx context.Context, r race, w workload, builds string) (c cell, err error) {
	c = cell{
		workload: w,
		Rounds:   r.rounds,
		Machine:  fmt.Sprintf("%s on %s/%s, with %d CPUs", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU()),
	}
	if w.Table == sameHeap {
		if c.Bandwidth, err = measureBandwidth(ctx, w.HeapBytes, builds); err != nil {
			return c, err
		}
	}
	if w.inScheme() {
		if w.Arg, err = linkScheme(w.Arg, builds); err != nil {
			return c, err
		}
	}
	if w.Name == indexWorkload {
		if w.Arg, err = warmGoSource(ctx, w.Arg); err != nil {
			return c, fmt.Errorf("reading Go's source for index: %w", err)
		}
	}
	c.Entries, err = r.run(ctx, w)
	return c, err
}
