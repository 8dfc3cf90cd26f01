// Operations times each operation on lists, maps, strings, roots, values and
// handles against the plain Go that does the same.
//
//	go -C bench run ./operations --help
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/bench/internal/harness"
)

// A goal is the most that an operation may take, as a multiple of Go's time.
const (
	noGoal    = 0
	plainGoal = 2 // for lists, maps and strings
	orderGoal = 3 // for a map in any natural order of use
)

// A suite is the operations that share their data, at one size.
type suite struct {
	size  int
	goal  float64
	build func(m *serialgc.Mutator, size int) []operation
}

// The small sizes fit a first or second level cache, and the large ones do not.
var suites = []suite{
	{4096, plainGoal, listOperations}, {1 << 20, plainGoal, listOperations},
	{1000, plainGoal, mapOperations}, {300_000, plainGoal, mapOperations},
	{16, plainGoal, stringOperations}, {4096, plainGoal, stringOperations},
	{4096, noGoal, runtimeOperations},
	{10_000, noGoal, listOrderOperations}, {100_000, noGoal, listOrderOperations}, {1_000_000, noGoal, listOrderOperations},
	{10_000, orderGoal, mapOrderOperations}, {100_000, orderGoal, mapOrderOperations}, {1_000_000, orderGoal, mapOrderOperations},
	{10_000, orderGoal, weakMapOrderOperations}, {100_000, orderGoal, weakMapOrderOperations}, {1_000_000, orderGoal, weakMapOrderOperations},
}

func main() {
	var filter string
	var size int
	plan := plan{least: 2 * time.Millisecond}
	cmd := &cobra.Command{
		Use:          "operations",
		Short:        "Time each operation against Go's own slices, maps, strings and interfaces",
		Example:      "  go -C bench run ./operations --filter 'Map.*Get'",
		Args:         cobra.NoArgs,
		SilenceUsage: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			wanted, err := regexp.Compile(filter)
			if err != nil {
				return fmt.Errorf("--filter: %w", err)
			}
			if plan.rounds < 1 {
				return errors.New("--rounds must be at least 1")
			}
			return report(cmd.OutOrStdout(), plan, wanted, size)
		},
	}
	cmd.Flags().StringVar(&filter, "filter", "", "time only the operations whose names match `REGEXP`")
	cmd.Flags().IntVar(&size, "size", 0, "time only the operations whose size is `N`")
	cmd.Flags().IntVar(&plan.rounds, "rounds", 7, "time each side `N` times, in turn")
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

func report(out io.Writer, plan plan, wanted *regexp.Regexp, size int) error {
	t := harness.NewTable(table.Row{"Operation", "Size", "Ours, ns", "Go, ns", "Ratio", "Spread", "Within the goal"}, 1)
	for _, s := range suites {
		if size != 0 && s.size != size {
			continue
		}
		err := inHeap(func(m *serialgc.Mutator) error {
			for _, op := range s.build(m, s.size) {
				if !wanted.MatchString(op.name) {
					continue
				}
				times, err := plan.compare(op)
				if err != nil {
					return err
				}
				t.AppendRow(s.row(op.name, times))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if t.Length() == 0 {
		return fmt.Errorf("no operation matches %q; leave out --filter and --size to see their names and sizes", wanted)
	}
	_, err := fmt.Fprintln(out, t.RenderMarkdown())
	return err
}

func (s suite) row(name string, times timings) table.Row {
	ratio, verdict := harness.Median(times.ratios), harness.Absent
	if s.goal != noGoal {
		verdict = map[bool]string{true: "yes", false: "no"}[ratio <= s.goal] + fmt.Sprintf(" (%gx)", s.goal)
	}
	return table.Row{
		name, s.size, fmt.Sprintf("%.2f", harness.Median(times.ours)), fmt.Sprintf("%.2f", harness.Median(times.theirs)),
		fmt.Sprintf("%.2fx", ratio), fmt.Sprintf("%.2f to %.2f", slices.Min(times.ratios), slices.Max(times.ratios)), verdict,
	}
}

func inHeap(f func(*serialgc.Mutator) error) error {
	heap, err := serialgc.New(serialgc.Config{InitialHeapSize: 384 << 20, MaxHeapSize: 384 << 20})
	if err != nil {
		return err
	}
	return errors.Join(heap.Do(func(m *serialgc.Mutator) error {
		// Otherwise the first operations to allocate would pay for eden's page faults.
		for heap.Stats().YoungCollections == 0 {
			serialgc.DefineScalarArray[byte]().New(m, 1<<16)
		}
		return f(m)
	}), heap.Close())
}
