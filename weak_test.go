package serialgc_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/serialgc/serialgc"
)

var (
	weakNode      = serialgc.DefineWeak[Node]()
	softNode      = serialgc.DefineSoft[Node]()
	phantomNode   = serialgc.DefinePhantom[Node]()
	nodeEphemeron = serialgc.DefineEphemeron[Node, nodeRef]()
)

// watchers make a rooted weak object, and return a test of whether it is cleared.
var watchers = map[string]func(*mutator, nodeRef) (isCleared func() bool){
	"weak": func(m *mutator, n nodeRef) func() bool {
		w := serialgc.Keep(m, weakNode.New(m, n))
		return func() bool { return weakNode.Get(m, w.Get(m)).IsNil() }
	},
	"phantom": func(m *mutator, n nodeRef) func() bool {
		w := serialgc.Keep(m, phantomNode.New(m, n))
		return func() bool { return phantomNode.IsCleared(m, w.Get(m)) }
	},
	"ephemeron whose value is its key": func(m *mutator, n nodeRef) func() bool {
		w := serialgc.Keep(m, nodeEphemeron.New(m, n, n))
		return func() bool { return nodeEphemeron.Key(m, w.Get(m)).IsNil() && nodeEphemeron.Value(m, w.Get(m)).IsNil() }
	},
}

func TestWeakObjectIsClearedByTheFirstCollectionThatCan(t *testing.T) {
	nothing := func(*mutator) {}
	for _, tc := range []struct {
		name, flags    string
		before, after  func(*mutator) // the making of the weak object
		clearedByYoung bool
	}{
		{"both young", "", nothing, nothing, true},
		{"both in a survivor", "", nothing, (*mutator).CollectYoung, true},
		{"both kept young by a full collection", "-XX:+KeepYoungOnFullGC", nothing, (*mutator).CollectFull, true},
		{"old object", "", (*mutator).CollectFull, nothing, false},
		{"both old", "", nothing, (*mutator).CollectFull, false},
		{"promoted reference", "-XX:+AlwaysTenure", nothing, nothing, false},
	} {
		for name, watch := range watchers {
			t.Run(tc.name+"/"+name, func(t *testing.T) {
				inHeap(t, roomy+" "+tc.flags, func(_ *serialgc.Heap, m *mutator) {
					n := serialgc.Keep(m, node.New(m))
					tc.before(m)
					isCleared := watch(m, n.Get(m))
					tc.after(m)
					equal(t, "cleared while the object lives", isCleared(), false)
					n.Set(m, nodeRef{})
					m.CollectYoung()
					succeed(t, m.Verify())
					equal(t, "cleared by a young collection", isCleared(), tc.clearedByYoung)
					m.CollectFull()
					equal(t, "cleared by a full collection", isCleared(), true)
				})
			})
		}
	}
}

func TestOldWeakObjectKeepsAYoungObjectUntilAFullCollection(t *testing.T) {
	for name, watch := range watchers {
		t.Run(name, func(t *testing.T) {
			inHeap(t, roomy+" -XX:PretenureSizeThreshold=32", func(h *serialgc.Heap, outer *mutator) {
				n := serialgc.Persist(outer, node.New(outer))
				// A new mutator has no buffer, so its first object can be pretenured.
				outer.Blocking(func() {
					do(t, h, func(m *mutator) {
						isCleared := watch(m, n.Get(m))
						equal(t, "bytes in tenured", h.Stats().Tenured.Used, 32)
						n.Release(m)
						m.CollectYoung()
						succeed(t, m.Verify())
						equal(t, "cleared by a young collection", isCleared(), false)
						m.CollectFull()
						equal(t, "cleared by a full collection", isCleared(), true)
					})
				})
			})
		})
	}
}

func TestWeakObjectsCanBeMadeEmptyAndClearedByHand(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		n := serialgc.Keep(m, node.New(m))
		keyless := serialgc.Keep(m, nodeEphemeron.New(m, nodeRef{}, n.Get(m)))
		cleared := serialgc.Keep(m, nodeEphemeron.New(m, n.Get(m), n.Get(m)))
		nodeEphemeron.Clear(m, cleared.Get(m))
		nodeEphemeron.SetValue(m, cleared.Get(m), n.Get(m))
		m.CollectYoung()
		for _, e := range []serialgc.Ref[serialgc.Ephemeron[Node, nodeRef]]{keyless.Get(m), cleared.Get(m)} {
			equal(t, "empty", nodeEphemeron.IsCleared(m, e) && nodeEphemeron.Value(m, e).IsNil(), true)
		}
		stale := n.Get(m)
		m.Safepoint()
		wantPanic(t, func() { weakNode.New(m, stale) }, "stale")
		wantPanic(t, func() { serialgc.WeakType[Node]{}.New(m, nodeRef{}) }, "zero value")
		wantPanic(t, func() { serialgc.DefineEphemeron[Node, string]() }, "cannot be an element")
	})
}

func TestSoftReferenceLastsWhileItIsUsed(t *testing.T) {
	for name, collect := range map[string]func(*mutator){"young": (*mutator).CollectYoung, "full": (*mutator).CollectFull} {
		for allowance, wantCleared := range map[int]bool{0: true, 1_000_000: false} {
			t.Run(fmt.Sprint(name, allowance), func(t *testing.T) {
				inHeap(t, fmt.Sprint(roomy, " -XX:SoftRefLRUPolicyMSPerMB=", allowance), func(_ *serialgc.Heap, m *mutator) {
					s := serialgc.Keep(m, softNode.New(m, newNode(m, 7)))
					weakIsCleared := watchers["weak"](m, softNode.Get(m, s.Get(m)))
					later := func() {
						time.Sleep(2 * time.Millisecond) // the clock counts whole milliseconds
						collect(m)
					}
					for range 3 {
						later()
						equal(t, "value", node.Value.Get(m, softNode.Get(m, s.Get(m))), 7)
					}
					later()
					equal(t, "cleared by the first collection after a use", softNode.IsCleared(m, s.Get(m)) || weakIsCleared(), false)
					later()
					equal(t, "cleared by the second", softNode.IsCleared(m, s.Get(m)), wantCleared)
					equal(t, "the weak reference is cleared", weakIsCleared(), wantCleared)
				})
			})
		}
	}
}

func TestSoftReferencesAreClearedBeforeMemoryRunsOut(t *testing.T) {
	for _, flags := range []string{smallest, smallest + " -XX:+KeepYoungOnFullGC"} {
		inHeap(t, flags, func(_ *serialgc.Heap, m *mutator) {
			s := serialgc.Keep(m, softNode.New(m, node.New(m)))
			l := fillHeap(t, m)
			equal(t, "cleared", softNode.IsCleared(m, s.Get(m)), true)
			l.drop(m)
		})
	}
}

// newWeakTable returns ephemerons and weak references, two of each to a key. The
// value of an ephemeron refers to its key. Live holds the keys of even number.
func newWeakTable(m *mutator, keys int) (table, live serialgc.Root[serialgc.Array[anyRef]]) {
	table, live = serialgc.Keep(m, anyArray.New(m, 4*keys)), serialgc.Keep(m, anyArray.New(m, keys))
	for i := range keys {
		key := serialgc.Keep(m, newNode(m, int64(i)))
		for j := 4 * i; j < 4*i+4; j += 2 {
			value := newNode(m, int64(-j))
			node.Next.Set(m, value, key.Get(m))
			anyArray.SetIn(m, table, j, nodeEphemeron.New(m, key.Get(m), value).Any())
			anyArray.SetIn(m, table, j+1, weakNode.New(m, key.Get(m)).Any())
		}
		if r := key.Pop(m); i%2 == 0 {
			anyArray.SetIn(m, live, i, r.Any())
		}
	}
	return table, live
}

func TestWeakObjectsMeetTheirFateInTroubledCollections(t *testing.T) {
	skipUnderRaceDetector(t)
	const keys, width = 1000, 120
	for _, tc := range []struct {
		name, flags string
		collect     func(*mutator)
		collections string
	}{
		{"young overflow", "-Xmn7680k -XX:SurvivorRatio=1", (*mutator).CollectYoung, "1 young, 0 full"},
		{"pinning at once", "-Xmn8128k -XX:SurvivorRatio=100", (*mutator).CollectYoung, "1 young, 1 full"},
		{"pinning after discovery", "-Xmn8128k -XX:SurvivorRatio=10", (*mutator).CollectYoung, "1 young, 1 full"},
		{"full overflow", "-Xmn4m", (*mutator).CollectFull, "0 young, 1 full"},
		{"keeping young", "-Xmn4m -XX:+KeepYoungOnFullGC", (*mutator).CollectFull, "0 young, 1 full"},
	} {
		for _, hidden := range []string{"keys", "weak objects"} {
			t.Run(tc.name+"/"+hidden+" behind the comb", func(t *testing.T) {
				inHeap(t, "-Xms8m -Xmx8m "+tc.flags, func(h *serialgc.Heap, m *mutator) {
					table, live := newWeakTable(m, keys)
					c, far := newComb(m, width, 60_000), table
					if hidden == "keys" {
						far = live
					}
					anyArray.Set(m, c.last(m), width, far.Get(m).Any())
					far.Set(m, serialgc.Ref[serialgc.Array[anyRef]]{})
					tc.collect(m)
					equal(t, "collections", collectionCounts(h), tc.collections)
					c.check(t, m)
					far.Set(m, anyArray.Cast(m, anyArray.Get(m, c.last(m), width)))
					for j := 0; j < 4*keys; j += 2 {
						key := anyArray.Get(m, live.Get(m), j/4)
						e, w := nodeEphemeron.Cast(m, anyArray.Get(m, table.Get(m), j)), weakNode.Cast(m, anyArray.Get(m, table.Get(m), j+1))
						equal(t, "the keys are right", serialgc.Same(m, nodeEphemeron.Key(m, e), key) && serialgc.Same(m, weakNode.Get(m, w), key), true)
						value := nodeEphemeron.Value(m, e)
						if equal(t, "the value is gone", value.IsNil(), key.IsNil()); !key.IsNil() {
							equal(t, "value", node.Value.Get(m, value), int64(-j))
							equal(t, "the value refers to the key", serialgc.Same(m, node.Next.Get(m, value), key), true)
						}
					}
				})
			})
		}
	}
}

// A collector that passed over the ephemerons once for each link would take hours.
func TestLongChainOfEphemeronsLivesAndDiesWithItsFirstKey(t *testing.T) {
	length := 1_000_000
	if testing.Short() {
		length = 50_000
	}
	for order, arrange := range map[string]func([]int){
		"forward": slices.Sort[[]int],
		"reverse": func(p []int) { slices.Sort(p); slices.Reverse(p) },
		"random":  func([]int) {},
	} {
		position := rand.New(rand.NewPCG(1, 2)).Perm(length)
		arrange(position)
		for name, collect := range map[string]func(*mutator){"young": (*mutator).CollectYoung, "full": (*mutator).CollectFull} {
			t.Run(order+"/"+name, func(t *testing.T) {
				inHeap(t, "-Xms300m -Xmx300m -Xmn210m -XX:SurvivorRatio=1 -XX:TargetSurvivorRatio=100 -XX:MarkSweepDeadRatio=0", func(h *serialgc.Heap, m *mutator) {
					all, first := serialgc.Keep(m, anyArray.New(m, length)), serialgc.Keep(m, nodeRef{})
					for i, p := range slices.Backward(position) {
						key := serialgc.Keep(m, newNode(m, int64(i)))
						anyArray.SetIn(m, all, p, nodeEphemeron.New(m, key.Get(m), first.Get(m)).Any())
						first.Set(m, key.Pop(m))
					}
					// A large array is scanned late, so the ephemerons are found before the first key.
					anchor := serialgc.Keep(m, anyArray.New(m, 1000))
					anyArray.SetIn(m, anchor, 0, first.Get(m).Any())
					first.Set(m, nodeRef{})
					holder := serialgc.Keep(m, anyArray.New(m, 1))
					anyArray.SetIn(m, holder, 0, all.Get(m).Any())
					all.Set(m, serialgc.Ref[serialgc.Array[anyRef]]{})

					collect(m)
					table, key := anyArray.Cast(m, anyArray.Get(m, holder.Get(m), 0)), node.Cast(m, anyArray.Get(m, anchor.Get(m), 0))
					for i, p := range position {
						e := nodeEphemeron.Cast(m, anyArray.Get(m, table, p))
						if !serialgc.Same(m, nodeEphemeron.Key(m, e), key) || node.Value.Get(m, key) != int64(i) {
							t.Fatalf("link %d is broken", i)
						}
						key = nodeEphemeron.Value(m, e)
					}
					before := liveBytes(h)
					anyArray.SetIn(m, anchor, 0, anyRef{})
					collect(m)
					equal(t, "bytes freed", before-liveBytes(h) >= int64(length*node.Size()), true)
				})
			})
		}
	}
}

func TestSoftReferenceInUseGivesWayToALargeObject(t *testing.T) {
	inHeap(t, roomy, func(_ *serialgc.Heap, m *mutator) {
		// Only tenured has room for such an array, and only for one.
		const length = 9 * mb
		soft := serialgc.DefineSoft[serialgc.Array[byte]]()
		s := serialgc.Keep(m, soft.New(m, byteArray.New(m, length)))
		m.CollectFull()
		equal(t, "cleared without need", soft.Get(m, s.Get(m)).IsNil(), false)
		byteArray.New(m, length)
		equal(t, "cleared", soft.IsCleared(m, s.Get(m)), true)
	})
}
