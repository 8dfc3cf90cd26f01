package harness

import (
	"context"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// OutOfMemory matches what a program prints when its heap is too small.
var OutOfMemory = regexp.MustCompile(`(?i)out ?of ?memory`)

// A Run is what a measured program printed, and what it cost.
type Run struct {
	Stdout, Stderr string
	Wall           time.Duration
	PeakRSS        int64 // in bytes; 0 if unknown
}

// Measure runs argv in dir, with env added to a clean environment. The caller
// must stay smaller than the program, or PeakRSS is unknown.
func Measure(ctx context.Context, dir string, argv []string, env ...string) (Run, error) {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(CleanEnvironment(), env...), &stdout, &stderr
	cmd.WaitDelay = OrphanDelay

	start := time.Now()
	err := cmd.Run()
	run := Run{Wall: time.Since(start), Stdout: stdout.String(), Stderr: stderr.String()}
	if err != nil {
		// The JVM explains a failed start on stdout.
		return run, CommandError(cmd, err, run.Stdout+run.Stderr)
	}
	if bytes, ok := peakRSS(cmd.ProcessState); ok {
		run.PeakRSS = bytes
	}
	return run, nil
}
