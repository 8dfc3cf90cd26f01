package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/serialgc/serialgc/gclog/parse"
	"github.com/serialgc/serialgc/internal/report"
	"github.com/serialgc/serialgc/internal/tune"
)

// A result is what came of running the command once.
type result struct {
	run     *tune.Run // of the heap that paused most; nil without a log
	summary *report.Summary
	heaps   int
	noLog   error // why run is nil

	wall    time.Duration
	failure string // why the run is lost, as a predicate; empty if it is not
	output  tail
}

const (
	ranOutOfMemory = "ran out of memory"
	tookTooLong    = "took too long, and was stopped"

	// timeToExit is what a command gets between being asked to stop and being killed.
	timeToExit = 2 * time.Second
)

var outOfMemoryMessage = regexp.MustCompile(`\bOutOfMemoryError\b|\bout of memory\b`)

// runOnce runs command, for at most limit unless that is zero. The function
// environment gives the entries to add, given the option that makes the log.
func runOnce(ctx context.Context, command []string, limit time.Duration, environment func(logOption string) []string) (r result, err error) {
	dir, err := os.MkdirTemp("", "serialgc-tune-")
	if err != nil {
		return r, fmt.Errorf("cannot make a directory for the logs: %w", err)
	}
	defer func() { _ = os.RemoveAll(dir) }() // a leftover is no reason to lose the search
	option, err := logOption(dir)
	if err != nil {
		return r, err
	}
	limited := ctx
	if limit > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	cmd := exec.CommandContext(limited, command[0], command[1:]...)
	cmd.Env = append(os.Environ(), environment(option)...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &r.output, &r.output, timeToExit
	isolate(cmd)
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return r, cmp.Or(ctx.Err(), fmt.Errorf("cannot start the command: %w; name a program and then its arguments, as no shell reads them", err))
	}
	_ = cmd.Wait() // ProcessState and the contexts tell all that matters
	r.wall = time.Since(began)
	stopped := limited.Err() != nil
	sweep(cmd.Process)
	if err := ctx.Err(); err != nil {
		return r, err
	}
	r.noLog = r.readLogs(dir)
	r.judge(cmd.ProcessState, stopped)
	return r, nil
}

func logOption(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil && strings.ContainsAny(dir, `"%`) {
		err = fmt.Errorf(`a log cannot be written to %s, whose name has a " or a %%; set TMPDIR (TMP on Windows) to another directory`, dir)
	}
	return `-Xlog:gc*,gc+age=trace:file="` + filepath.Join(dir, "gc-%p.log") + `"::filecount=0`, err
}

func (r *result) judge(state *os.ProcessState, stopped bool) {
	failed := !state.Success()
	said, looks := outOfMemoryMessage.Match(r.output.bytes), r.run != nil && r.run.OutOfMemory
	switch {
	case stopped:
		r.failure = tookTooLong
	// A JVM exits with 0 when a thread other than the main one dies.
	case failed && (said || looks), said && looks:
		r.failure = ranOutOfMemory
	case failed:
		r.failure = "failed (" + state.String() + ")"
	}
	if r.run != nil && !stopped {
		r.run.OutOfMemory = r.failure == ranOutOfMemory
	}
}

var errNoLog = errors.New("the command wrote no GC log. It must start a JVM of JDK 9 or later that gets " + jvmVariable +
	" and has no -Xlog:disable, or a program that makes its heap from serialgc.ParseFlagsWithEnv")

// readLogs finds the heap that paused most, since a script may start several programs.
func (r *result) readLogs(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var refusal error
	for _, entry := range entries {
		log, err := readFile(filepath.Join(dir, entry.Name()))
		if err != nil && !errors.Is(err, parse.ErrNoLog) {
			refusal = fmt.Errorf("the command's log cannot be used: %w", err)
		}
		for _, run := range log.Runs {
			if r.heaps++; r.run == nil || cmp.Or(cmp.Compare(run.Figures.TotalPause, r.run.Figures.TotalPause), cmp.Compare(run.Elapsed, r.run.Elapsed)) > 0 {
				r.run, r.summary = run, log.Summary
			}
		}
	}
	if r.run == nil {
		return cmp.Or(refusal, errNoLog)
	}
	return nil
}
