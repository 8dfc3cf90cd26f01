//go:build unix

package main

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// An interrupter signals this process when it is first written to.
type interrupter struct {
	once   sync.Once
	signal syscall.Signal
}

func (i *interrupter) Write(p []byte) (n int, err error) {
	i.once.Do(func() { err = syscall.Kill(os.Getpid(), i.signal) })
	return len(p), err
}

func TestInterruptedRunClosesItsLog(t *testing.T) {
	for _, tc := range []struct {
		workload string
		signal   syscall.Signal
		want     int
	}{
		{"binarytrees 22", syscall.SIGINT, 130},
		{"binarytrees 22", syscall.SIGTERM, 143},
		{"mutators 1,1000000", syscall.SIGINT, 130},
	} {
		t.Chdir(t.TempDir())
		var stderr strings.Builder
		// The first output is of a collection, so the workload is under way.
		line := "run -Xlog:gc+start -Xlog:gc*:file=gc.log -Xmx1g -Xmn4m " + tc.workload
		status := execute(strings.Fields(line), &interrupter{signal: tc.signal}, &stderr)
		if status != tc.want || stderr.String() != "Error: interrupted\n" {
			t.Errorf("%s, %v: exit status %d, want %d; stderr:\n%s", tc.workload, tc.signal, status, tc.want, &stderr)
		}
		log, _ := os.ReadFile("gc.log")
		requireParts(t, string(log), "gc,heap,exit")
	}
}

func TestInterruptedReadingWritesNoResult(t *testing.T) {
	for _, line := range []string{"summary pipe", "report pipe -o gc.html", "predict pipe -Xmx8m", "tune pipe"} {
		t.Chdir(t.TempDir())
		if err := syscall.Mkfifo("pipe", 0o600); err != nil {
			t.Fatal(err)
		}
		ended := make(chan struct{})
		var writer sync.WaitGroup
		writer.Go(func() {
			pipe, err := os.OpenFile("pipe", os.O_WRONLY, 0) // it waits for the command to begin reading
			err = errors.Join(err, syscall.Kill(os.Getpid(), syscall.SIGINT))
			<-ended
			if err := errors.Join(err, pipe.Close()); err != nil {
				t.Error(err)
			}
		})
		stdout, stderr := command(t, 130, line)
		close(ended)
		writer.Wait()
		if _, err := os.Stat("gc.html"); stdout != "" || stderr != "Error: interrupted\n" || !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: stdout %q, stderr %q, page: %v", line, stdout, stderr, err)
		}
	}
}
