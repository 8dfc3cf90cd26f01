package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

const (
	// nearLimit is how far over its physical limit a pause meets its worst-case
	// goal, whatever its ratio.
	nearLimit = 1.3

	countTolerance = 0.05 // of the reference's count, but at least one collection

	rssPerHeap = 1.05
	rssExtraMB = 20
)

// A speedGoal is the least that a ratio should be, on average and in any cell.
type speedGoal struct {
	name        string
	mean, worst float64
	of          func(result) (r *ratio, overLimit float64)
}

var speedGoals = []speedGoal{
	{"Young pause against HotSpot", 3, 1.5, func(r result) (*ratio, float64) { return r.YoungVsHotSpot, r.YoungOverLimit }},
	{"Full pause against HotSpot", 4, 1.5, func(r result) (*ratio, float64) { return r.FullVsHotSpot, r.FullOverLimit }},
	{"Wall time against HotSpot, on runs of 2 s or more", 1, 0.7, func(r result) (*ratio, float64) { return r.WallVsHotSpot, 0 }},
	{"Wall time against Go, given the same memory", 4, 1, func(r result) (*ratio, float64) { return r.WallVsGo, 0 }},
}

// A target is a promise about speed or size, and how the run bore it out.
type target struct {
	Name     string `json:"name"`
	Goal     string `json:"goal"`
	Measured string `json:"measured"`
	Met      *bool  `json:"met"` // nil when it could not be measured
}

func checkTargets(results []result) []target {
	var targets []target
	for _, goal := range speedGoals {
		targets = append(targets, goal.meanTarget(results), goal.worstTarget(results))
	}
	return append(targets,
		cellTarget("Finishing", "wherever HotSpot does", results, finishes),
		cellTarget(fmt.Sprint("Collection counts against JDK ", harness.ReferenceJDK),
			fmt.Sprintf("within %g %% or one", 100*countTolerance), results, countsMatch),
		cellTarget("Peak RSS", fmt.Sprintf("at most %g × heap + %d MB", rssPerHeap, rssExtraMB), results, rssFits))
}

func (g speedGoal) meanTarget(results []result) target {
	var ratios []*ratio
	for _, result := range results {
		r, _ := g.of(result)
		ratios = append(ratios, r)
	}
	t := target{Name: g.name, Goal: fmt.Sprintf("mean %gx", g.mean)}
	if mean := geometricMean(ratios); mean != nil {
		t.Measured, t.Met = fmt.Sprintf("%.2fx", mean.Median), new(mean.Median >= g.mean)
	}
	return t
}

// worstTarget names the worst cell that misses the goal, or if none does, the
// worst of all.
func (g speedGoal) worstTarget(results []result) target {
	t := target{Name: g.name, Goal: fmt.Sprintf("worst %gx", g.worst)}
	lowest, misses, counted := math.Inf(1), 0, 0
	for _, result := range results {
		r, overLimit := g.of(result)
		if !r.counts() {
			continue
		}
		counted++
		excused := r.Median < g.worst && 0 < overLimit && overLimit <= nearLimit
		missed := r.Median < g.worst && !excused
		if missed {
			misses++
		}
		if missed && misses == 1 || r.Median < lowest && (missed || misses == 0) {
			lowest, t.Measured = r.Median, fmt.Sprintf("%.2fx on %s", r.Median, result.place())
			if excused {
				t.Measured += ", near its physical limit"
			}
		}
		t.Met = new(misses == 0)
	}
	if misses > 0 {
		t.Measured += fmt.Sprintf("; %d of %d cells miss", misses, counted)
	}
	return t
}

// cellTarget is met when check holds on every cell where it can be made.
func cellTarget(name, goal string, results []result, check func(result) (holds, measured bool)) target {
	var held int
	var failed []string
	for _, r := range results {
		switch holds, measured := check(r); {
		case measured && holds:
			held++
		case measured:
			failed = append(failed, r.place())
		}
	}
	t := target{Name: name, Goal: goal}
	switch {
	case len(failed) > 0:
		t.Measured, t.Met = "not on "+strings.Join(failed, ", "), new(false)
	case held > 0:
		t.Measured, t.Met = fmt.Sprintf("on all %d cells measured", held), new(true)
	}
	return t
}

// finishes keeps a failure of ours, which gives no ratio, from going unjudged.
func finishes(r result) (holds, measured bool) {
	return r.ours().racing(), best(r.Entries, hotSpotTeam, wallTime) != nil
}

func countsMatch(r result) (holds, measured bool) {
	i := slices.IndexFunc(r.Entries, func(e entry) bool { return e.JDK == harness.ReferenceJDK && e.racing() })
	if i < 0 || !r.ours().racing() {
		return false, false
	}
	ours, reference := r.ours().summary(), r.Entries[i].summary()
	near := func(f figure) bool { return math.Abs(ours[f]-reference[f]) <= max(1, countTolerance*reference[f]) }
	return near(youngCount) && near(fullCount), true
}

func rssFits(r result) (holds, measured bool) {
	return !r.ours().exceeds(r.workload), len(r.ours().values(peakMemory)) > 0
}
