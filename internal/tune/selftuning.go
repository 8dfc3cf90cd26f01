package tune

import (
	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
)

// selfTuning replays the plans of a policy.Tuner, as a heap applies them. A log shows neither
// dirty cards nor the sizes of objects, so the tuner hears of no cards and no large request.
type selfTuning struct {
	*replay
	tuner policy.Tuner
	plan  policy.Plan
	// direct is what has been allocated in Tenured under the plan.
	direct float64
	// sinceFull is what has been allocated since the last full collection.
	sinceFull float64
}

func newSelfTuning(r *replay) *selfTuning {
	s := &selfTuning{replay: r, tuner: policy.NewTuner(&r.policy.Flags, r.policy.Geometry)}
	s.touched = allTouched // Tenured grows into pages that eden has used
	s.layOut(r.policy.Geometry.InitialHeap)
	return s
}

// layOut makes a plan for a heap of the given size. Eden must be empty.
func (s *selfTuning) layOut(heap int64) {
	s.plan = s.tuner.Plan(policy.Usage{Heap: heap, Tenured: int64(s.tenuredUsed), Survivors: int64(s.inSurvivor), SurvivorSize: s.survivor}, 0)
	s.eden, s.survivor, s.direct = s.plan.Eden, s.plan.Survivor, 0
	s.committed = heap - s.eden - 2*s.survivor
}

func (s *selfTuning) warmUp(filled float64) {
	s.collectFull(true)
	s.tenuredUsed = mix(s.tenuredUsed, float64(s.committed), filled)
	s.layOut(s.heap())
}

func (s *selfTuning) directRoom() float64 { return max(float64(s.plan.Direct)-s.direct, 0) }

func (s *selfTuning) room() float64 { return s.directRoom() + s.edenRoom() }

func (s *selfTuning) allocate(bytes float64) {
	s.sinceFull += bytes
	if inTenured := min(bytes, s.directRoom()); inTenured > 0 {
		s.fill(inTenured, inTenured)
		s.direct, s.emptied, bytes = s.direct+inTenured, s.now, bytes-inTenured
	}
	s.fill(bytes, 0)
}

func (s *selfTuning) collectForRoom() {
	if s.plan.Full {
		s.collectFull(false)
	} else {
		s.collectYoung()
	}
}

func (s *selfTuning) collect(kind gclog.Kind) {
	if kind == gclog.Young {
		s.collectYoung()
	} else {
		s.collectFull(true)
	}
}

func (s *selfTuning) threshold() int { return s.plan.Threshold }

// A plan recurs only while it stays the same and has room. The tuner is asked again before the
// cycle has grown by much, as a long one may be ended to give memory back.
func (s *selfTuning) steadyUpTo(since *mark) (tenuredUsed, clock float64) {
	if s.plan.Full || s.eden != since.eden {
		return s.tenuredUsed, s.now.clock
	}
	return s.tenuredUsed + float64(s.committed-s.plan.Tenured), s.now.clock + max(4*float64(s.heap()), s.sinceFull/8)
}

func (s *selfTuning) skipped(allocated float64, cycles bool) {
	if !cycles { // which leave the tuner as it was
		s.sinceFull += allocated
		s.tuner.ObserveYoung(&policy.YoungReport{Direct: int64(allocated)})
		s.layOut(s.heap())
	}
}

// survival describes the newest span bytes as a collection at now finds them.
func (s *selfTuning) survival(span int64, now *moment) policy.Survival {
	return policy.MeasureSurvival(span, func(age int64) int64 {
		born := s.at(now.clock - float64(age))
		newest := cohortBetween(&born, now)
		return int64(s.alive(&newest, now))
	})
}

func (s *selfTuning) collectYoung() {
	if !s.tuner.YoungIsSafe(int64(s.edenUsed), int64(s.inSurvivor), s.plan.Tenured-int64(s.tenuredUsed)) {
		s.collectFull(false)
		return
	}
	report := policy.YoungReport{Direct: int64(s.direct), Tenured: int64(s.tenuredUsed), Eden: s.survival(int64(s.edenUsed), new(s.atScavenge()))}
	work, _, pause, fits := s.pauseForYoung(s.plan.Tenured)
	report.Again, report.Pause = int64(work.again), duration(pause)
	if s.tuner.ObserveYoung(&report); fits {
		s.layOut(s.heap())
	} else {
		s.direct = 0
		s.collectFull(false)
	}
}

func (s *selfTuning) collectFull(explicit bool) {
	report := policy.FullReport{
		Allocated: int64(s.direct + s.edenUsed), Used: int64(s.tenuredUsed + s.inSurvivor),
		Newest: s.survival(min(s.tuner.TenuredRun(int64(s.direct)), int64(s.tenuredUsed)), &s.now),
	}
	most := float64(s.policy.Geometry.MaxHeap) - s.leastRequest()
	var deadSpace int64
	if !explicit {
		deadSpace = min(s.tuner.DeadSpace(s.heap(), 0), max(int64(most-s.now.live), 0))
	}
	left, _ := s.pauseForFull(deadSpace)
	s.compact(left, s.policy.Geometry.MaxHeap)
	s.outOfMemory, s.sinceFull = s.now.live > most, 0
	report.Live = int64(s.tenuredUsed)
	s.tuner.ObserveFull(&report)
	s.layOut(s.tuner.HeapSize(s.heap(), 0, explicit))
	s.endFull()
}

// settledHeap returns the size that a self-tuning heap takes for so much live data.
func settledHeap(f *policy.Flags, g policy.Geometry, live float64) int64 {
	tuner := policy.NewTuner(f, g)
	tuner.ObserveFull(&policy.FullReport{Live: int64(live)})
	return tuner.HeapSize(g.InitialHeap, 0, true)
}
