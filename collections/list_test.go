package collections

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/serialgc/serialgc"
)

func contents[E any](m *serialgc.Mutator, c codec[E], list serialgc.Root[List[E]]) (all []int) {
	for _, e := range DefineList[E]().All(m, list) {
		all = append(all, c.decode(m, e))
		litter(m)
	}
	return all
}

func TestListBehavesAsASlice(t *testing.T) {
	t.Run("int16", func(t *testing.T) { mirrorSlice(t, numberCodec[int16]()) })
	t.Run("float64", func(t *testing.T) { mirrorSlice(t, numberCodec[float64]()) })
	t.Run("strings", func(t *testing.T) { mirrorSlice(t, textCodec) })
	t.Run("values", func(t *testing.T) { mirrorSlice(t, valueCodec) })
}

func mirrorSlice[E any](t *testing.T, c codec[E]) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		lists, random := DefineList[E](), rand.New(rand.NewPCG(1, 2))
		list, model := serialgc.Keep(m, lists.New(m)), []int(nil)
		for step := range 30_000 {
			litter(m)
			i, got, want := random.IntN(len(model)+1), 0, 0
			switch op := random.IntN(1000); {
			case op < 400:
				lists.AppendIn(m, list, c.encode(m, step))
				model = append(model, step)
			case op < 600 || i == len(model):
				lists.InsertIn(m, list, i, c.encode(m, step))
				model = slices.Insert(model, i, step)
			case op < 700:
				lists.SetIn(m, list, i, c.encode(m, step))
				model[i] = step
			case op < 800:
				got, want = c.decode(m, lists.Remove(m, list.Get(m), i)), model[i]
				model = slices.Delete(model, i, i+1)
			case op < 900:
				got, want = c.decode(m, lists.Pop(m, list.Get(m))), model[len(model)-1]
				model = model[:len(model)-1]
			case op < 994:
				got, want = c.decode(m, lists.Get(m, list.Get(m), i)), model[i]
			case op < 996:
				lists.Grow(m, list.Get(m), i)
				got, want = min(lists.Cap(m, list.Get(m))-len(model), i), i
			case op < 998:
				lists.Truncate(m, list.Get(m), i)
				model = model[:i]
			case op < 999:
				m.CollectFull()
			default:
				list.Set(m, lists.New(m))
				model = nil
			}
			if got != want || lists.Len(m, list.Get(m)) != len(model) || step%200 == 0 && !slices.Equal(contents(m, c, list), model) {
				t.Fatalf("step %d gave %d and %v, want %d and %v", step, got, contents(m, c, list), want, model)
			}
		}
	})
}

func TestListLoopsFollowChanges(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		list := serialgc.Keep(m, textList.New(m))
		textList.AppendIn(m, list, textCodec.encode(m, 0))
		for i, s := range textList.All(m, list) {
			if i == 20 {
				break
			}
			textList.AppendIn(m, list, textCodec.encode(m, textCodec.decode(m, s)+1))
			m.CollectYoung()
		}
		for i, s := range textList.Backward(m, list) {
			if n := textCodec.decode(m, s); n == 19 {
				textList.Truncate(m, list.Get(m), 14)
			} else if n%4 != 0 {
				textList.Remove(m, list.Get(m), i)
			}
			m.CollectYoung()
		}
		if got, want := contents(m, textCodec, list), []int{0, 4, 8, 12}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestListThatCannotGrowIsUnchanged(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		list, n := serialgc.Keep(m, numberList.New(m)), 0
		for _, grow := range []func(){
			func() {
				for ; ; n++ {
					numberList.AppendIn(m, list, int64(n))
				}
			},
			func() { numberList.InsertIn(m, list, 0, -1) },
			func() { numberList.Grow(m, list.Get(m), math.MaxInt) },
		} {
			if err := m.Try(func() error { grow(); return nil }); !errors.Is(err, serialgc.ErrOutOfMemory) {
				t.Fatalf("got %v, want to run out of memory", err)
			}
		}
		if got := numberList.Len(m, list.Get(m)); got != n {
			t.Fatalf("the length is %d, want %d", got, n)
		}
		for i, e := range numberList.All(m, list) {
			if e != int64(i) {
				t.Fatalf("element %d is %d", i, e)
			}
		}
	})
}

func TestShiftsKeepYoungElementsOfAnOldListAlive(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		const n = 300 // more than two cards
		list := serialgc.Keep(m, textList.New(m))
		textList.Grow(m, list.Get(m), n+1)
		m.CollectFull()
		textList.AppendIn(m, list, textCodec.encode(m, 7))
		for range n {
			textList.InsertIn(m, list, 0, text{})
			if err := m.Verify(); err != nil {
				t.Fatal(err)
			}
		}
		m.CollectYoung()
		if got := textCodec.decode(m, textList.Get(m, list.Get(m), n)); got != 7 {
			t.Errorf("got %d, want 7", got)
		}
	})
}
