package collections

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

func TestRemovedElementsCanDie(t *testing.T) {
	const size = 1 << 20
	config := serialgc.Config{MaxHeapSize: 4 << 20, MarkSweepDeadRatio: new(0)}
	inHeapOf(t, config, func(m *serialgc.Mutator, heap *serialgc.Heap) {
		list, r := serialgc.Keep(m, textList.New(m)), serialgc.Keep(m, textMap.New(m))
		big := func() text { return serialgc.Strings.New(m, strings.Repeat("x", size)) }
		appendBig := func() { textList.AppendIn(m, list, big()) }
		putKey := func() { textMap.PutIn(m, r, big(), text{}) }
		putValue := func() { textMap.PutIn(m, r, text{}, big()) }
		clearMap := func() { textMap.Clear(m, r.Get(m)) }
		for name, steps := range map[string][2]func(){
			"Pop":               {appendBig, func() { textList.Pop(m, list.Get(m)) }},
			"Remove":            {appendBig, func() { textList.Remove(m, list.Get(m), 0) }},
			"Clear of a list":   {appendBig, func() { textList.Clear(m, list.Get(m)) }},
			"Delete of a key":   {putKey, func() { textMap.DeleteIn(m, r, big()) }},
			"Delete of a value": {putValue, func() { textMap.DeleteIn(m, r, text{}) }},
			"Clear of a key":    {putKey, clearMap},
			"Clear of a value":  {putValue, clearMap},
		} {
			for i, step := range steps {
				step()
				m.CollectFull()
				if used := heap.Stats().Used(); used > size != (i == 0) {
					t.Errorf("%s: %d bytes are in use after step %d", name, used, i)
				}
			}
		}
	})
}

func TestCallsThatMayCollectAlwaysMakeRefsStale(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		list, r := serialgc.Keep(m, numberList.New(m)), serialgc.Keep(m, numberMap.New(m))
		for i := range int64(20) {
			for _, call := range []func(){
				func() { numberList.AppendIn(m, list, i) },
				func() { numberList.InsertIn(m, list, 0, i) },
				func() { numberList.Grow(m, list.Get(m), 0) },
				func() { numberMap.PutIn(m, r, i/2, i) },
			} {
				before := list.Get(m)
				call()
				requirePanic(t, "stale", func() { numberList.Len(m, before) })
			}
		}
	})
}

func TestStaleElementChangesNothing(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		stale := textCodec.encode(m, -1)
		list, r := serialgc.Keep(m, textList.New(m)), serialgc.Keep(m, textMap.New(m))
		var want []int
		for i := range 100 {
			scope := m.Open()
			requirePanic(t, "stale", func() { textList.InsertIn(m, list, 0, stale) })
			requirePanic(t, "stale", func() { textMap.PutIn(m, r, textCodec.encode(m, 1000+i), stale) })
			requirePanic(t, "stale", func() { textMap.PutIn(m, r, stale, text{}) })
			scope.Close()
			textList.AppendIn(m, list, textCodec.encode(m, i))
			s := textList.Get(m, list.Get(m), i)
			textMap.PutIn(m, r, s, s)
			want = append(want, i)
		}
		var values []int
		for _, value := range textMap.All(m, r) {
			values = append(values, textCodec.decode(m, value))
		}
		slices.Sort(values)
		if elements := contents(m, textCodec, list); !slices.Equal(elements, want) || !slices.Equal(values, want) {
			t.Errorf("the list has %v and the map %v, want %v", elements, values, want)
		}
	})
}

func TestCancellationNeverLeavesAnInsertHalfDone(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, heap *serialgc.Heap) {
		// A list of firstListCapacity elements must grow first.
		for _, length := range []int{1, firstListCapacity} {
			list, before := serialgc.Keep(m, numberList.New(m)), slices.Repeat([]int{1}, length)
			for range length {
				numberList.AppendIn(m, list, 1)
			}
			shared := serialgc.Persist(m, list.Get(m))
			var err error
			m.Blocking(func() {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				err = heap.DoContext(ctx, func(m *serialgc.Mutator) error {
					cancel()
					numberList.Insert(m, shared.Get(m), 0, 2)
					return nil
				})
			})
			got, after := contents(m, numberCodec[int64](), list), append([]int{2}, before...)
			if !errors.Is(err, context.Canceled) || !slices.Equal(got, before) && !slices.Equal(got, after) {
				t.Errorf("got %v and the error %v, want %v or %v, and cancellation", got, err, before, after)
			}
		}
	})
}

func TestMisusePanicsWithTheMistake(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		list, r := serialgc.Keep(m, numberList.New(m)), serialgc.Keep(m, numberMap.New(m))
		requirePanic(t, "Pop of an empty list", func() { numberList.Pop(m, list.Get(m)) })
		numberList.AppendIn(m, list, 7)
		l := list.Get(m)
		requirePanic(t, "index 1 is out of range for a list of length 1", func() { numberList.Get(m, l, 1) })
		requirePanic(t, "index -1 is out", func() { numberList.Set(m, l, -1, 0) })
		requirePanic(t, "index 1 is out", func() { numberList.Remove(m, l, 1) })
		requirePanic(t, "index 2 is out", func() { numberList.Insert(m, l, 2, 0) })
		requirePanic(t, "new length 2 is out", func() { numberList.Truncate(m, l, 2) })
		requirePanic(t, "negative", func() { numberList.Grow(m, l, -1) })
		requirePanic(t, "nil reference", func() { numberList.Len(m, serialgc.Ref[List[int64]]{}) })
		requirePanic(t, "nil reference", func() { numberMap.Get(m, serialgc.Ref[Map[int64, int64]]{}, 0) })
		requirePanic(t, "zero value", func() { ListType[int64]{}.New(m) })
		requirePanic(t, "zero value", func() { ListType[int64]{}.Truncate(m, l, 0) })
		requirePanic(t, "zero value", func() { MapType[int64, int64]{}.PutIn(m, r, 0, 0) })
		requirePanic(t, "string cannot be an element", func() { DefineList[string]() })
		requirePanic(t, "*int cannot be an element", func() { DefineMap[int, *int]() })
	})
}

func TestEveryListOperationChecksItsRefAndDescriptor(t *testing.T) {
	type list = serialgc.Ref[List[int64]]
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		root := serialgc.Keep(m, numberList.New(m))
		stale := root.Get(m)
		numberList.AppendIn(m, root, 7)
		for _, call := range []func(ListType[int64], list){
			func(d ListType[int64], l list) { d.Len(m, l) },
			func(d ListType[int64], l list) { d.Cap(m, l) },
			func(d ListType[int64], l list) { d.Get(m, l, 0) },
			func(d ListType[int64], l list) { d.Set(m, l, 0, 0) },
			func(d ListType[int64], l list) { d.Append(m, l, 0) },
			func(d ListType[int64], l list) { d.Pop(m, l) },
			func(d ListType[int64], l list) { d.All(m, serialgc.Keep(m, l))(nil) },
			func(d ListType[int64], l list) { d.Backward(m, serialgc.Keep(m, l))(nil) },
		} {
			requirePanic(t, "stale", func() { call(numberList, stale) })
			requirePanic(t, "nil reference", func() { call(numberList, list{}) })
			requirePanic(t, "zero value", func() { call(ListType[int64]{}, root.Get(m)) })
		}
	})
}

func TestCastsTellElementTypesApart(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		root := serialgc.Keep(m, numberList.New(m))
		r, list := numberMap.New(m).Any(), root.Get(m).Any()
		if !numberList.Is(m, list) || textList.Is(m, list) || !numberMap.Is(m, r) || textMap.Is(m, r) {
			t.Error("Is confuses the types")
		}
		if got, ok := numberList.As(m, list); !ok || !serialgc.Same(m, got, numberList.Cast(m, list)) {
			t.Error("a list is not itself")
		}
		if got, ok := numberMap.As(m, r); !ok || !serialgc.Same(m, got, numberMap.Cast(m, r)) {
			t.Error("a map is not itself")
		}
		requirePanic(t, "cannot cast a collections.Map", func() { numberList.Cast(m, r) })
		requirePanic(t, "cannot cast a collections.List", func() { numberMap.Cast(m, list) })
	})
}

func TestOperationsAllocateNothingInGo(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("a race build allocates the heap's shadow")
	}
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		allocations := testing.AllocsPerRun(50, func() {
			list, r := serialgc.Keep(m, textList.New(m)), serialgc.Keep(m, textMap.New(m))
			for i := range 50 {
				textList.InsertIn(m, list, 0, serialgc.Strings.FromBytes(m, []byte{byte(i)}))
			}
			for _, s := range textList.All(m, list) {
				textMap.PutIn(m, r, s, s)
			}
			for i, s := range textList.Backward(m, list) {
				s, _ = textMap.GetIn(m, r, s)
				textList.SetIn(m, list, i, s)
			}
			for key := range textMap.All(m, r) {
				textMap.DeleteIn(m, r, key)
				textList.Remove(m, list.Get(m), 0)
			}
			r.Pop(m)
			list.Pop(m)
		})
		if allocations != 0 {
			t.Errorf("got %v Go allocations", allocations)
		}
	})
}
