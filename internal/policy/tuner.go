package policy

import "time"

// The self-tuning policy sizes the spaces anew after every collection:
//
//	| tenured | direct | reserve | eden | unused | survivor 0 | survivor 1 |
//
// From where the survivors lay in eden it learns how much an eden of any size would
// copy (survival.go). It prices each size, with and without survivor spaces, and takes
// the cheapest (cost.go). If copying costs more than it saves, the program allocates
// directly in tenured, and a tiny eden looks now and then whether that still holds
// (plan.go). A full collection comes when tenured has taken all the room, and the live
// data that it finds sets the heap's size.

// A Tuner is the self-tuning policy of one heap. It holds no pointers.
type Tuner struct {
	floor, limit int64         // of the heap's size
	goal         time.Duration // for young pauses, or 0

	// Rescanned is the bytes outside the heap that each full collection must read. They call
	// for spare room as live data does.
	Rescanned int64

	curve curve
	// storeRate is the stores from old objects to young ones, for each byte allocated.
	storeRate float64
	// scatter is 1 if those stores go to random places, and 0 if each follows the last.
	scatter float64
	// surprise is by how many bytes recent collections copied more than expected.
	surprise int64
	// timePerWork is the most nanoseconds that a unit of cost has lately taken.
	timePerWork float64

	// live is what the last full collection left, and growth the share of the bytes put
	// in tenured before it that added to the live data.
	live   int64
	growth float64
	// sinceFull counts the bytes allocated since then, directRun those since the last
	// eden that was more than a probe, and tenuredRun those for which both hold.
	sinceFull, directRun, tenuredRun int64

	// reviewAfter is how many times its size the heap may allocate without a full
	// collection, if one could shrink it.
	reviewAfter int64

	// seen is the greatest age at which the curve is up to date, and sinceSeen the bytes
	// allocated since then.
	seen, sinceSeen int64
	// credit is the cost that may be risked on trying a larger eden.
	credit float64
	plan   Plan
	// expected is the cost of each byte allocated under the plan.
	expected float64
}

// Usage is the state of a heap after a collection, when eden is empty.
type Usage struct {
	Heap               int64 // committed
	Tenured, Survivors int64 // in use
	SurvivorSize       int64
}

func (u *Usage) room() int64 { return u.Heap - alignUp(u.Tenured, SpaceAlignment) }

// pinnedSurvivor returns the survivors' size if it cannot change, as one is in use, or else 0.
func (u *Usage) pinnedSurvivor() int64 { return u.SurvivorSize * min(u.Survivors, 1) }

// A YoungReport is the work of one young collection.
type YoungReport struct {
	// Direct is what was allocated in tenured since the collection before, and Tenured
	// what that held before this one.
	Direct, Tenured int64
	Eden            Survival
	// Again is what was copied out of the survivor space.
	Again int64
	// CardRuns counts the unbroken runs that the dirty cards form.
	DirtyCards, CardRuns int64
	Pause                time.Duration
}

// A FullReport is what one full collection found.
type FullReport struct {
	// Allocated counts from the collection before. Used is what the heap held, but for eden.
	Allocated, Used, Live int64
	// Newest describes the top [Tuner.TenuredRun] bytes of tenured.
	Newest Survival
}

const (
	// spareShare is the free room that a heap keeps for each live byte. Go keeps 1. Our
	// side tables take a little, and objects that die young need none.
	spareShare = 0.75
	// leastSpare lets even a heap with nothing in it have a cached eden.
	leastSpare = 4 * mb
	// deadShare is how much of the free room may stay garbage, to spare a long move.
	deadShare = 0.04
	// leastTimePerWork is assumed until a slower collection shows. It is about what
	// copying scattered small objects takes.
	leastTimePerWork = 0.5
	// goalShare is the part of the pause goal that is planned with. The rest is for the
	// machine's noise, and for a phase whose objects are dearer to copy.
	goalShare = 0.5
	// trialShare is the part of all costs that may be lost on trying larger edens.
	trialShare = 1.0 / 16
	// The time between reviews of the heap's size doubles while they free little. At the longest they cost
	// the program about 1 % of its time.
	firstReview, lastReview = 8, 64
	// staleAfter is how many times its size a heap allocates before it doubts what it saw.
	staleAfter = 4
)

// TunedMaxThreshold is the highest threshold that a plan has. An object that outlives two
// edens of the best size is not about to die.
const TunedMaxThreshold = 1

// NewTuner returns the policy of a heap that has not collected yet.
func NewTuner(f *Flags, g Geometry) Tuner {
	return Tuner{
		floor: g.InitialHeap, limit: g.MaxHeap, goal: time.Duration(f.MaxGCPauseMillis) * time.Millisecond,
		timePerWork: leastTimePerWork, growth: 0.5, reviewAfter: firstReview,
	}
}

// Annex adds objects that were made elsewhere to the live data, and their size to the limit.
func (t *Tuner) Annex(bytes int64) { t.live, t.limit = t.live+bytes, t.limit+bytes }

// ObserveYoung learns from a young collection, whether or not its promotions all fitted.
func (t *Tuner) ObserveYoung(r *YoungReport) {
	eden, copied := r.Eden.span, float64(r.Eden.Total())
	t.count(r.Direct + eden)
	if eden >= SpaceAlignment/2 {
		t.surprise = max(int64(copied-t.curve.survivors(eden)), t.surprise*3/4)
		t.storeRate = mix(t.storeRate, storesFor(float64(r.DirtyCards), r.Tenured)/float64(eden), newsWeight)
		if cards := float64(r.DirtyCards); cards > 0 {
			t.scatter = mix(t.scatter, min(float64(r.CardRuns)/cards/cleanShare(cards, r.Tenured), 1), newsWeight)
		}
		t.learn(&r.Eden)
	}
	// A pause far below the goal is mostly noise, and a slow one is forgotten slowly.
	t.timePerWork = mix(t.timePerWork, leastTimePerWork, 0.02)
	if r.Pause > t.goal/4 && t.goal != 0 {
		work := pauseCost + copied + float64(r.Again) + cardCost*float64(r.DirtyCards) + runCost*float64(r.CardRuns)
		t.timePerWork = max(t.timePerWork, min(float64(r.Pause)/work, 2*t.timePerWork))
	}
}

// TenuredRun returns how many bytes at the top of tenured lie in the order of their
// birth, given those allocated there since the last collection.
func (t *Tuner) TenuredRun(direct int64) int64 {
	if t.plan.Direct == 0 {
		return 0
	}
	return t.tenuredRun + direct
}

// ObserveFull learns from a full collection.
func (t *Tuner) ObserveFull(r *FullReport) {
	t.count(r.Allocated)
	t.learn(&r.Newest)
	if added := r.Used - t.live; added >= SpaceAlignment {
		t.growth = min(max(float64(r.Live-t.live)/float64(added), 0), 1)
	}
	if t.plan.FullReason == fullForMemory && r.Live > t.live*3/4 {
		t.reviewAfter = min(2*t.reviewAfter, lastReview)
	} else {
		t.reviewAfter = firstReview
	}
	t.live, t.sinceFull, t.tenuredRun = r.Live, 0, 0
}

// learn updates the curve. What it knew of greater ages goes out of date when the program
// changes, and in time in any case.
func (t *Tuner) learn(s *Survival) {
	if s.span < SpaceAlignment/2 {
		return
	}
	expected, found := t.curve.survivors(s.span), float64(s.Total())
	changed := found > 2*expected+0.1*float64(s.span)
	if t.curve.learn(s, t.seen); changed || 2*s.span > t.seen || t.sinceSeen > staleAfter*t.heapFor(t.live) {
		t.seen, t.sinceSeen = s.span, 0
	}
}

func (t *Tuner) count(allocated int64) {
	t.sinceFull, t.sinceSeen = t.sinceFull+allocated, t.sinceSeen+allocated
	t.credit += trialShare * t.expected * float64(allocated)
	if t.plan.Direct > 0 {
		t.directRun, t.tenuredRun = t.directRun+allocated, t.tenuredRun+allocated
		return
	}
	if t.tenuredRun = 0; t.plan.EdenReason != edenTrial {
		t.directRun = 0
	}
}

// heapFor returns the size of a heap with this much live data.
func (t *Tuner) heapFor(live int64) int64 {
	return clamp(alignUp(live+max(int64(spareShare*float64(live+t.Rescanned)), leastSpare), mb), t.floor, t.limit)
}

// HeapSize returns the committed size that a full collection should leave, with room for a
// waiting request. Memory is dear to get back, so a heap that is only a little too large
// stays as it is, unless the program asked for the collection.
func (t *Tuner) HeapSize(committed, request int64, explicit bool) int64 {
	wanted := t.heapFor(t.live + request)
	if !explicit && wanted < committed && committed-wanted < committed/4 {
		return committed
	}
	return wanted
}

// DeadSpace returns how much garbage a full collection may leave at the bottom of tenured.
// A large request may need all the room, and the next try would clear the soft references.
func (t *Tuner) DeadSpace(committed, request int64) int64 {
	dead := alignDown(int64(deadShare*float64(committed-t.likelyLive(committed))), wordSize)
	if request > dead {
		return 0
	}
	return dead
}

// likelyLive estimates the live data among the bytes in tenured.
func (t *Tuner) likelyLive(tenured int64) int64 {
	return min(t.live+int64(t.growth*float64(tenured-t.live)), tenured)
}

// largestEden keeps a young pause within the goal even if everything survives, in eden
// and in a survivor space.
func (t *Tuner) largestEden() int64 {
	if t.goal == 0 {
		return HeapLimit
	}
	eden := goalShare * float64(t.goal) / t.timePerWork / (1 + (cardCost+runCost*t.scatter)*t.storeRate)
	return max(alignDown(int64(min(eden, float64(HeapLimit))), SpaceAlignment), SpaceAlignment)
}

// YoungIsSafe reports whether what a young collection would promote is likely to fit.
func (t *Tuner) YoungIsSafe(edenUsed, survivorsUsed, tenuredFree int64) bool {
	return survivorsUsed+int64(t.curve.survivors(edenUsed)) <= tenuredFree+t.plan.Survivor*int64(t.plan.Threshold)
}
