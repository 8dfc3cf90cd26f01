package serialgc_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

func snapshotOf(t tester, h *serialgc.Heap) *serialgc.Snapshot {
	t.Helper()
	s, err := h.Snapshot()
	succeed(t, err)
	t.Cleanup(func() { succeed(t, s.Close()) })
	return s
}

// newTenant is newHeap for one that starts from a snapshot.
func newTenant(t tester, s *serialgc.Snapshot, flags string) *serialgc.Heap {
	t.Helper()
	config, err := serialgc.ParseFlags(strings.Fields(flags)...)
	succeed(t, err)
	h, err := s.New(config)
	succeed(t, err)
	closeAtTheEnd(t, h)
	return h
}

// tableSnapshot has a global "table" of nodes, each of which holds its index.
func tableSnapshot(t tester, nodes int) *serialgc.Snapshot {
	h := newHeap(t, "-Xmx64m")
	do(t, h, func(m *mutator) {
		m.SetGlobal("table", nodeArray.New(m, nodes).Any())
		for i := range nodes {
			n := newNode(m, int64(i))
			nodeArray.Set(m, tableOf(m), i, n)
		}
	})
	return snapshotOf(t, h)
}

func tableOf(m *mutator) serialgc.Ref[serialgc.Array[nodeRef]] {
	return nodeArray.Cast(m, m.Global("table"))
}
func entry(m *mutator, i int) nodeRef { return nodeArray.Get(m, tableOf(m), i) }

func TestTenantsSeeOnlyTheirOwnChanges(t *testing.T) {
	s := tableSnapshot(t, 100_000)
	var all sync.WaitGroup
	for id := range int64(4) {
		h := newTenant(t, s, smallest)
		all.Go(func() {
			do(t, h, func(m *mutator) {
				equal(t, "space", entry(m, 7).Locate(m).Space, serialgc.Base)
				node.Value.Set(m, entry(m, 7), -id)
				own := newNode(m, id)
				node.Next.Set(m, entry(m, 8), own)
				makeGarbage(m, 5*mb)
				m.CollectFull()
				equal(t, "changed value", node.Value.Get(m, entry(m, 7)), -id)
				equal(t, "own value", node.Value.Get(m, node.Next.Get(m, entry(m, 8))), id)
				equal(t, "base", h.Stats().Base, s.Size())
				equal(t, "own bytes", h.Stats().Used(), int64(node.Size()))
			})
		})
	}
	all.Wait()
	last := newTenant(t, s, smallest)
	succeed(t, s.Close())
	do(t, last, func(m *mutator) { equal(t, "value", node.Value.Get(m, entry(m, 7)), 7) })
	_, err := s.New(serialgc.Config{})
	wantError(t, err, serialgc.ErrClosed, "snapshot")
}

// Each kind of store puts young and tenured objects in the base, through every kind of collection.
// The larger ranges change so much of it that the heap takes it over.
func TestTenantMirrorsAGraphOfGoObjects(t *testing.T) {
	skipUnderRaceDetector(t)
	const nodes, turns = 40_000, 30_000
	s := tableSnapshot(t, nodes)
	for _, flags := range []string{selfTuning, classic, classic + " -XX:+KeepYoungOnFullGC -XX:MaxTenuringThreshold=1",
		"-XX:+PromotionFailureALot -XX:+ZapUnusedHeapArea", classic + " -XX:+PromotionFailureALot -XX:PretenureSizeThreshold=64"} {
		for _, span := range []int{2000, nodes} {
			t.Run(fmt.Sprint(flags, " ", span), func(t *testing.T) {
				h, random, next := newTenant(t, s, "-Xmx4m "+flags), rand.New(rand.NewPCG(1, 2)), make([]int64, nodes)
				compare := func(m *mutator) {
					for i, want := range next {
						got := int64(0)
						if n := node.Next.Get(m, entry(m, i)); !n.IsNil() {
							got = node.Value.Get(m, n)
						}
						equal(t, "value", [2]int64{node.Value.Get(m, entry(m, i)), got}, [2]int64{int64(i), want})
					}
					succeed(t, m.Verify())
				}
				do(t, h, func(m *mutator) {
					for turn := range int64(turns) {
						i, j := random.IntN(span), random.IntN(span)
						switch random.IntN(8) {
						case 0: // an old object, or nil
							node.Next.Set(m, entry(m, i), node.Next.Get(m, entry(m, j)))
							next[i] = next[j]
						case 1: // the entry itself is replaced, by a copy into the array
							spare := serialgc.Keep(m, nodeArray.New(m, 1))
							nodeArray.SetIn(m, spare, 0, newNode(m, int64(i)))
							if turn%50 == 0 {
								m.CollectFull()
							}
							nodeArray.Copy(m, tableOf(m), i, spare.Pop(m), 0, 1)
							next[i] = 0
						default:
							n := newNode(m, turn+1)
							node.Next.Store(m, entry(m, i), n)
							next[i] = turn + 1
						}
						byteArray.New(m, 500)
						if turn%10_000 == 0 {
							compare(m)
						}
					}
					compare(m)
				})
				equal(t, "the base was taken over", h.Stats().Base == 0, span == nodes)
				clone, err := h.Clone()
				succeed(t, err)
				closeAtTheEnd(t, clone)
				do(t, clone, compare)
				do(t, newTenant(t, snapshotOf(t, h), smallest), compare)
			})
		}
	}
}

var nodeNumbers = collections.DefineMap[nodeRef, int64]()

func TestSnapshotCarriesEveryKindOfRoot(t *testing.T) {
	h := newHeap(t, smallest)
	record, err := h.DefineType("record", serialgc.MemberOf[int16]("count"))
	succeed(t, err)
	count, err := serialgc.FieldOf[int16](record, "count")
	succeed(t, err)
	var (
		persistent serialgc.Persistent[Node]
		stack      *serialgc.Stack
		hash       uint32
	)
	do(t, h, func(m *mutator) {
		blobs.New(m, []byte("dead"))
		persistent, stack = serialgc.Persist(m, newNode(m, 1)), serialgc.NewStack(m, 1)
		stack.Set(0, record.New(m).Value())
		count.Set(m, record.Cast(m, stack.Get(0).Ref()), 2)
		m.SetGlobal("handle", blobs.New(m, []byte("live")).Any())
		m.SetGlobal("weak", weakNode.New(m, persistent.Get(m)).Any())
		m.SetGlobal("soft", softNode.New(m, newNode(m, 3)).Any())
		m.SetGlobal("map", nodeNumbers.New(m).Any())
		nodeNumbers.Put(m, nodeNumbers.Cast(m, m.Global("map")), persistent.Get(m), 4)
		hash = persistent.Get(m).Hash(m)
	})
	for range 2 { // the second is a snapshot of a tenant
		h = newTenant(t, snapshotOf(t, h), smallest)
		do(t, h, func(m *mutator) {
			root, _ := persistent.In(h)
			own, _ := stack.In(h)
			own.Use(m)
			weak := serialgc.Keep(m, weakNode.New(m, root.Get(m)))
			m.CollectFull()
			equal(t, "persistent root", node.Value.Get(m, root.Get(m)), 1)
			equal(t, "hash", root.Get(m).Hash(m), hash)
			equal(t, "count", count.Get(m, record.Cast(m, own.Get(0).Ref())), 2)
			equal(t, "type", serialgc.TypeOf(m, record.Cast(m, own.Get(0).Ref())), record)
			equal(t, "handle", string(blobs.Get(m, blobs.Cast(m, m.Global("handle")))), "live")
			equal(t, "handles", h.Stats().Handles, 1)
			equal(t, "weak", serialgc.Same(m, weakNode.Get(m, weakNode.Cast(m, m.Global("weak"))), weakNode.Get(m, weak.Get(m))), true)
			equal(t, "soft", node.Value.Get(m, softNode.Get(m, softNode.Cast(m, m.Global("soft")))), 3)
			number, _ := nodeNumbers.Get(m, nodeNumbers.Cast(m, m.Global("map")), root.Get(m))
			equal(t, "map", number, 4)
			equal(t, "missing global", m.Global("none").IsNil(), true)
		})
	}
}

func TestSnapshotHasOnlyLiveObjectsWhereverTheyLay(t *testing.T) {
	for _, flags := range []string{"-Xmx4m", classic + " -Xmx4m -Xmn3m"} { // the second cannot fit them in tenured
		h := newHeap(t, flags)
		var live int64
		do(t, h, func(m *mutator) {
			m.SetGlobal("dead", byteArray.New(m, 10*kb).Any())
			l := newList(m, 2*mb)
			m.CollectFull()
			m.SetGlobal("list", l.head.Get(m).Any())
			m.SetGlobal("dead", anyRef{})
			live = l.bytes()
		})
		s := snapshotOf(t, h)
		equal(t, "size", s.Size(), live)
		tenant := newTenant(t, s, smallest)
		do(t, tenant, func(m *mutator) { node.Next.Set(m, node.Cast(m, m.Global("list")), nodeRef{}) })
		equal(t, "size without the rest of the list", snapshotOf(t, tenant).Size(), int64(node.Size()))
	}
	equal(t, "size of nothing", newTenant(t, snapshotOf(t, newHeap(t, smallest)), smallest).Stats().Base, 0)
}

func TestInspectionCoversTheBase(t *testing.T) {
	do(t, newTenant(t, tableSnapshot(t, 1000), smallest), func(m *mutator) {
		wantWords(t, m.Histogram().String(), "1000", "Node")
		wantWords(t, serialgc.PathTo(m, entry(m, 5)).String(), "global table ->", "[5] -> serialgc_test.Node")
		var dump bytes.Buffer
		succeed(t, m.Dump(&dump))
		equal(t, "the dump has the nodes", dump.Len() > 1000*node.Size(), true)
	})
}

func TestTenantHasItsOwnLimitAndKeepsSharingWhenItRunsOut(t *testing.T) {
	skipUnderRaceDetector(t)
	s := tableSnapshot(t, 500_000)
	for _, flags := range []string{selfTuning, classic} {
		h := newTenant(t, s, smallest+" "+flags)
		do(t, h, func(m *mutator) {
			wantError(t, try(m, func() {
				for {
					n := node.New(m)
					node.Next.Set(m, n, node.Next.Get(m, entry(m, 0)))
					node.Next.Set(m, entry(m, 0), n)
				}
			}), serialgc.ErrOutOfMemory, "2048K")
			equal(t, "base", h.Stats().Base, s.Size())
		})
	}
}

// The queue's first node is in the base and soon dead, and every later node follows from it.
func TestDeadBaseObjectDoesNotKeepATenantsGarbageForEver(t *testing.T) {
	skipUnderRaceDetector(t)
	s := tableSnapshot(t, 500_000)
	for _, flags := range []string{selfTuning, classic} {
		h := newTenant(t, s, smallest+" "+flags)
		do(t, h, func(m *mutator) {
			kept := newNode(m, 9)
			node.Next.Set(m, entry(m, 2), kept)
			weak := serialgc.Keep(m, weakNode.New(m, entry(m, 2)))
			tail := serialgc.Keep(m, entry(m, 1))
			nodeArray.Clear(m, tableOf(m), 1, 2)
			for range 500_000 {
				node.Next.SetIn(m, tail, node.New(m))
				tail.Set(m, node.Next.Get(m, tail.Get(m)))
			}
			equal(t, "what a weak reference leads to", node.Value.Get(m, node.Next.Get(m, weakNode.Get(m, weak.Get(m)))), 9)
			equal(t, "base", h.Stats().Base, s.Size())
		})
	}
}

func TestHeapThatAloneHasADeadBaseLetsItGo(t *testing.T) {
	s := tableSnapshot(t, 100_000)
	h := newTenant(t, s, "-Xmx8m")
	work := func(m *mutator) {
		m.SetGlobal("table", anyRef{})
		makeGarbage(m, 70*mb)
		m.CollectFull()
	}
	do(t, h, work)
	equal(t, "base while the snapshot is open", h.Stats().Base, s.Size())
	succeed(t, s.Close())
	do(t, h, work)
	equal(t, "base and own bytes", h.Stats().Base+h.Stats().Used(), 0)
	equal(t, "the limit has grown by the base", h.Stats().MaxHeap >= 8*mb+s.Size(), true)
}

func TestSoftReferenceInTheBaseKeepsBothItsPromises(t *testing.T) {
	h := newHeap(t, "-Xmx16m")
	do(t, h, func(m *mutator) {
		m.SetGlobal("ballast", byteArray.New(m, 8*mb).Any())
		m.SetGlobal("soft", softNode.New(m, node.New(m)).Any())
	})
	s := snapshotOf(t, h)
	held := func(m *mutator) nodeRef { return softNode.Get(m, softNode.Cast(m, m.Global("soft"))) }
	do(t, newTenant(t, s, "-Xmx4m"), func(m *mutator) {
		l := newList(m, 2200*kb)
		node.Next.Set(m, held(m), l.head.Pop(m))
		keepBytes(m, 2200*kb)
		equal(t, "it was cleared to make room", held(m).IsNil(), true)
	})
	tenant := newTenant(t, s, "-Xmx6m -XX:SoftRefLRUPolicyMSPerMB=1")
	do(t, tenant, func(m *mutator) {
		m.Blocking(func() { time.Sleep(30 * time.Millisecond) })
		keepBytes(m, 5*mb)
		m.CollectFull()
		held(m)
		m.CollectFull()
		equal(t, "base", tenant.Stats().Base, 0)
		equal(t, "it was cleared though just used", held(m).IsNil(), false)
	})
}

func TestScopedRootsCountInASnapshotOfAnyHeap(t *testing.T) {
	for _, h := range []*serialgc.Heap{newHeap(t, smallest), newTenant(t, snapshotOf(t, newHeap(t, smallest)), smallest)} {
		do(t, h, func(m *mutator) {
			keepBytes(m, kb)
			equal(t, "size", snapshotOf(t, h).Size(), kb)
		})
	}
}
