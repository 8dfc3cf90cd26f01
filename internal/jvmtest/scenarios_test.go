package jvmtest

import (
	"errors"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

// sampleRuns says how each log was made. The JVM also had -XX:+UseSerialGC and,
// but for the debug log, -Xshare:off.
var sampleRuns = []struct{ log, scenario, flags string }{
	{"always-tenure", "overflow", "-Xms20m -Xmx20m -Xmn10m -XX:+AlwaysTenure -Xlog:gc*,gc+age=trace"},
	{"dead-ratio", "dead", "-Xms40m -Xmx40m -Xmn20m -Xlog:gc,gc+heap"},
	{"debug", "short", "-Xms20m -Xmx20m -Xmn10m -Xlog:gc*=debug"},
	{"decorators-all", "short", "-Xms20m -Xmx20m -Xmn10m -Xlog:gc,gc+heap,gc+cpu::time,utctime,uptime,timemillis,uptimemillis,timenanos,uptimenanos,pid,tid,level,tags"},
	{"decorators-none", "short", "-Xms20m -Xmx20m -Xmn10m -Xlog:gc*::none"},
	{"grow", "grow", "-Xms8m -Xmx96m -Xlog:gc*,gc+age=trace"},
	{"large", "large", "-Xms20m -Xmx80m -Xmn10m -Xlog:gc*,gc+age=trace"},
	{"never-tenure", "overflow", "-Xms20m -Xmx20m -Xmn10m -XX:+NeverTenure -Xlog:gc*,gc+age=trace"},
	{"oom-huge", "huge", "-Xms20m -Xmx40m -Xlog:gc*,gc+age=trace"},
	{"oom", "oom", "-Xms20m -Xmx20m -Xmn10m -Xlog:gc*,gc+age=trace"},
	{"overflow", "overflow", "-Xms20m -Xmx20m -Xmn10m -Xlog:gc*,gc+age=trace"},
	{"plain", "short", "-Xms20m -Xmx20m -Xmn10m -Xlog:gc"},
	{"pretenure-full", "pretenure", "-Xms14m -Xmx40m -Xmn10m -XX:PretenureSizeThreshold=1m -Xlog:gc*,gc+age=trace"},
	{"pretenure-oom", "pretenure", "-Xms20m -Xmx20m -Xmn10m -XX:PretenureSizeThreshold=1m -Xlog:gc*,gc+age=trace"},
	{"pretenure", "pretenure", "-Xms40m -Xmx40m -Xmn10m -XX:PretenureSizeThreshold=1m -Xlog:gc*,gc+age=trace"},
	{"printgcdetails", "short", "-Xms20m -Xmx20m -Xmn10m -XX:+PrintGCDetails"},
	{"promotion-failure-debug", "promofail", "-Xms20m -Xmx20m -Xmn10m -Xlog:gc=trace,gc+heap=debug,gc+promotion"},
	{"promotion-failure", "promofail", "-Xms20m -Xmx20m -Xmn10m -Xlog:gc*,gc+age=trace"},
	{"promotion-unsafe-trace", "unsafe", "-Xms20m -Xmx20m -Xmn10m -Xlog:gc=trace,gc+heap"},
	{"promotion-unsafe", "unsafe", "-Xms20m -Xmx20m -Xmn10m -Xlog:gc*,gc+age=trace"},
	{"shrink-no-steps", "shrink", "-Xms8m -Xmx96m -XX:-ShrinkHeapInSteps -XX:MinHeapFreeRatio=20 -XX:MaxHeapFreeRatio=60 -Xlog:gc,gc+heap"},
	{"shrink-trace", "shrink", "-Xms24m -Xmx96m -Xlog:gc,gc+heap=trace,gc+ergo+heap=trace"},
	{"shrink", "shrink", "-Xms8m -Xmx96m -Xlog:gc*,gc+age=trace"},
	{"soft-references", "soft", "-Xms20m -Xmx20m -Xmn10m -Xlog:gc*,gc+age=trace"},
	{"steady", "steady", "-Xms20m -Xmx20m -Xmn10m -Xlog:gc*,gc+age=trace"},
}

func TestScenariosCollectAsOnTheJVM(t *testing.T) {
	for _, run := range sampleRuns {
		t.Run(run.log, func(t *testing.T) {
			want, got := sampleLog(t, run.log), playScenario(t, scenarios[run.scenario], run.flags)
			if got.outOfMemory != want.outOfMemory {
				t.Errorf("out of memory: %t, on the JVM %t", got.outOfMemory, want.outOfMemory)
			}
			if len(got.pauses) != len(want.pauses) {
				t.Errorf("%d collections, on the JVM %d", len(got.pauses), len(want.pauses))
			}
			for i := range min(len(got.pauses), len(want.pauses)) {
				if ours, theirs := got.pauses[i].decision, want.pauses[i].decision; !decisionsAgree(run.log, ours, theirs) {
					t.Errorf("\nours %+v\nJVM  %+v", ours, theirs)
				}
			}
		})
	}
}

// decisionsAgree is equality, but for two logs.
func decisionsAgree(log string, ours, theirs decision) bool {
	switch log {
	case "never-tenure":
		// "Never" is one more than the greatest age: 15 there, 31 here.
		theirs.Tenuring = strings.Replace(theirs.Tenuring, "16 (max threshold 16)", "32 (max threshold 32)", 1)
	case "grow":
		// A few KB of buffer waste decide on which side of a collection a held
		// array falls, and how much garbage is left as dead space. So Tenured may
		// be one step of growth away, and eden, which follows it, one of alignment.
		const growthStepK, alignmentK = 192, 64
		near := func(a, b, by int) bool { return max(a-b, b-a) <= by }
		if near(ours.TenuredK, theirs.TenuredK, growthStepK) && near(ours.EdenK, theirs.EdenK, alignmentK) {
			ours.TenuredK, ours.EdenK = theirs.TenuredK, theirs.EdenK
		}
	}
	return ours == theirs
}

// playScenario runs a scenario in a new heap, and reads the log that it wrote.
func playScenario(t *testing.T, scenario func(*stage), flags string) scenarioLog {
	t.Helper()
	config, err := serialgc.ParseFlags(strings.Fields("-XX:+UseSerialGC " + flags)...)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	config.LogWriter = &text
	h, err := serialgc.New(config)
	if err != nil {
		t.Fatal(err)
	}
	jvm := readJVMOverheads(t, int(h.Stats().Eden.Capacity))
	outcome := h.Do(func(m *serialgc.Mutator) error {
		scenario(newStage(h, m, jvm))
		return nil
	})
	if err := errors.Join(h.Verify(), h.Close()); err != nil {
		t.Fatal(err)
	}
	log := readScenarioLog(text.String())
	if log.outOfMemory = errors.Is(outcome, serialgc.ErrOutOfMemory); outcome != nil && !log.outOfMemory {
		t.Fatal(outcome)
	}
	t.Logf("with the JVM's overheads %+v:\n%s", jvm, &text)
	return log
}
