package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

const (
	// nearLimit is how far over its physical limit a young or full pause meets its
	// worst-case goal, whatever its ratio.
	nearLimit = 1.3

	countTolerance = 0.05 // of the reference's count, but at least one collection

	rssPerHeap = 1.05
	rssExtraMB = 20
)

// A target is a promise about speed or size, and how the run bore it out.
type target struct {
	Name     string `json:"name"`
	Goal     string `json:"goal"`
	Measured string `json:"measured"`
	Met      *bool  `json:"met"` // nil when it could not be measured
}

func (t target) verdict() string {
	if t.Met == nil {
		return "not measured"
	}
	return harness.Verdict(*t.Met)
}

func (k contest) targets(cells []cell) []target {
	var targets []target
	for _, v := range k.views {
		for _, g := range v.goals {
			targets = append(targets, g.targets(cells)...)
		}
	}
	for _, c := range k.checks {
		targets = append(targets, c.target(cells))
	}
	return targets
}

// A goal is what a ratio should reach as the mean, and in any row. 0 sets none.
type goal struct {
	comparison
	ofMean, ofWorst float64
}

// targets are missed if we did not finish a row, since that row has no ratio to
// count against us.
func (g goal) targets(cells []cell) []target {
	ofMean, ofWorst := target{Name: g.name, Goal: fmt.Sprintf("mean %gx", g.ofMean)}, target{Name: g.name, Goal: fmt.Sprintf("worst %gx", g.ofWorst)}
	if m := g.mean(cells); m != nil {
		finished := !slices.ContainsFunc(cells, func(c cell) bool { return c.finisher(g.ours) == nil })
		misses := len(where(cells, g.missedIn))
		ofMean.Measured, ofMean.Met = fmt.Sprintf("%.2fx over %d rows", m.Median, m.Rows), new(finished && !g.worse(m.Median, g.ofMean))
		ofWorst.Measured, ofWorst.Met = fmt.Sprintf("%.2fx on %s; %d of %d rows miss", m.WorstRow, m.WorstAt, misses, m.Rows), new(finished && misses == 0)
	}
	var targets []target
	if g.ofMean > 0 {
		targets = append(targets, ofMean)
	}
	if g.ofWorst > 0 {
		targets = append(targets, ofWorst)
	}
	return targets
}

func (g goal) missedIn(c cell) bool {
	r, overLimit := g.ratio(c), c.overLimit(g.of)
	return r != nil && g.worse(r.Median, g.ofWorst) && (overLimit == 0 || overLimit > nearLimit)
}

// A check is met when it holds on every cell where it can be made.
type check struct {
	name, goal string
	on         func(cell) (holds, measured bool)
}

var (
	finishing     = check{"Finishing", "in every row", finishes}
	likeCounts    = check{fmt.Sprint("The classic policy's collection counts against JDK ", harness.ReferenceJDK), fmt.Sprintf("within %g %% or one", 100*countTolerance), countsMatch}
	rssWithinHeap = check{"Peak RSS", fmt.Sprintf("at most %g × heap + %d MB", rssPerHeap, rssExtraMB), rssFits}
)

func (k check) target(cells []cell) target {
	var held int
	var failed []string
	for _, c := range cells {
		switch holds, measured := k.on(c); {
		case measured && holds:
			held++
		case measured:
			failed = append(failed, c.place())
		}
	}
	t := target{Name: k.name, Goal: k.goal}
	switch {
	case len(failed) > 0:
		t.Measured, t.Met = "not on "+strings.Join(failed, ", "), new(false)
	case held > 0:
		t.Measured, t.Met = fmt.Sprintf("on all %d rows measured", held), new(true)
	}
	return t
}

func finishes(c cell) (holds, measured bool) {
	return !slices.ContainsFunc(c.Entries, func(e entry) bool { return e.Team.isOurs() && !e.racing() }), true
}

func countsMatch(c cell) (holds, measured bool) {
	classic := c.finisher(classicTeam)
	i := slices.IndexFunc(c.Entries, func(e entry) bool { return e.Team == serialTeam && e.JDK == harness.ReferenceJDK && e.racing() })
	if i < 0 || classic == nil {
		return false, false
	}
	ours, reference := classic.summary(), c.Entries[i].summary()
	near := func(f figure) bool { return math.Abs(ours[f]-reference[f]) <= max(1, countTolerance*reference[f]) }
	return near(youngCount) && near(fullCount), true
}

func countsDiffer(c cell) bool {
	holds, measured := countsMatch(c)
	return measured && !holds
}

func rssFits(c cell) (holds, measured bool) {
	holds = true
	for _, e := range c.Entries {
		if e.Team.isOurs() {
			holds, measured = holds && !e.exceeds(c.workload), measured || len(e.values(peakMemory)) > 0
		}
	}
	return holds, measured
}
