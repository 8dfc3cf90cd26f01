package tune

import (
	"slices"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
)

// A band is what a log tells of the live bytes at the end of a step.
type band struct{ low, likely, high float64 }

// at runs from low at -1 through likely to high at 1.
func (b band) at(z float64) float64 {
	if z < 0 {
		return mix(b.likely, b.low, -z)
	}
	return mix(b.likely, b.high, z)
}

func (b band) clamp(most float64) band {
	within := func(x float64) float64 { return min(max(x, 0), most) }
	likely := within(b.likely)
	return band{min(within(b.low), likely), likely, max(within(b.high), likely)}
}

func mixBands(a, b band, share float64) band {
	return band{mix(a.low, b.low, share), mix(a.likely, b.likely, share), mix(a.high, b.high, share)}
}

// liveSetOf bounds the live set at each step. Only full collections measure it.
// Elsewhere it is at most what the heap holds, and the question is how much of
// what was promoted has died.
func liveSetOf(run *Run, s *survival) []band {
	live := liveSetByPromotion(run, s)
	// What a young collection copied was alive, unless a dead object in Tenured held it.
	for i := range run.steps {
		if st := &run.steps[i]; st.scavenged() {
			copied, b := float64(st.after.from.Used)+st.promoted(), &live[i]
			*b = band{max(b.low, copied/2), max(b.likely, copied), max(b.high, copied)}
		}
	}
	return live
}

func liveSetByPromotion(run *Run, s *survival) []band {
	steps := run.steps
	live := make([]band, len(steps))
	held := make([]float64, len(steps))   // in the heap, had the step ended in a young collection
	inflow := make([]float64, len(steps)) // into Tenured, since the start
	var fulls []int
	rules, tuner := policy.New(run.Settings, run.Geometry), policy.NewTuner(&run.Settings, run.Geometry)
	used, promoted := run.preload, 0.0
	for i := range steps {
		st, f := &steps[i], s.fates[i]
		if held[i] = float64(st.after.used()); st.scavenged() {
			promoted += st.promoted() + st.direct + st.stretch
		} else {
			held[i] = used + f.aged + f.early
			promoted += f.aged + f.early
		}
		inflow[i], used = promoted, held[i]
		if st.kind == gclog.Full {
			fulls = append(fulls, i)
			used = float64(st.after.used())
			lastResort := i > 0 && st.allocated == 0 && st.cause == forRoom && steps[i-1].kind == gclog.Full
			allowed := rules.DeadSpace(len(fulls), st.before.tenured.Capacity, lastResort)
			if run.SelfTuning() {
				if allowed = 0; st.cause == forRoom && !lastResort {
					allowed = tuner.DeadSpace(st.before.committed(), 0)
				}
				tuner.ObserveFull(&policy.FullReport{Used: st.before.used() - st.before.eden.Used, Live: st.after.used()})
			}
			// Dead space counts as used.
			dead := float64(min(allowed, st.before.tenured.Used))
			likely := min(dead, 0.15*used)
			live[i] = band{used - min(dead, 0.5*used), used - likely, used - likely/3}
		}
	}

	// Between two measurements, the live set moves with what is promoted.
	from, start := -1, band{run.preload, run.preload, run.preload}
	for _, to := range fulls {
		base := 0.0
		if from >= 0 {
			base, start = inflow[from], live[from]
		} else if run.midway {
			start = live[to]
		}
		for i := from + 1; i < to; i++ {
			b := mixBands(start, live[to], (inflow[i]-base)/max(inflow[to]-base, 1))
			if from < 0 { // most programs build their lasting data first
				b.likely, b.high = mix(b.likely, min(held[i], live[to].likely), builtFirst), min(held[i], live[to].high)
			}
			// A peak may have come and gone, though less likely the more often it was missed.
			b.high = mix(b.high, max(held[i], b.high), unseenPeak/float64(1+len(fulls)))
			live[i] = b.clamp(held[i])
		}
		from = to
	}
	if from < 0 {
		guessLiveSet(run, held, inflow, live)
		return live
	}

	// After the last, it grows as it did in the later half of the run.
	lasting := band{0, lastingAfterOne, 0.9}
	if earlier := fulls[(len(fulls)-1)/2]; earlier != from {
		share := (live[from].likely - live[earlier].likely) / max(inflow[from]-inflow[earlier], 1)
		lasting = band{share - 0.2, share, max(share, 0) + 0.6/float64(len(fulls))}.clamp(1)
	}
	for i := from + 1; i < len(steps); i++ {
		grown, last := max(held[i]-float64(steps[from].after.used()), 0), live[from]
		live[i] = band{last.low + lasting.low*grown, last.likely + lasting.likely*grown, last.high + lasting.high*grown}.clamp(held[i])
	}
	return live
}

// guessLiveSet serves a run with no full collection. Promotion at a steady pace
// usually replaces older data, and what exceeds that pace usually builds new.
func guessLiveSet(run *Run, held, inflow []float64, live []band) {
	half := slices.IndexFunc(run.steps, func(s step) bool { return s.clock >= run.clock()/2 })
	last := len(run.steps) - 1
	pace := (inflow[last] - inflow[half]) / max(run.clock()-run.steps[half].clock, 1)
	var steady, before float64
	for i := range run.steps {
		st := &run.steps[i]
		steady += min(inflow[i]-before, pace*st.allocated)
		before = inflow[i]
		burst := inflow[i] - steady
		if run.midway {
			burst += run.preload
		}
		live[i] = band{
			held[i] - steadyDeadLow*steady - burstDeadLow*burst, held[i] - steadyDead*steady - burstDead*burst, held[i],
		}.clamp(held[i])
	}
}

// narrow improves a run's live set with that of another run of the same program,
// whose clock runs faster by the given factor.
func narrow(run *Run, live []band, other *Run, otherLive []band, factor float64) {
	j := 0
	for i := range run.steps {
		clock := run.steps[i].clock * factor
		for j < len(other.steps)-1 && other.steps[j].clock < clock {
			j++
		}
		end := &other.steps[j]
		if clock > end.clock*1.001 {
			// The other stopped early. What it knew to be alive does not vanish at once.
			floor := min(otherLive[j].likely, live[i].high)
			live[i].likely = max(live[i].likely, floor)
			continue
		}
		earlier := band{other.preload, other.preload, other.preload}
		if j > 0 {
			earlier = otherLive[j-1]
		}
		b := mixBands(otherLive[j], earlier, min(max((end.clock-clock)/max(end.allocated, 1), 0), 1))
		if b.high-b.low < live[i].high-live[i].low {
			live[i] = b.clamp(live[i].high)
		}
	}
}
