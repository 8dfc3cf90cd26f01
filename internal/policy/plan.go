package policy

import "math"

// A Plan is the self-tuning policy's decisions for the time until the next collection.
type Plan struct {
	// Tenured is the capacity up to the boundary, where eden starts. The survivors lie at
	// the end of the heap.
	Tenured, Eden, Survivor int64
	// Direct is how much to allocate in tenured before eden is used.
	Direct    int64
	Threshold int
	// Full means that the next collection for room is a full one.
	Full bool
	// Survival is the share of eden that is expected to be alive.
	Survival float64

	HeapReason, EdenReason, SurvivorReason, FullReason string
}

// The reasons for a plan, as the log gives them.
const (
	heapAtFloor = "it is at its smallest size"
	heapAtLimit = "it is at its largest size"
	heapFollows = "its size follows the live data"

	edenFirst   = "nothing is known of the program yet"
	edenCached  = "a larger one would save little copying, and this one stays in the cache"
	edenLarger  = "a larger eden gives objects more time to die"
	edenTrial   = "trying whether objects die when they are given longer"
	edenGoal    = "a larger one might not be collected within the pause goal"
	edenProbe   = "copying would cost more than it saves, so eden only samples the survival rate"
	edenRequest = "a large object goes to tenured first"
	edenNone    = "the room that is left is not worth a young collection"

	survivorsKept    = "most survivors are expected to die before the next collection"
	survivorsLast    = "most survivors are expected to last, so they are copied only once"
	survivorsResized = "the survivor spaces are emptied so that their size can change"

	fullForRoom   = "tenured will have taken all the room"
	fullForMemory = "much has been allocated since the last one, and the heap may be able to shrink"
)

const (
	// firstEden is small, since a program that starts by loading data has all of it copied.
	firstEden = 1 * mb
	// probeEden is the least that tells a survival rate. A trial can look further.
	probeEden = 2 * SpaceAlignment
	// trialStep is how much larger each trial is than the last. Few steps reach any size.
	trialStep = 4
)

// Plan lays out the heap after a collection. If request is not 0, the plan has room for an
// object of that size unless the heap has none.
func (t *Tuner) Plan(u Usage, request int64) Plan {
	p := Plan{HeapReason: heapFollows}
	switch {
	case u.Heap >= min(t.limit, HeapLimit-SpaceAlignment):
		p.HeapReason = heapAtLimit
	case u.Heap <= t.floor:
		p.HeapReason = heapAtFloor
	}
	n := t.choose(&p, &u, u.room(), request)

	p.Eden, p.Survivor, p.SurvivorReason = n.eden, max(n.survivor, u.pinnedSurvivor()), survivorsLast
	switch {
	case n.empties:
		p.SurvivorReason = survivorsResized
	case n.keeps:
		p.Threshold, p.SurvivorReason = TunedMaxThreshold, survivorsKept
	}
	p.Tenured = alignUp(u.Tenured, SpaceAlignment) + p.Direct + n.reserve
	if p.Eden == 0 {
		p.Tenured = u.Heap - 2*p.Survivor
		p.Direct, p.EdenReason, p.Full, p.FullReason = p.Tenured-u.Tenured, edenNone, true, fullForRoom
	} else if p.Survival = t.curve.survivors(p.Eden) / float64(p.Eden); u.Heap > t.heapFor(0) && t.sinceFull > t.reviewAfter*u.Heap {
		p.Full, p.FullReason = true, fullForMemory
	}
	t.plan = p
	return p
}

// choose returns the nursery to use, if any, and sets what is allocated directly before it.
func (t *Tuner) choose(p *Plan, u *Usage, room, request int64) nursery {
	if t.seen == 0 {
		p.EdenReason = edenFirst
		n, _ := t.largestNursery(u, room, min(firstEden, t.largestEden()), style{keeps: true})
		if request > n.eden {
			return t.chooseAfter(p, u, room, request)
		}
		return n
	}

	live := t.likelyLive(u.Tenured)
	nextHeap := t.heapFor(live)
	price := t.tenuredPrice(live, nextHeap)
	best, found := t.cheapestNursery(u, room, request, price)
	if !found {
		return t.chooseAfter(p, u, room, request)
	}
	// A byte of room is worth what the average byte allocated costs, in a cycle that starts
	// afresh. Copying pays while it costs less than the room that it saves.
	worth := price
	if room < (nextHeap-live)/2 {
		if typical, found := t.cheapestNursery(u, (nextHeap-live)/2, 0, price); found {
			worth = min(price, typical.cost(price))
		}
	}
	copies := best.work-uncachedCost < worth*(1-best.promoted)
	t.expected = price
	base := min(probeEden, t.largestEden())
	if copies {
		t.expected, base = best.cost(price), best.eden
	}
	if trial, due := t.trial(u, room, max(base, request), price); due {
		p.EdenReason = edenTrial
		return trial
	}
	if !copies {
		return t.probe(p, u, room, request)
	}
	switch {
	case best.eden+SpaceAlignment > t.largestEden():
		p.EdenReason = edenGoal
	case best.eden <= cachedEden && best.size() < room*3/4:
		p.EdenReason = edenCached
	default:
		p.EdenReason = edenLarger
	}
	return best
}

// chooseAfter is choose when no eden takes the request, which then goes to tenured first.
func (t *Tuner) chooseAfter(p *Plan, u *Usage, room, request int64) nursery {
	if request == 0 {
		return nursery{}
	}
	p.Direct = alignUp(request, SpaceAlignment)
	n := t.choose(p, u, room-p.Direct, 0)
	p.EdenReason = edenRequest
	return n
}

// probe plans a stretch of direct allocation, and a tiny eden after it. Probes cost more the
// more often they come, and a change of phase the later it is seen. The sum is least when
// the stretch is the geometric mean of a probe's cost and the length of the phase so far.
func (t *Tuner) probe(p *Plan, u *Usage, room, request int64) nursery {
	n := t.nursery(u, min(probeEden, t.largestEden()), style{})
	stretch := int64(math.Sqrt(4 * n.work * float64(n.eden) * float64(t.directRun)))
	stretch = alignUp(max(stretch, 4*n.eden, request), SpaceAlignment)
	// Each cycle has a probe, or the policy would never see that the phase has ended.
	if t.sinceFull == 0 {
		stretch = min(stretch, max(alignDown(room/2, SpaceAlignment), alignUp(request, SpaceAlignment)))
	}
	if stretch+n.size() > room {
		return nursery{}
	}
	p.Direct, p.EdenReason = p.Direct+stretch, edenProbe
	return n
}

// trial returns an eden larger than base and than any seen lately, when enough credit has built up to cover what it
// costs if objects die no later than expected. Only such an eden can show that they do.
func (t *Tuner) trial(u *Usage, room, base int64, price float64) (n nursery, due bool) {
	wanted := trialStep * max(base, t.seen)
	n, fits := t.largestNursery(u, room, min(wanted, t.largestEden()), style{})
	if !fits || n.eden < 2*max(base, t.seen) {
		t.credit = min(t.credit, float64(u.Heap)) // there is nothing to save for
		return n, false
	}
	stake := (max(n.cost(price)-t.expected, 0) + uncachedCost) * float64(n.eden)
	if stake > t.credit {
		return n, false
	}
	t.credit -= stake
	return n, true
}
