package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// logName is relative, because a colon in a path would end the -Xlog field.
const logName = "gc.log"

// measure runs w once on c, in a directory that c may litter, and returns the
// figures and the output.
func measure(ctx context.Context, c contestant, w workload, scratch string) (sample, string, error) {
	dir, err := os.MkdirTemp(scratch, "run-")
	if err != nil {
		return nil, "", err
	}
	argv, env := c.invocation(w)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(harness.CleanEnvironment(), env...), &stdout, &stderr
	cmd.WaitDelay = harness.OrphanDelay

	start := time.Now()
	err = cmd.Run()
	wall := time.Since(start)
	if err != nil {
		// The JVM explains a failed start on stdout.
		return nil, "", harness.CommandError(cmd, err, stdout.String()+stderr.String())
	}

	figures := sample{}
	if c.logsPauses() {
		log, err := os.ReadFile(filepath.Join(dir, logName))
		if err != nil {
			return nil, "", err
		}
		if figures, err = sumPauses(string(log)); err != nil {
			return nil, "", err
		}
	}
	figures[wallTime] = float64(wall) / float64(time.Millisecond)
	if bytes, ok := peakRSS(cmd.ProcessState); ok {
		figures[peakMemory] = float64(bytes)
	}
	return figures, stdout.String(), nil
}
