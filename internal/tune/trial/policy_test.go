package trial

import (
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/tune"
)

// given returns the flags that a run of the command got, as a heap of ours resolves them.
func (b *bench) given(run int) flags.Resolved {
	b.Helper()
	variable, _, _ := strings.Cut(b.runs()[run], "-Xlog")
	r, err := resolve(strings.Fields(strings.TrimRight(variable, "' ")))
	if err != nil {
		b.Fatal(err)
	}
	return r
}

func TestASelfTuningCommandKeepsItsPolicyAndItsGoal(t *testing.T) {
	b := newBench(t, "run", "-Xmx64m", "-XX:MaxGCPauseMillis=50")
	o := b.search(t.Context())
	for i := range o.Trials {
		if f := b.given(i).Flags; !f.UseAdaptiveSizePolicy || f.MaxGCPauseMillis != 50 {
			t.Errorf("run %d got %s", i, b.runs()[i])
		}
	}
	if len(o.Trials) < 2 || selectsClassic(o.Flags) || !slices.Contains(o.Flags, "-XX:MaxGCPauseMillis=50") {
		t.Errorf("got %+v", o)
	}
}

func TestAClassicCommandStartsAndIsKeptAsOne(t *testing.T) {
	for _, place := range []string{"", flags.Variable, fakeFlags} {
		b := newBench(t, "run,slow,slow,run", "-Xms16m", "-Xmx16m")
		if b.Budget = leastBudget; place == "" {
			b.Flags = append(b.Flags, tune.SelectSerial)
		} else {
			t.Setenv(place, tune.SelectSerial)
		}
		o := b.search(t.Context())
		if o.Summary.Policy.SelfTuning || o.Verdict != tune.Keep || !selectsClassic(o.Flags) {
			t.Errorf("with the flag in %q: %+v", place, o)
		}
	}
}

func TestATrialThatCannotTuneItselfCountsAsClassic(t *testing.T) {
	const sizes = "-Xms16m -Xmx16m"
	b := newBench(t, "run", strings.Fields(sizes)...)
	t.Setenv(fakeFlags, "-XX:MinHeapFreeRatio=30")
	s := &search{Request: b.Request, start: new(setting)}
	if err := s.prepare(); err != nil {
		t.Fatal(err)
	}
	if err := s.begin(t.Context()); err != nil {
		t.Fatal(err)
	}
	trial := s.untried(strings.Fields(tune.SelectSelfTuning + " " + sizes))
	if err := s.try(t.Context(), trial); err != nil || trial.selfTuning() || !selectsClassic(s.history[1].Flags) || !s.Goal.Classic {
		t.Errorf("the trial counts as %s: %v", trial.flags, err)
	}
}

func TestAHiddenPauseGoalThatOutranksATrialsIsAnError(t *testing.T) {
	run := new(tune.Run)
	run.Settings.MaxGCPauseMillis = 9
	if err := checkPauseGoal(2, run); err == nil || !strings.Contains(err.Error(), "asked for 2 and got 9") || checkPauseGoal(9, run) != nil {
		t.Errorf("got %v", err)
	}
}
