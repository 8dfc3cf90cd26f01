package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var fixture = []target{{"planted/testdata/fixture", "^$"}}

// mistakes are the fixture's mutants that compile, by kind and new lines, with what becomes of each.
var mistakes = map[string]outcome{
	"drop a root: head := node.New(m) | node.Next.Set(m, head, node.New(m)) | return head":                               stale,
	"drop a root: unrooted := node.New(m); head := serialgc.Keep(m, unrooted) | node.Next.Set(m, unrooted, node.New(m))": stale,
	"drop a root: unrooted := node.New(m); head := serialgc.Keep(m, unrooted) | head.Pop(m); return unrooted":            stale,
	"drop a reload: node.Next.Set(m, head.Get(m), node.New(m))":                                                          stale,
	"drop a reload: early := list.Get(m); fresh := node.New(m) | node.Next.Set(m, fresh, early)":                         stale,
	"drop a reload: early := list.Get(m); for range n { | node.Next.Set(m, fresh, early)":                                stale,
	"drop a reload: early := list.Get(m); m.Safepoint() | r = early":                                                     stale,
	"drop a reload: _ = list.Get(m)": stale,
	"drop a reload: early := head.Pop(m); node.Next.SetIn(m, head, node.New(m)) | return early": failed,
	"swap: list.Set(m, fresh) | node.Next.Set(m, fresh, list.Get(m))":                           passed,
	"swap: m.Safepoint() | r := list.Get(m)":                                                    passed,
	"swap: r = list.Get(m) | m.Safepoint()":                                                     stale,
}

func describe(m *mutant) string {
	var lines []string
	for _, match := range regexp.MustCompile(`(?m)^  \+ *\d+ (.*)$`).FindAllStringSubmatch(m.diff(), -1) {
		lines = append(lines, match[1])
	}
	return string(m.kind) + ": " + strings.Join(lines, " | ")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMistakesArePlantedRunAndScored(t *testing.T) {
	subjects, err := load(t.Context(), "..", fixture)
	must(t, err)
	mutants, data := mutantsOf(subjects[0]), t.TempDir()
	first, err := openLedger(data, mutants)
	must(t, err)
	// The first is built as it is, and the others share an executable.
	alone := slices.IndexFunc(mutants, func(m *mutant) bool { return m.kind == droppedRoot })
	must(t, first.judge(t.Context(), mutants[alone:alone+1], 1, t.TempDir()))
	must(t, first.judge(t.Context(), mutants, len(mutants), t.TempDir()))

	resumed, err := openLedger(data, mutants)
	must(t, err)
	got := map[string]outcome{}
	for _, m := range mutants {
		if o := resumed.verdicts[m].Outcome; o != illTyped {
			got[describe(m)] = o
		}
	}
	if !maps.Equal(got, mistakes) {
		t.Errorf("got the mutants\n%q\nwant\n%q", got, mistakes)
	}

	score := func(want ...string) {
		t.Helper()
		var out strings.Builder
		must(t, report(t.Context(), subjects, mutants, resumed, &out))
		for _, text := range want {
			if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), text) {
				t.Errorf("the report lacks %q:\n%s", text, &out)
			}
		}
	}
	score("| all | | 12 | 9 | 9 | 100.0 % |", "| all | 32 | 0 |")

	// A harmless mutant stands in for one that the checker misses.
	harmless := mutants[slices.IndexFunc(mutants, func(m *mutant) bool { return resumed.verdicts[m].Outcome == passed })]
	must(t, resumed.record(harmless, verdict{Outcome: stale}))
	score("| all | | 12 | 10 | 9 | 90.0 % |", "Missed: planted/testdata/fixture/fixture.go:22: swap")
}
