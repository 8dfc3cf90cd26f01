// Scaling measures whether the cost of a pause follows its work: next to none
// when nothing is live, and linear in the live data.
//
//	go -C bench run ./scaling --help
package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// steady is the most that a figure may grow by and still count as level.
const steady = 1.3

type options struct {
	java              string
	rounds            int
	tenuredMB, liveMB int
}

// A finding is a line of the table: a time, and its ratio to a baseline's.
type finding struct {
	what, unit     string
	ours, baseline []float64 // by round
	goal           float64   // the highest ratio
}

type experiment func(context.Context, options) ([]finding, error)

var experiments = []struct {
	name string
	run  experiment
}{
	{"empty", emptyAgainstHotSpot},
	{"tenured", emptyBesideTenured},
	{"tree", fullPauses("a tree", plantTree)},
	{"graph", fullPauses("a random graph", weaveGraph)},
}

func main() { harness.Main("scaling", newCommand().ExecuteContext) }

func newCommand() *cobra.Command {
	opts := options{tenuredMB: 8 << 10, liveMB: 128}
	var quick bool
	cmd := &cobra.Command{
		Use:   "scaling [empty|tenured|tree|graph]...",
		Short: "Measure whether the cost of a pause follows its work",
		Long: `Measure whether the cost of a pause follows its work.

  empty        a young pause with nothing live, against HotSpot's
  tenured      the same beside 8 GB of clean tenured data, against almost none
  tree, graph  a full pause at 3 and 10 times 128 MB of live data

All of them run unless some are named. They need about 10 GB of memory.`,
		Example: `  go -C bench run ./scaling --java "$JDK25/bin/java"
  go -C bench run ./scaling --quick tree graph`,
		Args:          cobra.OnlyValidArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, names []string) error {
			if opts.rounds < 1 {
				return fmt.Errorf("--rounds is %d; give 1 or more", opts.rounds)
			}
			if quick {
				opts.tenuredMB, opts.liveMB = 256, 8
			}
			findings, err := runExperiments(cmd.Context(), opts, names)
			if err != nil {
				return err
			}
			return write(cmd.OutOrStdout(), opts, findings)
		},
	}
	for _, e := range experiments {
		cmd.ValidArgs = append(cmd.ValidArgs, e.name)
	}
	cmd.Flags().StringVar(&opts.java, "java", "java", "a JDK's java `EXECUTABLE`")
	cmd.Flags().IntVar(&opts.rounds, "rounds", 7, "how often each side is timed")
	cmd.Flags().BoolVar(&quick, "quick", false, "use 256 MB in place of 8 GB, and 8 MB in place of 128")
	return cmd
}

func runExperiments(ctx context.Context, opts options, names []string) ([]finding, error) {
	bar := harness.NewProgress(len(experiments))
	var findings []finding
	for _, e := range experiments {
		if len(names) == 0 || slices.Contains(names, e.name) {
			bar.Describe(e.name)
			found, err := e.run(ctx, opts)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", e.name, err)
			}
			findings = append(findings, found...)
		}
		if err := bar.Add(1); err != nil {
			return nil, err
		}
	}
	return findings, nil
}

// A timer takes one round's figure.
type timer func() (float64, error)

// alternate returns each timer's figures. They take turns, and another starts
// each round, so that a slow spell of the machine falls on all alike.
func alternate(rounds int, timers ...timer) ([][]float64, error) {
	figures := make([][]float64, len(timers))
	for round := range rounds {
		for turn := range timers {
			i := (round + turn) % len(timers)
			figure, err := timers[i]()
			if err != nil {
				return nil, err
			}
			figures[i] = append(figures[i], figure)
		}
	}
	return figures, nil
}

func write(out io.Writer, opts options, findings []finding) error {
	t := harness.NewTable(table.Row{"What", "Unit", "Measured", "Baseline", "Ratio", "Goal", "Verdict"}, 2)
	for _, f := range findings {
		var ratios []float64
		for round, ours := range f.ours {
			ratios = append(ratios, ours/f.baseline[round])
		}
		ratio := harness.SpreadOf(ratios)
		t.AppendRow(table.Row{
			f.what, f.unit, harness.SpreadOf(f.ours).Text(""), harness.SpreadOf(f.baseline).Text(""),
			ratio.Text("x"), fmt.Sprintf("%gx", f.goal), harness.Verdict(ratio.Median <= f.goal),
		})
	}
	_, err := fmt.Fprintf(out, `%s

- Medians of %d alternating rounds (lowest to highest). A ratio is taken within each round, and lower is better.
- A round's young pause is the median of many, each brought on by an eden full of garbage. serialgc's is from `+"`Stats`"+`, and HotSpot's from `+"`-Xlog:gc`"+`.
- In a full pause every object moves, in a heap of three times the live data.
`, t.RenderMarkdown(), opts.rounds)
	return err
}
