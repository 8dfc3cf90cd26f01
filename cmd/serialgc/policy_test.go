package main

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/internal/tune"
)

func TestSummaryOfASelfTuningRunHasTheHeapsOwnFigures(t *testing.T) {
	t.Chdir(t.TempDir())
	type summary struct {
		Logs []struct {
			Policy    string
			Elapsed   float64 `json:"elapsed_ms"`
			Allocated float64 `json:"allocated_per_second"`
			Promoted  float64 `json:"promoted_per_second"`
			Unread    int     `json:"lines_not_understood"`
		}
	}
	for _, program := range []string{"queue 8,100", "cache 100000", "gcbench 12"} {
		run := resultOf[runResult](t, "run -Xmx128m -Xlog:gc*:file=gc.log:uptimenanos,level,tags:filecount=0 "+program)
		s := resultOf[summary](t, "summary gc.log").Logs[0]
		// A log also counts what a failed promotion moved.
		off := func(rate float64, bytes int64) float64 {
			return math.Abs(rate*s.Elapsed/1000-float64(bytes)) / float64(run.Allocated)
		}
		if s.Policy != "self-tuning" || s.Unread > 0 || off(s.Allocated, run.Allocated) > 0.01 || off(s.Promoted, run.Promoted) > 0.05 {
			t.Errorf("%s: the log gives %+v, and the heap %+v", program, s, run)
		}
	}
}

func TestFlagsChooseThePolicyThatIsPredicted(t *testing.T) {
	logTrees(t)
	for line, want := range map[string]string{
		"-Xmx32m": "self-tuning", "-Xmx32m -XX:+UseSerialGC -XX:+UseAdaptiveSizePolicy": "self-tuning",
		"-Xmx32m -XX:+UseSerialGC": "classic", "-Xmx32m -XX:NewRatio=2": "classic",
	} {
		p := resultOf[predictResult](t, "predict gc.log "+line)
		if p.Policy != want || p.Logged.Policy != "classic" || (len(p.Notes) > 0) != (want == "self-tuning") {
			t.Errorf("%s: got %+v", line, p)
		}
	}
	if advice := resultOf[adviceResult](t, "tune gc.log "+tune.SelectSerial); advice.Prediction.Policy != "classic" {
		t.Errorf("got %+v", advice)
	}
	_, stderr := command(t, 1, "tune gc.log -XX:MaxGCPauseMillis=5")
	requireParts(t, stderr, "remove -XX:MaxGCPauseMillis=5")
}

func TestAJVMIgnoresTheSelfTuningFlagsWithAWarning(t *testing.T) {
	for _, line := range []string{"sizes -Xmx64m", "predict " + jvmLog + " -Xmx64m", "predict " + jvmLog + " -Xmn8m", "tune " + jvmLog} {
		want, _ := command(t, 0, line)
		for _, name := range []string{"MaxGCPauseMillis=5", "+UseAdaptiveSizePolicy"} {
			got, stderr := command(t, 0, line+" -XX:"+name)
			if got != want || strings.Count(stderr, "is ignored") != 1 {
				t.Errorf("%s with %s gives %q and:\n%s", line, name, stderr, got)
			}
		}
	}
	if p := resultOf[predictResult](t, "predict "+jvmLog); p.Policy != "classic" || !slices.ContainsFunc(p.Notes, func(note string) bool {
		return strings.Contains(note, "predicts the defaults")
	}) {
		t.Errorf("got %+v", p)
	}
}
