package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// A team is the contestants of which the best one counts.
type team int

const (
	serialgcTeam team = iota
	hotSpotTeam
	goTeam
)

// A contestant is one way to run the workloads.
type contestant struct {
	name    string
	team    team
	jdk     int      // its feature version, for HotSpot
	about   string   // its build and settings, for the report
	command []string // the command line, up to the heap flags
	main    []string // what stands between the heap flags and the workload
	limited bool     // whether Go collects only at a memory limit
}

// logsPauses reports whether c takes Serial's flags and writes its log.
func (c contestant) logsPauses() bool { return c.team != goTeam }

// invocation returns the command line that runs w, and the variables that it
// adds to a clean environment.
func (c contestant) invocation(w workload) (argv, env []string) {
	heapMB := w.HeapBytes / megabyte
	var heapFlags []string
	if c.logsPauses() {
		heapFlags = []string{
			"-XX:+UseSerialGC", fmt.Sprintf("-Xms%dm", heapMB), fmt.Sprintf("-Xmx%dm", heapMB), "-Xlog:gc:file=" + logName,
		}
	}
	if c.limited {
		env = []string{"GOGC=off", fmt.Sprintf("GOMEMLIMIT=%dMiB", heapMB)}
	}
	return slices.Concat(c.command, heapFlags, c.main, []string{w.Name, w.Arg}), env
}

// buildContestants builds everything into scratch. A Java that cannot take part
// is no error: it is described in missing, as is each expected JDK that is absent.
func buildContestants(ctx context.Context, scratch string, javas []string) (all []contestant, missing []string, err error) {
	ours, err := buildSerialgc(ctx, scratch)
	if err != nil {
		return nil, nil, err
	}
	goTwins, err := buildGoTwins(ctx, scratch)
	if err != nil {
		return nil, nil, err
	}
	jdks, missing := buildJavaTwins(ctx, scratch, javas)
	return slices.Concat([]contestant{ours}, jdks, goTwins), missing, nil
}

func buildSerialgc(ctx context.Context, scratch string) (contestant, error) {
	executable, err := harness.BuildGo(ctx, "..", "./cmd/serialgc", filepath.Join(scratch, "serialgc"))
	return contestant{name: "serialgc", team: serialgcTeam, command: []string{executable, "run"}}, err
}

func buildGoTwins(ctx context.Context, scratch string) ([]contestant, error) {
	executable, err := harness.BuildGo(ctx, ".", "./twins/go", filepath.Join(scratch, "twin"))
	return []contestant{
		{name: "Go, limit", team: goTeam, about: "`GOGC=off`, and `GOMEMLIMIT` at the heap's size", command: []string{executable}, limited: true},
		{name: "Go, defaults", team: goTeam, command: []string{executable}},
	}, err
}
