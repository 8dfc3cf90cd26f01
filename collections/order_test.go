package collections

import (
	"testing"

	"github.com/serialgc/serialgc"
)

// These tests count the steps that a search or a loop would take. bench/operations times them.

var roomy = serialgc.Config{MaxHeapSize: 32 << 20}

// evictions are how many entries a loop deletes before it stops and the map is refilled.
var evictions = []int{1, 10, orderLength / 2}

const orderLength = 6000 // nearly three quarters of a power of two

// Random hashes take 2.5 probes in an index that is three quarters full.
const mostProbes = 5

// meanProbes returns how many slots the search for an entry looks at.
func meanProbes(x index) float64 {
	probes, entries := 0, 0
	for i, slot := range x {
		if slot != 0 {
			probes, entries = probes+1+(i-home(hashIn(slot), len(x)))&(len(x)-1), entries+1
		}
	}
	return float64(probes) / float64(entries)
}

func TestEvictingAndCopyingInLoopOrderKeepProbesShort(t *testing.T) {
	for _, batch := range evictions {
		inHeapOf(t, roomy, func(m *serialgc.Mutator, _ *serialgc.Heap) {
			r, copied := serialgc.Keep(m, numberMap.New(m)), serialgc.Keep(m, numberMap.New(m))
			for key := range int64(4 * orderLength) {
				if numberMap.Len(m, r.Get(m)) == orderLength {
					for k := range numberMap.All(m, r) {
						if numberMap.DeleteIn(m, r, k); numberMap.Len(m, r.Get(m)) == orderLength-batch {
							break
						}
					}
				}
				numberMap.PutIn(m, r, key, key)
			}
			for k, v := range numberMap.All(m, r) {
				if numberMap.PutIn(m, copied, k, v); numberMap.Len(m, copied.Get(m)) == orderLength/2 {
					break
				}
			}
			for _, root := range []serialgc.Root[Map[int64, int64]]{r, copied} {
				if got := meanProbes(numberMap.layout.indexOf(m, root.Get(m))); got > mostProbes {
					t.Errorf("after evictions of %d, a search takes %.1f probes, want at most %d", batch, got, mostProbes)
				}
			}
		})
	}
}

func TestEvictingFromAWeakMapInLoopOrderKeepsProbesShort(t *testing.T) {
	for _, batch := range evictions {
		inHeapOf(t, roomy, func(m *serialgc.Mutator, _ *serialgc.Heap) {
			r, keys, length := serialgc.Keep(m, weakValues.New(m)), serialgc.Keep(m, textArray.New(m, 4*orderLength)), 0
			for i := range 4 * orderLength {
				if length == orderLength {
					for key := range weakValues.All(m, r) {
						weakValues.Delete(m, r.Get(m), key)
						if length--; length == orderLength-batch {
							break
						}
					}
				}
				textArray.SetIn(m, keys, i, textCodec.encode(m, i))
				weakValues.PutIn(m, r, textArray.Get(m, keys.Get(m), i), serialgc.Value{})
				length++
			}
			if got := meanProbes(weakIndex(m, r)); got > mostProbes {
				t.Errorf("after evictions of %d, a search takes %.1f probes, want at most %d", batch, got, mostProbes)
			}
		})
	}
}

func TestDrainingByFirstEntriesPassesFewGaps(t *testing.T) {
	const n = 1 << 16
	deleted, visits := make([]bool, n), 0
	for length := uint32(n); length > 0; length-- {
		tour := newTour(n, 1, n, length)
		for i := 0; ; i++ {
			if visits++; !deleted[tour.block(i/blockLength)+tour.offset(i)] {
				deleted[tour.block(i/blockLength)+tour.offset(i)] = true
				break
			}
		}
	}
	// Independent draws would take ln n, which is 11, and a fixed order n/2.
	if got := visits / n; got > 40 {
		t.Errorf("a loop visits %d positions to find an entry, want at most 40", got)
	}
}

func TestLoopThatChangesALargeMapYieldsEachEntryOnce(t *testing.T) {
	inHeapOf(t, roomy, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		const n = uncachedLength + 2 // so the last block is not whole
		r := serialgc.Keep(m, numberMap.New(m))
		for k := range int64(n) {
			numberMap.PutIn(m, r, k, k)
		}
		for k, v := range numberMap.All(m, r) {
			if numberMap.PutIn(m, r, k, v+1); k%2 == 0 {
				numberMap.DeleteIn(m, r, k)
			}
		}
		for k := range int64(n) {
			if v, ok := numberMap.GetIn(m, r, k); ok != (k%2 == 1) || ok && v != k+1 {
				t.Fatalf("key %d gave %d, %v", k, v, ok)
			}
		}
	})
}
