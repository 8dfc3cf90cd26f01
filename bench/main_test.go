package main

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

func TestBadOptionNamesTheCure(t *testing.T) {
	for args, want := range map[string]string{
		"--rounds 0":                    "give 1 or more",
		"--workload cache,tree":         "choose from index, binarytrees",
		"--heap huge":                   "choose from small, usual, large",
		"--fit snug":                    "choose from roomy, tight",
		"--heap large --workload index": "choose another --heap",
		"--workload shop":               "or --table",
		"--table all":                   "choose from same-heap, no-flags",
		"--limit 1":                     "with --data",
		"--timeout 0":                   "such as 90s",
		"--serialgc no-such-command":    "--serialgc: ",
		"--workload=":                   "choose from index, binarytrees",
	} {
		cmd := newCommand()
		cmd.SetArgs(strings.Fields(args))
		requireError(t, cmd.ExecuteContext(t.Context()), want)
	}
}

func TestSmallHeapsHave16To32MB(t *testing.T) {
	workloads, err := chooseWorkloads(options{tables: []string{"same-heap"}, workloads: workloadNames(), heaps: []string{"small"}, fits: []string{"roomy", "tight"}})
	must(t, err)
	if len(workloads) != 2*len(suite) {
		t.Errorf("got %d cells for %d workloads", len(workloads), len(suite))
	}
	for _, w := range workloads {
		if w.HeapBytes < 16*megabyte || w.HeapBytes > 32*megabyte {
			t.Errorf("%s has %d MB", w.place(), w.HeapBytes/megabyte)
		}
	}
}

func TestRunIsTakenUpWhereItsLimitStoppedIt(t *testing.T) {
	data := t.TempDir()
	run := func(out io.Writer, args ...string) error {
		cmd := newCommand()
		cmd.SetOut(out)
		cmd.SetArgs(append(strings.Fields("--table same-heap --workload gcbench --heap small --rounds 1 --java no-such-java --json --limit 1 --data"), append([]string{data}, args...)...))
		return cmd.ExecuteContext(t.Context())
	}
	if err := run(io.Discard); !errors.Is(err, harness.ErrLimit) {
		t.Fatalf("after one cell of two: %v", err)
	}
	first := filepath.Join(data, "same-heap-gcbench-small-roomy.json")
	before, err := os.ReadFile(first)
	must(t, err)
	var measured, recalled strings.Builder
	must(t, run(&measured))
	if after, err := os.ReadFile(first); string(after) != string(before) {
		t.Errorf("the first cell was measured again, %v", err)
	}

	must(t, run(&recalled, "--serialgc", "no-such-command"))
	var reports [2]struct{ Workloads json.RawMessage }
	must(t, json.Unmarshal([]byte(measured.String()), &reports[0]))
	must(t, json.Unmarshal([]byte(recalled.String()), &reports[1]))
	if got, want := string(reports[1].Workloads), string(reports[0].Workloads); got != want || strings.Count(got, "young_over_limit") != 2 {
		t.Errorf("recalled:\n%s\nmeasured:\n%s", got, want)
	}
}

func TestTablesKeepTheirOwnCellsAndContestants(t *testing.T) {
	data := t.TempDir()
	var out strings.Builder
	cmd := newCommand()
	cmd.SetOut(&out)
	cmd.SetArgs(append(strings.Fields("--quick --table same-heap,no-flags --workload gcbench --java no-such-java --json --data"), data))
	must(t, cmd.ExecuteContext(t.Context()))
	var d document
	must(t, json.Unmarshal([]byte(out.String()), &d))
	if d.PauseVsClassic == nil || d.PauseVsSerial != nil || len(d.Workloads) != 1 || len(d.Workloads[0].Entries) != 4 {
		t.Errorf("in the same heap, got %+v", d.section)
	}
	if s := d.OtherTables[noFlags]; s.WallVsGo == nil || len(s.Workloads) != 1 || len(s.Workloads[0].Entries) != 2 {
		t.Errorf("without flags, got %+v", s)
	}
	if kept, err := filepath.Glob(filepath.Join(data, "*.json")); len(kept) != 2 {
		t.Errorf("kept %v, %v", kept, err)
	}
}

func TestEachTableHasItsRows(t *testing.T) {
	for table, want := range map[string]int{"same-heap": 48, "no-flags": 24, "one-core": 48, "held-out": 10} {
		got, err := chooseWorkloads(options{tables: []string{table}, workloads: workloadNames(), heaps: []string{"small", "usual"}, fits: []string{"roomy", "tight"}})
		if len(got) != want {
			t.Errorf("%s has %d rows, %v; want %d", table, len(got), err, want)
		}
	}
}
