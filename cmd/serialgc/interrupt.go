package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// An interruption is the error of a command that a signal cut short.
type interruption syscall.Signal

func (interruption) Error() string { return "interrupted" }

// signalled is what shells add to a signal's number to make an exit status.
const signalled = 128

// untilInterrupted returns a context that Ctrl-C or SIGTERM ends, with an
// interruption as its cause. Until stop is called, neither ends the process.
func untilInterrupted(cmd *cobra.Command) (ctx context.Context, stop context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(cmd.Context())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		select {
		case s := <-signals:
			cancel(interruption(s.(syscall.Signal)))
		case <-ctx.Done():
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		cancel(nil)
	}
}

// await returns what work does. Once ctx has ended it waits no longer than grace,
// and leaves work to end with the process: a read from a pipe cannot be called off.
func await[T any](ctx context.Context, grace time.Duration, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return result, err
	case <-time.After(grace):
		return none, context.Cause(ctx)
	}
}

// exit ends the process. After an interruption it dies of the signal, where the
// system allows, since only that makes a shell leave the loop or script it is in.
func exit(status int) {
	if status > signalled {
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(syscall.Signal(status-signalled)) == nil {
			time.Sleep(time.Second) // another thread may be the one to take it
		}
	}
	os.Exit(status)
}
