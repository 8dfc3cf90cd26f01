package parse_test

import (
	"strings"
	"testing"
	"time"

	"github.com/serialgc/serialgc/gclog"
)

const (
	ms         = time.Millisecond
	everything = "gc*=trace,safepoint"
	noTenuring = gclog.FactThreshold | gclog.FactAges
	noPause    = noTenuring | gclog.FactCPU
)

// history returns a heap's events, in figures that the log does not round, and
// marked with what a log of everything lacks.
func history() []gclog.Event {
	spaces := func(eden, from, tenured int64) gclog.Spaces {
		return gclog.Spaces{
			Eden: gclog.Space{Used: eden, Capacity: 8 << 20}, From: gclog.Space{Used: from, Capacity: 1 << 20},
			To: gclog.Space{Capacity: 1 << 20}, Tenured: gclog.Space{Used: tenured, Capacity: 10 << 20},
		}
	}
	const base = 0x7f0000000000
	layout := gclog.Layout{Eden: base, From: base + 8<<20, To: base + 9<<20, Tenured: base + 10<<20, End: base + 20<<20}
	swapped := layout
	swapped.From, swapped.To = layout.To, layout.From
	failed := spaces(8<<20, 4104, 10<<20)
	failed.To.Used = 512

	events := []gclog.Event{
		{
			Kind: gclog.Init, MinHeap: 4 << 20, InitialHeap: 8 << 20, MaxHeap: 20 << 20, Memory: 512 << 20, HugePages: true,
			Layout: gclog.Layout{Eden: base}, Missing: noPause | gclog.FactGenerations | gclog.FactSurvivors,
		},
		{Kind: gclog.Warning, Message: "first\n\tsecond", Missing: noPause | gclog.FactGenerations | gclog.FactSurvivors},
		{
			Kind: gclog.Young, Cause: gclog.CauseAllocation, Pause: 2048 * time.Microsecond, User: 10 * ms, Sys: 20 * ms,
			Before: spaces(8<<20-8, 0, 16), After: spaces(0, 4104, 24), LayoutBefore: layout, Layout: swapped,
			Threshold: 7, MaxThreshold: 15, DesiredSurvivor: 1 << 19, Ages: [32]int64{1: 4096, 31: 8},
			Stop: gclog.Stop{SinceLast: 123456, Reaching: 2100, Total: 2052100},
		},
		{Kind: gclog.Stall, Message: "late\ngoroutine 7 [running]:\n\tmain.go:1", Missing: noPause | gclog.FactGenerations | gclog.FactSurvivors},
		{
			Kind: gclog.Young, ID: 1, Cause: gclog.CauseAllocation, Pause: 3 * ms, PromotionFailed: true,
			Before: spaces(8<<20, 4104, 24), After: failed, Layout: swapped, Missing: noTenuring,
		},
		{
			Kind: gclog.Full, ID: 2, Cause: gclog.CauseExplicit, Pause: 5 * ms, Before: failed, After: spaces(0, 0, 3<<20), Layout: swapped,
			Phases: []gclog.Phase{{Name: "Mark live objects", Duration: 437 * time.Microsecond}, {Name: "Move objects", Duration: ms}},
			Stop:   gclog.Stop{SinceLast: 1, Reaching: 2, Total: 9 * ms}, Missing: noTenuring,
		},
		{Kind: gclog.Exit, After: spaces(40, 0, 3<<20), Layout: swapped, Missing: noPause},
	}
	start := time.Date(2026, 5, 1, 10, 0, 0, 0, time.FixedZone("", 7200))
	for i := range events {
		events[i].Uptime = time.Duration(i) * 125 * ms
		events[i].Time = start.Add(events[i].Uptime)
	}
	return events
}

func written(t testing.TB, option string, events []gclog.Event) string {
	t.Helper()
	var text strings.Builder
	w := must(gclog.Open([]string{option}, &text, nil))
	for i := range events {
		w.Write(&events[i])
	}
	return must(&text, w.Close()).String()
}

func TestWhatIsWrittenReadsBackEqual(t *testing.T) {
	for decorators, lacks := range map[string]gclog.Facts{
		"t,utc,u,tm,um,tn,un,hn,p,ti,l,tg": 0,
		"uptime,level,tags":                gclog.FactTime,
		"time,level,tags":                  gclog.FactUptime,
		"timemillis,uptimemillis,l,tg":     0,
		"uptimenanos,pid":                  gclog.FactTime,
		"hostname,pid":                     gclog.FactTime | gclog.FactUptime,
		"tags":                             gclog.FactTime | gclog.FactUptime,
		"none":                             gclog.FactTime | gclog.FactUptime,
	} {
		got, info := read(t, written(t, everything+"::"+decorators, history()))
		if !strings.HasPrefix(got[0].Version, "serialgc ") || info.Collector != "Serial" || info.NotUnderstood+info.CutOff > 0 {
			t.Errorf("%s: version %q, %+v", decorators, got[0].Version, info)
		}
		got[0].Version = ""
		var want []gclog.Event
		for _, e := range history() {
			if e.Message != "" && !strings.Contains(decorators, ",l") {
				continue // without its level, a warning is like the program's output
			}
			if strings.HasPrefix(decorators, "timemillis") {
				e.Time = e.Time.UTC()
			}
			if e.Missing |= lacks; !e.Has(gclog.FactTime) {
				e.Time = time.Time{}
			}
			if !e.Has(gclog.FactUptime) {
				e.Uptime = 0
			}
			want = append(want, e)
		}
		checkEqual(t, decorators, got, want)
	}
}

func TestALogWithLessDetailSaysWhatItLacks(t *testing.T) {
	source := history()[2]
	for selection, tc := range map[string]struct {
		lacks gclog.Facts
		used  int64
	}{
		"gc":               {noPause | gclog.FactGenerations | gclog.FactSurvivors, 8 << 20},
		"gc*":              {noTenuring, 8<<20 - 1<<10},
		"gc*,gc+age=debug": {gclog.FactAges, 8<<20 - 1<<10},
	} {
		events, _ := read(t, written(t, selection, []gclog.Event{source}))
		e := events[1]
		if e.Missing != tc.lacks|gclog.FactTime || e.Before.Used() != tc.used || e.After.Capacity() != 19<<20 || (e.Uptime-source.Uptime).Abs() > ms {
			t.Errorf("%s: got %+v", selection, e)
		}
	}
}

func TestTheSelfTuningPolicysLinesReadBack(t *testing.T) {
	events := history()
	events[0].SelfTuning, events[0].PauseGoal = true, 5*ms
	events[2].Plan = gclog.Plan{
		Direct: 1 << 20, Threshold: 1, Survival: 0.25,
		HeapReason: "it fits", EdenReason: "it is cached", SurvivorReason: "they die", FullReason: "no room is left",
	}
	for _, option := range []string{everything, everything + "::none", "gc,gc+ergo::uptime", "gc,gc+ergo::tags"} {
		text := written(t, option, events)
		for _, line := range []string{
			"Policy: self-tuning, pause goal 5ms\n", "GC(0) Heap 20M: it fits\n", "GC(0) Survivors 1024K, threshold 1: they die\n",
			"GC(0) Eden 8192K, 25% expected to survive, after 1024K straight into tenured: it is cached\n", "GC(0) Full collection next: no room is left\n",
		} {
			if !strings.Contains(text, line) {
				t.Errorf("%s: %q is missing from:\n%s", option, line, text)
			}
		}
		if got, info := read(t, text); !got[0].SelfTuning || got[0].PauseGoal != 5*ms || info.NotUnderstood+info.CutOff > 0 {
			t.Errorf("%s: got %+v and %+v", option, got[0], info)
		}
		if got, info := read(t, written(t, option, events[2:])); !got[0].SelfTuning || !got[1].SelfTuning || info.NotUnderstood+info.CutOff > 0 {
			t.Errorf("%s, without a header: got %+v and %+v", option, got[:2], info)
		}
	}
}
