package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// A lab runs programs, and keeps each run in its data directory as
// PROGRAM/SETTING.ROUND.log, with the figures in a .json file beside it.
//
// Invariant: a .json file is written last and in one step, so work that is cut
// short at any point can be taken up again.
type lab struct {
	data     string          // absolute
	javas    map[int]*string // by feature version
	jars     string
	serialgc string // the one that predicts and tunes
	chosen   choice
	programs []program // the chosen ones

	budget        harness.Budget // of new runs
	out, progress io.Writer
}

// A record is what the data directory keeps of a run.
type record struct {
	Flags string `json:"flags"`
	figures
}

// runName returns the path of a run's files in the data directory, less the extension.
func runName(p program, s setting, round int) string {
	return fmt.Sprintf("%s/%s.%d", p.name, s.name, round)
}

// baseLog returns the log that predictions and advice start from, relative to
// the data directory.
func baseLog(p program) string { return runName(p, p.base(), 1) + ".log" }

// recall returns a run that was made with the same flags, if there is one.
func (l *lab) recall(p program, s setting, round int) (_ figures, found bool, err error) {
	var r record
	found, err = harness.Load(filepath.Join(l.data, runName(p, s, round)+".json"), &r)
	return r.figures, found && r.Flags == s.flags, err
}

// recallAll returns the runs of a setting, from the first round on.
func (l *lab) recallAll(p program, s setting) ([]figures, error) {
	var runs []figures
	for {
		f, found, err := l.recall(p, s, len(runs)+1)
		if err != nil || !found {
			return runs, err
		}
		runs = append(runs, f)
	}
}

// run returns the figures of a run, and makes it unless it is on disk.
func (l *lab) run(ctx context.Context, p program, s setting, round int) (figures, error) {
	if f, found, err := l.recall(p, s, round); err != nil || found {
		return f, err
	}
	if err := l.budget.Spend(); err != nil {
		return figures{}, err
	}
	if err := l.warmUp(ctx, p, round); err != nil {
		return figures{}, err
	}
	name := runName(p, s, round)
	path := filepath.Join(l.data, name)
	start := time.Now()
	f, err := l.execute(ctx, p, s.flags, path+".log")
	if err != nil {
		return f, fmt.Errorf("%s: %w", name, err)
	}
	fmt.Fprintf(l.progress, "%s: %.1f s\n", name, time.Since(start).Seconds())
	return f, harness.Store(path+".json", record{s.flags, f})
}

const (
	logFlag = " -Xlog:gc*,gc+age=trace:file=" + harness.LogName + "::filecount=0"
	// runTimeout leaves room for a heap that collects for long before it gives up.
	runTimeout = 2 * time.Minute
)

// execute runs p and moves its log to logPath. Running out of memory is a
// result; any other failure is an error.
func (l *lab) execute(ctx context.Context, p program, flags, logPath string) (figures, error) {
	ctx, cancel := context.WithTimeout(ctx, runTimeout)
	defer cancel()
	cmd, err := l.command(ctx, p, flags+logFlag)
	if err != nil {
		return figures{}, err
	}
	output, failure := cmd.CombinedOutput()
	if failure != nil && (ctx.Err() != nil || !harness.OutOfMemory.MatchString(withoutFlags(output))) {
		return figures{}, harness.CommandError(cmd, errors.Join(failure, ctx.Err()), string(output))
	}
	if err := os.Rename(filepath.Join(cmd.Dir, harness.LogName), logPath); err != nil {
		return figures{}, err
	}
	f, err := readFigures(logPath)
	f.OutOfMemory = failure != nil
	return f, err
}

// withoutFlags drops the one flag that would pass for the error when the JVM
// repeats it.
func withoutFlags(output []byte) string {
	return strings.ReplaceAll(string(output), "ExitOnOutOfMemoryError", "")
}

// command returns p ready to start with the heap flags, behind the words of a
// program that wraps it, if any.
func (l *lab) command(ctx context.Context, p program, flags string, wrapper ...string) (*exec.Cmd, error) {
	words, err := l.commandLine(ctx, p)
	if err != nil {
		return nil, err
	}
	dir, err := l.workDir(p, words[0])
	if err != nil {
		return nil, err
	}
	words = append(wrapper, words...)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, p.environment(flags), harness.OrphanDelay
	return cmd, nil
}
