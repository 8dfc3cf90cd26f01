package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// A team is the contestants of which the best one counts.
type team string

const (
	serialgcTeam team = "serialgc"
	hotSpotTeam  team = "hotspot"
	goTeam       team = "go"
)

// A contestant is one way to run the workloads.
type contestant struct {
	Name  string `json:"name"`
	Team  team   `json:"team"`
	JDK   int    `json:"jdk,omitempty"`   // its feature version, for HotSpot
	About string `json:"about,omitempty"` // its build and settings, for the report

	command []string // the command line, up to the heap flags
	main    []string // what stands between the heap flags and the workload
	limited bool     // whether Go collects only at a memory limit
}

// logsPauses reports whether c takes Serial's flags and writes its log.
func (c contestant) logsPauses() bool { return c.Team != goTeam }

// invocation returns the command line that runs w, and the variables that it
// adds to a clean environment.
func (c contestant) invocation(w workload) (argv, env []string) {
	heapMB := w.HeapBytes / megabyte
	var heapFlags []string
	if c.logsPauses() {
		heapFlags = []string{
			"-XX:+UseSerialGC", fmt.Sprintf("-Xms%dm", heapMB), fmt.Sprintf("-Xmx%dm", heapMB),
			"-Xlog:gc,gc+heap:file=" + harness.LogName + "::filecount=0",
		}
	}
	if c.limited {
		env = []string{"GOGC=off", fmt.Sprintf("GOMEMLIMIT=%dMiB", heapMB)}
	}
	return slices.Concat(c.command, heapFlags, c.main, []string{w.Name, w.Arg}), env
}

// buildContestants builds what is not up to date in builds. A Java that cannot
// take part is no error: it is described in missing.
func buildContestants(ctx context.Context, builds string, opts options) (all []contestant, missing []string, err error) {
	ours, err := findSerialgc(ctx, opts.serialgc, builds)
	if err != nil {
		return nil, nil, err
	}
	goTwins, err := buildGoTwins(ctx, builds)
	if err != nil {
		return nil, nil, err
	}
	jdks, missing := buildJavaTwins(ctx, builds, opts.javas)
	return slices.Concat([]contestant{ours}, jdks, goTwins), missing, nil
}

// findSerialgc notes the executable's digest, so that a report shows when its
// cells come from several builds.
func findSerialgc(ctx context.Context, prebuilt, builds string) (contestant, error) {
	executable, err := harness.Serialgc(ctx, prebuilt, builds)
	if err != nil {
		return contestant{}, err
	}
	sum, err := digest(executable)
	return contestant{Name: "serialgc", Team: serialgcTeam, About: "SHA-256 " + sum, command: []string{executable, "run"}}, err
}

func buildGoTwins(ctx context.Context, builds string) ([]contestant, error) {
	executable, err := harness.BuildGo(ctx, ".", "./twins/go", filepath.Join(builds, "twin"))
	return []contestant{
		{Name: "Go, limit", Team: goTeam, About: "`GOGC=off`, and `GOMEMLIMIT` at the heap's size", command: []string{executable}, limited: true},
		{Name: "Go, defaults", Team: goTeam, command: []string{executable}},
	}, err
}

// digest returns the start of the SHA-256 of the files, laid end to end.
func digest(paths ...string) (string, error) {
	hash := sha256.New()
	for _, path := range paths {
		if err := copyFile(hash, path); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil)), nil
}

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, file)
	return errors.Join(err, file.Close())
}
