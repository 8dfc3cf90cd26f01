// Commands times each command of serialgc on a small and a large input.
//
//	go -C bench run ./commands --help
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

type options struct {
	serialgc    string
	rounds      int
	collections int // in the large log, roughly
}

func main() { harness.Main("commands", newCommand().ExecuteContext) }

func newCommand() *cobra.Command {
	var opts options
	cmd := &cobra.Command{
		Use:           "commands",
		Short:         "Time each command of serialgc on a small and a large input",
		Example:       "  go -C bench run ./commands\n  go -C bench run ./commands --collections 10000 --rounds 9",
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if opts.rounds < 1 {
				return fmt.Errorf("--rounds is %d; give 1 or more", opts.rounds)
			}
			if opts.collections < smallLog {
				return fmt.Errorf("--collections is %d; give %d or more", opts.collections, smallLog)
			}
			return harness.InScratch(func(dir string) error { return benchmark(cmd.Context(), opts, dir, cmd.OutOrStdout()) })
		},
	}
	cmd.Flags().StringVar(&opts.serialgc, "serialgc", "", "the `EXECUTABLE` to measure (default: build it)")
	cmd.Flags().IntVar(&opts.rounds, "rounds", 5, "how often each command line runs")
	cmd.Flags().IntVar(&opts.collections, "collections", largeLog, "about how many collections the large log has")
	return cmd
}

func benchmark(ctx context.Context, opts options, dir string, out io.Writer) error {
	executable, err := harness.Serialgc(ctx, opts.serialgc, dir)
	if err != nil {
		return err
	}
	s := serialgc{executable, dir}
	trials, err := s.prepare(ctx, opts.collections)
	if err != nil {
		return err
	}

	bar := harness.NewProgress(opts.rounds * len(trials))
	millis, peaks := make([][]float64, len(trials)), make([][]int64, len(trials))
	for range opts.rounds {
		for i, t := range trials {
			bar.Describe(t.line)
			run, err := s.run(ctx, t.line)
			if err != nil {
				return err
			}
			millis[i], peaks[i] = append(millis[i], harness.Millis(run.Wall)), append(peaks[i], run.PeakRSS)
			if err := bar.Add(1); err != nil {
				return err
			}
		}
	}

	results := harness.NewTable(table.Row{"Command", "Input", "Wall ms", "RSS MB"}, 2)
	for i, t := range trials {
		rss := harness.Absent
		if peak := slices.Max(peaks[i]); peak > 0 {
			rss = fmt.Sprintf("%.0f", float64(peak)/megabyte)
		}
		results.AppendRow(table.Row{"`" + t.line + "`", t.input, harness.SpreadOf(millis[i]).Text(""), rss})
	}
	_, err = fmt.Fprintf(out, "%s\n\nTimes are medians of %d rounds (lowest to highest), and RSS is the highest. "+
		"RSS is known only on Linux, and only above that of the measuring program.\n", results.RenderMarkdown(), opts.rounds)
	return err
}
