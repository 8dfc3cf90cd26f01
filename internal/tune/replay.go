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

// A replay is a heap reduced to its sizes. It climbs the allocation ladder as the
// real one does, and leaves every decision to the policy.
type replay struct {
	*program
	outcome
	policy policy.Policy
	now    moment

	eden, survivor, committed int64 // capacities; the last is Tenured's
	edenUsed, tenuredUsed     float64
	leftover                  float64  // what the last full collection left in eden
	emptied                   moment   // when eden was last collected
	survivors                 []cohort // youngest last
	inSurvivor                float64
	tight                     bool
	fulls                     int
	touched                   frontier
	lastFull                  struct{ clock, paused float64 }
}

func (g *program) replay(f *policy.Flags, geometry policy.Geometry) outcome {
	r := replay{program: g, policy: policy.New(*f, geometry), now: g.at(0),
		eden: geometry.Eden, survivor: geometry.Survivor, committed: geometry.Tenured}
	r.emptied, r.tenuredUsed = r.now, r.now.live
	if g.run.midway {
		r.warmUp()
	}
	r.notePeak()
	forced, end := g.forced, g.run.clock()
	overrun := g.overrun
	if !g.run.Finished { // the log ends with a collection, which rounding must not lose
		overrun = max(overrun, 0) + 0.02*float64(g.run.Geometry.Eden)
	}
	var cycle mark // after the last full collection for room
	var youngPace, cyclePace float64
	for !r.outOfMemory {
		room := r.room()
		if len(forced) > 0 && forced[0].clock <= r.now.clock+room {
			r.allocate(max(forced[0].clock-r.now.clock, 0))
			if forced[0].kind == gclog.Young {
				r.collectYoung()
			} else if forced[0].cause != explicit || !f.DisableExplicitGC {
				r.collectFull(r.committed, false)
			}
			forced, cycle = forced[1:], mark{}
			continue
		}
		if r.now.clock+room >= end+overrun {
			break
		}
		before := r.mark()
		r.allocate(room)
		r.collectForRoom()

		limit := end
		if len(forced) > 0 {
			limit = forced[0].clock
		}
		if r.full == before.full {
			r.repeat(&before, &youngPace, limit)
		} else if cycle.committed == r.committed && r.full-cycle.full <= 2 && cycle.clock > 0 {
			cycle.tenuredUsed = r.tenuredUsed
			r.repeat(&cycle, &cyclePace, limit)
		}
		if r.full > before.full {
			cycle = r.mark()
		}
	}
	result := r.outcome
	if !r.outOfMemory {
		r.allocate(max(end-r.now.clock, 0))
		result.owed = r.debt()
	}
	return result
}

// debt returns the pauses that the heap's contents have run up: the young collection
// of what is in eden, and the share of a full one that Tenured's garbage stands for.
func (r *replay) debt() float64 {
	work, _ := r.scavenge()
	live := r.now.live
	free := max(float64(r.policy.Geometry.TenuredMax)-live, 1)
	filled := min(max(r.tenuredUsed+r.inSurvivor-live, 0)/free, 1)
	return r.now.price*r.costs.of(work) + filled*r.fullPrice*r.costs.fullWork(live, live+free)
}

// warmUp starts a heap that has been running, with Tenured as far towards its next
// full collection as the log's was.
func (r *replay) warmUp() {
	logged := float64(r.run.steps[0].before.tenured.Capacity)
	r.committed = r.policy.GrowTenured(r.committed, max(int64(r.now.live)-r.committed, 0))
	r.collectFull(r.committed, false)
	r.outcome = outcome{outOfMemory: r.outOfMemory}
	r.tenuredUsed = mix(r.tenuredUsed, float64(r.committed), min((r.run.preload-r.now.live)/max(logged-r.now.live, 1), 1))
	r.touched = allTouched
}

// edenRoom returns what can be allocated before a request no longer fits eden.
func (r *replay) edenRoom() float64 {
	free := max(float64(r.eden)-r.edenUsed, 0)
	return free - min(r.waste, free*mostWaste)
}

// room returns what can be allocated before the next collection.
func (r *replay) room() float64 {
	room := r.edenRoom()
	if r.tight {
		room += max(float64(r.committed)-r.tenuredUsed, 0)
		if r.policy.AllocatesInSurvivor() {
			room += max(float64(r.survivor)-max(r.edenUsed-float64(r.eden), 0), 0)
		}
	}
	return room
}

func (r *replay) allocate(bytes float64) {
	inTenured := 0.0
	if r.tight {
		inTenured = min(max(bytes-r.edenRoom(), 0), max(float64(r.committed)-r.tenuredUsed, 0))
	}
	r.edenUsed += bytes - inTenured
	r.tenuredUsed += inTenured
	r.now = r.at(r.now.clock + bytes)
}

// collectForRoom is the ladder of a request that found no room.
func (r *replay) collectForRoom() {
	r.collectYoung()
	least := max(leastRoom*float64(r.policy.Geometry.MaxHeap), 4<<10)
	stuck := func() bool {
		if r.leftover > 0 && r.room() < least {
			r.committed = r.policy.GrowTenured(r.committed, int64(least))
			r.tight = true
		}
		return r.leftover > 0 && r.room() < least
	}
	if stuck() {
		r.collectFull(r.committed, true)
		r.outOfMemory = r.outOfMemory || stuck()
	}
}

func (r *replay) collectYoung() {
	committed := r.committed
	if !r.policy.PromotionIsSafe(int64(r.edenUsed+r.inSurvivor), int64(r.tenuredUsed)) {
		if r.policy.LogsRefusedYoung(r.tight) {
			r.young++
		}
		r.collectFull(committed, false)
		return
	}
	price, overhead := r.now.price, r.costs.overheadAfter(r.now.clock-r.emptied.clock)
	if survived := r.now.survived - r.emptied.survived; survived > 1 {
		price = (r.now.paid - r.emptied.paid) / survived
	}
	work, fits := r.scavenge()
	pause := overhead + price*r.costs.of(work)
	r.young, r.youngPause, r.longest = r.young+1, r.youngPause+pause, max(r.longest, pause)
	if fits {
		r.tight = false
		r.policy.SamplePromotion(int64(work.promoted))
	}
	if r.notePeak(); !fits || r.policy.FullFollowsYoung(committed, r.committed, int64(r.tenuredUsed)) {
		r.collectFull(committed, false)
	} else if r.inSurvivor == 0 {
		r.followTenured()
	}
}

// scavenge empties eden, and says whether all that it promoted found room.
func (r *replay) scavenge() (work scavenge, fits bool) {
	now := r.now
	work = scavenge{tenured: r.tenuredUsed}
	// Where in a long stretch a collection falls is chance, so take the mean of it.
	if extra := now.clock - r.emptied.clock - now.unit; extra > now.unit/2 {
		now.brief = (now.briefToDate - r.at(now.clock-extra).briefToDate) / extra
	}
	fresh := cohortBetween(&r.emptied, &now)
	fresh.kept += r.leftover
	r.survivors = append(r.survivors, fresh)

	var alive [policy.MaxAge + 2]float64
	var all, staying float64
	threshold := min(r.policy.Threshold(), policy.MaxAge)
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

	var ages policy.AgeTable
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

	free := float64(r.policy.Geometry.TenuredMax) - r.tenuredUsed
	fits = work.promoted <= free
	work.promoted = min(work.promoted, max(free, 0))
	work.fresh = r.touched.advance(work.kept, r.tenuredUsed, r.tenuredUsed+work.promoted)
	r.promote(work.promoted)
	if r.inSurvivor = work.kept; fits {
		r.edenUsed, r.leftover, r.emptied = 0, 0, r.now
		r.policy.AdaptThreshold(&ages, r.survivor)
	}
	return work, fits
}

func (r *replay) promote(bytes float64) {
	if r.tenuredUsed += bytes; int64(r.tenuredUsed) > r.committed {
		r.committed = r.policy.GrowTenured(r.committed, int64(r.tenuredUsed)-r.committed)
	}
}

// collectFull takes Tenured's committed size before the young collection that led to it.
func (r *replay) collectFull(beforeYoung int64, lastResort bool) {
	r.fulls++
	live, tenuredBefore := r.now.live, r.tenuredUsed
	used := r.tenuredUsed + r.inSurvivor + r.edenUsed
	fresh := cohortBetween(&r.emptied, &r.now)
	young := min(r.inSurvivor+r.leftover+r.alive(&fresh, &r.now), live)
	dead := min(float64(r.policy.DeadSpace(r.fulls, r.committed, lastResort)), max(r.tenuredUsed-(live-young), 0))

	pause := r.fullPrice * r.costs.fullWork(live+dead, used)
	r.full, r.fullPause, r.longest = r.full+1, r.fullPause+pause, max(r.longest, pause)

	if r.policy.Flags.KeepYoungOnFullGC && !lastResort && live+dead <= float64(r.policy.Geometry.TenuredMax) {
		r.tenuredUsed = live + dead - young
		r.scavenge()
	} else {
		// Tenured does not grow during compaction, so what does not fit stays in eden.
		r.tenuredUsed = min(live+dead, float64(r.committed))
		r.leftover = live + dead - r.tenuredUsed
		r.edenUsed, r.inSurvivor, r.survivors, r.emptied = r.leftover, 0, r.survivors[:0], r.now
	}
	r.touched.tenured = max(r.touched.tenured, tenuredBefore, r.tenuredUsed)
	r.policy.SampleFullCollection(int64(r.tenuredUsed - tenuredBefore))
	inUse := int64(r.tenuredUsed)
	r.committed = r.policy.UndoGrowth(inUse, beforeYoung, r.policy.ResizeTenured(inUse, r.committed))
	if r.inSurvivor == 0 {
		r.followTenured()
	}
	r.tight = r.policy.IsTight(int64(r.edenUsed), inUse)
	r.notePeak()

	paused := r.pause() - r.lastFull.paused
	elapsed := paused + (r.now.clock-r.lastFull.clock)*r.timePerByte
	r.lastFull.clock, r.lastFull.paused = r.now.clock, r.pause()
	r.outOfMemory = r.outOfMemory || r.policy.OverheadLimitExceeded(duration(paused), duration(elapsed), int64(r.edenUsed)+inUse)
}

func (r *replay) followTenured() {
	if eden, survivor, changed := r.policy.ResizeYoung(r.committed, r.eden+2*r.survivor, int64(r.edenUsed), 1); changed {
		r.eden, r.survivor = eden, survivor
	}
}

func (r *replay) notePeak() { r.peak = max(r.peak, float64(r.eden+2*r.survivor+r.committed)) }
