package main

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"
)

const twoPauses = `[0.004s][info][gc] Using Serial
[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 8M->1M(19M) 1.250ms
[2.000s][info][gc] GC(1) Pause Full (System.gc()) 5M->1M(19M) 4.000ms
`

// inDirectoryWith moves the test to a new directory that holds the given files.
func inDirectoryWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSummaryJSONTotalsAllTheLogs(t *testing.T) {
	inDirectoryWith(t, map[string]string{"a.log": twoPauses, "b.log": twoPauses})
	stdout, _ := command(t, 0, "summary a.log b.log --json")
	var got struct {
		Collector string
		Young     int     `json:"young_pauses"`
		Full      int     `json:"full_pauses"`
		Total     float64 `json:"total_pause_ms"`
		Logs      []struct{ Name string }
	}
	if err := json.Unmarshal([]byte(stdout), &got); err != nil {
		t.Fatal(err)
	}
	if got.Collector != "Serial" || got.Young != 2 || got.Full != 2 || math.Abs(got.Total-10.5) > 1e-9 || len(got.Logs) != 2 {
		t.Errorf("got %+v", got)
	}
	requireParts(t, stdout, `"name":"b.log"`, `"promoted_per_second":null`, `"notes":[]`, `"title":"Explicit`)
}

func TestSummaryReadsStdin(t *testing.T) {
	cmd := newRootCommand(new(bool))
	cmd.SetContext(t.Context())
	cmd.SetIn(strings.NewReader(twoPauses))
	summaries, err := withLogs(cmd, []string{"-"}, summarize)
	if err != nil || len(summaries) != 1 {
		t.Fatalf("got %v, %v", summaries, err)
	}
	requireParts(t, summaries[0].Text(), "5.25 ms")
}

func TestSummaryRefusesWithTheReason(t *testing.T) {
	inDirectoryWith(t, map[string]string{"a.log": twoPauses, "g1.log": "[0.004s][info][gc] Using G1\n", "notes": "hello\n"})
	for args, reason := range map[string]string{"g1.log": "G1", "notes": "notes", "absent.log": "absent.log", "": "needs a GC log"} {
		stdout, stderr := command(t, 1, "summary --json "+args)
		requireParts(t, stdout, `{"error":`, reason)
		requireParts(t, stderr, reason)
	}
	stdout, stderr := command(t, 1, "summary g1.log a.log")
	requireParts(t, stdout, "a.log", "5.25 ms")
	requireParts(t, stderr, "g1.log")
}

func TestSummaryExplainsOurOwnLog(t *testing.T) {
	t.Chdir(t.TempDir())
	command(t, 0, "run -Xms64m -Xmx64m -Xlog:gc*,gc+age=trace:file=roomy.log binarytrees 13")
	stdout, _ := command(t, 0, "summary roomy.log")
	requireParts(t, stdout, "young (Allocation Failure)", "iB/s")
	if strings.Contains(stdout, "prematurely") {
		t.Errorf("a roomy heap overflows:\n%s", stdout)
	}
	command(t, 0, "run -Xms4m -Xmx4m -Xmn512k -Xlog:gc*,gc+age=trace:file=tight.log binarytrees 14")
	stdout, _ = command(t, 0, "summary tight.log")
	requireParts(t, stdout, "promoted prematurely")
}
