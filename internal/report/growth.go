package report

import (
	"fmt"
	"time"

	"github.com/serialgc/serialgc/gclog"
)

// growth follows the price of a heap that starts small: full collections that end
// by enlarging it, and young collections of an eden that is still cramped.
type growth struct {
	initial, peak, peakYoung int64
	last                     int64         // the capacity after the last collection
	undecided                time.Duration // its pause, if it was a full one that has not been seen to grow the heap
	fulls                    tally
	youngs                   int
	youngCapacities          int64 // summed over youngs
}

// outgrown says whether the heap has grown to capacity, by more than rounding can explain.
func (g *growth) outgrown(capacity int64) bool { return ratio(capacity, g.last) > 1.02 }

// add says whether the heap grew.
func (g *growth) add(e *gclog.Event, p Policy) bool {
	before, capacity := p.capacity(e.Before), p.capacity(e.After)
	if g.initial == 0 {
		g.initial, g.last = before, before
	}
	// Legacy logs print a capacity before it is adjusted, so growth shows one collection late.
	if g.undecided > 0 && g.outgrown(before) {
		g.fulls.add(g.undecided)
	}
	grew := g.outgrown(capacity)
	g.last, g.undecided = capacity, 0
	switch {
	case forRoom(e) && grew:
		g.fulls.add(e.Pause)
	case forRoom(e):
		g.undecided = e.Pause
	}
	g.peak = max(g.peak, capacity)
	g.peakYoung = max(g.peakYoung, e.After.Young().Capacity)
	if e.Kind == gclog.Young && e.Has(gclog.FactGenerations) && !p.SelfTuning { // whose eden is small by choice
		g.youngs++
		g.youngCapacities += e.After.Young().Capacity
	}
	return grew
}

// A self-tuning heap is meant to start small, so growing is a fault only if it costs this much.
const noticeableGrowth = 100 * time.Millisecond

func (r *run) heapGrowth() (evidence, remedy string) {
	g := &r.growth
	if ratio(g.peak, g.initial) < 1.25 || r.policy.SelfTuning && g.fulls.total < noticeableGrowth {
		return "", ""
	}
	if g.fulls.count >= 2 && r.matters(g.fulls) {
		evidence = fmt.Sprintf(" %s that ended by enlarging it took %s.", count(g.fulls.count, "full collection"), r.cost(g.fulls.total))
	}
	if enough := int(ratio(g.youngCapacities, g.peakYoung)) + 1; g.youngs >= 10 && enough <= g.youngs/2 {
		evidence += fmt.Sprintf(" It took %d young collections, where about %d would have done with the young generation at its largest.", g.youngs, enough)
	}
	if evidence == "" {
		return "", ""
	}
	start := g.peak
	if !r.policy.SelfTuning {
		start += g.peak / 29 // the logged capacity leaves out a survivor space, a thirtieth of the heap by default
	}
	if r.maxHeap > 0 {
		start = min(start, r.maxHeap)
	}
	return fmt.Sprintf("The heap grew from %s to %s.%s", size(g.initial), size(g.peak), evidence),
		fmt.Sprintf("Start it at the size that it needs: -Xms%s, or the same as -Xmx.", flagSize(start))
}
