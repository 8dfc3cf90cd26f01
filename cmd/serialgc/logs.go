package main

import (
	"context"
	"errors"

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
	status := newStatusLine(cmd.ErrOrStderr())
	defer status.close()

	result, err := await(ctx, 0, func() (result T, err error) {
		logs, err := parse.Open(paths, cmd.InOrStdin())
		if err != nil {
			return result, err
		}
		status.follow(func() string { return describeReading(logs) })
		result, err = work(logs)
		for _, log := range logs {
			err = errors.Join(err, log.Close())
		}
		return result, err
	})
	if ctx.Err() != nil { // the same Ctrl-C may have ended a pipe, and so cut its log short
		var none T
		return none, context.Cause(ctx)
	}
	return result, err
}

func describeReading(logs []*parse.Log) string {
	var done, total int64
	sized := true
	for _, log := range logs {
		read, size := log.Progress()
		done, total, sized = done+read, total+size, sized && size >= 0
	}
	switch {
	case !sized:
		return "Reading: " + roundSize(done)
	case done >= total:
		return "Analysing"
	}
	bar := progress.New(progress.WithFillCharacters('#', '.')).ViewAs(float64(done) / float64(total))
	return "Reading " + ansi.Strip(bar) + " of " + roundSize(total)
}
