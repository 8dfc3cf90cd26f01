package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

	limit, started int // new runs; no limit if 0
	out, progress  io.Writer
}

var errLimit = errors.New("stopped at --limit; repeat the command for the runs that remain")

// spend counts a new run against the limit.
func (l *lab) spend() error {
	if l.limit > 0 && l.started >= l.limit {
		return errLimit
	}
	l.started++
	return nil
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
	found, err = load(filepath.Join(l.data, runName(p, s, round)+".json"), &r)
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
	if err := l.spend(); err != nil {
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
	return f, store(path+".json", record{s.flags, f})
}

const (
	// logName is relative, because a colon in a path would end the -Xlog field.
	logName = "gc.log"
	logFlag = " -Xlog:gc*,gc+age=trace:file=" + logName + "::filecount=0"
	// runTimeout leaves room for a heap that collects for long before it gives up.
	runTimeout = 2 * time.Minute
)

var outOfMemory = regexp.MustCompile(`(?i)out ?of ?memory`)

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
	if failure != nil && (ctx.Err() != nil || !outOfMemory.MatchString(withoutFlags(output))) {
		return figures{}, harness.CommandError(cmd, errors.Join(failure, ctx.Err()), string(output))
	}
	if err := os.Rename(filepath.Join(cmd.Dir, logName), logPath); err != nil {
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

func load[T record | recommendation](path string, value *T) (found bool, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := json.Unmarshal(text, value); err != nil {
		return false, fmt.Errorf("%s: %w; delete the file to repeat its run", path, err)
	}
	return true, nil
}

func store[T record | recommendation](path string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return replaceFile(path, text)
}

// replaceFile never lets a reader see a part of the text.
func replaceFile(path string, text []byte) error {
	if err := os.WriteFile(path+".draft", text, 0o666); err != nil {
		return err
	}
	return os.Rename(path+".draft", path)
}
