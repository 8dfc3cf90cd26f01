package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/serialgc/serialgc/bench/internal/harness"
	"github.com/serialgc/serialgc/gclog"
)

const (
	megabyte = 1 << 20

	// The collections in each log. The large one stays just under the 100,000 past
	// which report makes no predictions, and so has less to do.
	smallLog, largeLog = 100, 98_000
)

// A trial is a command line to time, and a description of its input.
type trial struct{ line, input string }

// serialgc is the command, with the directory that it works in.
type serialgc struct{ executable, dir string }

func (s serialgc) run(ctx context.Context, line string) (harness.Run, error) {
	return harness.Measure(ctx, s.dir, append([]string{s.executable}, strings.Fields(line)...))
}

// prepare writes the logs, and returns the trials.
func (s serialgc) prepare(ctx context.Context, collections int) ([]trial, error) {
	small, err := s.writeLog(ctx, "small.log", smallLog)
	if err != nil {
		return nil, err
	}
	large, err := s.writeLog(ctx, "large.log", collections)
	if err != nil {
		return nil, err
	}
	trials := []trial{
		{"sizes -Xmx16m", "a small heap"},
		{"sizes -Xms31g -Xmx31g", "a large heap"},
		{"flags", "none"},
		{"run list 100", "100 strings"},
		{"run -XX:+UseSerialGC -Xms144m -Xmx144m gcbench 18", "48 MB live"},
	}
	for _, line := range []string{"summary %s", "report %s -o report.html", "predict %s -Xms64m -Xmx64m", "tune %s"} {
		trials = append(trials, trial{fmt.Sprintf(line, "small.log"), small}, trial{fmt.Sprintf(line, "large.log"), large})
	}
	return trials, nil
}

// writeLog runs a workload for about so many collections, and describes its log.
func (s serialgc) writeLog(ctx context.Context, name string, collections int) (string, error) {
	// The smallest eden there is, of 64 KB, makes a long log soonest. With 1 MB
	// live, queue allocates 3 MB more than its second number.
	const collectionsPerMB, setupMB = 16, 3
	line := fmt.Sprintf("run -XX:+UseSerialGC -Xms32m -Xmx32m -Xmn192k -Xlog:gc*,gc+age=trace:file=%s::filecount=0 queue 1,%d", name, collections/collectionsPerMB-setupMB)
	if _, err := s.run(ctx, line); err != nil {
		return "", err
	}
	path := filepath.Join(s.dir, name)
	var logged int
	if _, err := harness.EachEvent(path, func(e *gclog.Event) {
		if e.Kind == gclog.Young || e.Kind == gclog.Full {
			logged++
		}
	}); err != nil {
		return "", err
	}
	file, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%d collections, %.1f MB", logged, float64(file.Size())/megabyte), nil
}
