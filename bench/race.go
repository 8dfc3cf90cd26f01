package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// A race runs workloads on all contestants, one process at a time.
type race struct {
	contestants []contestant
	scratch     string
	touch       string // the program that readies the machine's memory, if any
	rounds      int
	timeout     time.Duration // of one run; none if 0
	lenient     bool          // a failure takes its contestant out, and the race goes on
	bar         *progressbar.ProgressBar
}

var newProgress = harness.NewProgress

// run measures w. The contestants take turns, and another starts each round, so
// that a slow spell of the machine falls on all alike. All must print the same.
func (r race) run(ctx context.Context, w workload) ([]entry, error) {
	var entries []entry
	for _, c := range r.contestants {
		// Without a limit, Go would want twice the live data of a large heap.
		if c.Team != goTeam || c.limited || w.Heap != large {
			entries = append(entries, entry{contestant: c})
		}
	}
	var firstName, firstOutput string
	for round := range r.rounds {
		for turn := range entries {
			e := &entries[(round+turn)%len(entries)]
			if !e.racing() {
				continue
			}
			r.bar.Describe(fmt.Sprintf("%-23s %-12s", w.place(), e.Name))
			figures, output, err := r.measureInTime(ctx, e.contestant, w)
			switch {
			case r.lenient && errors.As(err, &e.Failure):
				continue
			case err != nil:
				return nil, fmt.Errorf("%s on %s: %w", w.title, e.Name, err)
			case firstName == "":
				firstName, firstOutput = e.Name, output
			case output != firstOutput:
				return nil, fmt.Errorf("the results of %s differ. %s printed:\n%s\n%s printed:\n%s",
					w.title, firstName, firstOutput, e.Name, output)
			}
			e.Samples = append(e.Samples, figures)
		}
		if round == 0 {
			dropLosingGo(entries, w)
		}
		if err := r.bar.Add(1); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func (r race) measureInTime(ctx context.Context, c contestant, w workload) (sample, string, error) {
	if r.touch != "" {
		if _, err := harness.Measure(ctx, r.scratch, []string{r.touch, fmt.Sprint(w.HeapBytes/megabyte*5/4 + 128)}); err != nil {
			return nil, "", err
		}
	}
	if r.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.timeout, timedOut)
		defer cancel()
	}
	return measure(ctx, c, w, r.scratch)
}

// dropLosingGo leaves Go the faster of the settings that kept to w's memory, or
// if none did, the one with the limit.
func dropLosingGo(entries []entry, w workload) {
	var winner *entry
	for i := range entries {
		if e := &entries[i]; e.Team == goTeam && e.racing() && !e.exceeds(w) && (winner == nil || e.median(wallTime) < winner.median(wallTime)) {
			winner = e
		}
	}
	for i := range entries {
		if e := &entries[i]; e.Team == goTeam {
			e.Dropped = e != winner && (winner != nil || !e.limited)
		}
	}
}
