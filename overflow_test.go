package serialgc_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/serialgc/serialgc"
)

// A comb is a chain of arrays with a leaf in every other slot. Tracing follows the
// chain first, so the leaves pile up until they overflow the collector's stack,
// which in a heap of 8 MB holds 16,000 slots or 33,000 objects.
type comb struct {
	head          serialgc.Root[serialgc.Array[anyRef]]
	width, levels int
}

// Every twigEvery-th leaf has a child, which is lost if the leaf is not scanned.
const twigEvery = 5

func newComb(m *mutator, width, leaves int) comb {
	c := comb{serialgc.Keep(m, serialgc.Ref[serialgc.Array[anyRef]]{}), width, leaves / width}
	for level := range c.levels {
		a := serialgc.Keep(m, anyArray.New(m, width+1))
		for i := range width {
			leaf := serialgc.Keep(m, newNode(m, int64(level*width+i)))
			if i%twigEvery == 0 {
				node.Next.SetIn(m, leaf, newNode(m, int64(-level)))
			}
			anyArray.SetIn(m, a, i, leaf.Pop(m).Any())
		}
		anyArray.SetIn(m, a, width, c.head.Get(m).Any())
		c.head.Set(m, a.Pop(m))
	}
	return c
}

// last returns the array at the far end of the chain, whose last slot is free.
func (c comb) last(m *mutator) serialgc.Ref[serialgc.Array[anyRef]] {
	a := c.head.Get(m)
	for range c.levels - 1 {
		a = anyArray.Cast(m, anyArray.Get(m, a, c.width))
	}
	return a
}

func (c comb) bytes() int64 {
	nodes := c.width + (c.width+twigEvery-1)/twigEvery
	return int64(c.levels * (anyArray.Size(c.width+1) + nodes*node.Size()))
}

func (c comb) check(t *testing.T, m *mutator) {
	t.Helper()
	succeed(t, m.Verify())
	next := c.head.Get(m).Any()
	for level := c.levels - 1; level >= 0; level-- {
		a := anyArray.Cast(m, next)
		for i := range c.width {
			leaf := node.Cast(m, anyArray.Get(m, a, i))
			if node.Value.Get(m, leaf) != int64(level*c.width+i) ||
				i%twigEvery == 0 && node.Value.Get(m, node.Next.Get(m, leaf)) != int64(-level) {
				t.Fatalf("leaf %d of level %d has changed", i, level)
			}
		}
		next = anyArray.Get(m, a, c.width)
	}
}

// combWidths give arrays on the tracers' fast path, and off it.
var combWidths = map[string]int{"narrow": 120, "wide": 250}

func liveBytes(h *serialgc.Heap) int64 { return h.Stats().Used() + h.Stats().To.Used }

func TestYoungCollectionSurvivesStackOverflow(t *testing.T) {
	skipUnderRaceDetector(t)
	for _, tc := range []struct{ name, flags, collections string }{
		{"copying to a survivor", "-Xmn7680k -XX:SurvivorRatio=1", "1 young, 0 full"},
		{"promoting", "-Xmn4m -XX:+AlwaysTenure", "1 young, 0 full"},
		{"doing both", "-Xmn4m -XX:SurvivorRatio=2", "1 young, 0 full"},
		{"pinning", "-Xmn8128k -XX:SurvivorRatio=100", "1 young, 1 full"},
		{"promoting and then pinning", "-Xmn7m -XX:SurvivorRatio=30", "1 young, 1 full"},
	} {
		for name, width := range combWidths {
			t.Run(tc.name+"/"+name, func(t *testing.T) {
				inHeap(t, "-Xms8m -Xmx8m "+tc.flags, func(h *serialgc.Heap, m *mutator) {
					// The first root's node moves even if all of the comb is pinned.
					moved := serialgc.Keep(m, node.New(m))
					c := newComb(m, width, 60_000)
					anyArray.Set(m, c.last(m), width, moved.Get(m).Any())
					m.CollectYoung()
					equal(t, "collections", collectionCounts(h), tc.collections)
					equal(t, "live bytes", liveBytes(h), c.bytes()+int64(node.Size()))
					equal(t, "the comb ends in the root's node", serialgc.Same(m, anyArray.Get(m, c.last(m), width), moved.Get(m)), true)
					c.check(t, m)
					m.CollectYoung()
					c.check(t, m)
				})
			})
		}
	}
}

// The comb fits the first eden, and is more than twice what the stack of a 2 MB heap holds.
func TestSelfTuningHeapSurvivesStackOverflow(t *testing.T) {
	const failing = " -XX:+PromotionFailureALot -XX:PromotionFailureALotInterval=1 -XX:PromotionFailureALotCount="
	for _, flags := range []string{smallest, smallest + failing + "1", smallest + failing + "3"} {
		for _, width := range combWidths {
			inHeap(t, flags, func(h *serialgc.Heap, m *mutator) {
				moved := serialgc.Keep(m, node.New(m))
				c := newComb(m, width, 20_000)
				anyArray.Set(m, c.last(m), width, moved.Get(m).Any())
				equal(t, "collections before", collectionCounts(h), "0 young, 0 full")
				for _, collect := range []func(){m.CollectYoung, m.CollectFull} {
					collect()
					equal(t, "live bytes", liveBytes(h), c.bytes()+int64(node.Size()))
					c.check(t, m)
				}
			})
		}
	}
}

func TestFullCollectionSurvivesStackOverflow(t *testing.T) {
	for name, width := range combWidths {
		t.Run(name, func(t *testing.T) {
			// The young generation is not fully committed, so there is a gap to pass over.
			inHeap(t, "-Xms8m -Xmx10m -XX:NewSize=4m -XX:MaxNewSize=5m -XX:MarkSweepDeadRatio=0", func(h *serialgc.Heap, m *mutator) {
				old := newComb(m, width, 95_000)
				m.CollectFull()
				young := newComb(m, width, 95_000)
				m.CollectFull()
				equal(t, "live bytes", liveBytes(h), old.bytes()+young.bytes())
				old.check(t, m)
				young.check(t, m)
			})
		})
	}
}

// Objects that overflow may have more references than the stack has room for.
func TestFullCollectionSurvivesOverflowInABushyGraph(t *testing.T) {
	skipUnderRaceDetector(t)
	const width, fan = 120, 120
	// Some of these combs end, in a tree, just as the stack fills.
	for leaves := 30_000; leaves < 100_000; leaves += 5000 {
		inHeap(t, "-Xms8m -Xmx8m -Xmn4m", func(h *serialgc.Heap, m *mutator) {
			c := newComb(m, width, leaves)
			tree := serialgc.Keep(m, anyArray.New(m, fan))
			for i := range fan {
				branch := serialgc.Keep(m, nodeArray.New(m, fan))
				for j := range fan {
					nodeArray.SetIn(m, branch, j, node.New(m))
				}
				anyArray.SetIn(m, tree, i, branch.Pop(m).Any())
			}
			anyArray.Set(m, c.last(m), width, tree.Pop(m).Any())
			m.CollectFull()
			equal(t, "live bytes", liveBytes(h), c.bytes()+int64((fan+1)*anyArray.Size(fan)+fan*fan*node.Size()))
			c.check(t, m)
		})
	}
}

// The loops for structs check for room once for a whole batch. A random mesh of the
// structs with the most slots fills the smallest stack, of 4,200 slots.
func TestSmallestHeapSurvivesOverflowInAMeshOfStructs(t *testing.T) {
	skipUnderRaceDetector(t)
	const width = 31
	for _, tc := range []struct {
		name, flags, collections string
		size                     int
	}{
		{"copying to a survivor", "-Xmn1920k -XX:SurvivorRatio=1", "1 young, 0 full", 3000},
		{"promoting", "-Xmn1m -XX:+AlwaysTenure", "1 young, 0 full", 3000},
		{"pinning", "-Xmn1856k -XX:SurvivorRatio=25", "1 young, 1 full", 11_500},
		{"pinning and keeping ages", "-Xmn1856k -XX:SurvivorRatio=25 -XX:+KeepYoungOnFullGC", "1 young, 1 full", 11_500},
	} {
		t.Run(tc.name, func(t *testing.T) {
			inHeap(t, "-Xms2m -Xmx2m "+tc.flags, func(h *serialgc.Heap, m *mutator) {
				knot := defineType(t, h, "Knot", append(membersOf[anyRef](width), serialgc.MemberOf[int32]("id"))...)
				id := fieldOf[int32](t, knot, "id")
				var links [width]serialgc.DynamicField[anyRef]
				for j := range links {
					links[j] = fieldOf[anyRef](t, knot, fmt.Sprint(j))
				}
				first := serialgc.Keep(m, anyRef{})
				all := serialgc.Keep(m, anyArray.New(m, tc.size))
				for i := range tc.size {
					anyArray.SetIn(m, all, i, knot.New(m).Any())
				}
				// The first links form a ring, which reaches every knot.
				random, targets := rand.New(rand.NewPCG(1, 2)), make([][width]int, tc.size)
				for i := range targets {
					k := knot.Cast(m, anyArray.Get(m, all.Get(m), i))
					id.Set(m, k, int32(i))
					for j, link := range links {
						if targets[i][j] = random.IntN(tc.size); j == 0 {
							targets[i][j] = (i + 1) % tc.size
						}
						link.Set(m, k, anyArray.Get(m, all.Get(m), targets[i][j]))
					}
				}
				first.Set(m, anyArray.Get(m, all.Pop(m), 0))
				check := func() {
					succeed(t, m.Verify())
					equal(t, "live bytes", liveBytes(h), int64(tc.size*knot.Size()))
					k := knot.Cast(m, first.Get(m))
					for i := range targets {
						for j, link := range links {
							if got := int(id.Get(m, knot.Cast(m, link.Get(m, k)))); got != targets[i][j] {
								t.Fatalf("link %d of knot %d leads to %d, want %d", j, i, got, targets[i][j])
							}
						}
						k = knot.Cast(m, links[0].Get(m, k))
					}
				}
				m.CollectYoung()
				equal(t, "collections", collectionCounts(h), tc.collections)
				check()
				m.CollectFull()
				check()
			})
		})
	}
}
