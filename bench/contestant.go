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
	defaultTeam  team = "serialgc" // its self-tuning policy
	classicTeam  team = "classic"
	serialTeam   team = "hotspot"
	parallelTeam team = "parallel"
	g1Team       team = "g1"
	plainJVMTeam team = "jvm" // with the collector and the heap that it chooses itself
	goTeam       team = "go"
)

var (
	// collectorTeams has Serial first, whose time bounds that of the others.
	collectorTeams = []team{serialTeam, parallelTeam, g1Team}
	// collectors has their names, as in -XX:+UseSerialGC.
	collectors = map[team]string{serialTeam: "Serial", parallelTeam: "Parallel", g1Team: "G1"}
)

func (t team) isOurs() bool { return t == defaultTeam || t == classicTeam }

func (t team) onJVM() bool { return t == plainJVMTeam || slices.Contains(collectorTeams, t) }

// logsAsSerial reports whether gclog/parse reads the team's logs.
func (t team) logsAsSerial() bool { return t.isOurs() || t == serialTeam }

// A contestant is one way to run the workloads.
type contestant struct {
	Name  string `json:"name"`
	Team  team   `json:"team"`
	JDK   int    `json:"jdk,omitempty"`   // its feature version, for HotSpot
	About string `json:"about,omitempty"` // its build and settings, for the report

	command []string // the command line, up to the heap flags
	scheme  []string // the same for a Scheme program
	main    []string // what stands between the heap flags and the workload
	limited bool     // whether Go collects only at a memory limit
}

// invocation returns the command line that runs w, and the variables that it
// adds to a clean environment.
func (c contestant) invocation(w workload) (argv, env []string) {
	heapMB := w.HeapBytes / megabyte
	var flags []string
	if c.Team != goTeam {
		if heapMB > 0 {
			flags = []string{fmt.Sprintf("-Xms%dm", heapMB), fmt.Sprintf("-Xmx%dm", heapMB)}
		}
		tags := "gc"
		if c.Team.logsAsSerial() {
			tags = "gc,gc+heap"
		}
		flags = append(flags, "-Xlog:"+tags+":file="+harness.LogName+"::filecount=0")
	}
	if c.limited {
		env = []string{"GOGC=off", fmt.Sprintf("GOMEMLIMIT=%dMiB", heapMB)}
	}
	if w.inScheme() {
		return slices.Concat(c.scheme, flags, []string{w.Arg}), env
	}
	return slices.Concat(c.command, flags, c.main, []string{w.Name, w.Arg}), env
}

// buildContestants builds what the workloads need and is not up to date in builds.
// A Java that cannot take part is no error: it is described in missing.
func buildContestants(ctx context.Context, builds string, opts options, workloads []workload) (all []contestant, missing []string, err error) {
	var scheme string
	if slices.ContainsFunc(workloads, workload.inScheme) {
		if scheme, err = harness.BuildGo(ctx, "..", "./examples/scheme", filepath.Join(builds, "scheme")); err != nil {
			return nil, nil, err
		}
	}
	ours, err := findSerialgc(ctx, opts.serialgc, scheme, builds)
	if err != nil || !slices.ContainsFunc(workloads, func(w workload) bool { return w.Table != heldOut }) {
		return ours, nil, err
	}
	goTwins, err := buildGoTwins(ctx, builds)
	if err != nil {
		return nil, nil, err
	}
	jvms, missing := buildJavaTwins(ctx, builds, opts.javas)
	return slices.Concat(ours, jvms, goTwins), missing, nil
}

// findSerialgc returns both policies. It notes the executable's digest, so that a
// report shows when its cells come from several builds.
func findSerialgc(ctx context.Context, prebuilt, scheme, builds string) ([]contestant, error) {
	executable, err := harness.Serialgc(ctx, prebuilt, builds)
	if err != nil {
		return nil, err
	}
	sum, err := digest(executable)
	const classic = "-XX:+UseSerialGC"
	return []contestant{
		{Name: "serialgc", Team: defaultTeam, About: "SHA-256 " + sum, command: []string{executable, "run"}, scheme: []string{scheme}},
		{Name: "serialgc, classic", Team: classicTeam, command: []string{executable, "run", classic}, scheme: []string{scheme, classic}},
	}, err
}

// buildGoTwins puts the defaults first: they never thrash, so their time can bound the limit's.
func buildGoTwins(ctx context.Context, builds string) ([]contestant, error) {
	executable, err := harness.BuildGo(ctx, ".", "./twins/go", filepath.Join(builds, "twin"))
	return []contestant{
		{Name: "Go, defaults", Team: goTeam, command: []string{executable}},
		{Name: "Go, limit", Team: goTeam, About: "`GOGC=off`, and `GOMEMLIMIT` at the heap's size", command: []string{executable}, limited: true},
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
