package collections

import (
	"slices"
	"testing"

	"github.com/serialgc/serialgc"
)

// These tests plant what a data race leaves only now and then.

func TestGrowthThatLostARaceNeverShortensAList(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		list, want := serialgc.Keep(m, numberList.New(m)), make([]int, 100)
		late := serialgc.Keep(m, numberList.layout.array.New(m, firstListCapacity))
		for i := range want {
			numberList.AppendIn(m, list, int64(i))
			want[i] = i
		}
		requirePanic(t, "out of range", func() { numberList.vector.MoveTo(m, list.Get(m), late.Get(m)) })
		if got := contents(m, numberCodec[int64](), list); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestFullIndexEndsEveryProbe(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		r := numberMap.New(m)
		x := numberMap.layout.indexOf(m, r)
		for range x {
			x.insert(0, slotFor(0, 0))
		}
		requirePanic(t, "data race", func() { numberMap.Get(m, r, 1) })
		requirePanic(t, "data race", func() { x.insert(0, slotFor(0, 0)) })
		x.remove(0)
		if _, ok := numberMap.Get(m, r, 1); ok {
			t.Error("found a key that was never put")
		}
	})
}

func TestFullIndexEndsEveryProbeOfAWeakMap(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		r, key := serialgc.Keep(m, weakValues.New(m)), serialgc.Keep(m, textCodec.encode(m, 0))
		weakValues.PutIn(m, r, textCodec.encode(m, 1), serialgc.Value{})
		m.CollectFull()
		x := weakIndex(m, r)
		for i := range x {
			x[i] = slotFor(0, 1)
		}
		requirePanic(t, "data race", func() { weakValues.Get(m, r.Get(m), key.Get(m)) })
		requirePanic(t, "data race", func() { weakValues.layout.sweepAll(m, r.Get(m)) })
	})
}
