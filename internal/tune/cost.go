package tune

import (
	"math"
	"slices"
	"time"

	"github.com/serialgc/serialgc/gclog"
)

// Times in this file are nanoseconds.

// A scavenge is the work of one young collection, in bytes.
type scavenge struct {
	kept, promoted float64
	again          float64 // of those, copied out of a survivor space
	fresh          float64 // copied into memory that nothing had touched
	tenured        float64 // whose cards are searched
}

func (w *weights) of(s scavenge) float64 {
	copying := s.kept + w.promoted*s.promoted - (1-recopyCost)*max(s.again, 0)
	return copying + w.fresh*s.fresh + w.tenured*s.tenured
}

// A frontier follows how much of the heap a collection has ever written to.
type frontier struct {
	survivors [2]float64
	tenured   float64
}

// allTouched is the frontier of a heap that has long been running.
var allTouched = frontier{[2]float64{1 << 62, 1 << 62}, 1 << 62}

// advance returns the bytes that a young collection is the first to touch.
func (f *frontier) advance(kept, tenuredBefore, tenuredAfter float64) float64 {
	fresh := max(kept-f.survivors[0], 0) + max(tenuredAfter-max(f.tenured, tenuredBefore), 0)
	f.survivors = [2]float64{f.survivors[1], max(f.survivors[0], kept)}
	f.tenured = max(f.tenured, tenuredAfter)
	return fresh
}

// costs are the prices of collecting, as one run paid them.
type costs struct {
	*weights
	overhead, allocated float64   // of a young pause that copies nothing, after that many bytes
	young               []float64 // for a weighted byte, near each step
	full                float64   // for a weighted byte
	fullMeasured        bool
}

func costsOf(run *Run, survival *survival) *costs {
	c := &costs{weights: &jvmWeights, young: make([]float64, len(run.steps))}
	if run.Ours {
		c.weights = &ourWeights
	}
	var touched frontier
	if run.midway || run.SelfTuning() {
		touched = allTouched
	}
	var work, pauses, allocated []float64
	var fullWork, fullPauses float64
	for i := range run.steps {
		s := &run.steps[i]
		switch before, after := float64(s.before.tenured.Used), float64(s.after.tenured.Used); {
		case s.scavenged():
			kept := float64(s.after.from.Used)
			work = append(work, c.of(scavenge{kept, s.promoted(), kept + s.promoted() + s.direct - survival.fates[i].total(), touched.advance(kept, before, after), before}))
			allocated = append(allocated, s.allocated-s.stretch)
			pauses = append(pauses, float64(s.pause))
		case s.kind == gclog.Full:
			touched.tenured = max(touched.tenured, before, after)
			fullWork += c.fullWork(float64(s.after.used()), float64(s.before.used()))
			fullPauses += float64(s.pause)
		}
	}
	c.overhead, c.allocated = c.weights.overhead, float64(run.Geometry.Eden)
	if len(work) > 0 {
		c.overhead, c.allocated = min(c.overhead, mostOverhead*slices.Min(pauses)), max(mean(allocated), 1)
	}
	for i := range pauses {
		pauses[i] = max(pauses[i]-c.overheadAfter(allocated[i]), pauses[i]/20)
	}
	price := func(from, to int) float64 {
		from, to = max(from, 0), min(to, len(work))
		if bytes := sum(work[from:to]); bytes > 0 {
			return sum(pauses[from:to]) / bytes
		}
		return c.perByte
	}
	overall := price(0, len(work))
	if c.full, c.fullMeasured = overall*c.weights.full, fullWork > 0; c.fullMeasured {
		if c.full = fullPauses / fullWork; len(work) == 0 {
			overall = c.full / c.weights.full
		}
	}
	// The price follows the program's phases. Neighbours even out the noise of single pauses.
	const neighbours = 2
	n := 0
	for i := range run.steps {
		if c.young[i] = overall; len(work) > 0 {
			c.young[i] = mix(price(n-neighbours, n+neighbours+1), overall, priceSmoothing)
		}
		if run.steps[i].scavenged() {
			n++
		}
	}
	return c
}

// overheadAfter returns the part of a young pause that goes into roots and dirty cards.
// More allocation comes with more stores, though many hit the same cards.
func (c *costs) overheadAfter(allocated float64) float64 {
	return c.overhead * math.Pow(allocated/c.allocated, overheadGrowth)
}

func (c *costs) fullWork(live, used float64) float64 { return live + c.garbage*max(used-live, 0) }

func duration(nanoseconds float64) time.Duration { return time.Duration(min(nanoseconds, 1<<62)) }
