package tune

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/serialgc/serialgc/internal/policy"
)

// A Model predicts the behaviour of one program. It is safe for concurrent use.
type Model struct {
	runs []*Run
	// profiles are of the runs that did the work to be predicted, and there is at least one.
	profiles []*profile
	peakLive band // of the first profile
}

// sameWork is the factor within which two runs that did the same agree on the bytes allocated.
const sameWork = 1.2

// NewModel learns from runs of one program. The first has the present flags.
func NewModel(runs []*Run) (*Model, error) {
	if len(runs) == 0 {
		return nil, errors.New("a prediction needs a GC log")
	}
	// The work to predict is that of the first run or, if it ran out of memory, of the longest.
	subject := runs[0]
	for _, run := range runs {
		if run.Ours != runs[0].Ours {
			return nil, fmt.Errorf("one of %s and %s is from a JVM and the other from serialgc; give logs of one program", runs[0].Name, run.Name)
		}
		if runs[0].OutOfMemory && run.clock() > subject.clock() {
			subject = run
		}
	}
	m := &Model{runs: runs}
	var all []*profile
	for _, run := range runs {
		ratio := (run.clock() + 1) / (subject.clock() + 1)
		// Without its exit, a log leaves out up to an eden of allocation.
		slack := max(run.unlogged(), subject.unlogged())
		same := ratio < sameWork && ratio > 1/sameWork
		if !same && run.Name != subject.Name && run.Finished && subject.Finished && !run.OutOfMemory && !subject.OutOfMemory &&
			!run.midway && !subject.midway && (ratio > 1.5 || ratio < 1/1.5) && math.Abs(run.clock()-subject.clock()) > slack {
			return nil, fmt.Errorf("%s allocated %s and %s %s, so they did different work; give logs of one program on the same input",
				subject.Name, size(subject.clock()), run.Name, size(run.clock()))
		}
		if run != subject && (run.midway || subject.midway) {
			continue // their clocks have no common start
		}
		p := newProfile(run)
		if all = append(all, p); run == subject || same && !run.OutOfMemory && run.Settings.Rules == subject.Settings.Rules {
			m.profiles = append(m.profiles, p)
		}
	}
	narrowed := make([][]band, len(m.profiles))
	for i, p := range m.profiles {
		narrowed[i] = slices.Clone(p.live)
		for _, other := range all {
			factor := 1.0
			if slices.Contains(m.profiles, other) && other.run.Finished && p.run.Finished {
				factor = (other.run.clock() + 1) / (p.run.clock() + 1)
			}
			if other != p && (slices.Contains(m.profiles, other) || other.run.OutOfMemory || !other.run.Finished) {
				narrow(p.run, narrowed[i], other.run, other.live, factor)
			}
		}
	}
	m.shareFullCosts(all)
	for i, p := range m.profiles {
		p.live = narrowed[i]
	}
	for _, b := range m.profiles[0].live {
		m.peakLive = band{max(m.peakLive.low, b.low), max(m.peakLive.likely, b.likely), max(m.peakLive.high, b.high)}
	}
	return m, nil
}

// shareFullCosts gives runs that had no full collection the price that others paid.
func (m *Model) shareFullCosts(all []*profile) {
	var prices []float64
	for _, p := range all {
		if p.costs.fullMeasured {
			prices = append(prices, p.costs.full)
		}
	}
	for _, p := range m.profiles {
		if !p.costs.fullMeasured && len(prices) > 0 {
			p.costs.full, p.costs.fullMeasured = median(prices), true
		}
	}
}

// Present returns the run whose flags are the present ones.
func (m *Model) Present() *Run { return m.runs[0] }

func (m *Model) rules() policy.Rules { return m.profiles[0].run.Settings.Rules }

// distance says how unlike two settings are to a program, in about the number of
// times that a size was multiplied by e.
func (m *Model) distance(f *policy.Flags, g policy.Geometry, run *Run) float64 {
	apart := func(a, b int64) float64 { return math.Abs(math.Log(float64(a+1) / float64(b+1))) }
	if f.UseAdaptiveSizePolicy != run.SelfTuning() {
		return otherPolicy + apart(g.MaxHeap, run.Geometry.MaxHeap)
	}
	if f.UseAdaptiveSizePolicy {
		// A limit that the heap never reaches makes no difference, and a goal of 1 ms a great one.
		live, goal := m.peakLive.likely, func(f *policy.Flags) int64 { return int64(min(cmp.Or(f.MaxGCPauseMillis, idleGoal), idleGoal)) }
		return apart(settledHeap(f, g, live), settledHeap(&run.Settings, run.Geometry, live)) +
			(apart(g.InitialHeap, run.Geometry.InitialHeap)+apart(goal(f), goal(&run.Settings)))/3
	}
	rules := policy.New(*f, g)
	return apart(g.Eden, run.Geometry.Eden) + apart(g.TenuredMax, run.Geometry.TenuredMax) +
		(apart(g.Survivor, run.Geometry.Survivor)+apart(g.Tenured, run.Geometry.Tenured))/3 +
		apart(int64(min(rules.MaxThreshold(), 3)), int64(min(run.MaxThreshold, 3)))/3
}

// outcomes replays flags under the first count scenarios. It blends the runs whose
// flags were nearest.
func (m *Model) outcomes(f *policy.Flags, g policy.Geometry, count int) []outcome {
	const mostBlended = 3
	type source struct {
		*profile
		distance, weight float64
	}
	sources := make([]source, len(m.profiles))
	for i, p := range m.profiles {
		d := m.distance(f, g, p.run)
		sources[i] = source{p, d, (0.05 + p.survival.seen) / ((0.3 + d) * (0.3 + d))}
	}
	slices.SortStableFunc(sources, func(a, b source) int { return cmp.Compare(b.weight, a.weight) })

	outcomes := make([]outcome, count)
	for i := range outcomes {
		total := 0.0
		for n, s := range sources[:min(len(sources), mostBlended)] {
			o := s.programs()[i].replay(f, g)
			o.correct(&s.own()[i], s.run, math.Exp(-s.distance*nearness))
			if total += s.weight; n == 0 {
				outcomes[i] = o
			} else if o.outOfMemory == outcomes[i].outOfMemory {
				outcomes[i].blend(&o, s.weight/total)
			}
		}
		outcomes[i].outOfMemory = outcomes[i].outOfMemory || m.failedWithin(g)
	}
	return outcomes
}

// failedWithin says whether a run ran out of memory with as much room as g has. Only
// a run that got through shows that dividing the same heap anew could be enough.
func (m *Model) failedWithin(g policy.Geometry) bool {
	neverFinished := m.profiles[0].run.OutOfMemory
	return slices.ContainsFunc(m.runs, func(run *Run) bool {
		return run.OutOfMemory && (usable(g) <= usable(run.Geometry) || neverFinished && g.MaxHeap <= run.Geometry.MaxHeap)
	})
}

// correct removes the given share of the error that replaying a run's own flags made.
func (o *outcome) correct(own *outcome, run *Run, share float64) {
	if own.outOfMemory {
		return
	}
	logged := &run.Figures
	scale := func(figure *float64, truth, replayed, smoothing float64) {
		*figure *= math.Pow((truth+smoothing)/(replayed+smoothing), share)
	}
	scale(&o.young, float64(logged.Young), own.young, 1)
	o.full = max(o.full+share*min(max(float64(logged.Full)-own.full, -o.full), max(o.full, 1)), 0)
	scale(&o.youngPause, float64(logged.TotalPause), own.pause(), 1e4)
	scale(&o.fullPause, float64(logged.TotalPause), own.pause(), 1e4)
	scale(&o.peak, float64(logged.PeakCommitted), own.peak, 1)
	scale(&o.longest, float64(logged.LongestPause), own.longest, 1e4)
}

func (o *outcome) blend(other *outcome, share float64) {
	*o = outcome{
		mix(o.young, other.young, share), mix(o.full, other.full, share),
		mix(o.youngPause, other.youngPause, share), mix(o.fullPause, other.fullPause, share),
		mix(o.longest, other.longest, share), mix(o.peak, other.peak, share), mix(o.owed, other.owed, share), o.outOfMemory,
	}
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
