package report

import (
	"time"

	"github.com/serialgc/serialgc/gclog"
)

// A flow sums what happened from the end of one collection to the end of the
// next. A rate divides by the time of just those steps that gave its bytes.
type flow struct {
	elapsed, paused time.Duration
	allocated       int64         // in the elapsed time
	promoted        int64         // by young collections, in promotionTime
	promotionTime   time.Duration // the part of elapsed whose generations are known
	timed, split    bool          // whether any collection had a time, and generations
	gaps            int
}

func (f *flow) merge(g flow) {
	f.elapsed += g.elapsed
	f.paused += g.paused
	f.allocated += g.allocated
	f.promoted += g.promoted
	f.promotionTime += g.promotionTime
	f.timed = f.timed || g.timed
	f.split = f.split || g.split
	f.gaps += g.gaps
}

// A mark is the state in which a collection left the heap.
type mark struct {
	id           int
	end          time.Duration
	after        gclog.Spaces
	timed, split bool
	start        bool // no collection, but the empty heap
	extended     bool // a young collection without generations has followed it
}

// A run follows one heap from its creation to its end.
type run struct {
	maxHeap   int64 // zero when unknown
	policy    Policy
	origin    time.Time
	last      mark
	all       tally
	flow      flow
	allocated int64 // also where there is no clock
	live      liveSet

	streak    fullStreak
	promotion promotion
	direct    struct { // allocation straight into tenured
		bytes int64
		steps int
	}
	growth  growth
	cramped crampedFulls
	waits   waits

	explicit, metadata, failed tally
}

const (
	// A first collection later than this may open a rotated file, for legacy
	// logs do not number their collections.
	longestStartup = time.Minute
	// JDK 9 to 11 spend two numbers on a full collection inside a young one.
	widestIDStep = 2
	// A JVM loads about 1 MB of archived objects into tenured as it starts.
	preloaded = 2 << 20
	// Logs round sizes to kilobytes, and some sizes are differences of others.
	roundingNoise = 16 << 10
)

// clock returns when e began, from the run's start or else its first date.
func (r *run) clock(e *gclog.Event) (at time.Duration, known bool) {
	switch {
	case e.Has(gclog.FactUptime):
		return e.Uptime, true
	case e.Has(gclog.FactTime):
		if r.origin.IsZero() {
			r.origin = e.Time
		}
		return e.Time.Sub(r.origin), true
	}
	return 0, false
}

func (r *run) collected(e *gclog.Event) {
	at, timed := r.clock(e)
	now := mark{id: e.ID, end: at + e.Pause, after: e.After, timed: timed, split: e.Has(gclog.FactGenerations)}
	r.flow.timed = r.flow.timed || timed
	r.flow.split = r.flow.split || now.split
	follows := r.all.count > 0 && e.ID-r.last.id <= widestIDStep
	if r.all.count == 0 && e.ID == 0 && at < longestStartup {
		r.last, follows = mark{timed: e.Has(gclog.FactUptime), split: true, start: true}, true
	}
	switch {
	case follows && r.last.split && !now.split && r.leadsIntoFull(e):
		// JDK 17 and 21 give no generations for such a collection, and the full one
		// reports the state before both. So the step runs on to that.
		if timed && r.last.timed {
			r.flow.paused += e.Pause
		}
		now = r.last
		now.id, now.extended = e.ID, true
	case follows:
		r.step(e, e.Before, now)
	case r.all.count > 0:
		r.flow.gaps++
		r.streak.end()
	}
	r.all.add(e.Pause)
	r.symptoms(e, at)
	r.last = now
}

func (r *run) exited(e *gclog.Event) {
	if r.all.count > 0 && e.After.Capacity() > 0 {
		at, timed := r.clock(e)
		r.step(e, e.After, mark{end: at, timed: timed && at > r.last.end, split: e.Has(gclog.FactGenerations)})
	}
}

// step accounts for the time from the last mark to now, in which the program
// filled the heap to reached and then e happened.
func (r *run) step(e *gclog.Event, reached gclog.Spaces, now mark) {
	last := r.last
	allocated := max(reached.Used()-last.after.Used(), 0)
	r.allocated += allocated
	// When a collection cannot empty eden, small objects overflow into tenured too.
	if last.split && now.split && !youngStuck(last.after) {
		grown := reached.Tenured.Used - last.after.Tenured.Used
		if last.start {
			grown -= preloaded
		}
		if grown > roundingNoise {
			r.direct.bytes += grown
			r.direct.steps++
		}
	}
	if !last.timed || !now.timed {
		return
	}
	elapsed := max(now.end-last.end, e.Pause) // time stamps are coarser than pauses
	r.flow.elapsed += elapsed
	r.flow.paused += e.Pause
	r.flow.allocated += allocated
	if now.split {
		r.flow.promoted += promotedBy(e)
		r.flow.promotionTime += elapsed
	}
}

func (r *run) symptoms(e *gclog.Event, at time.Duration) {
	r.streak.add(e, r.growth.add(e, r.policy))
	r.cramped.add(e, r.policy.capacity(e.After))
	r.promotion.add(e)
	r.waits.add(e)
	if e.PromotionFailed {
		r.failed.add(e.Pause)
	}
	if e.Kind != gclog.Full {
		return
	}
	r.live.add(e, at, r.allocated)
	switch e.Cause {
	case gclog.CauseExplicit, "System", "Diagnostic Command":
		r.explicit.add(e.Pause)
	case "Metadata GC Threshold":
		r.metadata.add(e.Pause)
	}
}

// leadsIntoFull judges a collection that is the first to lack generations. At the
// start of a run that may just be a log without detail.
func (r *run) leadsIntoFull(e *gclog.Event) bool {
	return e.Kind == gclog.Young && !r.last.extended && (!r.last.start || freedNothing(e))
}

func freedNothing(e *gclog.Event) bool {
	return e.Kind == gclog.Young && e.After.Used() >= e.Before.Used()
}

// forRoom says whether e is a full collection that lack of room forced. Where the
// log names no cause, a heap that was half empty rules that out.
func forRoom(e *gclog.Event) bool {
	return e.Kind == gclog.Full && (e.Cause == gclog.CauseAllocation ||
		e.Cause == "" && e.Before.Used() > e.Before.Capacity()/2)
}

// youngStuck says whether a collection left more in the young generation than
// any usual survivor space holds.
func youngStuck(after gclog.Spaces) bool { return after.Young().Used > after.Young().Capacity/2 }

func promotedBy(e *gclog.Event) int64 {
	if e.Kind != gclog.Young || !e.Has(gclog.FactGenerations) {
		return 0
	}
	return max(e.After.Tenured.Used-e.Before.Tenured.Used, 0)
}
