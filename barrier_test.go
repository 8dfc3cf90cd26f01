package serialgc_test

import (
	"math/rand/v2"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

// checkStore stores the only reference to a young node in the only tenured object.
func checkStore[H any](t *testing.T, policy, name string, create func(*mutator) serialgc.Ref[H],
	set func(*mutator, serialgc.Root[H], nodeRef), get func(*mutator, serialgc.Ref[H]) nodeRef,
) {
	t.Run(name, func(t *testing.T) {
		inHeap(t, policy+" "+smallest+" -XX:+ZapUnusedHeapArea", func(_ *serialgc.Heap, m *mutator) {
			holder := serialgc.Keep(m, create(m))
			m.CollectFull()
			set(m, holder, newNode(m, 7))
			succeed(t, m.Verify())
			m.CollectYoung()
			equal(t, "the young node's value", node.Value.Get(m, get(m, holder.Get(m))), 7)
		})
	})
}

func TestEveryKindOfStoreRunsTheBarrier(t *testing.T) { checkEveryStore(t, classic) }

func TestEveryKindOfStoreRunsTheBarrierInASelfTuningHeap(t *testing.T) {
	checkEveryStore(t, selfTuning)
}

func checkEveryStore(t *testing.T, policy string) {
	type (
		nodes  = serialgc.Array[nodeRef]
		values = serialgc.Array[serialgc.Value]
	)
	checkStore(t, policy, "field", node.New, node.Next.SetIn, node.Next.Get)
	checkStore(t, policy, "atomic", node.New,
		func(m *mutator, s serialgc.Root[Node], n nodeRef) { node.Next.Store(m, s.Get(m), n) }, node.Next.Get)
	checkStore(t, policy, "wide field", cell.New,
		func(m *mutator, s serialgc.Root[Cell], n nodeRef) { cell.Value.SetIn(m, s, n.Value()) },
		func(m *mutator, s serialgc.Ref[Cell]) nodeRef { return node.Cast(m, cell.Value.Get(m, s).Ref()) })

	for name, set := range map[string]func(*mutator, serialgc.Root[nodes], nodeRef){
		"element":         func(m *mutator, a serialgc.Root[nodes], n nodeRef) { nodeArray.Set(m, a.Get(m), 0, n) },
		"generic element": func(m *mutator, a serialgc.Root[nodes], n nodeRef) { nodeArray.SetIn(m, a, 0, n) },
		"copy": func(m *mutator, a serialgc.Root[nodes], n nodeRef) {
			kept := serialgc.Keep(m, n)
			source := nodeArray.New(m, 1)
			nodeArray.Set(m, source, 0, kept.Pop(m))
			nodeArray.Copy(m, a.Get(m), 0, source, 0, 1)
		},
	} {
		checkStore(t, policy, name, func(m *mutator) serialgc.Ref[nodes] { return nodeArray.New(m, 1) }, set,
			func(m *mutator, a serialgc.Ref[nodes]) nodeRef { return nodeArray.Get(m, a, 0) })
	}
	for name, set := range map[string]func(*mutator, serialgc.Root[values], nodeRef){
		"wide element":         func(m *mutator, a serialgc.Root[values], n nodeRef) { valueArray.Set(m, a.Get(m), 0, n.Value()) },
		"generic wide element": func(m *mutator, a serialgc.Root[values], n nodeRef) { valueArray.SetIn(m, a, 0, n.Value()) },
	} {
		checkStore(t, policy, name, func(m *mutator) serialgc.Ref[values] { return valueArray.New(m, 1) }, set,
			func(m *mutator, a serialgc.Ref[values]) nodeRef { return node.Cast(m, valueArray.Get(m, a, 0).Ref()) })
	}

	type nodeList = collections.List[nodeRef]
	lists := collections.DefineList[nodeRef]()
	for name, set := range map[string]func(*mutator, serialgc.Root[nodeList], nodeRef){
		"list element": func(m *mutator, l serialgc.Root[nodeList], n nodeRef) { lists.SetIn(m, l, 0, n) },
		"append":       lists.AppendIn,
	} {
		checkStore(t, policy, name, func(m *mutator) serialgc.Ref[nodeList] {
			l := serialgc.Keep(m, lists.New(m))
			lists.AppendIn(m, l, nodeRef{})
			return l.Pop(m)
		}, set, lists.Pop)
	}
}

func TestCopiesKeepYoungObjectsAliveAcrossCards(t *testing.T) {
	checkBothWidths(t, "-XX:MaxTenuringThreshold=0")
}

func TestCopiesKeepYoungObjectsAliveInASelfTuningHeap(t *testing.T) { checkBothWidths(t, selfTuning) }

func checkBothWidths(t *testing.T, flag string) {
	t.Run("narrow", func(t *testing.T) {
		checkCopies(t, flag, func(n nodeRef) nodeRef { return n }, nodeRef.Any)
	})
	t.Run("wide", func(t *testing.T) { checkCopies(t, flag, nodeRef.Value, serialgc.Value.Ref) })
}

// checkCopies copies ranges that hold few young nodes, so that most cards are clean,
// within an old array and to it from a young one.
func checkCopies[E any](t *testing.T, flag string, wrap func(nodeRef) E, unwrap func(E) anyRef) {
	const length = 700
	inHeap(t, smallest+" -XX:+ZapUnusedHeapArea "+flag, func(_ *serialgc.Heap, m *mutator) {
		arrays, random := serialgc.DefineArray[E](), rand.New(rand.NewPCG(1, 2))
		old, model := serialgc.Keep(m, arrays.New(m, length)), make([]int64, length)
		m.CollectFull()
		for round := int64(1); round <= 500; round++ {
			source, sourceModel := old, model
			young := serialgc.Keep(m, arrays.New(m, length))
			if round%4 == 0 {
				source, sourceModel = young, make([]int64, length)
			}
			for range 2 {
				i := random.IntN(length)
				arrays.SetIn(m, source, i, wrap(newNode(m, round)))
				sourceModel[i] = round
			}
			to, from := random.IntN(length), random.IntN(length)
			arrays.Copy(m, old.Get(m), to, source.Get(m), from, copy(model[to:], sourceModel[from:]))
			young.Pop(m)
			succeed(t, m.Verify())
			m.CollectYoung()
			for i, want := range model {
				got := int64(0)
				if n := node.Cast(m, unwrap(arrays.Get(m, old.Get(m), i))); !n.IsNil() {
					got = node.Value.Get(m, n)
				}
				equal(t, "the node's value", got, want)
			}
		}
	})
}

func TestEveryKindOfRootKeepsAndFollowsItsObject(t *testing.T) {
	for _, collect := range []func(*mutator){(*mutator).CollectYoung, (*mutator).CollectFull} {
		inHeap(t, smallest+" -XX:+ZapUnusedHeapArea", func(h *serialgc.Heap, m *mutator) {
			scoped, persistent := serialgc.Keep(m, newNode(m, 1)), serialgc.Persist(m, newNode(m, 2))
			stack := serialgc.NewStack(m, 1)
			stack.Set(0, newNode(m, 3).Value())
			check := func() {
				equal(t, "in the scoped root", node.Value.Get(m, scoped.Get(m)), 1)
				equal(t, "in the persistent root", node.Value.Get(m, persistent.Get(m)), 2)
				equal(t, "on the stack", node.Value.Get(m, node.Cast(m, stack.Get(0).Ref())), 3)
			}
			collect(m)
			check()
			scoped.Set(m, newNode(m, 1))
			m.Blocking(func() { do(t, h, collect) })
			check()
		})
	}
}
