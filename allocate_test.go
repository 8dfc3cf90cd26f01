package serialgc_test

import (
	"math"
	"slices"
	"testing"

	"github.com/serialgc/serialgc"
)

func TestObjectTooLargeForEdenGoesStraightToTenured(t *testing.T) {
	inHeap(t, roomy, func(h *serialgc.Heap, m *mutator) {
		keepBytes(m, 8*mb+8)
		equal(t, "bytes in tenured", h.Stats().Tenured.Used, 8*mb+8)
		keepBytes(m, 8*mb)
		equal(t, "bytes in eden", h.Stats().Eden.Used, 8*mb)
		equal(t, "collections", collectionCounts(h), "0 young, 0 full")
	})
}

func TestTenuredGrowsForALargeObject(t *testing.T) {
	inHeap(t, "-Xms2m -Xmx64m", func(h *serialgc.Heap, m *mutator) {
		keepBytes(m, 30*mb)
		equal(t, "bytes in tenured", h.Stats().Tenured.Used, 30*mb)
	})
}

func TestPretenuredObjectsBypassEden(t *testing.T) {
	inHeap(t, roomy+" -XX:PretenureSizeThreshold=1m", func(h *serialgc.Heap, m *mutator) {
		keepBytes(m, mb-8)
		for range 11 {
			keepBytes(m, mb).Pop(m)
		}
		equal(t, "collections", collectionCounts(h), "0 young, 1 full")
		equal(t, "bytes in eden", h.Stats().Eden.Used, 0)
	})
}

func TestNewObjectsAreZero(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		for _, length := range []int{0, 5, 1000, 8 * kb, 100 * kb, 700 * kb} {
			ones := slices.Repeat([]byte{0xff}, length)
			for i := range 6 * mb / (length + 100) {
				reserved := i%2 == 0
				if reserved {
					m.Reserve(byteArray.Size(length))
				}
				a := newArray(m, byteArray.ArrayType, length, reserved)
				if slices.ContainsFunc(byteArray.UnsafeSlice(m, a), func(b byte) bool { return b != 0 }) {
					t.Fatalf("array %d of length %d is not zero", i, length)
				}
				byteArray.Write(m, a, 0, ones)
				if n := node.New(m); node.Value.Get(m, n) != 0 || !node.Next.Get(m, n).IsNil() {
					t.Fatalf("the node after array %d of length %d is not zero", i, length)
				}
			}
		}
	})
}

func TestTakeKeepsRefsGood(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		for range 50_000 {
			m.Reserve(node.Size() + anyArray.Size(2) + serialgc.Strings.Size(3))
			n, a, s := node.Take(m), anyArray.Take(m, 2), serialgc.Strings.Take(m, "abc")
			anyArray.Set(m, a, 0, n.Any())
			anyArray.Set(m, a, 1, s.Any())
			equal(t, "string", serialgc.Strings.Get(m, serialgc.Strings.Cast(m, anyArray.Get(m, a, 1))), "abc")
		}
	})
}

func TestReserveIsServedFromTenuredWhenEdenIsTooSmall(t *testing.T) {
	for _, name := range []string{"at the top of tenured", "below a later object"} {
		t.Run(name, func(t *testing.T) {
			h := newHeap(t, "-Xms8m -Xmx8m -Xmn1m")
			do(t, h, func(m *mutator) {
				young := serialgc.Keep(m, newNode(m, 7))
				m.Reserve(2 * mb)
				equal(t, "bytes in tenured", h.Stats().Tenured.Used, 2*mb)
				holder := nodeArray.Take(m, 1000)
				for i := range 1000 {
					n := node.Take(m)
					node.Next.Set(m, n, young.Get(m))
					nodeArray.Set(m, holder, i, n)
				}
				young.Pop(m)
				root := serialgc.Keep(m, holder)
				if name == "below a later object" {
					keepBytes(m, 3*mb)
				}
				m.CollectYoung()
				equal(t, "bytes in from", h.Stats().From.Used, int64(node.Size()))
				for i := range 1000 {
					equal(t, "value", node.Value.Get(m, node.Next.Get(m, nodeArray.Get(m, root.Get(m), i))), 7)
				}
			})
		})
	}
}

func TestTakeWithoutRoomPanics(t *testing.T) {
	for name, prepare := range map[string]func(*mutator){
		"no Reserve":       func(m *mutator) { node.New(m) },
		"too little":       func(m *mutator) { m.Reserve(8) },
		"nothing":          func(m *mutator) { m.Reserve(0) },
		"all taken":        func(m *mutator) { m.Reserve(node.Size()); node.Take(m) },
		"used up by New":   func(m *mutator) { m.Reserve(node.Size()); node.New(m) },
		"after Safepoint":  func(m *mutator) { m.Reserve(kb); m.Safepoint() },
		"after Blocking":   func(m *mutator) { m.Reserve(kb); m.Blocking(func() {}) },
		"after collecting": func(m *mutator) { m.Reserve(kb); m.CollectYoung() },
		"Reserve failed":   func(m *mutator) { _ = try(m, func() { m.Reserve(10 * mb) }) },
		"Reserve refused":  func(m *mutator) { _ = panicOf(func() { m.Reserve(-8) }) },
	} {
		t.Run(name, func(t *testing.T) {
			inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
				prepare(m)
				wantPanic(t, func() { node.Take(m) }, "Take needs more room", "call Reserve")
				wantPanic(t, func() { byteArray.Take(m, 1) }, "Take needs more room")
				wantPanic(t, func() { serialgc.Strings.Take(m, "a") }, "Take needs more room")
			})
		})
	}
}

func TestNegativeSizesPanic(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		for _, n := range []int{-1, -8, -100, math.MinInt} {
			m.Reserve(kb)
			wantPanic(t, func() { int64Array.Take(m, n) }, "negative")
			wantPanic(t, func() { int64Array.New(m, n) }, "negative")
			wantPanic(t, func() { int64Array.Size(n) }, "negative")
			wantPanic(t, func() { m.Reserve(n) }, "negative")
		}
	})
}

func TestFastPathsAllocateNothingInGo(t *testing.T) {
	if underRaceDetector {
		t.Skip("the race detector allocates")
	}
	h := newHeap(t, roomy)
	visit := func(m *mutator) error {
		scope := m.Open()
		a := serialgc.Keep(m, nodeArray.New(m, 2))
		nodeArray.SetIn(m, a, 0, newNode(m, 1))
		m.Reserve(node.Size())
		n := node.Take(m)
		node.Next.Set(m, n, nodeArray.Get(m, a.Pop(m), 0))
		node.Value.Set(m, n, node.Value.Get(m, node.Next.Get(m, n))+int64(node.Cast(m, n.Any()).Hash(m)))
		serialgc.Strings.Len(m, serialgc.Strings.New(m, "abc"))
		byteArray.Set(m, byteArray.New(m, 100*kb), 0, 1) // always the slow path
		scope.Close()
		m.Safepoint()
		m.Blocking(func() {})
		return try(m, func() { node.New(m) })
	}
	// One run makes many calls, since AllocsPerRun rounds its mean down.
	const calls = 2000
	allocations := testing.AllocsPerRun(1, func() {
		for range calls {
			if err := h.Do(visit); err != nil {
				t.Fatal(err)
			}
		}
	})
	if collections := h.Stats().YoungCollections; allocations > 0 || collections < 20 {
		t.Errorf("%d calls of Do, with %d collections, made %v Go allocations", calls, collections, allocations)
	}
}

func TestObjectOutsideABufferIsZeroWhereAnotherHasBeen(t *testing.T) {
	checkZeroOutsideABuffer(t, roomy+" -XX:MarkSweepDeadRatio=0")
}

func TestObjectOutsideABufferIsZeroInASelfTuningHeap(t *testing.T) {
	checkZeroOutsideABuffer(t, "-Xms20m -Xmx20m")
}

func checkZeroOutsideABuffer(t *testing.T, flags string) {
	inHeap(t, flags, func(h *serialgc.Heap, m *mutator) {
		byteArray.From(m, slices.Repeat([]byte{0xff}, 9*mb))
		m.CollectFull()
		// A mutator keeps a buffer that has room, if another's lies above it.
		for _, size := range []int{30 * kb, 9 * mb} {
			node.New(m)
			m.Blocking(func() { succeed(t, h.Do(func(other *mutator) error { node.New(other); return nil })) })
			equal(t, "the greatest byte", slices.Max(byteArray.UnsafeSlice(m, byteArray.New(m, size))), 0)
		}
	})
}
