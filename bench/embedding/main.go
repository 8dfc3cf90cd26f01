//go:build linux

// Embedding measures what it costs to embed heaps in a program: their footprint,
// their creation and cloning, entering them, stopping their mutators, and snapshots.
//
//	go -C bench run ./embedding --help
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"
)

// A result is a figure in words, and whether it reaches its goal.
type result struct {
	text string
	met  bool
}

var java string

type figure struct {
	name, what, goal string
	measure          func() result
}

var heapFigures = []figure{
	{"footprint", "10,000 heaps of `-Xmx2m`, each having allocated 16 KB", "64 KB of RSS and 4 mappings each", footprint},
	{"create", "Creating, using and closing one, against the bare OS calls", "2x", creation},
	{"do", "An empty `Do`, against a mutex's lock and unlock", "3x, no Go allocation", emptyDo},
	{"share", "Two goroutines allocating in one heap, against two heaps", "1.1x", sharing},
	{"stop", "99th percentile of the time to stop 64 allocating mutators, against HotSpot", "0.5x", timeToStop},
	{"clone", "`Clone` of 35 MB, against a copy into fresh memory", "1.5x", cloning},
	{"gogc", "Go's own collection beside 2 GB live, against none", "1.1x", goCollection},
	{"sample", "Allocating with `SampleAllocations`, against without", "1.03x", sampling},
	{"overwrite", "RSS while overwriting cache entries for ten times the heap", "flat", overwriting},
}

var snapshotFigures = []figure{
	{"tenants", "400 tenants of a 35 MB base, each having changed ten base objects and run a full collection", "150 MB of PSS in all", busyTenants},
	{"idle", "10,000 tenants, idle after one query", "64 KB of PSS each", idleTenants},
	{"new", "`Snapshot.New`, against making an empty heap", "3x", tenantCreation},
	{"pause", "A tenant's full pause, against the same data's with no base", "1.2x", tenantPause},
	{"load", "Loading 500 MB of small objects, until the first query is answered", "3x `os.ReadFile`; 10x faster than `encoding/gob`", loading},
	{"save", "`Snapshot` and `Save` of 500 MB, against a full collection plus 1.5x writing and syncing the bytes", "1x", saving},
	{"update", "Updating 35 MB that was loaded, against the same built in place", "1.1x", updating},
}

func main() {
	figures := slices.Concat(heapFigures, snapshotFigures)
	var snapshots bool
	cmd := &cobra.Command{
		Use:   "embedding [FIGURE...]",
		Short: "Measure the costs of embedding heaps",
		Args:  cobra.OnlyValidArgs,
		Run: func(cmd *cobra.Command, names []string) {
			if snapshots {
				for _, f := range snapshotFigures {
					names = append(names, f.name)
				}
			}
			t := table.NewWriter()
			t.AppendHeader(table.Row{"What", "Goal", "Measured", "Verdict"})
			for _, f := range figures {
				if len(names) == 0 || slices.Contains(names, f.name) {
					r := f.measure()
					t.AppendRow(table.Row{f.what, f.goal, r.text, map[bool]string{true: "met", false: "missed"}[r.met]})
				}
			}
			fmt.Fprintln(cmd.OutOrStdout(), t.RenderMarkdown())
		},
	}
	for _, f := range figures {
		cmd.ValidArgs = append(cmd.ValidArgs, f.name)
	}
	cmd.Long = cmd.Short + ". Figures: " + strings.Join(cmd.ValidArgs, ", ") + "."
	cmd.Flags().StringVar(&java, "java", "java", "a JDK's java `EXECUTABLE`")
	cmd.Flags().BoolVar(&snapshots, "snapshots", false, "measure only the figures of snapshots, and any that are named")
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

// alternate runs the two in turn, and gives the median of ours over the baseline.
func alternate(rounds int, goal float64, ours, baseline func() time.Duration) result {
	var ratios []float64
	var times [2][]time.Duration
	for range rounds {
		a, b := ours(), baseline()
		times[0], times[1], ratios = append(times[0], a), append(times[1], b), append(ratios, float64(a)/float64(b))
	}
	slices.Sort(ratios)
	slices.Sort(times[0])
	slices.Sort(times[1])
	middle := rounds / 2
	return result{fmt.Sprintf("%.2fx (%.2f to %.2f); %v against %v",
		ratios[middle], ratios[0], ratios[rounds-1], times[0][middle], times[1][middle]), ratios[middle] <= goal}
}

// both joins two cases of a figure, which is met only if each is.
func both(firstName string, first result, secondName string, second result) result {
	return result{fmt.Sprintf("%s: %s. %s: %s", firstName, first.text, secondName, second.text), first.met && second.met}
}

func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

// check ends the run: a figure from a failed step would mean nothing.
func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "embedding:", err)
		os.Exit(1)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
