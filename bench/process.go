package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// A failure is a way to lose a race, as opposed to a fault that spoils it.
type failure string

const (
	outOfMemory failure = "out of memory"
	timedOut    failure = "timed out"
)

func (f failure) Error() string { return string(f) }

// measure runs w once on c, in a directory that c may litter, and returns the
// figures and the output.
func measure(ctx context.Context, c contestant, w workload, scratch string) (sample, string, error) {
	dir, err := os.MkdirTemp(scratch, "run-")
	if err != nil {
		return nil, "", err
	}
	argv, env := c.invocation(w)
	var run harness.Run
	start := func() (err error) {
		run, err = harness.Measure(ctx, dir, argv, env...)
		return err
	}
	if w.Table == oneCore {
		err = harness.OnOneCore(start)
	} else {
		err = start()
	}
	switch {
	case err != nil && harness.OutOfMemory.MatchString(run.Stderr):
		return nil, "", errors.Join(outOfMemory, err)
	case err != nil:
		return nil, "", errors.Join(context.Cause(ctx), err)
	}

	figures := sample{}
	switch log := filepath.Join(dir, harness.LogName); {
	case c.Team.logsAsSerial():
		figures, err = sumPauses(log)
	case c.Team.onJVM():
		figures, err = sumJVMPauses(log)
	}
	if err != nil {
		return nil, "", err
	}
	figures[wallTime] = harness.Millis(run.Wall)
	if run.PeakRSS > 0 {
		figures[peakMemory] = float64(run.PeakRSS)
	}
	return figures, run.Stdout, nil
}
