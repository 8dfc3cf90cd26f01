package collections

import (
	"errors"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/serialgc/serialgc"
)

var (
	weakValues = DefineWeakMap[serialgc.String, serialgc.Value]()
	textArray  = serialgc.DefineRefArray[serialgc.String]()
)

type weakRoot = serialgc.Root[WeakMap[serialgc.String, serialgc.Value]]

func tableOf(m *serialgc.Mutator, r weakRoot) serialgc.Ref[weakTable[serialgc.String, serialgc.Value]] {
	return weakValues.layout.table.Get(m, r.Get(m))
}

func setWeakSeed(m *serialgc.Mutator, r weakRoot, seed uint64) {
	weakValues.layout.tables.seed.Set(m, tableOf(m, r), seed)
}

func weakIndex(m *serialgc.Mutator, r weakRoot) index {
	return weakValues.layout.tables.indexOf(m, tableOf(m, r))
}

func TestWeakMapBehavesAsAGoMapOfItsLiveKeys(t *testing.T) {
	for round := range 16 {
		inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) { mirrorWeakMap(t, m, 4<<(round/2), round%2 == 1) })
	}
}

// mirrorWeakMap keeps n keys alive. Key i is the string of i, as is each dead key
// that it has replaced, so only identity tells them apart.
func mirrorWeakMap(t *testing.T, m *serialgc.Mutator, n int, collide bool) {
	random, model := rand.New(rand.NewPCG(5, uint64(n))), map[int]int{}
	r, keys := serialgc.Keep(m, weakValues.New(m)), serialgc.Keep(m, textArray.New(m, n))
	if collide {
		setWeakSeed(m, r, 1<<28) // leaves 16 hashes
	}
	key := func(i int) text { return textArray.Get(m, keys.Get(m), i) }
	for i := range n {
		textArray.SetIn(m, keys, i, textCodec.encode(m, i))
	}
	for step := range 5000 {
		litter(m)
		i := random.IntN(n)
		want, has := model[i]
		if got, ok := weakValues.Get(m, r.Get(m), key(i)); ok != has || ok && valueCodec.decode(m, got) != want {
			t.Fatalf("Get(%d) gave %v, %v; want %d, %v", i, got, ok, want, has)
		}
		switch op := random.IntN(1000); {
		case op < 600:
			value := valueCodec.encode(m, step)
			weakValues.PutIn(m, r, key(i), value)
			model[i] = step
		case op < 700:
			if got := weakValues.Delete(m, r.Get(m), key(i)); got != has {
				t.Fatalf("Delete(%d) gave %v", i, got)
			}
			delete(model, i)
		case op < 990:
			textArray.SetIn(m, keys, i, textCodec.encode(m, i))
			delete(model, i)
		case op < 991:
			weakValues.Clear(m, r.Get(m))
			clear(model)
		default:
			m.CollectFull()
			length, got, turns := weakValues.Len(m, r.Get(m)), map[int]int{}, 0
			for k, v := range weakValues.All(m, r) {
				got[textCodec.decode(m, k)] = valueCodec.decode(m, v)
				turns++
				if i := textCodec.decode(m, k); turns%2 == 0 { // a key put again is not yielded again
					weakValues.Delete(m, r.Get(m), k)
					value := valueCodec.encode(m, model[i])
					weakValues.PutIn(m, r, key(i), value)
				}
			}
			if length != len(model) || turns != length || !maps.Equal(got, model) {
				t.Fatalf("Len gave %d, and %d turns gave %v; want %v", length, turns, got, model)
			}
		}
	}
}

func TestPuttingShortLivedKeysNeverFillsTheHeap(t *testing.T) {
	type smallest struct{ serialgc.Type[smallest] }
	keys, table := serialgc.Define[smallest](), DefineWeakMap[smallest, serialgc.Ref[smallest]]()
	for name, config := range map[string]serialgc.Config{
		"default":       {MaxHeapSize: 2 << 20},
		"always tenure": {MaxHeapSize: 2 << 20, AlwaysTenure: true},
		"small eden":    {MaxHeapSize: 2 << 20, NewSize: 256 << 10, MaxNewSize: 256 << 10},
		"large eden":    {MaxHeapSize: 2 << 20, NewSize: 1536 << 10, MaxNewSize: 1536 << 10},
	} {
		t.Run(name, func(t *testing.T) {
			inHeapOf(t, config, func(m *serialgc.Mutator, _ *serialgc.Heap) {
				r := serialgc.Keep(m, table.New(m))
				for range 400_000 {
					key := keys.New(m)
					table.PutIn(m, r, key, key)
				}
				m.CollectFull()
				if n := table.Len(m, r.Get(m)); n != 0 {
					t.Errorf("%d entries are left", n)
				}
			})
		})
	}
}

func TestFullWeakMapIsUnchangedAndShrinksOnceItsKeysDie(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		r, keys, n := serialgc.Keep(m, weakValues.New(m)), serialgc.Keep(m, textArray.New(m, 100_000)), 0
		err := m.Try(func() error {
			for ; ; n++ {
				textArray.SetIn(m, keys, n, textCodec.encode(m, n))
				weakValues.PutIn(m, r, textArray.Get(m, keys.Get(m), n), serialgc.IntValue(int64(n)))
			}
		})
		if length := weakValues.Len(m, r.Get(m)); !errors.Is(err, serialgc.ErrOutOfMemory) || length != n {
			t.Fatalf("got %v and length %d, want to run out of memory at %d", err, length, n)
		}
		keys.Pop(m)
		m.CollectFull()
		for range n {
			key := serialgc.Keep(m, textCodec.encode(m, 0))
			weakValues.PutIn(m, r, key.Get(m), serialgc.Value{})
			weakValues.Delete(m, r.Get(m), key.Pop(m))
		}
		if got := len(weakIndex(m, r)); got != firstMapCapacity {
			t.Errorf("an empty map still has %d slots", got)
		}
	})
}

func TestNilIsNeverAWeakKey(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		r := serialgc.Keep(m, weakValues.New(m))
		setWeakSeed(m, r, 0) // so nil meets the cleared entry
		weakValues.PutIn(m, r, textCodec.encode(m, 1), serialgc.Value{})
		m.CollectFull()
		if _, ok := weakValues.Get(m, r.Get(m), text{}); ok || weakValues.Delete(m, r.Get(m), text{}) {
			t.Error("found an entry for nil")
		}
		requirePanic(t, "nil cannot be a key", func() { weakValues.PutIn(m, r, text{}, serialgc.Value{}) })
	})
}

func TestWeakMapLoopSkipsKeysThatDieAndLeavesNoRoots(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		r, turns := serialgc.Keep(m, weakValues.New(m)), 0
		for n := range 20 {
			weakValues.PutIn(m, r, textCodec.encode(m, n), serialgc.Value{})
		}
		for range weakValues.All(m, r) {
			break
		}
		for range weakValues.All(m, r) {
			m.CollectFull()
			turns++
		}
		if r.Pop(m); turns != 1 {
			t.Errorf("the loop took %d turns, though all keys died in the first", turns)
		}
	})
}

func TestWeakMapCastsCheckBothTypes(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		r, other := weakValues.New(m).Any(), DefineWeakMap[serialgc.String, int]()
		if _, ok := other.As(m, r); ok || !weakValues.Is(m, r) || !serialgc.Same(m, weakValues.Cast(m, r), r) {
			t.Error("a cast gave the wrong answer")
		}
		requirePanic(t, "cannot cast", func() { other.Cast(m, r) })
		requirePanic(t, "DefineWeakMap", func() { WeakMapType[serialgc.String, int]{}.New(m) })
	})
}

func TestPutIntoAFullHeapTakesBackEveryDeadEntry(t *testing.T) {
	const dead = 5
	if got := deadEntriesTakenBack(t, dead, dead); got != dead {
		t.Errorf("Put took back %d entries, want %d", got, dead)
	}
}

func TestPutIntoAFullHeapUsesTheRoomThatItsOwnSweepFrees(t *testing.T) {
	if got := deadEntriesTakenBack(t, sweepStep+1, 0); got != sweepStep {
		t.Errorf("Put took back %d entries, want %d", got, sweepStep)
	}
}

// deadEntriesTakenBack lets the first keys die, fills the heap, and puts one more key,
// whose sweep starts at the given position. If that sweep meets a dead entry, it makes
// room for the new one, and the rest need not be looked for.
func deadEntriesTakenBack(t *testing.T, dead int, swept uint32) (taken int) {
	inHeapOf(t, serialgc.Config{MaxHeapSize: 2 << 20, UseGCOverheadLimit: new(false)}, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		const n = 3000
		r, keys, d := serialgc.Keep(m, weakValues.New(m)), serialgc.Keep(m, textArray.New(m, n)), weakValues.layout
		for i := range n {
			textArray.SetIn(m, keys, i, textCodec.encode(m, i))
			weakValues.PutIn(m, r, textArray.Get(m, keys.Get(m), i), serialgc.Value{})
		}
		// The keys took their positions in order.
		textArray.Clear(m, keys.Get(m), 0, dead)
		d.swept.SetIn(m, r, swept)
		last, ballast, cells := serialgc.Keep(m, textCodec.encode(m, n)), serialgc.KeepValue(m, serialgc.Value{}), serialgc.DefineValueArray()
		for _, length := range []int{100, 1} {
			_ = m.Try(func() error { // ends only by running out
				for {
					cell := cells.New(m, length)
					cells.Set(m, cell, 0, ballast.Get(m))
					ballast.Set(m, cell.Value())
				}
			})
		}
		weakValues.PutIn(m, r, last.Get(m), serialgc.Value{})
		taken = n + 1 - int(d.tables.length.Get(m, tableOf(m, r)))
	})
	return taken
}

func TestProbesStayShortWhenEntriesArePromoted(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		r := serialgc.Keep(m, weakValues.New(m))
		for range 30 {
			for range 5000 {
				weakValues.PutIn(m, r, serialgc.Strings.New(m, ""), serialgc.Value{})
			}
			if got := meanProbes(weakIndex(m, r)); got > mostProbes {
				t.Fatalf("a search takes %.1f probes, want at most %d", got, mostProbes)
			}
		}
	})
}

func TestWeakMapShrinksInALoopThatStillYieldsEachKeyOnce(t *testing.T) {
	inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
		const n = 5000
		r, keys := serialgc.Keep(m, weakValues.New(m)), serialgc.Keep(m, textArray.New(m, n))
		for i := range n {
			textArray.SetIn(m, keys, i, textCodec.encode(m, i))
			weakValues.PutIn(m, r, textArray.Get(m, keys.Get(m), i), serialgc.Value{})
		}
		textArray.Clear(m, keys.Get(m), loopLength, n-loopLength)
		m.CollectFull()
		var got []int
		for key := range weakValues.All(m, r) {
			got = append(got, textCodec.decode(m, key))
			for range n / 10 {
				key := serialgc.Keep(m, textCodec.encode(m, -1))
				weakValues.PutIn(m, r, key.Get(m), serialgc.Value{})
				weakValues.Delete(m, r.Get(m), key.Pop(m))
			}
		}
		requireEachOnce(t, got)
		if slots := len(weakIndex(m, r)); slots > 4*loopLength {
			t.Errorf("%d entries have %d slots", loopLength, slots)
		}
	})
}
