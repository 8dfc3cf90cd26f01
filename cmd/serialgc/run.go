package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/internal/workload"
)

const runExamples = `  serialgc run -Xmx256m -Xlog:gc index "$(go env GOROOT)/src"
  serialgc run -Xms20m -Xmx20m -Xmn10m '-Xlog:gc*' list 1000000
  serialgc run binarytrees 18 -Xmx128m -Xlog:gc:file=gc.log
  serialgc run --json gcbench`

// A runResult is what run prints with --json, also when it fails.
type runResult struct {
	Workload       string  `json:"workload"`
	Argument       string  `json:"argument"`
	Output         string  `json:"output"`
	YoungPauses    int     `json:"young_pauses"`
	FullPauses     int     `json:"full_pauses"`
	YoungPauseMS   float64 `json:"young_pause_ms"`
	FullPauseMS    float64 `json:"full_pause_ms"`
	TotalPauseMS   float64 `json:"total_pause_ms"`
	LongestPauseMS float64 `json:"longest_pause_ms"`
	Allocated      int64   `json:"allocated"`
	Promoted       int64   `json:"promoted"`
	MaxHeap        int64   `json:"max_heap"`
	OutOfMemory    bool    `json:"out_of_memory"`
	Error          string  `json:"error,omitempty"`
}

func newRunCommand(asJSON *bool) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run [heap flags] WORKLOAD [ARG]",
		Short:   "Run a sample program on a real heap",
		Long:    "Run a sample program on a real heap.\n\nWorkloads:\n" + workloadTable() + "\n\n" + heapFlagsHelp,
		Example: runExamples,
	}
	return withHeapFlags(cmd, takesOperands, func(line heapLine, err error) error {
		var result runResult
		if err == nil {
			result, err = runWorkload(cmd, line, *asJSON)
		}
		if !*asJSON {
			return err
		}
		if err != nil {
			result.Error = err.Error()
		}
		return errors.Join(err, json.NewEncoder(cmd.OutOrStdout()).Encode(result))
	})
}

// runGrace is how long an interrupted workload has to reach a safepoint and close its log.
const runGrace = 2 * time.Second

// runWorkload connects a run to the command's outputs and to Ctrl-C.
func runWorkload(cmd *cobra.Command, line heapLine, asJSON bool) (runResult, error) {
	ctx, stop := untilInterrupted(cmd)
	defer stop()
	status := newStatusLine(cmd.ErrOrStderr())
	defer status.close()
	config := &line.config
	logsToStderr := slices.ContainsFunc(config.Log, func(option string) bool { return strings.Contains(option, "stderr") })
	if logsToStderr || !asJSON && isPipe(cmd.OutOrStdout()) {
		status.close() // text may reach the terminal by a way that does not erase the line first
	}

	var output strings.Builder
	out := status.above(cmd.OutOrStdout())
	log := out
	if asJSON {
		out, log = &output, status.above(cmd.ErrOrStderr())
	}
	if len(config.Log) > 0 { // a LogWriter alone would turn logging on
		config.LogWriter = log
	}
	return await(ctx, runGrace, func() (result runResult, err error) {
		err = result.run(ctx, line, out, status)
		result.Output = output.String()
		return result, err
	})
}

// run runs the workload that the line names, and fills in r as it goes.
func (r *runResult) run(ctx context.Context, line heapLine, out io.Writer, status *statusLine) error {
	w, argument, err := chooseWorkload(line.operands)
	if err != nil {
		return err
	}
	r.Workload, r.Argument = w.Name, argument
	program, err := w.Prepare(argument)
	if err != nil {
		return fmt.Errorf("%s %s: %w", w.Name, w.Argument, err)
	}
	heap, err := serialgc.New(line.config)
	if err != nil {
		return err
	}
	status.follow(func() string { return w.Name + ": " + describeHeap(heap.Stats()) })
	err = heap.DoContext(ctx, func(m *serialgc.Mutator) error { return program(ctx, m, out) })
	if errors.Is(err, context.Canceled) {
		err = context.Cause(ctx)
	}
	stats := heap.Stats()
	r.record(stats)
	if r.OutOfMemory = errors.Is(err, serialgc.ErrOutOfMemory); r.OutOfMemory {
		err = explainOutOfMemory(err, stats, line.selfTuning(), w.Argument)
	}
	return errors.Join(err, heap.Close())
}

func describeHeap(s serialgc.Stats) string {
	return fmt.Sprintf("%s allocated, %s in use, %d young and %d full pauses",
		roundSize(s.Allocated), roundSize(s.Used()), s.YoungCollections, s.FullCollections)
}

func (r *runResult) record(s serialgc.Stats) {
	r.YoungPauses, r.FullPauses = s.YoungCollections, s.FullCollections
	r.YoungPauseMS, r.FullPauseMS = milliseconds(s.YoungPause), milliseconds(s.FullPause)
	r.TotalPauseMS, r.LongestPauseMS = milliseconds(s.YoungPause+s.FullPause), milliseconds(s.LongestPause)
	r.Allocated, r.Promoted, r.MaxHeap = s.Allocated, s.Promoted, s.MaxHeap
}

func chooseWorkload(operands []string) (w workload.Workload, argument string, err error) {
	if len(operands) == 0 {
		return w, "", fmt.Errorf("name a workload:\n%s", workloadTable())
	}
	i := slices.IndexFunc(workload.All, func(w workload.Workload) bool { return w.Name == operands[0] })
	if i < 0 {
		return w, "", fmt.Errorf("there is no workload %q; choose one of:\n%s", operands[0], workloadTable())
	}
	switch w = workload.All[i]; {
	case len(operands) > 2:
		return w, "", fmt.Errorf("%s takes one argument, %s, but got %q", w.Name, w.Argument, operands[1:])
	case len(operands) == 2:
		return w, operands[1], nil
	case w.Default == "":
		return w, "", fmt.Errorf("%s needs an argument: serialgc run %[1]s %s", w.Name, w.Argument)
	}
	return w, w.Default, nil
}

func workloadTable() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, w := range workload.All {
		if w.Default == "" {
			fmt.Fprintf(table, "  %s %s\t%s\n", w.Name, w.Argument, w.Summary)
		} else {
			fmt.Fprintf(table, "  %s [%s]\t%s (default %s)\n", w.Name, w.Argument, w.Summary, w.Default)
		}
	}
	_ = table.Flush() // a Builder cannot fail
	return strings.TrimSuffix(text.String(), "\n")
}
