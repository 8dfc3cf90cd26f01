package main

import (
	"fmt"
	"math"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// An interval is a figure's lowest and highest value.
type interval [2]float64

// A prediction is what "serialgc predict --json" prints.
type prediction struct {
	figures
	Risk   string              `json:"out_of_memory_risk"`
	Ranges map[string]interval `json:"ranges"`
}

// A rule says how near the estimate of one figure must be.
type rule struct {
	name, key    string
	of           func(figures) float64
	share, slack float64 // of the truth, and absolute; either will do
	tolerance    string
}

var (
	youngRule = rule{"Young count", "young_pauses", func(f figures) float64 { return f.Young }, 0.10, 0, "10 %"}
	fullRule  = rule{"Full count", "full_pauses", func(f figures) float64 { return f.Full }, 0.25, 1, "25 % or one"}
	pauseRule = rule{"Total pause", "total_pause_ms", func(f figures) float64 { return f.TotalMS }, 0.30, 0, "30 %"}
	rules     = []rule{youngRule, fullRule, pauseRule}
)

// near judges the estimate for a run that finishes. One that says it does not is
// wrong in every figure.
func (r rule) near(estimate, truth figures) bool {
	return !estimate.OutOfMemory && math.Abs(r.of(estimate)-r.of(truth)) <= max(r.share*r.of(truth), r.slack)
}

func (r rule) inRange(p prediction, truth figures) bool {
	return p.Ranges[r.key][0] <= r.of(truth) && r.of(truth) <= p.Ranges[r.key][1]
}

// halfWidth is relative to the estimate, or to one if that is less.
func (r rule) halfWidth(p prediction) float64 {
	return (p.Ranges[r.key][1] - p.Ranges[r.key][0]) / 2 / max(r.of(p.figures), 1)
}

// naive scales the young count by the initial eden, and changes nothing else.
func (c testCase) naive() figures {
	f := c.base
	f.Young = math.Round(f.Young * float64(c.baseHeap.Eden) / float64(c.heap.Eden))
	return f
}

// An outcome is a case with what was predicted for it.
type outcome struct {
	testCase
	predicted prediction
}

// A tally counts the hits among tries.
type tally struct{ hits, tries int }

func count(outcomes []outcome, hit func(outcome) bool) tally {
	return tally{len(where(outcomes, hit)), len(outcomes)}
}

func where(outcomes []outcome, holds func(outcome) bool) (chosen []outcome) {
	for _, o := range outcomes {
		if holds(o) {
			chosen = append(chosen, o)
		}
	}
	return chosen
}

func (t tally) String() string {
	if t.tries == 0 {
		return harness.Absent
	}
	return fmt.Sprintf("%d/%d, %.0f %%", t.hits, t.tries, 100*float64(t.hits)/float64(t.tries))
}

func (t tally) reaches(percent int) string {
	if t.tries == 0 {
		return notMeasured
	}
	return harness.Verdict(100*t.hits >= percent*t.tries)
}

const notMeasured = "not measured"
