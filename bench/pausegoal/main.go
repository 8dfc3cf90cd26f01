// Pausegoal runs the workloads under -XX:MaxGCPauseMillis, and counts the young pauses
// that keep to it.
//
//	go -C bench run ./pausegoal
package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/serialgc/serialgc/bench/internal/harness"
	"github.com/serialgc/serialgc/gclog"
)

// wantedShare of each run's young pauses must be within the goal.
const wantedShare = 0.99

var (
	goals = []time.Duration{2 * time.Millisecond, 5 * time.Millisecond, 20 * time.Millisecond}
	// Each workload keeps 32 to 75 MB alive, in a heap that follows that and in a fixed one.
	workloads = []string{"index", "binarytrees 20", "gcbench 18", "cache 1000000", "graph 2000000", "sparse", "queue", "strings", "linked", "json", "weak", "mutators"}
	heaps     = []string{"", "-Xms200m -Xmx200m"}
)

func main() {
	harness.Main("pausegoal", func(ctx context.Context) error {
		return harness.InScratch(func(dir string) error { return benchmark(ctx, dir) })
	})
}

func benchmark(ctx context.Context, dir string) error {
	executable, err := harness.Serialgc(ctx, "", dir)
	if err != nil {
		return err
	}
	source, err := harness.GoSource(ctx, "src")
	if err != nil {
		return err
	}
	results := harness.NewTable(table.Row{"Goal", "Runs", "Young pauses", "Within the goal", "In the worst run", "Longest ms", "Verdict"}, 1)
	for _, goal := range goals {
		var all []time.Duration
		worst, worstName := 1.0, "any"
		for _, workload := range workloads {
			for _, heap := range heaps {
				argv := strings.Fields(fmt.Sprintf("run %s -XX:MaxGCPauseMillis=%d -Xlog:gc:file=%s::filecount=0 %s", heap, goal.Milliseconds(), harness.LogName, workload))
				if workload == "index" {
					argv = append(argv, source)
				}
				pauses, err := youngPauses(ctx, dir, append([]string{executable}, argv...))
				if err != nil {
					return err
				}
				if all = append(all, pauses...); shareWithin(goal, pauses) < worst {
					worst, worstName = shareWithin(goal, pauses), workload
				}
			}
		}
		results.AppendRow(table.Row{
			goal, len(workloads) * len(heaps), len(all), fmt.Sprintf("%.2f %%", 100*shareWithin(goal, all)),
			fmt.Sprintf("%.1f %%, %s", 100*worst, worstName), fmt.Sprintf("%.1f", harness.Millis(slices.Max(all))), harness.Verdict(worst >= wantedShare),
		})
	}
	_, err = fmt.Println(results.RenderMarkdown())
	return err
}

func youngPauses(ctx context.Context, dir string, argv []string) (pauses []time.Duration, err error) {
	if _, err := harness.Measure(ctx, dir, argv); err != nil {
		return nil, err
	}
	_, err = harness.EachEvent(filepath.Join(dir, harness.LogName), func(e *gclog.Event) {
		if e.Kind == gclog.Young {
			pauses = append(pauses, e.Pause)
		}
	})
	if err == nil && len(pauses) == 0 {
		err = fmt.Errorf("%v had no young pause to judge", argv)
	}
	return pauses, err
}

func shareWithin(goal time.Duration, pauses []time.Duration) float64 {
	within := 0
	for _, pause := range pauses {
		if pause <= goal {
			within++
		}
	}
	return float64(within) / float64(len(pauses))
}
