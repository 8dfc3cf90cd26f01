// Bench runs the workloads of "serialgc run" against twins on HotSpot Serial
// and on Go's own heap, and prints how they compare.
//
//	go -C bench run . --help
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

const defaultRounds = 3

type options struct {
	quick     bool
	rounds    int
	javas     []string
	workloads []string
}

func main() { harness.Main("bench", newCommand().ExecuteContext) }

func newCommand() *cobra.Command {
	var opts options
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Compare serialgc with HotSpot Serial and with Go's own heap",
		Long: `Compare serialgc with HotSpot Serial and with Go's own heap.

A missed target or a missing peer is reported, and is no failure. A run that
fails, or prints other results than its twins, is.`,
		Example: `  go -C bench run . --quick
  go -C bench run . --java "$JDK25/bin/java" --java "$JDK17/bin/java"
  go -C bench run . --workload cache,graph --rounds 7 --json`,
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := benchmark(cmd.Context(), opts)
			if err != nil {
				return err
			}
			if asJSON {
				encoder := json.NewEncoder(cmd.OutOrStdout())
				encoder.SetIndent("", "  ")
				return encoder.Encode(r)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), r.markdown())
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.quick, "quick", false, "use small sizes, and time Go's slower setting only once")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object instead of tables")
	flags.IntVar(&opts.rounds, "rounds", defaultRounds, "how often each contestant runs each workload")
	flags.StringArrayVar(&opts.javas, "java", []string{"java"}, "a JDK's java `EXECUTABLE`, by absolute path or on PATH; repeatable")
	flags.StringSliceVar(&opts.workloads, "workload", workloadNames(), "the `NAMES` of the workloads to run")
	return cmd
}

func benchmark(ctx context.Context, opts options) (_ *report, err error) {
	if opts.rounds < 1 {
		return nil, fmt.Errorf("--rounds is %d; give 1 or more", opts.rounds)
	}
	workloads, err := chooseWorkloads(ctx, opts.workloads, opts.quick)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "serialgc-bench-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	bar := newProgress(len(workloads) * opts.rounds)
	defer func() { err = errors.Join(err, bar.Finish()) }()
	bar.Describe("building")
	contestants, missing, err := buildContestants(ctx, scratch, opts.javas)
	if err != nil {
		return nil, err
	}

	race := race{contestants: contestants, scratch: scratch, rounds: opts.rounds, dropSlowerGo: opts.quick, bar: bar}
	var results []result
	for _, w := range workloads {
		entries, err := race.run(ctx, w)
		if err != nil {
			return nil, err
		}
		results = append(results, compare(w, entries))
	}
	return newReport(opts, contestants, missing, results), nil
}
