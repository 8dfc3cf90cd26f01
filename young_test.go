package serialgc_test

import (
	"fmt"
	"testing"

	"github.com/serialgc/serialgc"
)

func TestYoungCollectionKeepsOnlyWhatIsLive(t *testing.T) {
	inHeap(t, roomy, func(h *serialgc.Heap, m *mutator) {
		l := newList(m, 100*kb)
		makeGarbage(m, 20*mb)
		m.CollectYoung()
		equal(t, "collections", collectionCounts(h), "3 young, 0 full")
		s := h.Stats()
		equal(t, "bytes in from", s.From.Used, l.bytes())
		equal(t, "bytes elsewhere", s.Eden.Used+s.To.Used+s.Tenured.Used, 0)
		equal(t, "bytes allocated", s.Allocated, l.bytes()+int64(20*mb/node.Size()*node.Size()))
		l.check(t, m)
	})
}

func TestSurvivorIsPromotedAfterReachingTheThreshold(t *testing.T) {
	for flags, threshold := range map[string]int{
		"": 15, "-XX:MaxTenuringThreshold=0": 0, "-XX:MaxTenuringThreshold=2": 2, "-XX:MaxTenuringThreshold=31": 31, "-XX:+AlwaysTenure": 0,
	} {
		t.Run(flags, func(t *testing.T) {
			inHeap(t, roomy+" "+flags, func(h *serialgc.Heap, m *mutator) {
				l := newList(m, kb)
				keepBytes(m, 4*kb)
				for range threshold {
					m.CollectYoung()
				}
				equal(t, "bytes in tenured at the threshold", h.Stats().Tenured.Used, 0)
				m.CollectYoung()
				equal(t, "bytes in tenured a collection later", h.Stats().Tenured.Used, l.bytes()+4*kb)
				equal(t, "bytes promoted", h.Stats().Promoted, l.bytes()+4*kb)
				l.check(t, m)
			})
		})
	}
}

func TestNeverTenureKeepsObjectsYoungPastTheGreatestAge(t *testing.T) {
	inHeap(t, roomy+" -XX:+NeverTenure", func(h *serialgc.Heap, m *mutator) {
		l := newList(m, kb)
		for range 70 {
			m.CollectYoung()
		}
		equal(t, "bytes in from", h.Stats().From.Used, l.bytes())
		l.check(t, m)
	})
}

func TestCrowdedSurvivorSpaceLowersTheThreshold(t *testing.T) {
	inHeap(t, roomy, func(h *serialgc.Heap, m *mutator) {
		l := newList(m, 600*kb)
		m.CollectYoung()
		equal(t, "bytes in from", h.Stats().From.Used, l.bytes())
		m.CollectYoung()
		equal(t, "bytes in tenured", h.Stats().Tenured.Used, l.bytes())
	})
}

func TestSurvivorsThatOverflowArePromoted(t *testing.T) {
	inHeap(t, roomy, func(h *serialgc.Heap, m *mutator) {
		l := newList(m, 3*mb)
		m.CollectYoung()
		s := h.Stats()
		equal(t, "nodes in from", s.From.Used/int64(node.Size()), s.From.Capacity/int64(node.Size()))
		equal(t, "bytes in tenured", s.Tenured.Used, l.bytes()-s.From.Used)
		l.check(t, m)
	})
}

func TestOldArrayKeepsYoungObjectsAlive(t *testing.T) {
	const length = 300_000 // several groups of cards
	indexes := []int{0, 124, 125, 126, 127, 128, 32764, 32765, 32768, 200_000, length - 1}
	for name, store := range map[string]func(*mutator, serialgc.Root[serialgc.Array[nodeRef]], int){
		"Set": func(m *mutator, old serialgc.Root[serialgc.Array[nodeRef]], i int) {
			n := newNode(m, int64(i))
			nodeArray.Set(m, old.Get(m), i, n)
		},
		"SetIn": func(m *mutator, old serialgc.Root[serialgc.Array[nodeRef]], i int) {
			nodeArray.SetIn(m, old, i, newNode(m, int64(i)))
		},
		"Copy": func(m *mutator, old serialgc.Root[serialgc.Array[nodeRef]], i int) {
			young := serialgc.Keep(m, nodeArray.New(m, 1))
			nodeArray.SetIn(m, young, 0, newNode(m, int64(i)))
			nodeArray.Copy(m, old.Get(m), i, young.Pop(m), 0, 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inHeap(t, roomy+" -XX:MaxTenuringThreshold=2", func(h *serialgc.Heap, m *mutator) {
				old := serialgc.Keep(m, nodeArray.New(m, length))
				m.CollectFull()
				for _, i := range indexes {
					store(m, old, i)
				}
				// The cards must stay dirty for as long as the nodes stay young.
				for range 4 {
					m.CollectYoung()
					equal(t, "live bytes", h.Stats().Used(), int64(nodeArray.Size(length)+len(indexes)*node.Size()))
					for _, i := range indexes {
						equal(t, "value", node.Value.Get(m, nodeArray.Get(m, old.Get(m), i)), int64(i))
					}
					succeed(t, m.Verify())
				}
			})
		})
	}
}

func TestPromotedObjectKeepsItsYoungerChildAlive(t *testing.T) {
	inHeap(t, roomy+" -XX:MaxTenuringThreshold=2", func(h *serialgc.Heap, m *mutator) {
		parent := serialgc.Keep(m, node.New(m))
		m.CollectYoung()
		m.CollectYoung()
		node.Next.SetIn(m, parent, newNode(m, 7))
		for range 2 {
			m.CollectYoung()
			equal(t, "bytes in tenured", h.Stats().Tenured.Used, int64(node.Size()))
			equal(t, "bytes in from", h.Stats().From.Used, int64(node.Size()))
		}
		equal(t, "the child's value", node.Value.Get(m, node.Next.Get(m, parent.Get(m))), 7)
	})
}

func TestPromotionFailureLosesNothing(t *testing.T) {
	inHeap(t, "-Xms12m -Xmx12m -Xmn10m", func(h *serialgc.Heap, m *mutator) {
		const length = 200_000
		all := serialgc.Keep(m, nodeArray.New(m, length))
		hashes := make([]uint32, length)
		l := newList(m, 0)
		for i := range hashes {
			l.grow(m, node.Size())
			nodeArray.SetIn(m, all, i, l.head.Get(m))
			hashes[i] = l.head.Get(m).Hash(m)
		}
		m.CollectYoung()
		equal(t, "collections", collectionCounts(h), "1 young, 1 full")
		equal(t, "live bytes", h.Stats().Used(), l.bytes()+int64(nodeArray.Size(length)))
		for i, n := length-1, l.head.Get(m); i >= 0; i, n = i-1, node.Next.Get(m, n) {
			if !serialgc.Same(m, n, nodeArray.Get(m, all.Get(m), i)) || n.Hash(m) != hashes[i] {
				t.Fatalf("node %d has lost its identity", i)
			}
		}
		l.check(t, m)
	})
}

func TestFullCollectionReplacesAYoungOneThatIsUnlikelyToFit(t *testing.T) {
	inHeap(t, roomy, func(h *serialgc.Heap, m *mutator) {
		l := newList(m, 7*mb)
		m.CollectYoung()
		makeGarbage(m, 7*mb)
		m.CollectYoung()
		equal(t, "collections", collectionCounts(h), "1 young, 1 full")
		l.check(t, m)
	})
}

func TestEveryRootIsUpdated(t *testing.T) {
	inHeap(t, roomy, func(_ *serialgc.Heap, m *mutator) {
		var scoped []serialgc.Root[Node]
		var persistent []serialgc.Persistent[Node]
		for i := range int64(70_000) {
			scoped = append(scoped, serialgc.Keep(m, node.New(m)))
			node.Next.SetIn(m, scoped[i], newNode(m, i))
			persistent = append(persistent, serialgc.Persist(m, scoped[i].Get(m)))
		}
		for _, collect := range []func(){m.CollectYoung, m.CollectFull} {
			collect()
			for i, root := range scoped {
				if n := root.Get(m); !serialgc.Same(m, n, persistent[i].Get(m)) || node.Value.Get(m, node.Next.Get(m, n)) != int64(i) {
					t.Fatalf("root %d has lost its node", i)
				}
			}
		}
	})
}

func TestObjectsOfEverySmallSizeAreCopiedWhole(t *testing.T) {
	words, values := serialgc.DefineScalarArray[uint32](), serialgc.DefineRefArray[serialgc.Any]()
	inHeap(t, roomy+" -XX:MaxTenuringThreshold=1", func(h *serialgc.Heap, m *mutator) {
		const sizes = 140
		all := serialgc.Keep(m, values.New(m, 2*sizes))
		var types [sizes]*serialgc.DynamicType
		fields := func(n int) (all []serialgc.DynamicField[uint32]) {
			for i := range n {
				all = append(all, fieldOf[uint32](t, types[n], fmt.Sprint("f", i)))
			}
			return all
		}
		for n := range sizes {
			var members []serialgc.Member
			content := make([]uint32, n)
			for i := range n {
				members, content[i] = append(members, serialgc.MemberOf[uint32](fmt.Sprint("f", i))), uint32(n<<8|i)
			}
			values.SetIn(m, all, 2*n, words.From(m, content).Any())
			types[n] = defineType(t, h, fmt.Sprint("T", n), members...)
			record := types[n].New(m)
			for i, field := range fields(n) {
				field.Set(m, record, content[i])
			}
			values.SetIn(m, all, 2*n+1, record.Any())
		}
		for range 2 { // into a survivor space, and into tenured
			m.CollectYoung()
			for n := range sizes {
				array, record := words.Cast(m, values.Get(m, all.Get(m), 2*n)), types[n].Cast(m, values.Get(m, all.Get(m), 2*n+1))
				for i, field := range fields(n) {
					equal(t, "element", words.Get(m, array, i), uint32(n<<8|i))
					equal(t, "field", field.Get(m, record), uint32(n<<8|i))
				}
			}
		}
	})
}
