// Planted measures how many mistakes "serialgc vet" finds. It plants them mechanically, one at
// a time, and counts those with which the package's tests then print "stale reference".
// The source on disk is never changed.
//
//	go -C bench run ./planted --help
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

type options struct {
	root, data   string
	limit, batch int
	cached       bool
}

func main() { harness.Main("planted", newCommand().ExecuteContext) }

func newCommand() *cobra.Command {
	var opts options
	cmd := &cobra.Command{
		Use:           "planted",
		Short:         "Plant mistakes, and count how many of those that go stale serialgc vet finds",
		Example:       "  go -C bench run ./planted --data verdicts\n  go -C bench run ./planted --data verdicts --cached",
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case opts.limit < 0:
				return fmt.Errorf("--limit is %d; give 1 or more, or 0 for all", opts.limit)
			case opts.batch < 1:
				return fmt.Errorf("--batch is %d; give 1 or more", opts.batch)
			case opts.cached && opts.data == "":
				return errors.New("--cached needs the --data of an earlier run")
			}
			return harness.InScratch(func(dir string) error { return measure(cmd.Context(), opts, targets, dir, cmd.OutOrStdout()) })
		},
	}
	cmd.Flags().StringVar(&opts.data, "data", "", "the `DIR` that keeps the tests' verdicts, so that a run can resume (default: keep none)")
	cmd.Flags().BoolVar(&opts.cached, "cached", false, "run no tests, only the checker on the mutants that have a verdict")
	cmd.Flags().IntVar(&opts.limit, "limit", 0, "take only the first `N` candidates of a fixed shuffle (default: all)")
	cmd.Flags().IntVar(&opts.batch, "batch", 150, "how many mutants share an executable; 1 builds each as the checker sees it")
	cmd.Flags().StringVar(&opts.root, "root", "..", "the `DIR` of the source in which to plant")
	return cmd
}

func measure(ctx context.Context, opts options, targets []target, scratch string, out io.Writer) error {
	subjects, err := load(ctx, opts.root, targets)
	if err != nil {
		return err
	}
	var mutants []*mutant
	for _, s := range subjects {
		mutants = append(mutants, mutantsOf(s)...)
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(mutants), func(i, j int) { mutants[i], mutants[j] = mutants[j], mutants[i] })
	if opts.limit > 0 {
		mutants = mutants[:min(opts.limit, len(mutants))]
	}
	if opts.data == "" {
		opts.data = scratch
	}
	l, err := openLedger(opts.data, mutants)
	if err != nil {
		return err
	}
	if !opts.cached {
		if err := l.judge(ctx, mutants, opts.batch, scratch); err != nil {
			return err
		}
	}
	return report(ctx, subjects, mutants, l, out)
}
