package tune_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/tune"
)

func advise(t *testing.T, m *tune.Model, goal tune.Goal, want tune.Verdict) tune.Advice {
	t.Helper()
	a, err := m.Advise(goal)
	if succeed(t, err); a.Verdict != want {
		t.Fatalf("%+v: verdict %d, want %d: %s %s", goal, a.Verdict, want, a.Flags, a.Reason)
	}
	return a
}

func TestAdviceCuresATenuredThatIsTooSmall(t *testing.T) {
	program := ring{megabytes: 300}
	bad := program.run(t, "-Xms16m -Xmx16m -Xmn13m")
	a := advise(t, modelOf(t, bad), tune.Goal{MaxHeap: 64 << 20}, tune.Change)
	if better := program.run(t, strings.Join(a.Flags, " ")); better.OutOfMemory || 3*better.Figures.Full > bad.Figures.Full {
		t.Errorf("%s took %+v, after %+v", a.Flags, better.Figures, bad.Figures)
	}
}

func TestEachGoalIsKeptOrSaidToBeOutOfReach(t *testing.T) {
	m := modelOf(t, record(t, "testdata/javac.log.gz", nil)...)
	if a := advise(t, m, tune.Goal{}, tune.Change); a.Gain < 0.15 || a.Prediction.Geometry.MaxHeap != 128<<20 || a.Prediction.OutOfMemory != tune.NoRisk {
		t.Errorf("least pause: %+v", a)
	}
	const bound = 25 * time.Millisecond
	if a := advise(t, m, tune.Goal{LongestPause: bound}, tune.Change); a.Prediction.Likely.LongestPause > bound {
		t.Errorf("bounded pause: %+v", a)
	}
	if a := advise(t, m, tune.Goal{LongestPause: 100 * time.Microsecond}, tune.Unreachable); !strings.Contains(a.Reason, "100µs") {
		t.Errorf("impossible pause: %s", a.Reason)
	}
	if a := advise(t, m, tune.Goal{MaxHeap: 16 << 20}, tune.Unreachable); !strings.Contains(a.Reason, "raise -Xmx") {
		t.Errorf("impossible heap: %s", a.Reason)
	}
	if a := advise(t, m, tune.Goal{GCShare: 0.3}, tune.Change); a.Prediction.Geometry.MaxHeap > 96<<20 || a.Prediction.OutOfMemory == tune.Likely {
		t.Errorf("smallest heap: %+v", a)
	}
}

func TestFlagsThatCauseNoPauseAreKept(t *testing.T) {
	run := ring{megabytes: 10}.run(t, classic+"-Xms64m -Xmx64m")
	if a := advise(t, modelOf(t, run), tune.Goal{}, tune.Keep); !slices.Equal(a.Flags, run.Flags) {
		t.Errorf("got %s", a.Flags)
	}
}

func TestAShareOfTimeNeedsALogWithTimes(t *testing.T) {
	m := modelOf(t, record(t, "testdata/h2.log.gz", func(e *gclog.Event) bool {
		e.Missing, e.Uptime = e.Missing|gclog.FactUptime, 0
		return true
	})...)
	if _, err := m.Advise(tune.Goal{GCShare: 0.05}); err == nil || !strings.Contains(err.Error(), "no times") {
		t.Errorf("got %v", err)
	}
}

func TestTrialsDoNotRepeatThemselves(t *testing.T) {
	program := ring{megabytes: 100}
	runs := []*tune.Run{program.run(t, classic+"-Xms24m -Xmx24m")}
	for range 4 {
		flags, ok := modelOf(t, runs...).NextTrial(tune.Goal{})
		if !ok {
			t.Fatal("no trial")
		}
		next := program.run(t, strings.Join(flags, " "))
		if slices.ContainsFunc(runs, func(r *tune.Run) bool { return r.Geometry == next.Geometry && r.MaxThreshold == next.MaxThreshold }) {
			t.Fatalf("%s was run before", flags)
		}
		runs = append(runs, next)
	}
}
