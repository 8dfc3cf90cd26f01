package tune

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/serialgc/serialgc/internal/machine"
	"github.com/serialgc/serialgc/internal/policy"
)

// A Goal says which flags are best. The zero Goal asks for the least total pause
// within the present -Xmx.
type Goal struct {
	MaxHeap      int64         // zero for the present one, or with GCShare for the machine's memory
	LongestPause time.Duration // zero for no bound
	GCShare      float64       // if not zero, find the smallest heap that spends at most this share of time paused
	Classic      bool          // consider only the classic policy
}

// Cost says how badly a real run did by the goal. Lower is better, and any run that
// misses a bound costs more than any that keeps it.
func (g Goal) Cost(r *Run) float64 {
	f := &r.Figures
	if r.OutOfMemory {
		return math.Inf(1)
	}
	return g.cost(float64(f.TotalPause), float64(f.LongestPause), float64(f.TotalPause)/float64(max(r.Elapsed, f.TotalPause, 1)), r.Geometry.MaxHeap)
}

// missed is above every size in bytes and every total of pauses in nanoseconds.
const missed = 1e18

func (g Goal) cost(pause, longest, share float64, heap int64) float64 {
	excess := 0.0
	if g.LongestPause > 0 {
		excess = longest / float64(g.LongestPause)
	}
	if g.GCShare > 0 {
		excess, pause = max(excess, share/g.GCShare), float64(heap)*(1+share/100)
	}
	if excess > 1 {
		return missed * excess
	}
	return pause
}

// A candidate is a setting, and what it does in the first scenarios or in all.
type candidate struct {
	setting
	flags    policy.Flags
	geometry policy.Geometry
	outcomes []outcome
	cost     float64
}

// An attitude turns the figures of all scenarios into the one to go by.
type attitude func(values []float64) float64

// cautious prefers what is good everywhere to what is best on a guess.
func cautious(values []float64) float64 { return mix(mean(values), slices.Max(values), 0.4) }

// curious prefers what may be best: running it either wins or rules it out.
func curious(values []float64) float64 { return mix(mean(values), slices.Min(values), 0.5) }

func mean(values []float64) float64 { return sum(values) / float64(len(values)) }

// A search ranks settings for one goal.
type search struct {
	*Model
	goal     Goal
	attitude attitude
	admits   func(*candidate) bool
}

// burden is the total pause, with a charge for the work left undone. A
// program that goes on will pay all of it, and one that ends a little later might.
func (m *Model) burden(o *outcome) float64 {
	if m.profiles[0].run.Finished {
		return o.pause() + 0.15*o.owed
	}
	return o.pause() + o.owed
}

func (s *search) rateAll(candidates []*candidate, scenarioCount int) {
	var group sync.WaitGroup
	for _, c := range candidates {
		group.Go(func() { s.rate(c, scenarioCount) })
	}
	group.Wait()
}

func (s *search) rate(c *candidate, scenarioCount int) {
	c.outcomes = s.outcomes(&c.flags, c.geometry, scenarioCount)
	var pauses, paid, longest []float64
	for i := range c.outcomes {
		o := &c.outcomes[i]
		if o.outOfMemory {
			c.cost = math.Inf(1)
			return
		}
		pauses, longest = append(pauses, s.burden(o)), append(longest, o.longest)
		if paid = append(paid, o.pause()); !s.profiles[0].run.Finished {
			paid[i] = pauses[i]
		}
	}
	// Bounds are kept with a margin for the noise between runs.
	const margin = 1.15
	subject := s.profiles[0]
	paused := margin * s.attitude(paid)
	share := paused / max(paused+subject.timePerByte*subject.run.clock(), 1)
	c.cost = s.goal.cost(s.attitude(pauses), margin*s.attitude(longest), share, c.maxHeap)
}

// settingsFor lists the settings to consider in a heap of the given size, the plainest
// first. A heap that tunes itself is not sent back to the classic policy unless the goal says so.
func (s *search) settingsFor(heap int64) (settings []setting) {
	if s.Present().Ours && !s.goal.Classic {
		settings = s.selfTuningSettings(heap)
	}
	if !s.Present().SelfTuning() || s.goal.Classic {
		settings = append(settings, classicSettings(heap)...)
	}
	return settings
}

// selfTuningSettings keeps a pause goal that the program has, unless a bound calls for a lower one.
func (s *search) selfTuningSettings(heap int64) (settings []setting) {
	present := s.Present().Settings.MaxGCPauseMillis
	goals := []int{present}
	if bound := int(min(s.goal.LongestPause.Milliseconds(), math.MaxInt32)); bound > 0 && (present == 0 || bound < present) {
		goals = append(goals, bound)
	}
	for _, goal := range goals {
		for _, part := range [...]int64{8, 4, 2, 1} {
			settings = append(settings, selfTuningHeap(min(wholeHeap(float64(heap/part)), heap), heap, goal))
		}
	}
	return slices.Compact(settings)
}

// classicSettings start the heap at full size: growing costs collections, and pages that are
// never touched cost nothing.
func classicSettings(heap int64) []setting {
	var sizes []int64
	for _, share := range [...]float64{0.85, 0.76, 0.68, 0.62, 0.56, 0.5, 0.45, 0.4, 0.33, 0.26, 0.2, 0.14} {
		sizes = append(sizes, wholeMegabytes(share*float64(heap)))
	}
	for young := heap / 12; young >= 1<<20; young /= 2 {
		sizes = append(sizes, wholeMegabytes(float64(young)))
	}
	slices.Reverse(sizes)
	var settings []setting
	for _, threshold := range [...]int{15, 1, 0} {
		for _, survivorRatio := range [...]int{8, 4, 14, 2, 30} {
			for _, young := range slices.Compact(slices.Clone(sizes)) {
				// Under a threshold of 0 the survivor spaces lie idle.
				if young < heap && (threshold > 0 || survivorRatio == 30) {
					settings = append(settings, fixedHeap(heap, young, survivorRatio, threshold))
				}
			}
		}
	}
	return settings
}

// best returns the best setting for a heap of the given size, or nil if all run
// out of memory. Three scenarios choose the few that are worth all of them.
func (s *search) best(heap int64) *candidate {
	const finalists = 24
	var candidates []*candidate
	for _, each := range s.settingsFor(heap) {
		c := &candidate{setting: each, flags: each.resolve(s.rules())}
		var err error
		if c.geometry, _, err = policy.Sizes(c.flags, 0); err == nil && s.admits(c) {
			candidates = append(candidates, c)
		}
	}
	s.rateAll(candidates, 3)
	ranked := slices.SortedStableFunc(slices.Values(candidates), func(a, b *candidate) int { return cmp.Compare(a.cost, b.cost) })
	ranked = ranked[:min(len(ranked), finalists)]
	s.rateAll(ranked, len(scenarios))
	least := math.Inf(1)
	for _, c := range ranked {
		least = min(least, c.cost)
	}
	// Of settings that are as good as can be told, take the plainest, which is also the smallest.
	const alike = 1.01
	for _, c := range candidates {
		if len(c.outcomes) == len(scenarios) && c.cost <= least*alike && !math.IsInf(c.cost, 1) {
			return c
		}
	}
	return nil
}

// run returns the best setting for the goal, or nil if all run out of memory.
func (s *search) run() *candidate {
	if s.goal.GCShare == 0 {
		return s.best(s.largestHeap())
	}
	// More memory never hurts, so bisect. The figures are not finer than 8 %.
	enough := s.best(s.largestHeap())
	tooSmall := max(s.peakLive.low, 2<<20)
	for enough != nil && enough.cost < missed && float64(enough.maxHeap) > 1.08*tooSmall {
		heap := wholeHeap(math.Sqrt(tooSmall * float64(enough.maxHeap)))
		if heap >= enough.maxHeap {
			break
		}
		if c := s.best(heap); c != nil && c.cost < missed {
			enough = c
		} else {
			tooSmall = float64(heap)
		}
	}
	return enough
}

func (s *search) largestHeap() int64 {
	heap := cmp.Or(s.goal.MaxHeap, s.Present().Geometry.MaxHeap)
	if s.goal.MaxHeap == 0 && s.goal.GCShare > 0 {
		heap = max(heap, cmp.Or(s.Present().memory, machine.Memory())/2)
	}
	return min(roundHeap(heap), policy.HeapLimit)
}

// NextTrial returns the flags most worth running next: the most promising that
// differ enough from those already run to teach something.
func (m *Model) NextTrial(g Goal) (flags []string, ok bool) {
	const tooNear = 0.25
	s := search{m, g, curious, func(c *candidate) bool {
		return !slices.ContainsFunc(m.runs, func(run *Run) bool { return m.distance(&c.flags, c.geometry, run) < tooNear })
	}}
	if c := s.run(); c != nil {
		return m.Present().spell(c.setting), true
	}
	return nil, false
}
