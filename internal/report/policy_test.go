package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

const selfTuningHeader = "[0.004s][info][gc] Policy: self-tuning, pause goal 5ms\n"

func selfTuning(log string) string {
	return strings.Replace(log, "Using Serial\n", "Using Serial\n"+selfTuningHeader, 1)
}

func TestWhatTheSelfTuningPolicyDoesOnPurposeIsNoFinding(t *testing.T) {
	log := scenario(t, "self-tuning")
	s := analyze(t, log)
	if requireFindings(t, s); !strings.Contains(s.Text(), "self-tuning policy") || s.json().Policy != "self-tuning" || len(s.Notes) > 0 {
		t.Errorf("got:\n%s", s.Text())
	}
	if s := analyze(t, regexp.MustCompile(`.*(Policy|gc,ergo).*\n`).ReplaceAllString(log, "")); len(s.Findings) == 0 || s.json().Policy != "classic" {
		t.Errorf("the same under the classic policy gives:\n%s", s.Text())
	}
}

func TestALogThatIsCutAnywhereStillShowsItsPolicy(t *testing.T) {
	lines := strings.SplitAfter(scenario(t, "self-tuning"), "\n")
	for first := range 80 {
		if s := analyze(t, strings.Join(lines[first:], "")); !s.Policy.SelfTuning || len(s.Findings) > 0 {
			t.Fatalf("from line %d:\n%s", first+1, s.Text())
		}
	}
}

func TestFaultsOfASelfTuningHeapAreCuredWithItsOwnFlags(t *testing.T) {
	growing := "[0.004s][info][gc] Using Serial\n"
	for i, heap := range []int{100, 200, 400} {
		growing += fmt.Sprintf("[%d.000s][info][gc] GC(%d) Pause Full (Allocation Failure) %dM->%[3]dM(%dM) 200.000ms\n", 10*(i+1), i, heap/2, heap)
	}
	growing += "[50.000s][info][gc] GC(3) Pause Full (Allocation Failure) 400M->400M(800M) 200.000ms\n"
	classicFlag := regexp.MustCompile(`-Xmn|Ratio|Threshold`)
	for log, titles := range map[string][]string{
		fulls("Allocation Failure", 10, 500, 500, 500, 500):       nil,
		fulls("Allocation Failure", 10, 900, 900, 900, 900):       {"too small"},
		fulls("Allocation Failure", 100, 100, 200, 300, 400, 500): {"leak"},
		fulls("Allocation Failure", 1, 500, 500, 500, 500, 500):   {"much of the time"},
		fulls("System.gc()", 10, 900, 900, 900):                   {"Explicit"},
		growing:                                                   {"growing the heap"},
	} {
		s := analyze(t, selfTuning(log))
		if requireFindings(t, s, titles...); classicFlag.MatchString(s.Text()) || !strings.Contains(s.Text(), "pause goal 5 ms") {
			t.Errorf("got:\n%s", s.Text())
		}
	}
}
