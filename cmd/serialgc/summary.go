package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/gclog/parse"
	"github.com/serialgc/serialgc/internal/report"
)

const summaryHelp = `Say what happened in a GC log, and what is wrong.

It reads serialgc's logs and those of HotSpot's Serial collector, plain or gzipped.
The files of a rotated set count as one log, and "-" is stdin.
A log written with -Xlog:gc*,gc+age=trace:file=gc.log gives every figure.`

const summaryExamples = `  serialgc summary gc.log*
  kubectl logs my-pod | serialgc summary - --json`

func newSummaryCommand(asJSON *bool) *cobra.Command {
	return &cobra.Command{
		Use:     "summary LOG...",
		Short:   "Say what happened in a GC log, and what is wrong",
		Long:    summaryHelp,
		Example: summaryExamples,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New(`summary needs a GC log: name a file, or "-" for stdin`)
			}
			out := cmd.OutOrStdout()
			summaries, err := withLogs(cmd, paths, summarize)
			switch {
			case *asJSON && err != nil:
				return err
			case *asJSON:
				return report.WriteJSON(out, summaries)
			}
			for i, summary := range summaries {
				if i > 0 {
					fmt.Fprintln(out)
				}
				fmt.Fprint(out, summary.Text())
			}
			return err
		},
	}
}

// summarize returns the summaries of the logs that can be read, and why the others cannot.
func summarize(logs []*parse.Log) (summaries []*report.Summary, err error) {
	for _, log := range logs {
		summary, refusal := report.Analyze(log, nil)
		if refusal == nil {
			summaries = append(summaries, summary)
		}
		err = errors.Join(err, refusal)
	}
	return summaries, err
}
