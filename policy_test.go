package serialgc_test

import (
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

// nearlyFill leaves the heap with only the given room to work in.
func nearlyFill(t *testing.T, m *mutator, room int) *list {
	t.Helper()
	ballast := keepBytes(m, room)
	l := fillHeap(t, m)
	ballast.Set(m, serialgc.Ref[serialgc.Array[byte]]{})
	return l
}

func TestThrashingEndsAtTheOverheadLimit(t *testing.T) {
	// Each collection traces 4 MB to make room for 200 nodes, so the time in pauses
	// is far above the limit on any machine.
	inHeap(t, "-Xms4m -Xmx4m -XX:GCTimeLimit=50", func(h *serialgc.Heap, m *mutator) {
		l := nearlyFill(t, m, 4*kb)
		wantError(t, try(m, func() { makeGarbage(m, 100*mb) }), serialgc.ErrOutOfMemory, "GC overhead limit exceeded", "50%", "2%")
		l.check(t, m)
		l.drop(m)
		succeed(t, try(m, func() { makeGarbage(m, 20*mb) }))
	})
}

func TestOverheadLimitSparesOtherPrograms(t *testing.T) {
	skipUnderRaceDetector(t)
	for name, tc := range map[string]struct {
		flags string
		room  int
	}{
		"switched off":                       {"-XX:GCTimeLimit=0 -XX:-UseGCOverheadLimit", 4 * kb},
		"no time is too much":                {"-XX:GCTimeLimit=100", 4 * kb},
		"a nearly full heap with room to go": {"-XX:GCTimeLimit=0", 128 * kb},
	} {
		t.Run(name, func(t *testing.T) {
			inHeap(t, "-XX:+UseSerialGC -Xms2m -Xmx2m "+tc.flags, func(h *serialgc.Heap, m *mutator) {
				l := nearlyFill(t, m, tc.room)
				for h.Stats().FullCollections < 100 {
					makeGarbage(m, kb)
				}
				l.check(t, m)
			})
		})
	}
}

func TestKeepYoungOnFullGCKeepsAges(t *testing.T) {
	inHeap(t, roomy+" -XX:+KeepYoungOnFullGC -XX:MaxTenuringThreshold=3", func(h *serialgc.Heap, m *mutator) {
		keepBytes(m, 9*mb).Pop(m)
		l := newList(m, 48*kb)
		m.CollectYoung()
		for range 2 {
			m.CollectFull()
			equal(t, "survivors", h.Stats().From.Used, l.bytes())
			equal(t, "tenured", h.Stats().Tenured.Used, 0)
		}
		m.CollectFull()
		equal(t, "tenured at the threshold", h.Stats().Tenured.Used, l.bytes())
		l.check(t, m)
	})
}

func TestKeepYoungOnFullGCStillUsesTheWholeHeap(t *testing.T) {
	skipUnderRaceDetector(t)
	var held [2]int64
	for i, flag := range []string{"-XX:-KeepYoungOnFullGC", "-XX:+KeepYoungOnFullGC"} {
		inHeap(t, roomy+" "+flag, func(_ *serialgc.Heap, m *mutator) {
			l := fillHeap(t, m)
			l.check(t, m)
			held[i] = l.bytes()
		})
	}
	if held[1] < held[0]-mb {
		t.Errorf("%d bytes fit with the flag, and %d without", held[1], held[0])
	}
}

func residentBytes(t *testing.T) int64 {
	t.Helper()
	statm, err := os.ReadFile("/proc/self/statm")
	succeed(t, err)
	pages, err := strconv.ParseInt(strings.Fields(string(statm))[1], 10, 64)
	succeed(t, err)
	return pages * int64(os.Getpagesize())
}

func TestShrinkingGivesMemoryBack(t *testing.T) {
	if runtime.GOOS != "linux" || testing.Short() {
		t.Skip("reads /proc, and touches 1 GB")
	}
	start := residentBytes(t)
	inHeap(t, "-Xms8m -Xmx2g -XX:-ShrinkHeapInSteps", func(h *serialgc.Heap, m *mutator) {
		l := newList(m, 800*mb)
		m.CollectFull()
		if grown := residentBytes(t) - start; grown < 800*mb {
			t.Fatalf("800 MB of objects took only %d MB", grown/mb)
		}
		l.drop(m)
		m.CollectFull()
		// The side tables of 800 MB alone would be 22 MB.
		if left, committed := residentBytes(t)-start, h.Stats().Capacity(); committed > 9*mb || left > committed+8*mb {
			t.Errorf("%d MB are still resident, with %d MB committed", left/mb, committed/mb)
		}
	})
}
