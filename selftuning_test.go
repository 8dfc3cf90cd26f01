package serialgc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
)

// A ring keeps the last so many nodes that it was given, each with its serial number.
type ring struct {
	slots  serialgc.Root[serialgc.Array[nodeRef]]
	length int
	next   int64
}

func newRing(m *mutator, bytes int) *ring {
	length := bytes / node.Size()
	return &ring{slots: serialgc.Keep(m, nodeArray.New(m, length)), length: length}
}

// turn allocates so many bytes of nodes, of which one in every so many enters the ring.
func (r *ring) turn(m *mutator, bytes, every int) {
	for range bytes / node.Size() / every {
		makeGarbage(m, (every-1)*node.Size())
		nodeArray.SetIn(m, r.slots, int(r.next)%r.length, newNode(m, r.next))
		r.next++
	}
}

func (r *ring) check(t *testing.T, m *mutator) {
	t.Helper()
	for serial := max(r.next-int64(r.length), 0); serial < r.next; serial++ {
		equal(t, "the node's serial", node.Value.Get(m, nodeArray.Get(m, r.slots.Get(m), int(serial)%r.length)), serial)
	}
	succeed(t, m.Verify())
}

func TestSelfTuningHeapKeepsItsDataThroughEveryKindOfPlan(t *testing.T) {
	skipUnderRaceDetector(t)
	h := newHeap(t, "-Xmx32m -XX:+PromotionFailureALot -XX:PromotionFailureALotInterval=17 -XX:+VerifyAfterGC -XX:+ZapUnusedHeapArea")
	seen := map[string]bool{}
	h.Subscribe(func(e gclog.Event) {
		if e.Kind != gclog.Young && e.Kind != gclog.Full {
			return
		}
		eden := e.After.Eden.Capacity
		for what, happened := range map[string]bool{
			"allocation in tenured": e.Plan.Direct > 0 && eden > 0, "no eden": eden == 0, "a large eden": eden > 2*mb,
			"survivors that stay young": e.After.From.Used > 0, "survivors that are emptied": e.Before.From.Used > 0 && e.After.From.Capacity == 0,
			"a failed promotion": e.PromotionFailed, "growth": e.After.Capacity() > e.Before.Capacity()+2*mb,
			"shrinking": e.After.Capacity() < e.Before.Capacity()-2*mb,
		} {
			seen[what] = seen[what] || happened
		}
	})
	do(t, h, func(m *mutator) {
		loaded := newList(m, 12*mb)
		m.CollectFull()
		brief := newRing(m, 400*kb)
		brief.turn(m, 40*mb, 2)
		brief.check(t, m)
		sudden := newList(m, 9*mb)
		sudden.check(t, m)
		sudden.drop(m)
		lasting := newRing(m, 2*mb)
		lasting.turn(m, 20*mb, 1)
		lasting.turn(m, 20*mb, 10)
		loaded.check(t, m)
		loaded.drop(m)
		m.CollectFull()
		lasting.check(t, m)
		brief.check(t, m)
	})
	for what, happened := range seen {
		if !happened {
			t.Errorf("the program never led to %s", what)
		}
	}
}

func TestLoadingDataCopiesNextToNothing(t *testing.T) {
	skipUnderRaceDetector(t)
	inHeap(t, "-Xms96m -Xmx96m", func(h *serialgc.Heap, m *mutator) {
		l := newList(m, 48*mb)
		if s := h.Stats(); s.Promoted > l.bytes()/8 || s.FullCollections > 0 {
			t.Errorf("loading %d bytes copied %d, with %s", l.bytes(), s.Promoted, collectionCounts(h))
		}
		l.check(t, m)
	})
}

func TestSameProgramCollectsAtTheSamePoints(t *testing.T) {
	skipUnderRaceDetector(t)
	var logs [2]strings.Builder
	for i := range logs {
		h := newHeap(t, "-Xmx32m")
		h.Subscribe(func(e gclog.Event) { fmt.Fprintln(&logs[i], e.Kind, e.Before, e.After, e.Plan) })
		do(t, h, func(m *mutator) { newRing(m, 6*mb).turn(m, 100*mb, 3) })
	}
	equal(t, "the second run's collections", logs[1].String(), logs[0].String())
}

func TestHeapSizeFollowsTheLiveData(t *testing.T) {
	skipUnderRaceDetector(t)
	inHeap(t, "", func(h *serialgc.Heap, m *mutator) {
		r, largest := newRing(m, 12*mb), int64(0)
		for range 100 {
			r.turn(m, 2*mb, 1)
			largest = max(largest, h.Stats().Capacity())
		}
		if live := int64(14 * mb); largest > 2*live {
			t.Errorf("the heap grew to %d bytes for %d live", largest, live)
		}
		r.slots.Pop(m)
		m.CollectFull()
		if now := h.Stats().Capacity(); now > 8*mb {
			t.Errorf("an empty heap keeps %d bytes", now)
		}
	})
}

func TestHeapShrinksUnaskedThoughNothingMoreIsPromoted(t *testing.T) {
	inHeap(t, "", func(h *serialgc.Heap, m *mutator) {
		newList(m, 10*mb).drop(m)
		grown := h.Stats().Capacity()
		for allocated := int64(0); h.Stats().Capacity() > 8*mb; allocated += 64 * kb {
			if byteArray.New(m, 64*kb); allocated > 10*grown {
				t.Fatalf("the heap still has %d bytes", h.Stats().Capacity())
			}
		}
		equal(t, "it had grown", grown > 10*mb, true)
	})
}

func TestHeapNeverShrinksBelowItsInitialSize(t *testing.T) {
	for _, flags := range []string{"-Xms40m", "-XX:MaxRAM=400m -XX:InitialRAMPercentage=10"} {
		inHeap(t, flags, func(h *serialgc.Heap, m *mutator) {
			m.CollectFull()
			s := h.Stats()
			equal(t, "the size under "+flags, s.Capacity()+s.To.Capacity, 40*mb)
		})
	}
}

func TestGrowingForALargeObjectSparesSoftReferences(t *testing.T) {
	inHeap(t, "-Xmx64m", func(_ *serialgc.Heap, m *mutator) {
		soft := serialgc.DefineSoft[Node]()
		cached := serialgc.Keep(m, soft.New(m, newNode(m, 7)))
		for size := mb / 2; size < 10*mb; size += mb {
			newList(m, 900*kb)
			keepBytes(m, size)
			equal(t, "the soft reference is cleared", soft.IsCleared(m, cached.Get(m)), false)
		}
	})
}

func TestLargeArraysThatDieAtOnceNeedNoFullCollections(t *testing.T) {
	for _, tc := range []struct {
		flags       string
		live, array int
	}{{"-Xms50m -Xmx50m", 10 * mb, 11 * mb}, {"-Xms8m -Xmx8m", 2 * mb, 3 * mb}, {"-Xms20m -Xmx20m -XX:MaxGCPauseMillis=200", 4 * mb, mb}} {
		inHeap(t, tc.flags, func(h *serialgc.Heap, m *mutator) {
			l := newList(m, tc.live)
			for range 100 {
				byteArray.New(m, tc.array)
			}
			if h.Stats().FullCollections > 3 {
				t.Errorf("%s: %s", tc.flags, collectionCounts(h))
			}
			l.check(t, m)
		})
	}
}

func TestDeadSpaceNeverCostsASoftReference(t *testing.T) {
	inHeap(t, "-Xms64m -Xmx64m", func(_ *serialgc.Heap, m *mutator) {
		doomed := keepBytes(m, mb/2)
		m.CollectFull()
		soft := serialgc.DefineSoft[Node]()
		cached := serialgc.Keep(m, soft.New(m, newNode(m, 7)))
		m.CollectFull()
		doomed.Set(m, serialgc.Ref[serialgc.Array[byte]]{})
		soft.Get(m, cached.Get(m))
		keepBytes(m, 64*mb-mb/4)
		equal(t, "the soft reference is cleared", soft.IsCleared(m, cached.Get(m)), false)
	})
}

func TestErgoLogGivesEachDecisionAndItsReason(t *testing.T) {
	var log strings.Builder
	h := newHeapFrom(t, serialgc.Config{MaxGCPauseMillis: 500, Log: []string{"gc,gc+ergo"}, LogWriter: &log})
	do(t, h, func(m *mutator) { newList(m, 20*mb) })
	wantWords(t, log.String(), "Policy: self-tuning, pause goal 500ms", "Heap 8M: it is at its smallest size", "its size follows the live data",
		"100% expected to survive", "straight into tenured: copying would cost more than it saves", "threshold 0: most survivors are expected to last",
		"Full collection next: tenured will have taken all the room")
}
