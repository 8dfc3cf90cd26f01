package serialgc_test

import (
	"testing"

	"github.com/serialgc/serialgc"
)

func TestFullCollectionPacksWhatIsLiveIntoTenured(t *testing.T) {
	inHeap(t, roomy+" -XX:MarkSweepDeadRatio=0", func(h *serialgc.Heap, m *mutator) {
		kept, dropped := newList(m, 0), newList(m, 0)
		for _, collect := range []func(){m.CollectFull, m.CollectYoung, m.Safepoint} {
			for range 1000 {
				kept.grow(m, 100)
				dropped.grow(m, 50)
			}
			collect()
		}
		dropped.drop(m)
		m.CollectFull()
		equal(t, "bytes in tenured", h.Stats().Tenured.Used, kept.bytes())
		equal(t, "bytes in the heap", h.Stats().Used(), kept.bytes())
		kept.check(t, m)
	})
}

func TestUnreachableCycleIsCollected(t *testing.T) {
	inHeap(t, roomy+" -XX:MarkSweepDeadRatio=0", func(h *serialgc.Heap, m *mutator) {
		old := serialgc.Keep(m, node.New(m))
		m.CollectFull()
		young := node.New(m)
		node.Next.Set(m, young, old.Get(m))
		node.Next.Set(m, old.Pop(m), young)
		m.CollectFull()
		equal(t, "bytes in the heap", h.Stats().Used(), 0)
	})
}

func TestObjectThatStaysFollowsOneThatMoves(t *testing.T) {
	inHeap(t, roomy+" -XX:MarkSweepDeadRatio=0", func(_ *serialgc.Heap, m *mutator) {
		// Roots are copied in order, so the holder lies far into what does not move.
		keepBytes(m, 100*kb)
		holder := serialgc.Keep(m, nodeArray.New(m, 5000))
		gap := keepBytes(m, kb)
		nodeArray.SetIn(m, holder, 4999, newNode(m, 7))
		m.CollectFull()
		gap.Pop(m)
		m.CollectFull()
		equal(t, "value", node.Value.Get(m, nodeArray.Get(m, holder.Get(m), 4999)), 7)
	})
}

func TestDeadSpaceIsLeftUntilEveryFourthFullCollection(t *testing.T) {
	inHeap(t, roomy, func(h *serialgc.Heap, m *mutator) {
		// Tenured may keep 512 KB of garbage: the first gap, but not the second as well.
		first := keepBytes(m, 300*kb)
		below := newList(m, 100*kb)
		second := keepBytes(m, 300*kb)
		above := newList(m, 100*kb)
		m.CollectFull()
		first.Set(m, serialgc.Ref[serialgc.Array[byte]]{})
		second.Set(m, first.Get(m))
		for _, dead := range []int64{300 * kb, 300 * kb, 0} {
			m.CollectFull()
			equal(t, "dead bytes", h.Stats().Tenured.Used-below.bytes()-above.bytes(), dead)
			below.check(t, m)
			above.check(t, m)
		}
	})
}

func TestDeadSpaceIsGivenUpBeforeRunningOut(t *testing.T) {
	inHeap(t, roomy+" -XX:MarkSweepDeadRatio=50 -XX:MarkSweepAlwaysCompactCount=100", func(h *serialgc.Heap, m *mutator) {
		dead := keepBytes(m, 4*mb)
		l := newList(m, 100*kb)
		m.CollectFull()
		dead.Set(m, serialgc.Ref[serialgc.Array[byte]]{})
		keepBytes(m, 9*mb)
		equal(t, "bytes in tenured", h.Stats().Tenured.Used, 9*mb+l.bytes())
		l.check(t, m)
	})
}

func TestCompactionSpillsOverIntoEdenAndFrom(t *testing.T) {
	inHeap(t, "-Xms4m -Xmx4m -Xmn3m -XX:SurvivorRatio=1", func(h *serialgc.Heap, m *mutator) {
		l := newList(m, 900*kb)
		m.CollectYoung()
		wantError(t, try(m, func() { l.grow(m, 4*mb) }), serialgc.ErrOutOfMemory)
		if s := h.Stats(); s.Eden.Used < mb-kb || s.From.Used == 0 || s.Tenured.Used < mb-kb {
			t.Errorf("tenured and eden should be full, and from in use: %+v", s.Spaces)
		}
		l.check(t, m)
	})
}

func TestCompactionSpillsOverIntoTo(t *testing.T) {
	const flags = "-Xms4m -Xmx4m -Xmn3m -XX:SurvivorRatio=1 -XX:TargetSurvivorRatio=100 -XX:PretenureSizeThreshold=1000k"
	inHeap(t, flags, func(h *serialgc.Heap, m *mutator) {
		// Each space holds 1 MB. The two arrays fill to, so the two other young objects are
		// pinned. Compaction leaves those in eden and from, with room for one array only.
		keepBytes(m, 1000*kb)
		other := serialgc.Keep(m, serialgc.Ref[serialgc.Array[byte]]{})
		array := serialgc.Keep(m, nodeArray.New(m, 400*kb/4))
		nodeArray.SetIn(m, array, 0, newNode(m, 7))
		keepBytes(m, 600*kb)
		m.CollectYoung()
		other.Set(m, byteArray.New(m, 400*kb))
		keepBytes(m, 600*kb)
		m.CollectYoung()
		equal(t, "collections", collectionCounts(h), "2 young, 1 full")
		if s := h.Stats(); s.To.Used == 0 {
			t.Fatalf("to should be in use: %+v", s.Spaces)
		}
		succeed(t, m.Verify())
		m.CollectYoung()
		equal(t, "collections while to is in use", collectionCounts(h), "2 young, 2 full")
		equal(t, "value", node.Value.Get(m, nodeArray.Get(m, array.Get(m), 0)), 7)
	})
}

func TestTightHeapAllocatesInTenuredWithoutCollecting(t *testing.T) {
	inHeap(t, "-Xms12m -Xmx12m -Xmn10m", func(h *serialgc.Heap, m *mutator) {
		keepBytes(m, 8*mb) // all of eden, and more than tenured can take
		m.CollectFull()
		l := newList(m, mb)
		equal(t, "collections", collectionCounts(h), "0 young, 1 full")
		equal(t, "bytes in tenured", h.Stats().Tenured.Used, l.bytes())
		m.CollectFull()
		l.check(t, m)
	})
}

func TestDisableExplicitGCIgnoresRequestsForAFullCollection(t *testing.T) {
	inHeap(t, roomy+" -XX:+DisableExplicitGC", func(h *serialgc.Heap, m *mutator) {
		m.CollectFull()
		m.CollectYoung()
		equal(t, "collections", collectionCounts(h), "1 young, 0 full")
	})
}

func TestHeapGrowsWithItsContentsAndShrinksBack(t *testing.T) {
	skipUnderRaceDetector(t)
	inHeap(t, "-XX:+UseSerialGC -Xms4m -Xmx96m", func(h *serialgc.Heap, m *mutator) {
		initial := h.Stats()
		for range 2 {
			l := newList(m, 16*mb)
			m.CollectFull()
			grown := h.Stats()
			if grown.Tenured.Used > grown.Tenured.Capacity*61/100 || grown.Eden.Capacity <= initial.Eden.Capacity {
				t.Fatalf("tenured should be 40 %% free, and eden follow it: %+v", grown.Spaces)
			}
			l.check(t, m)

			l.drop(m)
			m.CollectFull()
			equal(t, "tenured after one collection", h.Stats().Tenured.Capacity, grown.Tenured.Capacity)
			for range 5 {
				m.CollectFull()
			}
			if s := h.Stats(); s.Capacity() < initial.Capacity() || s.Capacity() > initial.Capacity()+256*kb {
				t.Fatalf("the heap began as %+v, and shrank to %+v", initial.Spaces, s.Spaces)
			}
		}
	})
}
