package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/internal/report"
	"github.com/serialgc/serialgc/internal/tune"
	"github.com/serialgc/serialgc/internal/tune/trial"
)

// With this variable set, the test binary is the command itself.
const actAsCommand = "SERIALGC_TEST_AS_COMMAND"

func TestTuneGivesFlagsThatRunBetter(t *testing.T) {
	logged := logTrees(t)
	advice := resultOf[adviceResult](t, "tune gc.log")
	line := strings.Join(advice.Flags, " ")
	tuned := resultOf[runResult](t, "run binarytrees 14 "+line)
	if advice.Verdict != "change" || advice.Reason == "" || tuned.MaxHeap > logged.MaxHeap || 2*tuned.YoungPauses > logged.YoungPauses {
		t.Fatalf("%+v gave %+v", advice, tuned)
	}
	if gain := *advice.Gain; gain <= 0 || gain < advice.GainRange[0] || gain > advice.GainRange[1] {
		t.Errorf("the gain is %v, in %v", gain, *advice.GainRange)
	}
	stdout, _ := command(t, 0, "tune gc.log")
	requireParts(t, stdout, "\n  "+line+"\n", "Expected: ", "% less total pause")
}

func TestTuneTakesGoalsInEitherSpelling(t *testing.T) {
	logTrees(t)
	for _, spellings := range [][]string{
		{"gc.log --max-pause 50ms", "--max-pause=50ms gc.log", "--max-pause 0.05s gc.log"},
		{"gc.log --gc-share 20", "--gc-share=20% gc.log", "--gc-share 20% gc.log"},
	} {
		want, _ := command(t, 0, "tune "+spellings[0])
		for _, other := range spellings[1:] {
			if got, _ := command(t, 0, "tune "+other); got != want {
				t.Errorf("%s gives\n%s\nand %s\n%s", spellings[0], want, other, got)
			}
		}
	}
	if advice := resultOf[adviceResult](t, "tune gc.log -Xmx16m"); advice.Prediction.PeakCommitted > 16<<20 {
		t.Errorf("%q goes past the limit", advice.Flags)
	}
	stdout, _ := command(t, 0, "tune gc.log -Xmx4m --max-pause 1ns")
	requireParts(t, stdout, "No flags meet the goal")
}

func TestTuneSelectsSerialOnAJVM(t *testing.T) {
	if advice := resultOf[adviceResult](t, "tune "+jvmLog); slices.Index(advice.Flags, "-XX:+UseSerialGC") != 0 || len(advice.Flags) < 2 {
		t.Errorf("got %q", advice.Flags)
	}
}

func TestTuneSaysThatNoFlagsCureALeak(t *testing.T) {
	t.Chdir(t.TempDir())
	var log strings.Builder
	for i := range 16 {
		fmt.Fprintf(&log, "[%d.000s][info][gc] GC(%d) Pause Full (Allocation Failure) 61M->%dM(61M) 50.000ms\n", i+1, i, 10+3*i)
	}
	writeFile(t, "gc.log", log.String())
	stdout, _ := command(t, 0, "tune gc.log")
	requireParts(t, stdout, "no flags cure", "full collections", "only for a run as short")
	stdout, _ = command(t, 0, "predict gc.log -Xmx1g")
	requireParts(t, stdout, "a likely leak", "exhausts any heap")
}

// writePlainLog writes gc.log, in which every other collection is a full one with the given cause.
func writePlainLog(t *testing.T, cause string) {
	t.Chdir(t.TempDir())
	var log strings.Builder
	for i := 0; i < 8; i += 2 {
		fmt.Fprintf(&log, "[%d.000s][info][gc] GC(%d) Pause Young (Allocation Failure) 27M->11M(61M) 5.000ms\n", i+1, i)
		fmt.Fprintf(&log, "[%d.000s][info][gc] GC(%d) Pause Full (%s) 20M->10M(61M) 50.000ms\n", i+2, i+1, cause)
	}
	writeFile(t, "gc.log", log.String())
}

func TestTuneNamesCollectionsThatNoSizeRemoves(t *testing.T) {
	for cause, cure := range map[string]string{"System.gc()": "DisableExplicitGC", "Metadata GC Threshold": "MetaspaceSize"} {
		writePlainLog(t, cause)
		requireParts(t, strings.Join(resultOf[adviceResult](t, "tune gc.log").Notes, " "), "of any size", cure)
	}
}

func TestTuneSaysWhenTheLimitIsAGuess(t *testing.T) {
	const note = "does not state its -Xmx"
	stated, _ := command(t, 0, "tune "+jvmLog)
	writePlainLog(t, "Allocation Failure")
	given, _ := command(t, 0, "tune gc.log -Xmx64m")
	guessed, _ := command(t, 0, "tune gc.log")
	if requireParts(t, guessed, note); strings.Contains(stated+given, note) {
		t.Errorf("a known limit is called a guess:\n%s%s", stated, given)
	}
}

func TestTuneDoesNotPromiseAnUnfinishedRunNoCollections(t *testing.T) {
	t.Chdir(t.TempDir())
	command(t, 0, "run binarytrees 14 -Xlog:gc:file=gc.log "+crampedFlags)
	stdout, _ := command(t, 0, "tune gc.log -Xmx8g")
	requireParts(t, stdout, "If it runs on")
}

func TestTuneOffersNoGainFromThePresentFlags(t *testing.T) {
	writePlainLog(t, "Allocation Failure")
	stdout, _ := command(t, 0, "tune gc.log -Xmx4m")
	if requireParts(t, stdout, "The present ones are"); strings.Contains(stdout, "Expected") {
		t.Error(stdout)
	}
}

func TestTheGainOfAFinishedRunIsThatOfTheTable(t *testing.T) {
	logTrees(t)
	a := resultOf[adviceResult](t, "tune gc.log")
	if want := 1 - a.Prediction.TotalPauseMS/a.Prediction.Logged.TotalPauseMS; math.Abs(*a.Gain-want) > 1e-6 {
		t.Errorf("the gain is %v, and the table gives %v", *a.Gain, want)
	}
}

func TestASearchSaysWhenItsFlagsTakeFarMoreMemory(t *testing.T) {
	o := &trial.Outcome{Summary: new(report.Summary), Starting: &tune.Figures{PeakCommitted: 1 << 28}, Measured: tune.Figures{PeakCommitted: 1 << 32}}
	requireParts(t, strings.Join(searchResultOf(o, tune.Goal{}).Notes, " "), "commit 4.0 GiB")
	if notes := searchResultOf(o, tune.Goal{MaxHeap: 1 << 32}).Notes; len(notes) > 0 {
		t.Errorf("a limit that was given draws %q", notes)
	}
}

func TestTuneRefusesAMuddledLine(t *testing.T) {
	for args, cause := range map[string]string{
		"":                         "name a GC log",
		"--":                       "name a GC log",
		"java -Xmx64m -jar a.jar":  `put "--" before`,
		"gc.log -- java":           "not both",
		"gc.log -Xmn8m":            "give it to predict",
		"gc.log --runs 5":          "--runs counts",
		"gc.log --max-pause 50":    "such as 50ms",
		"gc.log --max-pause":       "needs an argument",
		"gc.log --gc-share 100":    "such as 5%",
		"gc.log --gc-share NaN":    "such as 5%",
		"-Dx=y --runs 1 -- java":   "do not reach the command",
		"--runs -1 -- java":        "at least 4",
		"-- java -Xmn8m --help":    "-Xmn8m in the command",
		"--gc-share 5 -- a -Xmx1g": "no other heap",
	} {
		_, stderr := command(t, 1, "tune "+args)
		requireParts(t, stderr, cause)
	}
}

func TestTuneRunsAWorkload(t *testing.T) {
	t.Setenv(actAsCommand, "1")
	line := "tune --runs 4 " + crampedFlags + " -- " + os.Args[0] + " run binarytrees 14"
	r := resultOf[searchResult](t, line)
	if len(r.Runs) < 2 || len(r.Runs) > 4 || strings.Join(r.Runs[0].Flags, " ") != crampedFlags || !slices.Contains(r.Flags, "-Xmx32m") ||
		r.Runs[1].Failure != "" || 2*r.Runs[1].YoungPauses > r.Runs[0].YoungPauses {
		t.Errorf("got %+v", r)
	}
	stdout, stderr := command(t, 0, line)
	requireParts(t, stdout, "-Xmx32m", "the starting flags", "Total pause")
	if stderr != "" {
		t.Errorf("stderr is no terminal, yet got %q", stderr)
	}
}
