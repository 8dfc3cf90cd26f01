package policy

import (
	"math"
	"testing"
	"time"
)

// A phase is a stretch of a modelled program. Of what it allocates, the share lasting
// stays alive, and the rest dies at once but for the newest inFlight bytes. Beyond
// the size live, each byte that lasts replaces an old one.
type phase struct {
	bytes, live, inFlight int64
	lasting               float64
	cardsPerKB            float64
}

func (p *phase) alive(age int64) int64 {
	return int64(p.lasting*float64(age) + (1-p.lasting)*float64(min(age, p.inFlight)))
}

// A simulation is a heap reduced to its sizes.
type simulation struct {
	t     *testing.T
	tuner Tuner
	Usage
	plan Plan
	live int64
	// nanosPerByte is how long copying takes.
	nanosPerByte float64
	tally
}

// A tally is what happened in the last phase.
type tally struct {
	young, full, failed int
	copied, direct      int64
	peak                int64
	pauses              []time.Duration
}

func simulate(t *testing.T, initial, maximum int64, goal int) *simulation {
	f := Defaults()
	f.UseAdaptiveSizePolicy, f.InitialRAMPercentage, f.InitialHeapSize, f.MaxHeapSize, f.MaxGCPauseMillis = true, 0, initial, maximum, goal
	g, _, err := Sizes(f, gb)
	if err != nil {
		t.Fatal(err)
	}
	s := &simulation{t: t, tuner: NewTuner(&f, g), Usage: Usage{Heap: g.InitialHeap}, nanosPerByte: 0.3}
	s.replan()
	return s
}

func (s *simulation) replan() {
	s.plan = s.tuner.Plan(s.Usage, 0)
	checkPlan(s.t, s.Usage, 0, s.plan)
	s.SurvivorSize, s.peak = s.plan.Survivor, max(s.peak, s.Heap)
}

// checkPlan requires what the heap relies on.
func checkPlan(t interface{ Fatalf(string, ...any) }, u Usage, request int64, p Plan) {
	room := u.Heap - u.Tenured - 2*u.pinnedSurvivor()
	for problem, found := range map[string]bool{
		"is not aligned":                      (p.Tenured|p.Eden|p.Survivor)%SpaceAlignment != 0,
		"has a negative size":                 min(p.Eden, p.Survivor, p.Direct) < 0,
		"is larger than the heap":             p.Tenured+p.Eden+2*p.Survivor > u.Heap,
		"puts objects above the boundary":     u.Tenured+p.Direct > p.Tenured,
		"resizes survivors that are in use":   u.Survivors > 0 && p.Survivor != u.SurvivorSize,
		"has no room for a request that fits": request <= room && request > max(p.Direct, p.Eden),
		"has no eden and no full collection":  p.Eden == 0 && !p.Full,
		"lacks a reason":                      p.HeapReason == "" || p.EdenReason == "" || p.SurvivorReason == "" || p.Full != (p.FullReason != ""),
	} {
		if found {
			t.Fatalf("for %+v and a request of %d, the plan %s: %+v", u, request, problem, p)
		}
	}
}

func (s *simulation) run(p phase) tally {
	s.tally = tally{peak: s.Heap}
	for left := p.bytes; left > 0; {
		direct, eden := s.plan.Direct, s.plan.Eden
		if direct+eden == 0 {
			s.t.Fatalf("out of memory: %+v", s.Usage)
		}
		left, s.Tenured, s.direct = left-direct-eden, s.Tenured+direct, s.direct+direct
		s.live = min(s.live+int64(p.lasting*float64(direct+eden)), p.live)
		if s.plan.Full || !s.tuner.YoungIsSafe(eden, s.Survivors, s.plan.Tenured-s.Tenured) {
			s.collectFull(&p, direct, direct+eden)
		} else if !s.collectYoung(&p, direct, eden) {
			s.collectFull(&p, 0, 0)
		}
		s.replan()
	}
	return s.tally
}

func (s *simulation) collectYoung(p *phase, direct, eden int64) (fits bool) {
	fresh, again := p.alive(eden), min(s.Survivors, p.alive(2*eden)-p.alive(eden))
	cards := min(int64(p.cardsPerKB*float64(eden/kb)), s.Tenured/cardSize)
	pause := time.Duration(s.nanosPerByte * float64(fresh+again+cards*(cardCost+runCost)))
	s.tuner.ObserveYoung(&YoungReport{
		Direct: direct, Tenured: s.Tenured, Eden: MeasureSurvival(eden, p.alive), Again: again, DirtyCards: cards, CardRuns: cards, Pause: pause,
	})
	s.young, s.copied, s.pauses = s.young+1, s.copied+fresh+again, append(s.pauses, pause)
	s.Survivors = min(fresh, s.plan.Survivor*int64(s.plan.Threshold))
	if s.Tenured += fresh + again - s.Survivors; s.Tenured > s.plan.Tenured {
		s.failed++
		return false
	}
	return true
}

func (s *simulation) collectFull(p *phase, direct, allocated int64) {
	live := min(s.live+p.inFlight, s.Heap)
	s.tuner.ObserveFull(&FullReport{
		Allocated: allocated, Used: s.Tenured + s.Survivors, Live: live, Newest: MeasureSurvival(min(s.tuner.TenuredRun(direct), s.Tenured), p.alive),
	})
	s.Usage = Usage{Heap: s.tuner.HeapSize(s.Heap, 0, false), Tenured: live}
	s.full++
}

func loading(live int64) phase { return phase{bytes: live, live: live, lasting: 1} }

func TestLoadedDataIsHardlyCopied(t *testing.T) {
	if got := simulate(t, gb, gb, 0).run(loading(500 * mb)); got.copied > 25*mb || got.full > 0 {
		t.Errorf("copied %d MB, with %d full collections", got.copied/mb, got.full)
	}
}

func TestEdenSuitsEachPhaseInTurn(t *testing.T) {
	const live = 100 * mb
	s := simulate(t, 400*mb, 400*mb, 0)
	s.run(loading(live))
	for range 2 {
		for _, tc := range []struct {
			name string
			phase
			suits func(tally, Plan) bool
		}{
			{"objects die at once", phase{}, func(got tally, p Plan) bool { return p.Eden <= cachedEden && p.Direct == 0 && got.full <= 2 }},
			{"objects last a while", phase{inFlight: 12 * mb}, func(got tally, p Plan) bool {
				return p.Eden > 64*mb && p.Threshold == 1 && got.copied < 4*gb && got.full < 8
			}},
			{"objects die at once or last", phase{lasting: 0.1}, func(got tally, p Plan) bool { return p.Threshold == 0 && got.direct < gb }},
			{"all last, in scattered places", phase{lasting: 1, cardsPerKB: 25}, func(got tally, _ Plan) bool { return got.copied < gb }},
		} {
			tc.bytes, tc.live = 20*gb, live
			if got := s.run(tc.phase); !tc.suits(got, s.plan) || got.failed > 2 {
				got.pauses = nil
				t.Errorf("when %s: %+v, and then %+v", tc.name, got, s.plan)
			}
		}
	}
}

// A policy that only runs full collections would never learn that young ones pay again.
func TestEveryCycleHasAYoungCollection(t *testing.T) {
	s := simulate(t, 20*mb, 20*mb, 0)
	if got := s.run(phase{bytes: 50 * gb, live: 16 * mb, lasting: 1, cardsPerKB: 25}); got.young < got.full {
		t.Errorf("%d young and %d full collections", got.young, got.full)
	}
	if got := s.run(phase{bytes: gb, live: 16 * mb}); got.full > 2 {
		t.Errorf("%d full collections once nothing survives", got.full)
	}
}

func TestHeapSizeFollowsTheLiveDataUpAndDown(t *testing.T) {
	s := simulate(t, 0, 16*gb, 0)
	for _, live := range []int64{32 * mb, 2 * gb, 100 * mb, mb} {
		s.run(phase{bytes: 10 * max(live, s.Heap), live: live, lasting: 0.5})
		if steady := s.run(phase{bytes: 20 * live, live: live, lasting: 0.5}); steady.peak > max(live*5/2, 8*mb) || s.Heap < live*3/2 {
			t.Errorf("for %d MB live the heap has %d MB, and had %d", live/mb, s.Heap/mb, steady.peak/mb)
		}
	}
}

func TestYoungPausesKeepToTheGoalOnAnyMachine(t *testing.T) {
	for _, nanosPerByte := range []float64{0.1, 0.9, 4} {
		for _, goal := range []int{2, 20} {
			s := simulate(t, gb, gb, goal)
			s.nanosPerByte = nanosPerByte
			var pauses, over float64
			for _, p := range []phase{{}, {inFlight: 30 * mb}, {lasting: 0.01}, {lasting: 0.4, cardsPerKB: 3}, {}, {lasting: 1}} {
				p.bytes, p.live = 5*gb, 300*mb
				for _, pause := range s.run(p).pauses {
					pauses, over = pauses+1, over+math.Min(float64(pause/(time.Duration(goal)*time.Millisecond)), 1)
				}
			}
			if over > pauses/100 {
				t.Errorf("at %g ns a byte, %g of %g pauses pass %d ms", nanosPerByte, over, pauses, goal)
			}
		}
	}
}
