package serialgc_test

import (
	"fmt"
	"testing"

	"github.com/serialgc/serialgc"
)

// A taskStep makes one allocation, whose object depends on a node that holds 7.
type taskStep struct {
	name   string
	create func(m *mutator, n serialgc.Root[Node]) anyRef
	intact func(m *mutator, made anyRef) bool
}

// taskSteps allocates in each way that there is.
func taskSteps() []taskStep {
	var text serialgc.StringType
	weak, soft, handle := serialgc.DefineWeak[Node](), serialgc.DefineSoft[Node](), serialgc.DefineHandle[string]()
	ephemeron := serialgc.DefineEphemeron[Node, nodeRef]()
	isSeven := func(m *mutator, n nodeRef) bool { return node.Value.Get(m, n) == 7 }
	type root = serialgc.Root[Node]
	return []taskStep{
		{"struct", func(m *mutator, n root) anyRef {
			made := node.New(m)
			node.Next.Set(m, made, n.Get(m))
			return made.Any()
		}, func(m *mutator, r anyRef) bool { return isSeven(m, node.Next.Get(m, node.Cast(m, r))) }},
		{"reserved room", func(m *mutator, n root) anyRef {
			m.Reserve(cell.Size())
			made := cell.Take(m)
			cell.Value.Set(m, made, n.Get(m).Value())
			return made.Any()
		}, func(m *mutator, r anyRef) bool {
			return isSeven(m, node.Cast(m, cell.Value.Get(m, cell.Cast(m, r)).Ref()))
		}},
		{"array", func(m *mutator, n root) anyRef {
			made := nodeArray.New(m, 9)
			nodeArray.Set(m, made, 8, n.Get(m))
			return made.Any()
		}, func(m *mutator, r anyRef) bool { return isSeven(m, nodeArray.Get(m, nodeArray.Cast(m, r), 8)) }},
		{
			"string", func(m *mutator, _ root) anyRef { return text.New(m, "seven").Any() },
			func(m *mutator, r anyRef) bool { return text.Equal(m, text.Cast(m, r), "seven") },
		},
		{
			"handle", func(m *mutator, _ root) anyRef { return handle.New(m, "seven").Any() },
			func(m *mutator, r anyRef) bool { return handle.Get(m, handle.Cast(m, r)) == "seven" },
		},
		{
			"weak", func(m *mutator, n root) anyRef { return weak.New(m, n.Get(m)).Any() },
			func(m *mutator, r anyRef) bool { return isSeven(m, weak.Get(m, weak.Cast(m, r))) },
		},
		{
			"soft", func(m *mutator, n root) anyRef { return soft.New(m, n.Get(m)).Any() },
			func(m *mutator, r anyRef) bool { return isSeven(m, soft.Get(m, soft.Cast(m, r))) },
		},
		{
			"ephemeron", func(m *mutator, n root) anyRef { return ephemeron.New(m, n.Get(m), n.Get(m)).Any() },
			func(m *mutator, r anyRef) bool { return isSeven(m, ephemeron.Value(m, ephemeron.Cast(m, r))) },
		},
	}
}

// A task keeps what the steps before next have made.
type task struct {
	steps []taskStep
	seven serialgc.Root[Node]
	made  serialgc.Root[serialgc.Array[anyRef]]
	next  int
}

func newTask(m *mutator) *task {
	steps := taskSteps()
	return &task{steps: steps, seven: serialgc.Keep(m, newNode(m, 7)), made: serialgc.Keep(m, anyArray.New(m, len(steps)))}
}

func (k *task) run(m *mutator) {
	anyArray.Clear(m, k.made.Get(m), 0, len(k.steps))
	for k.next = 0; k.next < len(k.steps); k.next++ {
		anyArray.SetIn(m, k.made, k.next, k.steps[k.next].create(m, k.seven))
	}
}

func (k *task) check(t *testing.T, m *mutator) {
	t.Helper()
	succeed(t, m.Verify())
	for i, step := range k.steps[:k.next] {
		equal(t, "the "+step.name+" is intact", step.intact(m, anyArray.Get(m, k.made.Get(m), i)), true)
	}
}

// The heap is filled, and then gets one word more of room for each attempt.
func TestEachAllocationMayFailInTurn(t *testing.T) {
	skipUnderRaceDetector(t)
	underBothPolicies(t, smallest+" -XX:-UseGCOverheadLimit", func(t *testing.T, _ *serialgc.Heap, m *mutator) {
		const spareWords = 100
		k, spare := newTask(m), serialgc.Keep(m, anyArray.New(m, spareWords))
		keepBytes(m, mb)
		for word := range spareWords {
			anyArray.SetIn(m, spare, word, empty.New(m).Any())
		}
		ballast := fillHeap(t, m)
		failedAt := map[int]bool{}
		for word := range spareWords {
			if err := try(m, func() { k.run(m) }); err != nil {
				wantError(t, err, serialgc.ErrOutOfMemory, "no room for")
				failedAt[k.next] = true
			}
			k.check(t, m)
			anyArray.SetIn(m, spare, word, anyRef{})
		}
		ballast.check(t, m)
		equal(t, "steps done in the end", k.next, len(k.steps))
		for i, step := range k.steps {
			equal(t, "the "+step.name+" failed", failedAt[i], true)
		}
	})
}

func TestEachPromotionMayFailInTurn(t *testing.T) {
	const collections = 3
	for _, tenuring := range []string{selfTuning, "-XX:+AlwaysTenure", "-XX:MaxTenuringThreshold=1", "-XX:+KeepYoungOnFullGC"} {
		for collection := 1; collection <= collections; collection++ {
			object := 0
			for failed := true; failed; {
				object++
				inHeap(t, fmt.Sprintf("%s %s -XX:+ZapUnusedHeapArea -XX:+PromotionFailureALot -XX:PromotionFailureALotInterval=%d -XX:PromotionFailureALotCount=%d",
					smallest, tenuring, collection, object), func(h *serialgc.Heap, m *mutator) {
					k := newTask(m)
					for range collections {
						k.run(m)
						m.CollectYoung()
						k.check(t, m)
					}
					failed = h.Stats().FullCollections > 0
				})
			}
			if object <= len(taskSteps()) {
				t.Errorf("%s: only %d promotions of collection %d failed", tenuring, object-1, collection)
			}
		}
	}
}
