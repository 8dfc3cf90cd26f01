package trial

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/tune"
)

func requireConfirmed(t *testing.T, o *Outcome) {
	t.Helper()
	if o.Verdict != tune.Change || !o.Confirmed || len(o.Gains) == 0 || slices.Min(o.Gains) < 0.3 {
		t.Errorf("no large gain is confirmed: %+v", o)
	}
}

func TestSearchKeepsToItsBudgetAndEndsByAlternating(t *testing.T) {
	for _, budget := range []int{leastBudget, 7, 12} {
		b := newBench(t, "run", cramped...)
		var progress strings.Builder
		b.Budget, b.Progress = budget, &progress
		o := b.search(t.Context())
		requireConfirmed(t, o)
		n := len(o.Trials)
		if n > budget || n != len(b.runs()) || strings.Count(progress.String(), "\n") != n {
			t.Errorf("%d runs on a budget of %d, of which %d are reported:\n%s", len(b.runs()), budget, n, &progress)
		}
		for i := range o.Gains {
			if winner, start := o.Trials[n-2-2*i], o.Trials[n-1-2*i]; !slices.Equal(winner.Flags, o.Flags) || !start.Starting {
				t.Errorf("budget %d: a pair is %v and %v", budget, winner, start)
			}
		}
	}
}

func TestALuckyTrialIsNotRecommended(t *testing.T) {
	b := newBench(t, "run,run,slow,run", cramped...)
	b.Budget = 4
	if o := b.search(t.Context()); o.Verdict != tune.Keep || o.Confirmed || !slices.Equal(o.Flags, cramped) || len(o.Trials) != 4 {
		t.Errorf("got %+v", o)
	}
}

func TestAGoalThatNoRunMeetsIsUnreachable(t *testing.T) {
	b := newBench(t, "run", cramped...)
	b.Flags, b.Goal.LongestPause = []string{"-Xms4m", "-Xmx4m", "-Xmn512k"}, time.Microsecond
	if o := b.search(t.Context()); o.Verdict != tune.Unreachable {
		t.Errorf("got %+v", o)
	}
}

func TestACommandThatNeverCollectsIsRunOnce(t *testing.T) {
	if o := newBench(t, "idle", "-Xmx16m").search(t.Context()); o.Verdict != tune.Keep || len(o.Trials) != 1 {
		t.Errorf("got %+v", o)
	}
}

func TestVariablesKeepTheirOtherOptionsAndLoseTheirSizes(t *testing.T) {
	b := newBench(t, "run", "-XX:+DisableExplicitGC")
	file := filepath.Join(t.TempDir(), "options")
	if err := os.WriteFile(file, []byte("-XX:MaxNewSize=512k -XX:GCTimeLimit=97"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv(flags.Variable, `-Xms16m "-Xmx16m" -XX:SurvivorRatio=5 '@`+file+`'`)
	t.Setenv(jvmVariable, `-Dname="a -Xmn1m" -XX:NewRatio=7 -XX:+NoSuchFlag`)
	o := b.search(t.Context())
	requireConfirmed(t, o)
	for i, run := range b.runs() {
		for _, kept := range []string{"-XX:GCTimeLimit=97", "-XX:+DisableExplicitGC", `-Dname="a -Xmn1m"`, "-XX:+NoSuchFlag", tune.SelectSerial} {
			if !strings.Contains(run, kept) {
				t.Errorf("run %d lacks %s: %s", i, kept, run)
			}
		}
		for _, starting := range []string{"MaxNewSize=512k", "SurvivorRatio=5", "NewRatio=7"} {
			if strings.Contains(run, starting) != o.Trials[i].Starting {
				t.Errorf("run %d is wrong about %s: %s", i, starting, run)
			}
		}
	}
	if !slices.Contains(o.Flags, "-XX:+DisableExplicitGC") {
		t.Errorf("%q is not the whole set", o.Flags)
	}
}

func TestALostTrialIsNotTheEndAndIsNotRepeated(t *testing.T) {
	patience := leastPatience
	t.Cleanup(func() { leastPatience = patience })
	leastPatience = 2 * time.Second
	for act, failure := range map[string]string{"fail": "exit status 3", "hang": tookTooLong, "quiet": "no log"} {
		o := newBench(t, "run,"+act+",run", cramped...).search(t.Context())
		requireConfirmed(t, o)
		lost := o.Trials[1]
		if !strings.Contains(lost.Failure, failure) || slices.ContainsFunc(o.Trials[2:], func(r Trial) bool { return slices.Equal(r.Flags, lost.Flags) }) {
			t.Errorf("%s: the runs are %+v", act, o.Trials)
		}
	}
}

func TestABadStartIsAnErrorThatSaysWhy(t *testing.T) {
	newBench(t, "fail").requireRefusal(1, "exit status 3", `the input is \x1b[31mmissing`)
	newBench(t, "quiet").requireRefusal(1, "no GC log", "ParseFlagsWithEnv")
	b := newBench(t, "run")
	b.Command = []string{"no such program"}
	b.requireRefusal(0, "cannot start", "no shell")
	b.Budget = leastBudget - 1
	b.requireRefusal(0, "at least 4")
}

func TestAStartThatRunsOutOfMemoryNeedsALargerLimit(t *testing.T) {
	const tiny = "-Xmx2m -XX:NewSize=2m -XX:SurvivorRatio=1"
	b := newBench(t, "large")
	t.Setenv(flags.Variable, tiny)
	b.requireRefusal(1, "ran out of memory", "larger -Xmx")

	b = newBench(t, "large", "-Xmx32m")
	t.Setenv(flags.Variable, tiny)
	b.Goal.MaxHeap = 32 << 20
	o := b.search(t.Context())
	if o.Verdict != tune.Change || !o.Confirmed || o.Starting != nil || o.Trials[0].Failure != ranOutOfMemory ||
		slices.ContainsFunc(o.Trials[1:], func(r Trial) bool { return r.Starting }) {
		t.Errorf("got %+v", o)
	}
}

func TestVisibleOverridesAreRefusedBeforeAnyRun(t *testing.T) {
	for line, want := range map[string]string{
		"java -cp . -Xmn8m Main":          "-Xmn8m in the command",
		"env A=b java -XX:+UseG1GC Main":  "another collector",
		"javac -J-XX:SurvivorRatio=2 A":   "SurvivorRatio=2",
		"app -XX:MaxTenuringThreshold=1":  "MaxTenuringThreshold=1",
		"java -Xmx64m -jar app.jar -Xmn1": "sets -Xmx64m itself, which overrides -Xmx16m",
	} {
		b := newBench(t, "run")
		b.Command, b.Goal.MaxHeap = strings.Fields(line), 16<<20
		b.requireRefusal(0, want)
	}
	for _, name := range []string{"JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"} {
		b := newBench(t, "run")
		t.Setenv(name, "-Dx=y -XX:NewRatio=3")
		b.Command = []string{"java", "Main"}
		b.requireRefusal(0, "-XX:NewRatio=3 in "+name)
	}
}

func TestHiddenOverridesStopTheFirstTrial(t *testing.T) {
	for hidden, want := range map[string]string{
		"-Xmn512k": "-Xmn", "-XX:SurvivorRatio=1": "SurvivorRatio", "-XX:MaxTenuringThreshold=29": "MaxTenuringThreshold",
	} {
		b := newBench(t, "run", cramped...)
		t.Setenv(fakeFlags, hidden)
		b.requireRefusal(2, "the command sets "+want, "Config")
	}
	b := newBench(t, "run", cramped...)
	t.Setenv(fakeFlags, "-Xmx32m")
	b.Goal.GCShare = 0.05
	b.requireRefusal(1, "sets -Xmx32m itself")
}

func TestACommandIsTunedWithinTheSizesThatItFixes(t *testing.T) {
	for _, hidden := range []string{"-Xmx16m", "-Xms16m -Xmx16m", "-Xms8m -Xmx16m"} {
		b := newBench(t, "run", "-Xmn512k")
		t.Setenv(fakeFlags, hidden)
		o := b.search(t.Context())
		requireConfirmed(t, o)
		for flag := range strings.FieldsSeq(hidden) {
			if !slices.Contains(o.Flags, flag) {
				t.Errorf("%q goes against %s", o.Flags, flag)
			}
		}
	}
}

func TestOfSeveralHeapsTheOneThatPausedMostCounts(t *testing.T) {
	b := newBench(t, "wrap,idle,run,hang", cramped...)
	o := b.search(cancelWhen(t, func() bool { return len(b.runs()) == 4 }))
	if o.Starting.Young == 0 || !strings.Contains(strings.Join(o.Notes, ""), "2 heaps") {
		t.Errorf("got %+v", o)
	}
}

func TestAnInterruptionGivesTheBestSoFar(t *testing.T) {
	b := newBench(t, "run,run,hang", cramped...)
	o := b.search(cancelWhen(t, func() bool { return len(b.runs()) == 3 }))
	if !o.Interrupted || o.Confirmed || len(o.Trials) != 2 || !slices.Equal(o.Flags, o.Trials[1].Flags) {
		t.Errorf("got %+v", o)
	}
}

func TestAJVMIsTunedWithinItsOwnXmx(t *testing.T) {
	if testing.Short() {
		t.Skip("starts JVMs")
	}
	classes := t.TempDir()
	if output, err := exec.CommandContext(t.Context(), "javac", "-d", classes, "testdata/Churn.java").CombinedOutput(); err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("needs a JDK: %v\n%s", err, output)
	} else if err != nil {
		t.Skipf("needs a JDK: %v\n%s", err, output)
	}
	b := newBench(t, "", "-Xmn1m")
	b.Command, b.Budget = []string{"java", "-Xmx64m", "-cp", classes, "Churn", "-Xmn2m"}, leastBudget
	o := b.search(t.Context())
	if first, trial := o.Trials[0], o.Trials[1]; o.Ours || !slices.Contains(o.Flags, "-Xmx64m") || trial.Failure != "" || 2*trial.Figures.Young > first.Figures.Young {
		t.Errorf("got %+v", o)
	}
}

func TestTheReasonNamesWhatTheGoalGained(t *testing.T) {
	run := func(longest time.Duration) *setting {
		return &setting{runs: []*tune.Run{{Elapsed: time.Minute, Figures: tune.Figures{TotalPause: time.Second, LongestPause: longest}}}}
	}
	for goal, want := range map[tune.Goal]string{
		{}:                               "paused less",
		{LongestPause: time.Second}:      "paused less",
		{LongestPause: time.Millisecond}: "shorter longest pause",
		{GCShare: 0.5}:                   "smaller heap",
		{GCShare: 0.001}:                 "paused less",
	} {
		s := search{Request: Request{Goal: goal}, start: run(10 * time.Millisecond)}
		if got := s.advantage(); !strings.Contains(got, want) {
			t.Errorf("%+v gives %q", goal, got)
		}
	}
}

func TestMoreMemoryIsAskedForWhereItTakesEffect(t *testing.T) {
	if own, free := (fixedSizes{max: 16 << 20}).moreMemory(), (fixedSizes{}).moreMemory(); !strings.Contains(own, "raise the -Xmx16m") || !strings.Contains(free, `before "--"`) {
		t.Errorf("got %q and %q", own, free)
	}
}
