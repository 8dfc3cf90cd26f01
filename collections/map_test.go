package collections

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/serialgc/serialgc"
)

func TestMapBehavesAsAGoMap(t *testing.T) {
	t.Run("int64 to strings", func(t *testing.T) { mirrorMap(t, numberCodec[int64](), textCodec, false) })
	t.Run("strings to int16", func(t *testing.T) { mirrorMap(t, textCodec, numberCodec[int16](), false) })
	t.Run("float64 to int64", func(t *testing.T) { mirrorMap(t, numberCodec[float64](), numberCodec[int64](), false) })
	t.Run("strings with equal hashes", func(t *testing.T) { mirrorMap(t, textCodec, textCodec, true) })
	t.Run("values to values", func(t *testing.T) { mirrorMap(t, valueCodec, valueCodec, false) })
	t.Run("values with equal hashes", func(t *testing.T) { mirrorMap(t, valueCodec, valueCodec, true) })
}

// A mirror applies random operations to a map in the heap and to one of Go's.
type mirror[K, V any] struct {
	t       *testing.T
	m       *serialgc.Mutator
	maps    MapType[K, V]
	key     codec[K]
	value   codec[V]
	random  *rand.Rand
	root    serialgc.Root[Map[K, V]]
	model   map[int]int
	pending map[int]bool // the keys that the current loop has yet to yield
}

func mirrorMap[K, V any](t *testing.T, key codec[K], value codec[V], collide bool) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		x := mirror[K, V]{t: t, m: m, maps: DefineMap[K, V](), key: key, value: value, random: rand.New(rand.NewPCG(3, 4))}
		for round := range 200 {
			x.root, x.model = serialgc.Keep(m, x.maps.New(m)), map[int]int{}
			if collide {
				x.maps.layout.seed.SetIn(m, x.root, 1<<28) // leaves 16 hashes
			}
			keys := 2 << (round % 10)
			for range 2 {
				for range x.random.IntN(keys) {
					x.step(keys)
				}
				x.loop(keys, round%4)
			}
			x.loop(keys, 0)
			x.root.Pop(m)
		}
	})
}

func (x *mirror[K, V]) step(keys int) {
	m, k := x.m, x.random.IntN(keys)
	litter(m)
	want, has := x.model[k]
	if got, ok := x.maps.GetIn(m, x.root, x.key.encode(m, k)); ok != has || ok && x.value.decode(m, got) != want {
		x.t.Fatalf("Get(%d) gave %v, %v; want %d, %v", k, got, ok, want, has)
	}
	switch op := x.random.IntN(1000); {
	case op < 700:
		value := serialgc.DefineElement[V]().Hold(m, x.value.encode(m, op))
		x.maps.PutIn(m, x.root, x.key.encode(m, k), value.Pop(m))
		x.model[k] = op
	case op < 999:
		if got := x.maps.DeleteIn(m, x.root, x.key.encode(m, k)); got != has {
			x.t.Fatalf("Delete(%d) gave %v", k, got)
		}
		delete(x.model, k)
		delete(x.pending, k)
	default:
		x.maps.Clear(m, x.root.Get(m))
		clear(x.model)
		clear(x.pending)
	}
	if got := x.maps.Len(m, x.root.Get(m)); got != len(x.model) {
		x.t.Fatalf("the length is %d, want %d", got, len(x.model))
	}
}

// loop checks what All promises, while its body changes the map.
func (x *mirror[K, V]) loop(keys, stepsPerTurn int) {
	x.pending = map[int]bool{}
	for k := range x.model {
		x.pending[k] = true
	}
	seen := map[int]bool{}
	for key, value := range x.maps.All(x.m, x.root) {
		k, v := x.key.decode(x.m, key), x.value.decode(x.m, value)
		if want, has := x.model[k]; !has || v != want || seen[k] {
			x.t.Fatalf("yielded %d: %d (again: %v), but the model has %d, %v", k, v, seen[k], want, has)
		}
		seen[k] = true
		delete(x.pending, k)
		for range stepsPerTurn {
			x.step(keys)
		}
	}
	if len(x.pending) > 0 {
		x.t.Fatalf("never yielded %v", slices.Sorted(maps.Keys(x.pending)))
	}
}

func TestBreakAmongEqualHashesLeavesNoRoots(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		r := serialgc.Keep(m, numberMap.New(m))
		numberMap.layout.seed.SetIn(m, r, 0)
		for k := range int64(5) {
			numberMap.PutIn(m, r, k, k)
		}
		for range numberMap.All(m, r) {
			break
		}
		r.Pop(m)
	})
}

func TestObjectsAreKeysByIdentity(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		positions, objects := DefineMap[serialgc.Ref[List[int64]], int](), DefineList[serialgc.Ref[List[int64]]]()
		r, keys := serialgc.Keep(m, positions.New(m)), serialgc.Keep(m, objects.New(m))
		objects.AppendIn(m, keys, serialgc.Ref[List[int64]]{})
		for range 100 {
			objects.AppendIn(m, keys, numberList.New(m))
		}
		for i, key := range objects.All(m, keys) {
			positions.PutIn(m, r, key, i)
		}
		m.CollectFull()
		for i, key := range objects.All(m, keys) {
			if got, ok := positions.GetIn(m, r, key); !ok || got != i {
				t.Errorf("key %d gave %d, %v", i, got, ok)
			}
		}
		if _, ok := positions.GetIn(m, r, numberList.New(m)); ok {
			t.Error("found an object that was never put")
		}
	})
}

func TestZeroesAreOneKeyAndNaNIsNone(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		floats := DefineMap[float64, bool]()
		r := serialgc.Keep(m, floats.New(m))
		floats.PutIn(m, r, 0, false)
		floats.PutIn(m, r, math.Copysign(0, -1), true)
		requirePanic(t, "a NaN cannot be a key", func() { floats.PutIn(m, r, math.NaN(), true) })
		if got, _ := floats.GetIn(m, r, 0); !got || floats.Len(m, r.Get(m)) != 1 {
			t.Errorf("got %v among %d entries", got, floats.Len(m, r.Get(m)))
		}
	})
}

func TestMapDoublesPastThreeQuarters(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		r, firstLengths := serialgc.Keep(m, numberMap.New(m)), map[int]int64{}
		for length := int64(1); length <= 30; length++ {
			numberMap.PutIn(m, r, length, 0)
			d := numberMap.layout
			if capacity := len(d.indexOf(m, r.Get(m))); firstLengths[capacity] == 0 {
				firstLengths[capacity] = length
			}
		}
		if want := map[int]int64{8: 1, 16: 7, 32: 13, 64: 25}; !maps.Equal(firstLengths, want) {
			t.Errorf("got %v, want %v", firstLengths, want)
		}
	})
}

func TestLoopTellsOldEntriesFromNewWhenStampsWrapRound(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		const n = 50
		r, d := serialgc.Keep(m, numberMap.New(m)), numberMap.layout
		for k := range int64(n) {
			numberMap.PutIn(m, r, k, 0)
		}
		// Each round stands for the additions that take the clock to its next horizon.
		for round := range uint64(9) {
			d.clock.SetIn(m, r, (round+1)*horizon-tick)
			turns := map[int64]int{}
			for k := range numberMap.All(m, r) {
				turns[k]++
				for range n {
					numberMap.PutIn(m, r, -1, 0)
					numberMap.DeleteIn(m, r, -1)
				}
			}
			if len(turns) != n || slices.Max(slices.Collect(maps.Values(turns))) != 1 {
				t.Fatalf("round %d yielded %v, want %d keys once each", round, turns, n)
			}
		}
	})
}

func TestMapThatCannotGrowIsUnchanged(t *testing.T) {
	// More ballast makes an earlier one of the three arrays fail.
	for ballast := 0; ballast <= 3<<20; ballast += 256 << 10 {
		inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
			serialgc.Keep(m, serialgc.DefineScalarArray[byte]().New(m, ballast))
			r, n := serialgc.Keep(m, numberMap.New(m)), int64(0)
			err := m.Try(func() error {
				for ; ; n++ {
					numberMap.PutIn(m, r, n, -n)
				}
			})
			if length := numberMap.Len(m, r.Get(m)); !errors.Is(err, serialgc.ErrOutOfMemory) || int64(length) != n {
				t.Fatalf("got %v and length %d, want to run out of memory at %d", err, length, n)
			}
			for k := range n + 1 {
				if v, ok := numberMap.GetIn(m, r, k); ok != (k < n) || ok && v != -k {
					t.Fatalf("key %d of %d gave %d, %v", k, n, v, ok)
				}
			}
		})
	}
}
