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
		if w.admits(c) {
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
			r.bar.Describe(fmt.Sprintf("%-9s %-23s %-17s", w.Table, w.place(), e.Name))
			timeout := r.timeout
			if enough := patience(e, entries, w); round == 0 && enough > 0 {
				timeout = min(timeout, enough)
			}
			figures, output, err := r.measureInTime(ctx, e.contestant, w, timeout)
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
			dropBeatenCollectors(entries)
		}
		if err := r.bar.Add(1); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func (r race) measureInTime(ctx context.Context, c contestant, w workload, timeout time.Duration) (sample, string, error) {
	if r.touch != "" {
		if _, err := harness.Measure(ctx, r.scratch, []string{r.touch, fmt.Sprint(w.touchedMB())}); err != nil {
			return nil, "", err
		}
	}
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, timedOut)
		defer cancel()
	}
	return measure(ctx, c, w, r.scratch)
}

// touchedMB is about the most memory that a contestant takes for w.
func (w workload) touchedMB() int64 {
	if w.HeapBytes == 0 { // an unbounded JVM takes several times the live data
		return min(8*w.LiveBytes/megabyte, 5000) + 256
	}
	return w.HeapBytes/megabyte*5/4 + 128
}
