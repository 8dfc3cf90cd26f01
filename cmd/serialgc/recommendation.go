package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/serialgc/serialgc/internal/report"
	"github.com/serialgc/serialgc/internal/tune"
)

// A recommendation is what both forms of tune print with --json.
type recommendation struct {
	Flags   []string        `json:"flags"`
	Verdict string          `json:"verdict"`
	Reason  string          `json:"reason"`
	Leak    *report.Finding `json:"leak"`
	Notes   []string        `json:"notes"`

	// The share of total pause that is saved. Both are null when there is nothing to compare.
	Gain      *float64    `json:"gain"`
	GainRange *[2]float64 `json:"gain_range"`
}

var verdictWords = map[tune.Verdict]struct{ key, headline string }{
	tune.Change:      {"change", "Use these flags:"},
	tune.Keep:        {"keep", "Keep the present flags:"},
	tune.Unreachable: {"unreachable", "No flags meet the goal. These come nearest:"},
}

// imposedNotes names the costly collections that are beyond the flags which tune sets.
func imposedNotes(summary *report.Summary) (notes []string) {
	for _, finding := range summary.Imposed() {
		notes = append(notes, finding.Title+", in a heap of any size. "+finding.Evidence+" "+finding.Remedy)
	}
	return notes
}

// noteGrowth warns when the flags fill a limit that the user never chose to fill, as the default -Xmx is.
func (r *recommendation) noteGrowth(goal tune.Goal, committed, before int64) {
	if goal.MaxHeap == 0 && goal.GCShare == 0 && committed > 2*before {
		r.Notes = append(r.Notes, fmt.Sprintf("These flags commit %s, where the program took %s. To spend less, tune within a smaller -Xmx.",
			roundSize(committed), roundSize(before)))
	}
}

// print puts the flags on a line of their own, to be pasted.
func (r *recommendation) print(out io.Writer, headline string) {
	if r.Leak != nil {
		fmt.Fprintf(out, "%s\n\n", wrap(r.Leak.Title+", and no flags cure that. "+r.Leak.Evidence+" "+r.Leak.Remedy))
		fmt.Fprint(out, "What follows holds only for a run as short as this one.\n\n")
	}
	fmt.Fprintf(out, "%s\n\n  %s\n\n%s\n", headline, forShell(r.Flags), wrap(r.Reason))
}

func (r *recommendation) printGain(out io.Writer, label, basis string) {
	if r.Gain == nil {
		return
	}
	change := func(gain float64) string {
		if gain < 0 {
			return fmt.Sprintf("%.0f %% more", -100*gain)
		}
		return fmt.Sprintf("%.0f %% less", 100*gain)
	}
	spread := ""
	if low, high := change(r.GainRange[0]), change(r.GainRange[1]); low != high {
		spread = fmt.Sprintf(" (from %s to %s)", low, high)
	}
	fmt.Fprintf(out, "%s: %s total pause%s%s.\n", label, change(*r.Gain), spread, basis)
}

// pasteable returns flags as they are given to a heap of ours, or else to a JVM.
func pasteable(flags []string, ours bool) []string {
	if ours || slices.Contains(flags, tune.SelectSerial) {
		return append([]string{}, flags...)
	}
	return append([]string{tune.SelectSerial}, flags...)
}
