package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// scripted returns a contestant that runs a shell script and writes no log.
func scripted(t *testing.T, name, script string) contestant {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	return contestant{Name: name, Team: goTeam, command: []string{"sh", "-c", script}}
}

func runRace(ctx context.Context, t *testing.T, rounds int, contestants ...contestant) error {
	_, err := race{contestants: contestants, scratch: t.TempDir(), rounds: rounds, bar: newProgress(rounds)}.run(ctx, workload{Table: sameHeap})
	return err
}

func requireError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestContestantsTakeTurnsToStart(t *testing.T) {
	journal := filepath.Join(t.TempDir(), "journal")
	var contestants []contestant
	for _, name := range []string{"a", "b", "c"} {
		c := scripted(t, name, fmt.Sprintf("printf %s >> '%s'; echo '[0.0s][info][gc] Using Serial' > gc.log", name, journal))
		c.Team = serialTeam
		contestants = append(contestants, c)
	}
	must(t, runRace(t.Context(), t, 3, contestants...))
	if got, err := os.ReadFile(journal); string(got) != "abcbcacab" {
		t.Errorf("they ran in the order %s, %v", got, err)
	}
}

func TestDifferentResultsFailTheRace(t *testing.T) {
	err := runRace(t.Context(), t, 1, scripted(t, "a", "echo 1"), scripted(t, "b", "echo 2"))
	requireError(t, err, "a printed:\n1", "b printed:\n2")
}

func TestFailedRunIsExplained(t *testing.T) {
	err := runRace(t.Context(), t, 1, scripted(t, "a", "echo $((6*7)) >&2; exit 3"))
	requireError(t, err, "exit status 3\n42")
}

func TestInterruptStopsTheChild(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	started := filepath.Join(t.TempDir(), "started")
	sleeper := scripted(t, "a", fmt.Sprintf("touch '%s'; exec sleep 3600", started))
	go func() {
		defer cancel()
		for _, err := os.Stat(started); err != nil && ctx.Err() == nil; _, err = os.Stat(started) {
			runtime.Gosched()
		}
	}()
	requireError(t, runRace(ctx, t, 1, sleeper), "killed")
}

func TestGoKeepsItsFasterSettingWithinTheMemory(t *testing.T) {
	const within, beyond = 125, 126
	for _, tc := range []struct {
		limitMB, defaultsMB, defaultsMillis float64
		want                                string
	}{
		{within, within, 1, "Go, defaults"},
		{within, within, 3, "Go, limit"},
		{within, beyond, 1, "Go, limit"},
		{beyond, within, 3, "Go, defaults"},
		{beyond, beyond, 1, "Go, limit"},
	} {
		c := cellOf(timed(ourContestant, [3]float64{1, 1, 1}),
			entry{contestant: goLimit, Samples: []sample{{wallTime: 2, peakMemory: tc.limitMB * megabyte}}},
			entry{contestant: goDefaults, Samples: []sample{{wallTime: tc.defaultsMillis, peakMemory: tc.defaultsMB * megabyte}}})
		dropLosingGo(c.Entries, c.workload)
		got := wallVsGo.ratio(c)
		if got.Peer != tc.want || got.PeerExceeded != (min(tc.limitMB, tc.defaultsMB) == beyond) || c.Entries[1].Dropped == c.Entries[2].Dropped {
			t.Errorf("%+v: got %+v", tc, got)
		}
	}
}

func TestRunningOutOfMemoryOrTimeLeavesTheRaceGoing(t *testing.T) {
	r := race{scratch: t.TempDir(), rounds: 2, timeout: time.Second, lenient: true, bar: newProgress(-1), contestants: []contestant{
		scripted(t, "a", "echo partial; echo java.lang.OutOfMemoryError >&2; exit 1"), scripted(t, "b", "exec sleep 3600"), scripted(t, "c", "echo 1"),
	}}
	got, err := r.run(t.Context(), workload{Table: sameHeap})
	must(t, err)
	if got[0].Failure != outOfMemory || got[1].Failure != timedOut || len(got[2].Samples) != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestChildrenSeeOnlyTheirOwnTuning(t *testing.T) {
	t.Setenv("JAVA_TOOL_OPTIONS", "-Xint")
	t.Setenv("GOGC", "1")
	c := scripted(t, "a", `echo "$JAVA_TOOL_OPTIONS,$GOGC,$GOMEMLIMIT"`)
	for limited, want := range map[bool]string{false: ",,\n", true: ",off,16MiB\n"} {
		c.limited = limited
		_, got, err := measure(t.Context(), c, newWorkload("cache", size{"1", 5}), t.TempDir())
		if got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestPeakRSSIsTheChildsOwn(t *testing.T) {
	const ballastMB = 32
	ballast := slices.Repeat([]byte{1}, ballastMB*megabyte)
	scratch := t.TempDir()
	small, _, err := measure(t.Context(), scripted(t, "a", "true"), workload{Table: sameHeap}, scratch)
	must(t, err)
	runtime.KeepAlive(ballast)
	if small[peakMemory] >= ballastMB*megabyte {
		t.Errorf("an idle shell is said to take %.0f bytes", small[peakMemory])
	}

	goTwins, err := buildGoTwins(t.Context(), scratch)
	must(t, err)
	large, _, err := measure(t.Context(), goTwins[1], newWorkload("binarytrees", size{"16", 1000}), scratch)
	must(t, err)
	if runtime.GOOS == "linux" && large[peakMemory] < 200*megabyte {
		t.Errorf("15 million uncollected nodes are said to take %.0f bytes", large[peakMemory])
	}
}

func TestOneCoreHoldsOnlyItsOwnRuns(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs CPU affinity")
	}
	for _, table := range []tableName{sameHeap, oneCore, sameHeap, oneCore, sameHeap} {
		want := runtime.NumCPU()
		if table == oneCore {
			want = 1
		}
		_, got, err := measure(t.Context(), scripted(t, "a", "nproc"), workload{Table: table}, t.TempDir())
		if got != fmt.Sprintln(want) {
			t.Errorf("in %s, got %q processors, %v; want %d", table, got, err, want)
		}
	}
}
