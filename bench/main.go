// Bench runs the workloads of "serialgc run" against twins on HotSpot's
// collectors and on Go's own heap, and prints how they compare.
//
//	go -C bench run . --help
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

type options struct {
	rounds, limit          int
	timeout                time.Duration
	data, serialgc         string
	javas, tables          []string
	workloads, heaps, fits []string
}

func main() { harness.Main("bench", newCommand().ExecuteContext) }

func newCommand() *cobra.Command {
	var opts options
	var quick, asJSON bool
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Compare serialgc with HotSpot's collectors and with Go's own heap",
		Long: `Compare serialgc with HotSpot's collectors and with Go's own heap.

Tables:
  same-heap  both policies, Serial, Parallel, G1 and Go, all in the same memory
  no-flags   serialgc, the JVM and Go as they come; --fit makes no difference
  one-core   as same-heap, with each held to one processor (Linux only)
  held-out   both policies, on programs that are not for tuning (usual heaps)

Each table, workload, heap and fit is a cell. A small heap has 16 to 32 MB, a
usual one up to about 128 MB live, and a large one about 4 GB. A roomy heap is 3
times the live data, and a tight one 1.7 times.

A missed target, a missing peer and a run that is out of memory or of time are
reported, and are no failure. A run that fails otherwise, or prints other results
than its twins, is.`,
		Example: `  go -C bench run . --quick
  go -C bench run . --java "$JDK25/bin/java" --heap small,usual,large --data "$DATA"
  go -C bench run . --table one-core,held-out --rounds 1
  go -C bench run . --workload cache,graph --fit tight --rounds 7 --json`,
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if quick {
				opts.heaps, opts.fits = []string{string(small)}, []string{string(roomy)}
				if !cmd.Flags().Changed("rounds") {
					opts.rounds = 1
				}
				if !cmd.Flags().Changed("table") {
					opts.tables = []string{string(sameHeap)}
				}
			}
			return benchmark(cmd.Context(), opts, cmd.OutOrStdout(), asJSON)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&quick, "quick", false, "run only the small, roomy heap, by default for one round of same-heap")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object, with every run, instead of tables")
	flags.IntVar(&opts.rounds, "rounds", 3, "how often each contestant runs each cell")
	flags.StringArrayVar(&opts.javas, "java", []string{"java"}, "a JDK's java `EXECUTABLE`, by absolute path or on PATH; repeatable")
	flags.StringSliceVar(&opts.tables, "table", []string{string(sameHeap), string(noFlags)}, "the `TABLES`: same-heap, no-flags, one-core, held-out")
	flags.StringSliceVar(&opts.workloads, "workload", workloadNames(), "the `NAMES` of the workloads to run")
	flags.StringSliceVar(&opts.heaps, "heap", []string{string(small), string(usual)}, "the heap `SIZES`: small, usual, large")
	flags.StringSliceVar(&opts.fits, "fit", []string{string(roomy), string(tight)}, "the `FITS`: roomy, tight")
	flags.DurationVar(&opts.timeout, "timeout", 120*time.Second, "the longest `TIME` of one run, such as 90s")
	flags.StringVar(&opts.data, "data", "", "a `DIRECTORY` that keeps builds and finished cells, which are not repeated")
	flags.IntVar(&opts.limit, "limit", 0, fmt.Sprintf("stop after `N` new cells, with status %d if more remain", harness.StatusUnfinished))
	flags.StringVar(&opts.serialgc, "serialgc", "", "the `EXECUTABLE` to measure (default: build it)")
	cmd.MarkFlagsMutuallyExclusive("quick", "heap")
	cmd.MarkFlagsMutuallyExclusive("quick", "fit")
	return cmd
}

func (o options) check() error {
	switch {
	case o.rounds < 1:
		return fmt.Errorf("--rounds is %d; give 1 or more", o.rounds)
	case o.timeout <= 0:
		return fmt.Errorf("--timeout is %v; give a time such as 90s", o.timeout)
	case o.limit < 0:
		return fmt.Errorf("--limit is %d; give 1 or more", o.limit)
	case o.limit > 0 && o.data == "":
		return errors.New("--limit would lose its cells; name a directory for them with --data")
	}
	return nil
}

func benchmark(ctx context.Context, opts options, out io.Writer, asJSON bool) error {
	workloads, err := chooseWorkloads(opts)
	if err := errors.Join(opts.check(), err); err != nil {
		return err
	}
	var r *report
	err = harness.InScratch(func(scratch string) (err error) {
		r, err = runMatrix(ctx, opts, workloads, scratch)
		return err
	})
	if err != nil {
		return err
	}
	if asJSON {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(r.document())
	} else {
		_, err = fmt.Fprint(out, r.markdown())
	}
	if err == nil && r.remaining > 0 {
		return harness.ErrLimit
	}
	return err
}
