package tune_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/tune"
)

const selfTuningLog = "../../gclog/parse/testdata/serialgc/self-tuning.log"

func TestEitherPolicyIsPredictedFromTheOther(t *testing.T) {
	// The long run has so many collections that a replay works out only some.
	for _, program := range []ring{{megabytes: 300}, {megabytes: 3000}} {
		lines := []string{"-Xmx64m", "-Xms24m -Xmx24m", classic + "-Xms16m -Xmx16m"}
		var runs []*tune.Run
		for _, line := range lines {
			runs = append(runs, program.run(t, line))
		}
		for _, logged := range runs {
			m := modelOf(t, logged)
			for i, line := range lines {
				p, want := predict(t, m, line), runs[i].Figures
				within := func(got, want time.Duration) bool { return got < 2*want && want < 2*got }
				if p.SelfTuning != runs[i].SelfTuning() || p.OutOfMemory == tune.Likely || !within(p.Likely.TotalPause, want.TotalPause) ||
					!near(p.Likely.Full, want.Full, 1, 2) || !near(int(p.Likely.PeakCommitted>>20), int(want.PeakCommitted>>20), 0.3, 0) {
					t.Errorf("%d MB from %s to %s: predicted %+v, and it took %+v", program.megabytes, logged.Flags, line, p.Likely, want)
				}
			}
		}
	}
}

func TestASelfTuningHeapRunsOutOnlyWhenItIsFull(t *testing.T) {
	program := ring{megabytes: 100}
	m := modelOf(t, program.run(t, "-Xmx16m"))
	for line, fails := range map[string]bool{"-Xmx4m": true, "-Xmx6m": false} {
		if risk := predict(t, m, line).OutOfMemory; (risk == tune.Likely) != fails || program.run(t, line).OutOfMemory != fails {
			t.Errorf("%s: the risk is %v", line, risk)
		}
	}
}

func TestAPauseGoalIsReplayed(t *testing.T) {
	m := modelOf(t, ring{megabytes: 600}.run(t, "-Xms128m -Xmx128m"))
	free, bound := predict(t, m, "-Xms128m -Xmx128m").Likely, predict(t, m, "-Xms128m -Xmx128m -XX:MaxGCPauseMillis=1").Likely
	if bound.Young < 2*free.Young {
		t.Errorf("predicted %+v without a goal, and %+v with one", free, bound)
	}
}

func TestASelfTuningLogWithLessInItGivesAModel(t *testing.T) {
	for name, edit := range map[string]func(*gclog.Event) bool{
		"whole": nil, "no age tables": withoutAges, "totals only": totalsOnly,
		"rotated": func(e *gclog.Event) bool {
			if e.Kind == gclog.Init {
				*e = gclog.Event{Kind: gclog.Init}
			}
			return e.Kind == gclog.Init || e.ID >= 10
		},
	} {
		run := record(t, selfTuningLog, edit)[0]
		m := modelOf(t, run)
		own := predict(t, m, strings.Join(run.Flags, " "))
		if !run.Ours || !run.SelfTuning() || run.OutOfMemory || !near(own.Likely.Young, run.Figures.Young, 0, 1) {
			t.Errorf("%s: %s took %+v, and is predicted as %+v", name, run.Flags, run.Figures, own.Likely)
		}
		for _, line := range []string{"-Xmx2m", "-Xms8g -Xmx32g", "-Xmx64m -Xmn8m"} {
			checkOrder(t, name, predict(t, m, line))
		}
	}
}

func TestASelfTuningHeapIsAdvisedOnlyItsOwnFlags(t *testing.T) {
	own := regexp.MustCompile(`^-Xms\w+ -Xmx\w+( -XX:MaxGCPauseMillis=\d+)?$`)
	m := modelOf(t, record(t, selfTuningLog, nil)...)
	for _, goal := range []tune.Goal{{}, {MaxHeap: 32 << 20}, {LongestPause: time.Millisecond}, {GCShare: 0.2}} {
		a, err := m.Advise(goal)
		if succeed(t, err); !own.MatchString(strings.Join(a.Flags, " ")) || !a.Prediction.SelfTuning {
			t.Errorf("%+v: %s", goal, a.Flags)
		}
	}
	program := ring{megabytes: 300}
	m = modelOf(t, program.run(t, "-Xmx128m"))
	a := advise(t, m, tune.Goal{}, tune.Change)
	if before, after := m.Present().Figures, program.run(t, strings.Join(a.Flags, " ")).Figures; after.TotalPause >= before.TotalPause {
		t.Errorf("%s took %+v, after %+v", a.Flags, after, before)
	}
	advise(t, modelOf(t, program.run(t, "-Xms32m -Xmx32m")), tune.Goal{}, tune.Keep)

	const goal = "-XX:MaxGCPauseMillis=50"
	if a := advise(t, modelOf(t, program.run(t, "-Xmx128m "+goal)), tune.Goal{}, tune.Change); !slices.Contains(a.Flags, goal) {
		t.Errorf("%s drops the program's pause goal", a.Flags)
	}
}

func TestAdviceGivesThePolicyThatWasPredicted(t *testing.T) {
	seen := map[bool]bool{}
	for _, program := range []ring{{megabytes: 300}, {megabytes: 300, keepAll: true}} {
		for _, line := range []string{classic + "-Xms8m -Xmx8m", "-Xms16m -Xmx16m -Xmn1m"} {
			m := modelOf(t, program.run(t, line))
			for _, goal := range []tune.Goal{{}, {Classic: true}} {
				a, err := m.Advise(goal)
				succeed(t, err)
				// A program's other options stay, and may include the flag that made it classic.
				for _, kept := range []string{"", classic} {
					if got := program.run(t, kept+strings.Join(a.Flags, " ")).SelfTuning(); got != a.Prediction.SelfTuning || got && goal.Classic {
						t.Errorf("%s%s: self-tuning is %t", kept, a.Flags, got)
					}
				}
				seen[a.Prediction.SelfTuning] = true
			}
		}
	}
	if len(seen) != 2 {
		t.Errorf("only one policy was ever advised: %v", seen)
	}
}

func TestAJVMIsNeverGivenTheSelfTuningPolicy(t *testing.T) {
	m := modelOf(t, record(t, "testdata/h2.log.gz", nil)...)
	f := m.Present().Settings
	f.UseAdaptiveSizePolicy = true
	if _, err := m.Predict(f); err == nil || predict(t, m, "-Xmx64m "+tune.SelectSelfTuning).SelfTuning {
		t.Error("it was predicted")
	}
}
