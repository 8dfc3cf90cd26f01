// Tuning measures how well "serialgc predict" and "serialgc tune" do on real
// programs.
//
//	go -C bench run ./tuning --help
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

func main() { harness.Main("tuning", newCommand().ExecuteContext) }

func newCommand() *cobra.Command {
	l := &lab{javas: map[int]*string{}}
	root := &cobra.Command{
		Use:   "tuning",
		Short: "Measure how well serialgc predicts and tunes",
		Long: `Measure how well serialgc predicts and tunes.

Runs are kept in the data directory and are not repeated, so any command can be
interrupted and started again. The Java programs are Debian's:

  apt-get install ` + debianPackages,
		Example: `  go -C bench run ./tuning measure --data "$DATA" --java17 "$JDK17/bin/java" \
      --java21 "$JDK21/bin/java" --java25 "$JDK25/bin/java"
  go -C bench run ./tuning score --data "$DATA" --half fit --verbose`,
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	flags := root.PersistentFlags()
	flags.StringVar(&l.data, "data", "", "the `DIRECTORY` that keeps logs and results")
	flags.StringVar(&l.chosen.half, "half", "", "only the programs of this `HALF`: fit or held-out")
	flags.StringSliceVar(&l.chosen.names, "program", nil, "only the programs with these `NAMES`")
	flags.StringVar(&l.jars, "jars", "/usr/share/java", "the `DIRECTORY` of the Java programs")
	flags.StringVar(&l.serialgc, "serialgc", "", "the `EXECUTABLE` that predicts and tunes (default: build it)")
	flags.IntVar(&l.budget.Limit, "limit", 0, fmt.Sprintf("stop after `N` new runs, with status %d if more remain", harness.StatusUnfinished))
	for _, jdk := range []int{17, 21, 25} {
		l.javas[jdk] = flags.String(fmt.Sprint("java", jdk), "", fmt.Sprintf("the java `EXECUTABLE` of JDK %d", jdk))
	}

	add := func(name, short string, run func(context.Context) error) *cobra.Command {
		cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) (err error) {
			l.out, l.progress = cmd.OutOrStdout(), cmd.ErrOrStderr()
			if l.programs, err = l.chosen.programs(); err != nil {
				return err
			}
			if l.data == "" {
				return errors.New("name a directory for logs and results with --data")
			}
			if l.data, err = filepath.Abs(l.data); err != nil {
				return err
			}
			if err := os.MkdirAll(l.data, 0o777); err != nil {
				return err
			}
			return run(cmd.Context())
		}}
		root.AddCommand(cmd)
		return cmd
	}

	var rounds int
	add("measure", "Run each program under 15 settings, and write "+casesName, func(ctx context.Context) error {
		if rounds < 1 {
			return fmt.Errorf("--runs is %d; give 1 or more", rounds)
		}
		return l.measure(ctx, rounds)
	}).Flags().IntVar(&rounds, "runs", 5, "how often to run each setting")
	add("grid", "Find each program's best of 40 settings", l.grid)

	var scoring scoreOptions
	score := add("score", "Compare predictions with the measured cases", func(ctx context.Context) error { return l.score(ctx, scoring) }).Flags()
	score.StringVar(&scoring.cases, "cases", "", "the `FILE` of cases (default: "+casesName+" in the data directory)")
	score.BoolVar(&scoring.verbose, "verbose", false, "list every case")
	score.BoolVar(&scoring.noAges, "no-ages", false, "take the gc,age lines out of the logs first")

	add("advice", "Run what tune recommends against the base flags and the grid's best", l.advice)
	add("speed", "Time predict and tune on a log of 10,000 collections", l.speed)
	return root
}
