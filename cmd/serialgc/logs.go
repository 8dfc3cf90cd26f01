package main

import (
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"

	"charm.land/bubbles/v2/progress"
	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/gclog/parse"
)

// withLogs returns what work makes of the logs in paths, and shows progress
// meanwhile. Ctrl-C abandons work, which must therefore write nothing.
func withLogs[T any](cmd *cobra.Command, paths []string, work func([]*parse.Log) (T, error)) (T, error) {
	ctx, stop := untilInterrupted(cmd)
	defer stop()
	var r reading
	status := newStatusLine(cmd.ErrOrStderr())
	defer status.close()
	status.follow(r.describe)

	result, err := await(ctx, 0, func() (result T, err error) {
		logs, err := r.open(paths, cmd.InOrStdin())
		if err == nil {
			result, err = work(logs)
		}
		return result, errors.Join(err, r.close())
	})
	if ctx.Err() != nil { // the same Ctrl-C may have ended a pipe, and so cut its log short
		var none T
		return none, context.Cause(ctx)
	}
	return result, err
}

// A reading counts the bytes of logs as they are read.
type reading struct {
	done, total atomic.Int64 // total is 0 if it is not known
	opened      []io.Closer
}

func (r *reading) open(paths []string, stdin io.Reader) ([]*parse.Log, error) {
	logs, err := parse.Open(paths, io.TeeReader(stdin, r))
	if err != nil {
		return nil, err
	}
	for _, log := range logs {
		r.opened = append(r.opened, log)
	}
	if len(logs) < len(paths) { // a rotated set opens its own files, uncounted
		return logs, nil
	}
	total, known := int64(0), true
	for i, path := range paths {
		info, err := os.Stat(path)
		if path == "-" || err != nil || !info.Mode().IsRegular() {
			known = false
		} else if file, err := os.Open(path); err == nil { // the log reports a failure, when it is read
			r.opened, total = append(r.opened, file), total+info.Size()
			logs[i] = parse.NewLog(path, io.TeeReader(file, r))
		}
	}
	if known {
		r.total.Store(total)
	}
	return logs, nil
}

func (r *reading) close() (err error) {
	for _, opened := range r.opened {
		err = errors.Join(err, opened.Close())
	}
	return err
}

func (r *reading) Write(p []byte) (int, error) {
	r.done.Add(int64(len(p)))
	return len(p), nil
}

func (r *reading) describe() string {
	switch done, total := r.done.Load(), r.total.Load(); {
	case done == 0:
		return "Reading"
	case total == 0:
		return "Reading: " + roundSize(done)
	case done >= total:
		return "Analysing"
	default:
		bar := progress.New(progress.WithFillCharacters('#', '.')).ViewAs(float64(done) / float64(total))
		return "Reading " + ansi.Strip(bar) + " of " + roundSize(total)
	}
}
