package policy

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestPlansAreSoundWhateverWasObserved(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// upTo favours no order of magnitude, and includes both ends.
	upTo := func(most int64) int64 {
		return alignDown(min(random.Int64N(most+most/8+1)>>random.IntN(3)>>(random.IntN(2)*random.IntN(20)), most), wordSize)
	}
	for range 300 {
		heap := max(alignDown(upTo(HeapLimit), mb), SmallestHeap)
		tuner := NewTuner(&Flags{MaxGCPauseMillis: random.IntN(2) * random.IntN(50)}, Geometry{InitialHeap: upTo(heap), MaxHeap: heap})
		for range 50 {
			u := Usage{Heap: heap, SurvivorSize: alignDown(upTo(heap/4), SpaceAlignment)}
			u.Survivors, u.Tenured = upTo(u.SurvivorSize)*random.Int64N(2), heap-2*u.SurvivorSize
			u.Tenured -= upTo(u.Tenured)
			request := upTo(heap) * random.Int64N(2)
			plan := tuner.Plan(u, request)
			checkPlan(t, u, request, plan)

			rate, inFlight := random.Float64()*float64(random.IntN(2)), upTo(heap)
			survival := MeasureSurvival(plan.Eden, (&phase{lasting: rate, inFlight: inFlight}).alive)
			if cards := upTo(u.Tenured / cardSize); plan.Full {
				tuner.ObserveFull(&FullReport{Allocated: plan.Direct, Used: u.Tenured, Live: upTo(heap), Newest: survival})
			} else {
				tuner.ObserveYoung(&YoungReport{
					Direct: plan.Direct, Tenured: u.Tenured, Eden: survival, DirtyCards: cards, CardRuns: upTo(cards), Pause: time.Duration(upTo(1e9)),
				})
			}
		}
	}
}

func TestLargeObjectIsSpreadOverTheAgesThatItCovers(t *testing.T) {
	// One object of 3 MB lies at the start of a 4 MB eden, and counts there.
	s := MeasureSurvival(4*mb, func(age int64) int64 { return age / (4 * mb) * 3 * mb })
	var c curve
	c.learn(&s, 0)
	for eden, want := range map[int64]float64{mb: 0, 2 * mb: float64(mb), 4 * mb: float64(3 * mb)} {
		if got := c.survivors(eden); got < want-1 || got > want+1 {
			t.Errorf("an eden of %d bytes would copy %g, want %g", eden, got, want)
		}
	}
}
