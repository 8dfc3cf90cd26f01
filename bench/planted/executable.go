package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// An executable is a subject's tests, built with a batch of mutants.
type executable struct {
	batch []*mutant
	path  string
	// dir is a copy of the package's directory, since a mutant may write where its tests run.
	dir     string
	timeout time.Duration
}

// buildTests builds a batch in a new directory under scratch.
func buildTests(ctx context.Context, batch []*mutant, scratch string) (*executable, error) {
	s := batch[0].subject
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return nil, err
	}
	e := &executable{batch, harness.Executable(filepath.Join(dir, "tests")), filepath.Join(dir, "package"), 10 * time.Second}
	overlay, err := writeOverlay(dir, overlayOf(batch))
	if err != nil {
		return nil, err
	}
	if _, err := harness.RunTool(ctx, "go", "-C", s.Dir, "test", "-c", "-p=1", "-vet=off", "-overlay="+overlay,
		"-gcflags=-l -c=1 -dwarf=false", "-ldflags=-s -w", "-o", e.path); err != nil {
		return nil, err
	}
	if err := os.CopyFS(e.dir, os.DirFS(s.Dir)); err != nil {
		return nil, err
	}
	if len(batch) == 1 {
		return e, nil
	}
	start := time.Now()
	if control, err := e.run(ctx, 0); err != nil || control.Outcome != passed {
		return nil, errors.Join(err, fmt.Errorf("the tests of %s do not pass without a mistake:\n%s", s.dir, control.Output))
	}
	e.timeout = 2*time.Second + 3*time.Since(start)
	return e, nil
}

func writeOverlay(dir string, files map[string]string) (string, error) {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, text := range files {
		overlay.Replace[path] = filepath.Join(dir, filepath.Base(path))
		if err := os.WriteFile(overlay.Replace[path], []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(overlay)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, text, 0o600)
}

// run runs the tests with the mutant of that number, or with none for 0.
func (e *executable) run(ctx context.Context, number int) (verdict, error) {
	limited, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	temporary, err := os.MkdirTemp(filepath.Dir(e.path), "")
	if err != nil {
		return verdict{}, err
	}
	cmd := exec.CommandContext(limited, e.path, "-test.short", "-test.failfast", "-test.timeout=1m", "-test.skip="+e.batch[0].subject.skip)
	cmd.Dir = e.dir
	cmd.Env = append(harness.CleanEnvironment(), fmt.Sprint(selector, "=", number), "GOMAXPROCS=1", "TMPDIR="+temporary)
	var output head
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, harness.OrphanDelay
	if err := cmd.Start(); err != nil {
		return verdict{}, err
	}
	failure := cmd.Wait()
	v := verdict{Outcome: passed, Output: output.lines(40)}
	switch {
	case bytes.Contains(output, []byte("stale reference")):
		v.Outcome = stale
	case failure != nil && limited.Err() != nil:
		v.Outcome = timedOut
	case failure != nil:
		v.Outcome = failed
	}
	return v, errors.Join(ctx.Err(), os.RemoveAll(temporary))
}

// A head keeps the first megabyte that is written to it: a mutant may print without end.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), 1<<20-len(*h))]...)
	return len(p), nil
}

func (h head) lines(n int) string {
	lines := strings.SplitAfterN(string(h[:min(len(h), 8<<10)]), "\n", n+1)
	return strings.Join(lines[:min(n, len(lines))], "")
}
