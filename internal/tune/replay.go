package tune

import (
	"slices"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
)

// An outcome is what one replay came to. Times are nanoseconds.
type outcome struct {
	young, full           float64
	youngPause, fullPause float64
	longest               float64
	peak                  float64 // committed
	owed                  float64 // the debt at the end
	outOfMemory           bool
}

func (o *outcome) pause() float64 { return o.youngPause + o.fullPause }

// A replay is a heap reduced to its sizes. It does the work of collections as the real
// one does, and leaves every decision to its sizing.
type replay struct {
	*program
	outcome
	sizing sizing
	policy policy.Policy
	now    moment

	eden, survivor, committed int64 // capacities; the last is Tenured's
	edenUsed, tenuredUsed     float64
	leftover                  float64  // what the last full collection left in eden
	emptied                   moment   // when eden's objects began to be allocated
	survivors                 []cohort // youngest last
	inSurvivor                float64
	touched                   frontier
	lastFull                  struct{ clock, paused float64 }
}

// A sizing climbs the allocation ladder of one of the two policies.
type sizing interface {
	// warmUp starts a heap that has been running, with that share of Tenured's free room filled.
	warmUp(filled float64)
	// room returns what can be allocated before the next collection.
	room() float64
	allocate(bytes float64)
	// collectForRoom is the ladder of a request that found no room.
	collectForRoom()
	// collect runs a collection that was asked for.
	collect(kind gclog.Kind)
	threshold() int

	// steadyUpTo returns the use of Tenured and the clock up to which the young collection
	// since the mark could recur with no other decision.
	steadyUpTo(since *mark) (tenuredUsed, clock float64)
	// skipped accounts for collections that were not worked out: young ones, or whole cycles.
	skipped(allocated float64, cycles bool)
}

func (g *program) replay(f *policy.Flags, geometry policy.Geometry) outcome {
	r := &replay{program: g, policy: policy.New(*f, geometry), now: g.at(0),
		eden: geometry.Eden, survivor: geometry.Survivor, committed: geometry.Tenured}
	r.emptied, r.tenuredUsed = r.now, r.now.live
	if r.sizing = (&classic{replay: r}); f.UseAdaptiveSizePolicy {
		r.sizing = newSelfTuning(r)
	}
	if g.run.midway {
		// Tenured starts as far towards its next full collection as the log's was.
		logged := float64(g.run.steps[0].before.tenured.Capacity)
		r.sizing.warmUp(min((g.run.preload-r.now.live)/max(logged-r.now.live, 1), 1))
		r.outcome, r.touched = outcome{outOfMemory: r.outOfMemory}, allTouched
	}
	r.notePeak()
	forced, end := g.forced, g.run.clock()
	overrun := g.overrun
	if !g.run.Finished { // the log ends with a collection, which rounding must not lose
		overrun = max(overrun, 0) + 0.02*float64(g.run.Geometry.Eden)
	}
	if f.UseAdaptiveSizePolicy && len(forced) > 0 { // a small eden must not end the replay short of the last of them
		overrun = max(overrun, forced[len(forced)-1].clock-end)
	}
	var cycle mark // after the last full collection for room
	var youngPace, cyclePace float64
	for !r.outOfMemory {
		room := r.sizing.room()
		if len(forced) > 0 && forced[0].clock <= r.now.clock+room {
			r.sizing.allocate(max(forced[0].clock-r.now.clock, 0))
			if forced[0].kind == gclog.Young || forced[0].cause != explicit || !f.DisableExplicitGC {
				r.sizing.collect(forced[0].kind)
			}
			forced, cycle = forced[1:], mark{}
			continue
		}
		if r.now.clock+room >= end+overrun {
			break
		}
		before := r.mark()
		r.sizing.allocate(room)
		r.sizing.collectForRoom()

		limit := end
		if len(forced) > 0 {
			limit = forced[0].clock
		}
		if r.full == before.full {
			ceiling, clock := r.sizing.steadyUpTo(&before)
			r.repeat(&before, &youngPace, min(limit, clock), ceiling)
		} else if cycle.heap == r.heap() && r.full-cycle.full <= 2 && cycle.clock > 0 {
			cycle.tenuredUsed = r.tenuredUsed
			r.repeat(&cycle, &cyclePace, limit, r.tenuredUsed)
		}
		if r.full > before.full {
			cycle = r.mark()
		}
	}
	result := r.outcome
	if !r.outOfMemory {
		r.sizing.allocate(max(end-r.now.clock, 0))
		result.owed = r.debt()
	}
	return result
}

// debt returns the pauses that the heap's contents have run up: the young collection
// of what is in eden, and the share of a full one that Tenured's garbage stands for.
func (r *replay) debt() float64 {
	work, _, _ := r.scavenge(r.policy.Geometry.TenuredMax)
	live := r.now.live
	free := max(float64(r.policy.Geometry.TenuredMax)-live, 1)
	filled := min(max(r.tenuredUsed+r.inSurvivor-live, 0)/free, 1)
	return r.now.price*r.costs.of(work) + filled*r.fullPrice*r.costs.fullWork(live, live+free)
}

// edenRoom returns what can be allocated before a request no longer fits eden.
func (r *replay) edenRoom() float64 {
	free := max(float64(r.eden)-r.edenUsed, 0)
	return free - min(r.waste, free*mostWaste)
}

// fill allocates bytes, of which some go straight to Tenured.
func (r *replay) fill(bytes, inTenured float64) {
	r.edenUsed += bytes - inTenured
	r.tenuredUsed += inTenured
	r.now = r.at(r.now.clock + bytes)
}

// leastRequest returns the room without which some request will not fit.
func (r *replay) leastRequest() float64 {
	return max(leastRoom*float64(r.policy.Geometry.MaxHeap), 4<<10)
}

// atScavenge returns the program as a young collection would now find it.
func (r *replay) atScavenge() moment {
	now := r.now
	// Where in a long stretch a collection falls is chance, so take the mean of it.
	if extra := now.clock - r.emptied.clock - now.unit; extra > now.unit/2 {
		now.brief = (now.briefToDate - r.at(now.clock-extra).briefToDate) / extra
	}
	return now
}

// pauseForYoung runs and counts a young collection, which may fill Tenured up to most.
func (r *replay) pauseForYoung(most int64) (work scavenge, ages policy.AgeTable, pause float64, fits bool) {
	price, overhead := r.now.price, r.costs.overheadAfter(r.now.clock-r.emptied.clock)
	if survived := r.now.survived - r.emptied.survived; survived > 1 {
		price = (r.now.paid - r.emptied.paid) / survived
	}
	work, ages, fits = r.scavenge(most)
	pause = overhead + price*r.costs.of(work)
	r.young, r.youngPause, r.longest = r.young+1, r.youngPause+pause, max(r.longest, pause)
	return work, ages, pause, fits
}

// scavenge empties eden, and says whether all that it promoted found room.
func (r *replay) scavenge(most int64) (work scavenge, ages policy.AgeTable, fits bool) {
	now := r.atScavenge()
	work = scavenge{tenured: r.tenuredUsed}
	fresh := cohortBetween(&r.emptied, &now)
	fresh.kept += r.leftover
	r.survivors = append(r.survivors, fresh)

	var alive [policy.MaxAge + 2]float64
	var all, staying float64
	threshold := min(r.sizing.threshold(), policy.MaxAge)
	for i := range r.survivors {
		alive[i] = r.alive(&r.survivors[i], &now)
		if all += alive[i]; r.survivors[i].age < threshold {
			staying += alive[i]
		}
	}
	// Which objects spill depends on the order of the trace, not on their age.
	work.kept = min(staying, float64(r.survivor))
	stays := work.kept / max(staying, 1)
	work.promoted, work.again = all-work.kept, all-alive[len(r.survivors)-1]

	for i := range r.survivors {
		c := &r.survivors[i]
		if c.share *= stays; c.age >= threshold {
			c.share = 0
			continue
		}
		c.age++
		ages[c.age] = int64(alive[i] * stays)
	}
	r.survivors = slices.DeleteFunc(r.survivors, func(c cohort) bool { return c.share < 1e-3 })

	free := float64(most) - r.tenuredUsed
	fits = work.promoted <= free
	work.promoted = min(work.promoted, max(free, 0))
	work.fresh = r.touched.advance(work.kept, r.tenuredUsed, r.tenuredUsed+work.promoted)
	r.tenuredUsed += work.promoted
	if r.inSurvivor = work.kept; fits {
		r.edenUsed, r.leftover, r.emptied = 0, 0, r.now
	}
	return work, ages, fits
}

// pauseForFull counts a full collection that may leave so much dead space. It returns the bytes
// that stay, and those of them that are young.
func (r *replay) pauseForFull(deadSpace int64) (left, young float64) {
	live, fresh := r.now.live, cohortBetween(&r.emptied, &r.now)
	young = min(r.inSurvivor+r.leftover+r.alive(&fresh, &r.now), live)
	left = live + min(float64(deadSpace), max(r.tenuredUsed-(live-young), 0))
	pause := r.fullPrice * r.costs.fullWork(left, r.tenuredUsed+r.inSurvivor+r.edenUsed)
	r.full, r.fullPause, r.longest = r.full+1, r.fullPause+pause, max(r.longest, pause)
	return left, young
}

// compact packs bytes into Tenured up to most, and the rest into eden.
func (r *replay) compact(bytes float64, most int64) {
	r.tenuredUsed = min(bytes, float64(most))
	r.leftover = bytes - r.tenuredUsed
	r.edenUsed, r.inSurvivor, r.survivors, r.emptied = r.leftover, 0, r.survivors[:0], r.now
}

// endFull applies the overhead limit, once the heap has been resized.
func (r *replay) endFull() {
	r.notePeak()
	paused := r.pause() - r.lastFull.paused
	elapsed := paused + (r.now.clock-r.lastFull.clock)*r.timePerByte
	r.lastFull.clock, r.lastFull.paused = r.now.clock, r.pause()
	r.outOfMemory = r.outOfMemory || r.policy.OverheadLimitExceeded(duration(paused), duration(elapsed), r.policy.Usable()-int64(r.edenUsed)-int64(r.tenuredUsed))
}

func (r *replay) heap() int64 { return r.eden + 2*r.survivor + r.committed }

func (r *replay) notePeak() { r.peak = max(r.peak, float64(r.heap())) }
