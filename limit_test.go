package serialgc_test

import (
	"testing"

	"github.com/serialgc/serialgc"
)

var initialSizes = []string{"", "-Xms2m", "-Xms10m", "-Xms32m"}

func TestNearlyAllOfTheLimitCanBeLiveWhateverTheInitialSize(t *testing.T) {
	skipUnderRaceDetector(t)
	for policy, percent := range map[string]int64{selfTuning: 99, classic: 93} {
		for _, initial := range initialSizes {
			t.Run(policy+initial, func(t *testing.T) {
				inHeap(t, policy+" -Xmx32m "+initial, func(_ *serialgc.Heap, m *mutator) {
					l := fillHeap(t, m)
					if l.bytes() < 32*mb*percent/100 {
						t.Errorf("ran out with %d %% live", 100*l.bytes()/(32*mb))
					}
					l.check(t, m)
				})
			})
		}
	}
}

func TestProgramGoesOnWorkingWith97PercentLive(t *testing.T) {
	skipUnderRaceDetector(t)
	inHeap(t, "-Xmx16m", func(_ *serialgc.Heap, m *mutator) {
		l := newList(m, 16*mb*96/100)
		r := newRing(m, 16*mb/100)
		r.turn(m, 10*mb, 4)
		r.check(t, m)
		l.check(t, m)
	})
}

func TestOneArrayCanTakeNearlyTheWholeHeap(t *testing.T) {
	for _, initial := range initialSizes {
		inHeap(t, "-Xmx32m "+initial, func(_ *serialgc.Heap, m *mutator) {
			l := newList(m, mb)
			makeGarbage(m, 5*mb)
			for range 3 {
				keepBytes(m, 32*mb*95/100).Pop(m)
			}
			l.check(t, m)
		})
	}
}

func TestClassicEdenGrowsForAnObjectThatTenuredCannotTake(t *testing.T) {
	inHeap(t, classic+" -Xms2m -Xmx30m -XX:MinHeapFreeRatio=0 -XX:+ZapUnusedHeapArea", func(_ *serialgc.Heap, m *mutator) {
		keepBytes(m, 13*mb)
		l := newList(m, 100*kb)
		keepBytes(m, 7500*kb)
		l.check(t, m)
	})
}

// With 1 % of the heap free, eden alone is well over 2 % free.
func TestThrashingEndsWhenLittleOfTheWholeHeapIsFree(t *testing.T) {
	skipUnderRaceDetector(t)
	underBothPolicies(t, "-Xms2m -Xmx8m -XX:GCTimeLimit=30", func(t *testing.T, _ *serialgc.Heap, m *mutator) {
		r := newRing(m, 64*kb)
		r.turn(m, 64*kb, 1)
		l := nearlyFill(t, m, 8*mb/100)
		wantError(t, try(m, func() { r.turn(m, 100*mb, 1) }), serialgc.ErrOutOfMemory, "GC overhead limit exceeded")
		l.check(t, m)
	})
}
