package main

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/internal/workload"
)

const listOutput = "elements 100000, each \"abc\"\n"

// command runs a command line, and checks its exit status.
func command(t *testing.T, status int, line string) (stdout, stderr string) {
	t.Helper()
	var out, errOut strings.Builder
	if got := execute(strings.Fields(line), &out, &errOut); got != status {
		t.Errorf("%s: exit status %d, want %d; stderr:\n%s", line, got, status, &errOut)
	}
	return out.String(), errOut.String()
}

func requireParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestRunPrintsOnlyTheResults(t *testing.T) {
	if stdout, stderr := command(t, 0, "run -XX:+UseSerialGC -Xmx2m list"); stdout != listOutput || stderr != "" {
		t.Errorf("got %q and %q", stdout, stderr)
	}
}

func TestHeapFlagsMayStandAnywhere(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("flags", []byte("-Xmx2m\r\n-Xlog:gc\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"run -Xmx2m -Xlog:gc list", "run list -Xmx2m 100000 -Xlog:gc", "run list @flags"} {
		stdout, _ := command(t, 0, line)
		requireParts(t, stdout, "Pause Young", listOutput)
	}
}

func TestOperandsAfterTwoDashesAreNotFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("--json", 0o755); err != nil {
		t.Fatal(err)
	}
	if stdout, _ := command(t, 0, "run index -- --json"); stdout != "files 0, words 0, distinct 0\n" {
		t.Errorf("got %q", stdout)
	}
}

func TestHelpListsTheWorkloads(t *testing.T) {
	for _, line := range []string{"run -h", "run -Xbad list --help", "help run"} {
		stdout, _ := command(t, 0, line)
		requireParts(t, stdout, "Examples:", "-Xmx", "--json")
		for _, w := range workload.All {
			requireParts(t, stdout, w.Name, w.Summary)
		}
	}
	stdout, _ := command(t, 0, "run -Xlog:help")
	requireParts(t, stdout, "Decorators")
}

func TestMistakesAreExplainedOnStderr(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"rnu":                               `unknown command "rnu"`,
		"run":                               "name a workload",
		"run lisp":                          `no workload "lisp"`,
		"run index":                         "serialgc run index DIR",
		"run index missing":                 "name a directory that exists",
		"run list 1 2":                      "takes one argument",
		"run list -5":                       `"-5" is not a whole number`,
		"run --jsno list":                   "--jsno",
		"run -Xmx1q list":                   "-Xmx1q",
		"run -XX:SurvivorRation=3 list":     "SurvivorRatio",
		"run -Xlog:gc:file=missing/gc list": "directory that exists",
	} {
		stdout, stderr := command(t, 1, line)
		if stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: got %q and %q, want nothing and %q", line, stdout, stderr, want)
		}
	}
}

func TestFlagWarningsGoToStderr(t *testing.T) {
	t.Chdir(t.TempDir())
	stdout, stderr := command(t, 0, "run -Xmx8m -Xmn16m -Xloggc:gc.log -Xlog:async list 0")
	requireParts(t, stderr, "leaves no room for Tenured", "-Xloggc is deprecated", "-Xlog:async: ignored")
	if stdout != "elements 0, each \"abc\"\n" {
		t.Errorf("got %q", stdout)
	}
}

func TestOutOfMemoryShowsTheSizesAndACure(t *testing.T) {
	_, stderr := command(t, 1, "run -XX:+UseSerialGC -Xmx2m binarytrees 18")
	requireParts(t, stderr, "OutOfMemoryError", "eden ", "tenured ", "2.0 MiB", "-Xmx4m", "a smaller N")
	_, stderr = command(t, 1, "run -Xmx2m binarytrees 18")
	requireParts(t, stderr, "OutOfMemoryError", "heap      2.0 MiB used of 2.0 MiB", "-Xmx4m", "a smaller N")
}

func decode(t *testing.T, stdout string) (r runResult) {
	t.Helper()
	if err := json.Unmarshal([]byte(stdout), &r); err != nil {
		t.Fatalf("%v in:\n%s", err, stdout)
	}
	return r
}

func TestJSONIsAllOfStdout(t *testing.T) {
	for _, line := range []string{"--json run -Xmx2m -Xlog:gc list", "run -Xmx2m --json -Xlog:gc list", "run -Xmx2m -Xlog:gc list --json"} {
		stdout, stderr := command(t, 0, line)
		r := decode(t, stdout)
		if r.Workload != "list" || r.Output != listOutput || r.MaxHeap != 2<<20 || r.Error != "" ||
			r.YoungPauses == 0 || r.YoungPauses != strings.Count(stderr, "Pause Young") {
			t.Errorf("%s: got %+v and the log:\n%s", line, r, stderr)
		}
	}
	if _, stderr := command(t, 0, "run --json -Xmx2m list"); stderr != "" {
		t.Errorf("got a log that nobody asked for:\n%s", stderr)
	}
}

func TestJSONReportsAFailure(t *testing.T) {
	for line, outOfMemory := range map[string]bool{"run --json -Xmx2m cache": true, "run --json -Xbad list": false, "run lisp --json": false} {
		stdout, stderr := command(t, 1, line)
		if r := decode(t, stdout); r.OutOfMemory != outOfMemory || stderr != "Error: "+r.Error+"\n" {
			t.Errorf("%s: got %+v and %q", line, r, stderr)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func TestLostOutputIsAFailure(t *testing.T) {
	for _, line := range []string{"run list", "run -Xlog:gc list", "run --json list", "run -h"} {
		var stderr strings.Builder
		if status := execute(strings.Fields(line), fullDisk{}, &stderr); status != 1 || strings.Count(stderr.String(), "the disk is full") != 1 {
			t.Errorf("%s: exit status %d and %q", line, status, &stderr)
		}
	}
}

func TestLostLogIsAFailure(t *testing.T) {
	var stdout strings.Builder
	status := execute(strings.Fields("run --json -Xlog:gc list"), &stdout, fullDisk{})
	if r := decode(t, stdout.String()); status != 1 || !strings.Contains(r.Error, "GC log") {
		t.Errorf("exit status %d and %+v", status, r)
	}
}
