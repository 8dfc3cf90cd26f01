package collections

import (
	"testing"

	"github.com/serialgc/serialgc"
)

// These tests plant what a data race leaves only now and then.

func TestListLongerThanItsArrayStaysWithinIt(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		const past = firstListCapacity
		list := serialgc.Keep(m, numberList.New(m))
		numberList.AppendIn(m, list, 1)
		bystander := serialgc.Keep(m, textCodec.encode(m, 7))
		numberList.layout.length.SetIn(m, list, past+1)
		requirePanic(t, "data race", func() { numberList.Get(m, list.Get(m), past) })
		requirePanic(t, "data race", func() { numberList.SetIn(m, list, past, -1) })
		requirePanic(t, "data race", func() { numberList.Pop(m, list.Get(m)) })
		requirePanic(t, "data race", func() { numberList.All(m, list)(func(int, int64) bool { return true }) })
		requirePanic(t, "data race", func() { numberList.Backward(m, list)(nil) })
		requirePanic(t, "out of range", func() { numberList.Remove(m, list.Get(m), 0) })
		requirePanic(t, "out of range", func() { numberList.Clear(m, list.Get(m)) })
		requirePanic(t, "out of range", func() { numberList.AppendIn(m, list, -1) })
		if got := textCodec.decode(m, bystander.Get(m)); got != 7 {
			t.Errorf("the next object holds %d, want 7", got)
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
