package heap

import (
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
)

// selfTuning applies the plans of a policy.Tuner. The heap is committed in one piece, and
// the boundary moves whenever eden has been emptied:
//
//	| tenured | eden | unused | survivor 0 | survivor 1 | reserved |
//
// Eden keeps just ahead of tenured, so objects are promoted to pages that have been in use,
// and a program with a small eden touches no more than it needs. The survivors lie out of
// the way at the end, since eden is empty after a collection and one of them may not be.
type selfTuning struct {
	*Heap
	tuner policy.Tuner
	plan  policy.Plan
	// planned is what tenured held when the plan was made.
	planned int64
}

// warmLead is how far ahead of the program its pages are backed.
const warmLead = 4 * warmStep

func (s *selfTuning) divide() error {
	s.tuner = policy.NewTuner(&s.policy.Flags, s.policy.Geometry)
	s.layOut(s.endOf(s.policy.Geometry.InitialHeap))
	return nil
}

func (s *selfTuning) cloneFor(h *Heap) sizing { return &selfTuning{h, s.tuner, s.plan, s.planned} }

func (s *selfTuning) annex(bytes int64) {
	s.planned += bytes
	s.tuner.Annex(bytes)
}

func (s *selfTuning) endOf(heap int64) Addr {
	return min(s.tenured.bottom.Plus(wordsIn(heap)), s.limit)
}

func (s *selfTuning) sizeTo(end Addr) int64 { return bytesIn(uint64(end - s.tenured.bottom)) }

// layOut makes a plan for a heap that is committed up to end. Eden must be empty.
func (s *selfTuning) layOut(end Addr) {
	s.planned = s.tenured.used()
	s.plan = s.tuner.Plan(policy.Usage{
		Heap: s.sizeTo(end), Tenured: s.planned, Survivors: s.from.used(), SurvivorSize: s.from.capacity(),
	}, bytesIn(s.request))
	s.boundary = s.tenured.bottom.Plus(wordsIn(s.plan.Tenured))
	s.tenured.end, s.directEnd = s.boundary, s.tenured.top.Plus(wordsIn(s.plan.Direct))
	s.eden = emptySpace(s.boundary, s.plan.Eden)
	if s.from.isEmpty() {
		s.placeSurvivors(end-Addr(2*wordsIn(s.plan.Survivor)), s.plan.Survivor)
	}
	for m := range s.mutators.all {
		m.Boundary = s.boundary
	}
}

func (s *selfTuning) describePlan(e *gclog.Event) {
	p := &s.plan
	e.Plan = gclog.Plan{
		Direct: p.Direct, Threshold: p.Threshold, Survival: p.Survival,
		HeapReason: p.HeapReason, EdenReason: p.EdenReason, SurvivorReason: p.SurvivorReason, FullReason: p.FullReason,
	}
}

func (s *selfTuning) allowsYoung(cause string) bool {
	free := bytesIn(s.tenured.free())
	if cause == gclog.CauseAllocation && (s.plan.Full || s.request > uint64(s.youngEnd()-s.tenured.top)) {
		return false
	}
	return s.tuner.YoungIsSafe(s.eden.used(), s.from.used(), free)
}

func (s *selfTuning) threshold() int { return s.plan.Threshold }

// The boundary cannot move while eden is in use, and a plan provides for the request.
func (s *selfTuning) growTenured(uint64)      {}
func (s *selfTuning) usesTenured(uint64) bool { return false }

// placeOrGrow follows a young collection with a full one if need be, which is how the heap grows.
func (s *selfTuning) placeOrGrow(bool) Addr {
	a := s.place(s.request, false, false)
	if a != 0 || s.events[len(s.events)-1].Kind == gclog.Full {
		return a
	}
	s.collectFull(gclog.CauseAllocation, false)
	return s.Heap.placeOrGrow(false)
}

func (s *selfTuning) beforeYoung() {
	clear(s.evacuated.slice(grainOf(s.eden.bottom), grainsTo(s.eden.top)))
}

func (s *selfTuning) afterYoung(e *gclog.Event) {
	grain, alive := grainsTo(s.eden.bottom.Plus(wordsIn(e.Before.Eden.Used))), int64(0)
	span := bytesIn((grain - grainOf(s.eden.bottom)) * grainWords)
	if e.Before.Eden.Used < policy.SpaceAlignment/2 {
		span = 0
	}
	report := policy.YoungReport{
		Direct: e.Before.Tenured.Used - s.planned, Tenured: e.Before.Tenured.Used,
		DirtyCards: s.scavenged.dirtyCards, CardRuns: s.scavenged.cardRuns, Pause: time.Since(e.Time),
		Eden: policy.MeasureSurvival(span, func(age int64) int64 {
			for oldest := grainOf(s.eden.bottom.Plus(wordsIn(span - age))); grain > oldest; grain-- {
				alive += bytesIn(uint64(*s.evacuated.at(grain - 1)))
			}
			return alive
		}),
	}
	report.Again = max(s.from.used()+s.tenured.used()-report.Tenured-alive, 0)
	report.Tenured += s.changedBaseBytes() // some of the dirty cards lie there
	if s.tuner.ObserveYoung(&report); e.PromotionFailed {
		s.planned = s.tenured.used()
		return
	}
	s.layOut(s.youngEnd())
	s.describePlan(e)
	e.Ages, e.DesiredSurvivor = s.scavenged.ages, s.to.capacity()
	e.Threshold, e.MaxThreshold = s.plan.Threshold, policy.TunedMaxThreshold
}

// compact packs the whole heap into tenured, so that the young generation can lie anywhere.
func (s *selfTuning) compact(e *gclog.Event, lastResort bool) {
	end, explicit := s.youngEnd(), e.Cause == gclog.CauseExplicit
	direct, top := s.tenured.used()-s.planned, s.tenured.top
	var deadSpace int64
	if !lastResort && !explicit {
		deadSpace = s.tuner.DeadSpace(s.sizeTo(end), bytesIn(s.request))
	}
	s.boundary = end
	s.widen(&s.tenured, end)
	var pass compaction
	report := policy.FullReport{Allocated: direct + s.eden.used(), Used: s.tenured.used() + s.from.used()}
	pass.measure = func() {
		// The marks of the newest objects show how they fare at ages that no small eden sees.
		from, alive := top, int64(0)
		report.Newest = policy.MeasureSurvival(min(s.tuner.TenuredRun(direct), s.tenured.used()), func(age int64) int64 {
			oldest := top - Addr(wordsIn(age))
			alive, from = alive+bytesIn(s.marks.count(oldest, from)), oldest
			return alive
		})
	}
	s.markAndCompact(e, &pass, deadSpace)
	report.Live = s.tenured.used()
	// A short-lived tenant stays small. One that keeps reading its changed pages, twice in each
	// collection, comes to have the room that it would if the base were its own.
	s.tuner.Rescanned = min(s.tuner.Rescanned+2*s.changedBaseBytes(), s.base.used())
	s.tuner.ObserveFull(&report)

	request := bytesIn(s.request)
	if request > s.policy.Geometry.MaxHeap-report.Live {
		request = 0 // no size would help
	}
	end = s.resize(end, s.endOf(s.tuner.HeapSize(s.sizeTo(end), request, explicit)), s.tenured.top.Plus(wordsIn(request)))
	s.layOut(end)
	s.describePlan(e)
}

// resize moves the heap's end to wanted, and returns where it got to. If the OS refuses, it
// takes the largest half, quarter and so on that it can get, again and again up to needed.
func (s *selfTuning) resize(end, wanted, needed Addr) Addr {
	for next := wanted; next != end; {
		if !s.moveEnd(end, next) {
			next = end + (next-end)/2/Addr(grainWords)*Addr(grainWords)
			continue
		}
		s.warmer.young = 0 // the survivors move with the end
		if end, next = next, wanted; end >= needed {
			break
		}
	}
	return end
}

func (s *selfTuning) toWarm() (ranges [3]space) {
	w, front := &s.warmer, s.eden.top
	if s.eden.isEmpty() {
		front = s.tenured.top
	}
	ahead := space{top: max(w.tenured, s.tenured.top), end: min(front+warmLead, s.eden.end)}
	if ahead.top < ahead.end && (ahead.end == s.eden.end || ahead.top+warmLead/2 <= ahead.end) {
		ranges[0], w.tenured = ahead, ahead.end
	}
	// The survivors are backed downwards from the heap's end, as they grow that way.
	if bottom := min(s.from.bottom, s.to.bottom); s.to.capacity() >= bytesIn(warmStep) && (w.young == 0 || bottom < w.young) {
		ranges[1], w.young = space{top: bottom, end: s.youngEnd()}, bottom
	}
	return ranges
}
