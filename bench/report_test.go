package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

var (
	ourContestant = contestant{Name: "serialgc", Team: serialgcTeam}
	jdk25         = contestant{Name: "JDK 25", Team: hotSpotTeam, JDK: 25}
	jdk17         = contestant{Name: "JDK 17", Team: hotSpotTeam, JDK: 17}
	goLimit       = contestant{Name: "Go, limit", Team: goTeam, limited: true}
	goDefaults    = contestant{Name: "Go, defaults", Team: goTeam}
)

// timed returns an entry with a round for each of its young, full and wall times.
func timed(c contestant, rounds ...[3]float64) entry {
	e := entry{contestant: c}
	for _, times := range rounds {
		e.Samples = append(e.Samples, sample{youngPause: times[0], fullPause: times[1], wallTime: times[2]})
	}
	return e
}

// cellOf has a heap of 100 MB, in which a byte takes a millisecond to copy and read.
func cellOf(entries ...entry) cell {
	return cell{workload: workload{Name: "w", Heap: small, Fit: roomy, HeapBytes: 100 * megabyte}, Bandwidth: bandwidth{Copy: 2000, Read: 2000}, Entries: entries}
}

func TestEachFigureIsComparedWithTheBetterPeer(t *testing.T) {
	got := compare(cellOf(
		timed(ourContestant, [3]float64{10, 10, 100}),
		timed(jdk25, [3]float64{20, 50, 100}),
		timed(jdk17, [3]float64{30, 40, 50}),
		timed(goLimit, [3]float64{0, 0, 400}),
		timed(goDefaults, [3]float64{0, 0, 300}),
	))
	for i, want := range []struct {
		median float64
		peer   string
	}{{2, "JDK 25"}, {4, "JDK 17"}, {0.5, "JDK 17"}, {3, "Go, defaults"}} {
		if r := got.list()[i]; r.Median != want.median || r.Peer != want.peer {
			t.Errorf("got %v, want %v", *r, want)
		}
	}
}

func TestRatiosAreTakenWithinRounds(t *testing.T) {
	got := newRatio([]entry{
		timed(ourContestant, [3]float64{1}, [3]float64{2}, [3]float64{10}),
		timed(jdk25, [3]float64{8}, [3]float64{6}, [3]float64{10}),
	}, hotSpotTeam, youngPause)
	if want := (harness.Spread{Median: 3, Min: 1, Max: 8}); got.Spread != want {
		t.Errorf("got %v, want %v", *got, want)
	}
}

func TestMeansLeaveOutWhatDoesNotCompare(t *testing.T) {
	ours := timed(ourContestant, [3]float64{0.5, 0.5, 1000})
	r := newReport([]cell{
		cellOf(ours, timed(jdk25, [3]float64{1, 0, 1999}), timed(goLimit, [3]float64{0, 0, 1000})),
		cellOf(ours, timed(jdk25, [3]float64{4, 1, 2000}), timed(goLimit, [3]float64{0, 0, 9000})),
		cellOf(ours, timed(jdk25, [3]float64{0.9, 0.9, 1}), entry{contestant: goLimit, Failure: timedOut}),
	}, nil, 0)
	requireJSON(t, r, `{"young_vs_hotspot":4,"full_vs_hotspot":2,"wall_vs_hotspot":2,"wall_vs_go":3,`)
	requireVerdicts(t, r, "met", "met", "missed", "met", "met", "met", "missed", "met", "met", "met", "not measured")
	requireText(t, r, "Go, limit: timed out", "†2.00x")
}

func TestPauseNearItsLimitMeetsTheWorstCase(t *testing.T) {
	paused := func(name string, theirs, bytes float64) cell {
		c := cellOf(entry{contestant: ourContestant, Samples: []sample{{youngPause: 125, youngBytes: bytes}}}, timed(jdk25, [3]float64{theirs}))
		c.Name = name
		return c
	}
	near, far := paused("near", 100, 100), paused("far", 150, 90)
	r := newReport([]cell{near, paused("fast", 500, 1)}, nil, 0)
	requireVerdicts(t, r, "missed", "met")
	requireText(t, r, "0.80x on near-small-roomy, near its physical limit")
	for _, cells := range [][]cell{{near, far}, {far, near}} {
		r = newReport(cells, nil, 0)
		requireVerdicts(t, r, "missed", "missed")
		requireText(t, r, "1.20x on far-small-roomy; 1 of 2 cells miss")
	}
}

func TestOurOwnFailureMissesATarget(t *testing.T) {
	r := newReport([]cell{cellOf(entry{contestant: ourContestant, Failure: outOfMemory}, timed(jdk25, [3]float64{1, 1, 1}))}, nil, 0)
	requireText(t, r, "out of memory |", "not on w-small-roomy")
}

func TestMissingPeerIsReportedAsMissing(t *testing.T) {
	_, missing := buildJavaTwins(t.Context(), t.TempDir(), []string{"no-such-java"})
	r := newReport([]cell{cellOf(timed(ourContestant, [3]float64{1, 1, 1}), timed(goLimit, [3]float64{0, 0, 2}))}, missing, 0)
	requireJSON(t, r, `{"young_vs_hotspot":null,"full_vs_hotspot":null,"wall_vs_hotspot":null,"wall_vs_go":2,`)
	requireVerdicts(t, r, "not measured", "not measured")
	requireText(t, r, "Missing: `no-such-java")
}

func TestCountsMayDifferByFivePercentOrOne(t *testing.T) {
	for _, tc := range []struct {
		young, full float64
		want        bool
	}{{105, 3, true}, {95, 1, true}, {106, 2, false}, {94, 2, false}, {100, 4, false}} {
		r := newReport([]cell{cellOf(
			entry{contestant: ourContestant, Samples: []sample{{youngCount: tc.young, fullCount: tc.full}}},
			entry{contestant: jdk25, Samples: []sample{{youngCount: 100, fullCount: 2}}},
		)}, nil, 0)
		got, _ := countsMatch(r.Workloads[0])
		if marked := strings.Contains(r.cellTable(), countsMark); got != tc.want || marked == got {
			t.Errorf("%v young and %v full against 100 and 2: got %v", tc.young, tc.full, got)
		}
	}
}

func TestOneRoundOverTheMemoryLimitMissesIt(t *testing.T) {
	for peakMB, want := range map[float64]bool{125: true, 126: false} {
		samples := []sample{{peakMemory: 1}, {peakMemory: peakMB * megabyte}, {peakMemory: 1}}
		got, _ := rssFits(compare(cellOf(entry{contestant: ourContestant, Samples: samples})))
		if got != want {
			t.Errorf("%v MB with a heap of 100: got %v", peakMB, got)
		}
	}
}

func requireText(t *testing.T, r *report, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.markdown(), part) {
			t.Errorf("want %q in:\n%s", part, r.markdown())
		}
	}
}

func requireJSON(t *testing.T, r *report, prefix string) {
	t.Helper()
	got, err := json.Marshal(r)
	must(t, err)
	if !strings.HasPrefix(string(got), prefix) {
		t.Errorf("got %s, want it to start %s", got, prefix)
	}
}

func requireVerdicts(t *testing.T, r *report, want ...string) {
	t.Helper()
	rows := strings.Split(r.targetTable(), "\n")[2:]
	for i, verdict := range want {
		if !strings.HasSuffix(strings.TrimRight(rows[i], " |"), "| "+verdict) {
			t.Errorf("want %q in %s", verdict, rows[i])
		}
	}
}
