package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os/signal"
	"slices"
	"syscall"
	"text/tabwriter"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/internal/tune"
	"github.com/serialgc/serialgc/internal/tune/trial"
)

// A searchResult is what tune prints with --json after it has run a command.
type searchResult struct {
	recommendation
	Confirmed   bool         `json:"confirmed"`
	Interrupted bool         `json:"interrupted"`
	Measured    figuresJSON  `json:"measured"`
	Starting    *figuresJSON `json:"starting"`
	Runs        []trialJSON  `json:"runs"`
}

type trialJSON struct {
	Flags    []string `json:"flags"`
	Starting bool     `json:"starting"`
	Failure  string   `json:"failure,omitempty"`
	figuresJSON
}

func tuneCommand(cmd *cobra.Command, line heapLine, request trial.Request, asJSON bool) error {
	request.Progress = io.Discard
	if isTerminal(cmd.ErrOrStderr()) {
		request.Progress = cmd.ErrOrStderr()
	}
	ctx, stop := untilInterrupted(cmd)
	defer stop()
	if !signal.Ignored(syscall.SIGHUP) { // a closing terminal does not reach the command's own process group
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
	}
	o, err := trial.Search(ctx, request)
	if err != nil {
		return err
	}
	if !o.Ours {
		line.dropSelfTuning(cmd.ErrOrStderr())
	}
	for i, t := range o.Trials {
		if t.Output != "" {
			fmt.Fprintf(cmd.ErrOrStderr(), "Warning: run %d %s.%s\n", i+1, t.Failure, t.Output)
		}
	}
	result := searchResultOf(o, request.Goal)
	if asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(result)
	}
	fmt.Fprintln(request.Progress)
	printOutcome(cmd.OutOrStdout(), o, &result.recommendation)
	return nil
}

func searchResultOf(o *trial.Outcome, goal tune.Goal) searchResult {
	r := searchResult{
		recommendation: recommendation{
			Flags: pasteable(o.Flags, o.Ours), Verdict: verdictWords[o.Verdict].key, Reason: o.Reason,
			Leak: o.Summary.Leak(), Notes: append(append([]string{}, o.Notes...), imposedNotes(o.Summary)...),
		},
		Confirmed: o.Confirmed, Interrupted: o.Interrupted, Measured: jsonOf(o.Measured),
	}
	if o.Starting != nil {
		r.Starting = new(jsonOf(*o.Starting))
		r.noteGrowth(goal, o.Measured.PeakCommitted, o.Starting.PeakCommitted)
	}
	if gains := slices.Sorted(slices.Values(o.Gains)); len(gains) > 0 {
		last := len(gains) - 1
		r.Gain, r.GainRange = new((gains[last/2]+gains[len(gains)/2])/2), &[2]float64{gains[0], gains[last]}
	}
	for _, t := range o.Trials {
		r.Runs = append(r.Runs, trialJSON{append([]string{}, t.Flags...), t.Starting, t.Failure, jsonOf(t.Figures)})
	}
	return r
}

func printOutcome(out io.Writer, o *trial.Outcome, r *recommendation) {
	headline := verdictWords[o.Verdict].headline
	switch {
	case o.Interrupted:
		headline = "Interrupted after " + english.Plural(len(o.Trials), "run", "") + ". The best so far:"
	case o.Verdict == tune.Unreachable && !o.Changed:
		headline = "No flags meet the goal. The starting ones are:"
	case o.Verdict == tune.Keep:
		headline = "Keep the starting flags:"
	}
	r.print(out, headline)
	r.printGain(out, "Measured", ", in "+english.Plural(len(o.Gains), "alternating pair", ""))

	var columns []column
	if o.Starting != nil {
		columns = append(columns, columnOf("starting flags", *o.Starting))
	}
	if o.Changed {
		columns = append(columns, columnOf("these flags", o.Measured))
	}
	fmt.Fprintln(out)
	printColumns(out, columns...)

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\n  run\ttotal pause\tlongest\tflags")
	for i, t := range o.Trials {
		total, longest, flags := roundPause(t.Figures.TotalPause), roundPause(t.Figures.LongestPause), oneLine(t.Flags)
		if t.Starting {
			flags = "the starting flags"
		}
		if t.Failure != "" {
			longest = ""
		}
		fmt.Fprintf(table, "  %d\t%s\t%s\t%s\n", i+1, cmp.Or(t.Failure, total), longest, flags)
	}
	_ = table.Flush() // out keeps a failure
	printNotes(out, r.Notes)
}
