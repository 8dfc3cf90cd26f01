package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

var (
	ourContestant = contestant{Name: "serialgc", Team: defaultTeam}
	classic       = contestant{Name: "serialgc, classic", Team: classicTeam}
	jdk25         = contestant{Name: "JDK 25", Team: serialTeam, JDK: 25}
	jdk17         = contestant{Name: "JDK 17", Team: serialTeam, JDK: 17}
	parallel      = contestant{Name: "JDK 25 Parallel", Team: parallelTeam, JDK: 25}
	g1            = contestant{Name: "JDK 25 G1", Team: g1Team, JDK: 25}
	goLimit       = contestant{Name: "Go, limit", Team: goTeam, limited: true}
	goDefaults    = contestant{Name: "Go, defaults", Team: goTeam}
)

// timed returns an entry with a round for each of its young, full and wall times.
func timed(c contestant, rounds ...[3]float64) entry {
	e := entry{contestant: c}
	for _, times := range rounds {
		e.Samples = append(e.Samples, sample{youngPause: times[0], fullPause: times[1], totalPause: times[0] + times[1], wallTime: times[2]})
	}
	return e
}

// cellOf has a heap of 100 MB, in which a byte takes a millisecond to copy and read.
func cellOf(entries ...entry) cell {
	return cell{workload: workload{Table: sameHeap, Name: "w", Heap: small, Fit: roomy, HeapBytes: 100 * megabyte}, Bandwidth: bandwidth{Copy: 2000, Read: 2000}, Entries: entries}
}

func reportOf(cells ...cell) report { return report{cells: cells} }

func TestEachFigureIsComparedWithTheBestPeer(t *testing.T) {
	c := cellOf(
		timed(ourContestant, [3]float64{4, 1, 100}),
		timed(classic, [3]float64{10, 10, 150}),
		timed(jdk25, [3]float64{20, 60, 100}),
		timed(jdk17, [3]float64{30, 40, 90}),
		timed(parallel, [3]float64{30, 30, 50}),
		timed(g1, [3]float64{35, 0, 200}),
		timed(goLimit, [3]float64{0, 0, 400}),
		timed(goDefaults, [3]float64{0, 0, 300}),
	)
	for _, want := range []struct {
		comparison
		median float64
		peer   string
	}{
		{pauseVsSerial, 14, "JDK 17"}, {pauseVsBestJVM, 7, "JDK 25 G1"}, {pauseVsClassic, 4, "serialgc, classic"},
		{wallVsBestJVM, 0.5, "JDK 25 Parallel"}, {wallVsSerial, 0.9, "JDK 17"}, {wallVsClassic, 1.5, "serialgc, classic"},
		{wallVsGo, 3, "Go, defaults"}, {youngVsHotSpot, 2, "JDK 25"}, {fullVsHotSpot, 4, "JDK 17"},
	} {
		if r := want.ratio(c); r.Median != want.median || r.Peer != want.peer {
			t.Errorf("got %v, want %v", *r, want)
		}
	}
	requireJSON(t, reportOf(c), `{"pause_vs_serial":14,"pause_vs_best_jvm":7,"pause_vs_classic":4,"wall_vs_best_jvm":0.5,`+
		`"wall_vs_hotspot":0.9,"wall_vs_go":3,"young_vs_hotspot":2,"full_vs_hotspot":4,`)
	requireText(t, reportOf(c), "| 14.00 | 7.00 G1 | 4.00 | †0.50 Parallel | 3.00 |")
}

func TestRatiosAreTakenWithinRounds(t *testing.T) {
	got := pauseVsSerial.ratio(cellOf(
		timed(ourContestant, [3]float64{1}, [3]float64{2}, [3]float64{10}),
		timed(jdk25, [3]float64{8}, [3]float64{6}, [3]float64{10}),
	))
	if want := (harness.Spread{Median: 3, Min: 1, Max: 8}); got.Spread != want {
		t.Errorf("got %v, want %v", *got, want)
	}
}

func TestTotalPausesAreAtLeastOneMillisecond(t *testing.T) {
	for _, tc := range []struct{ ours, theirs, want float64 }{{0, 8, 8}, {0.01, 8, 8}, {0, 0, 1}, {0.1, 0.9, 1}, {4, 0, 0.25}} {
		got := pauseVsSerial.ratio(cellOf(timed(ourContestant, [3]float64{tc.ours}), timed(jdk25, [3]float64{tc.theirs})))
		if got == nil || got.Median != tc.want {
			t.Errorf("%+v: got %v", tc, got)
		}
	}
}

func TestWallMeanCoversShortRowsToo(t *testing.T) {
	ours := timed(ourContestant, [3]float64{1, 1, 1000})
	var cells []cell
	for name, wall := range map[string]float64{"a": 500, "b": 1000, "c": 16000} {
		c := cellOf(ours, timed(jdk25, [3]float64{1, 1, wall}))
		c.Name = name
		cells = append(cells, c)
	}
	requireText(t, reportOf(cells...),
		"| Wall vs best JVM | 2.00 (2.00 to 2.00) | 3 of 3 | 1.00 | 0.50, a-small-roomy | 16.00 (1) | mean 1x met; worst 0.7x missed |")
}

func TestMeanSaysHowManyRowsItLacks(t *testing.T) {
	ours := timed(classic, [3]float64{0.5, 0.5, 1000})
	requireText(t, reportOf(
		cellOf(ours, timed(jdk25, [3]float64{1, 0})), cellOf(ours, timed(jdk25, [3]float64{4, 1})), cellOf(ours, timed(jdk25, [3]float64{0.9, 0.9})),
	), "| Young vs Serial | 4.00 (4.00 to 4.00) | 2 of 3 |", "| Full vs Serial | 2.00 (2.00 to 2.00) | 1 of 3 |")
}

func TestPeerThatFailsIsReportedAndLeftOut(t *testing.T) {
	r := reportOf(cellOf(timed(ourContestant, [3]float64{1, 1, 1}), timed(jdk25, [3]float64{3, 3, 3}),
		entry{contestant: g1, Failure: outOfMemory}, entry{contestant: goLimit, Failure: timedOut}))
	requireText(t, r, "| 3.00 Serial | - | †3.00 Serial | timed out |", "JDK 25 G1: out of memory on w-small-roomy.")
}

func TestLessMemoryIsBetter(t *testing.T) {
	taking := func(name string, ours float64) cell {
		return cell{workload: workload{Table: noFlags, Name: name, Heap: small}, Entries: []entry{
			{contestant: ourContestant, Samples: []sample{{wallTime: 1, peakMemory: ours * megabyte}}},
			{contestant: goDefaults, Samples: []sample{{wallTime: 3, peakMemory: 100 * megabyte}}},
		}}
	}
	requireText(t, reportOf(taking("lean", 40), taking("fat", 160)),
		"| RSS over Go's | 0.80 (0.80 to 0.80) | 2 of 2 | 1.00 | 1.60, fat-small | - | mean 1x met; worst 1.3x missed |",
		"| fat | small | 0 | 1 | 160 | 3.00 | 1.60 |")
}

func TestPauseNearItsLimitMeetsTheWorstCase(t *testing.T) {
	paused := func(theirs, bytes float64) cell {
		return cellOf(entry{contestant: classic, Samples: []sample{{youngPause: 125, youngBytes: bytes}}}, timed(jdk25, [3]float64{theirs}))
	}
	near, far := paused(100, 100), paused(150, 90)
	requireText(t, reportOf(near, paused(500, 1)), "mean 3x missed; worst 1.5x met")
	requireText(t, reportOf(near, far), "mean 3x missed; worst 1.5x missed")
}

func TestOurOwnFailureMissesTheGoals(t *testing.T) {
	peer := timed(jdk25, [3]float64{50, 50, 1})
	won := cellOf(timed(ourContestant, [3]float64{1, 1, 1}), peer)
	requireText(t, reportOf(won), "mean 7x met; worst 2x met")
	requireText(t, reportOf(won, cellOf(entry{contestant: ourContestant, Failure: outOfMemory}, peer)),
		"| 1 of 2 |", "mean 7x missed; worst 2x missed", "out of memory |", "missed, not on w-small-roomy")
}

func TestMissingPeerIsReportedAsMissing(t *testing.T) {
	r := reportOf(cellOf(timed(ourContestant, [3]float64{1, 1, 1}), timed(goLimit, [3]float64{0, 0, 2})))
	_, r.missing = buildJavaTwins(t.Context(), t.TempDir(), []string{"no-such-java"})
	requireJSON(t, r, `{"pause_vs_serial":null,"pause_vs_best_jvm":null,"pause_vs_classic":null,"wall_vs_best_jvm":null,"wall_vs_hotspot":null,"wall_vs_go":2,`)
	requireText(t, r, "mean 7x not measured", "Missing: `no-such-java")
}

func TestCountsMayDifferByFivePercentOrOne(t *testing.T) {
	for _, tc := range []struct {
		young, full float64
		want        bool
	}{{105, 3, true}, {95, 1, true}, {106, 2, false}, {94, 2, false}, {100, 4, false}} {
		c := cellOf(
			entry{contestant: classic, Samples: []sample{{youngCount: tc.young, fullCount: tc.full}}},
			entry{contestant: g1, Samples: []sample{{youngCount: 1}}},
			entry{contestant: jdk25, Samples: []sample{{youngCount: 100, fullCount: 2}}},
		)
		got, _ := countsMatch(c)
		if marked := strings.Contains(reportOf(c).markdown(), "100, 2 "+countsMark); got != tc.want || marked == got {
			t.Errorf("%v young and %v full against 100 and 2: got %v", tc.young, tc.full, got)
		}
	}
}

func TestOneRoundOverTheMemoryLimitMissesIt(t *testing.T) {
	for peakMB, want := range map[float64]bool{125: true, 126: false} {
		samples := []sample{{peakMemory: 1}, {peakMemory: peakMB * megabyte}, {peakMemory: 1}}
		got, _ := rssFits(cellOf(entry{contestant: ourContestant, Samples: samples}))
		if got != want {
			t.Errorf("%v MB with a heap of 100: got %v", peakMB, got)
		}
	}
}

func requireText(t *testing.T, r report, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.markdown(), part) {
			t.Errorf("want %q in:\n%s", part, r.markdown())
		}
	}
}

func requireJSON(t *testing.T, r report, prefix string) {
	t.Helper()
	got, err := json.Marshal(r.document())
	must(t, err)
	if !strings.HasPrefix(string(got), prefix) {
		t.Errorf("got %s, want it to start %s", got, prefix)
	}
}
