package collections

import (
	"errors"
	"iter"
	"slices"
	"testing"

	"github.com/serialgc/serialgc"
)

const loopLength = 40

// eachLoop runs f on every kind of loop, which yields the numbers below loopLength.
// Hashes are both distinct and equal.
func eachLoop(t *testing.T, f func(t *testing.T, m *serialgc.Mutator, loop iter.Seq[int])) {
	for _, name := range []string{"List.All", "List.Backward", "Map.All", "Map.All, tied", "WeakMap.All", "WeakMap.All, tied"} {
		t.Run(name, func(t *testing.T) {
			inHeap(t, func(m *serialgc.Mutator, _ *serialgc.Heap) {
				list, r, weak := serialgc.Keep(m, textList.New(m)), serialgc.Keep(m, textMap.New(m)), serialgc.Keep(m, weakValues.New(m))
				if name == "Map.All, tied" || name == "WeakMap.All, tied" {
					textMap.layout.seed.SetIn(m, r, 0)
					setWeakSeed(m, weak, 0)
				}
				for i := range loopLength {
					textList.AppendIn(m, list, textCodec.encode(m, i))
					s := textList.Get(m, list.Get(m), i)
					textMap.PutIn(m, r, s, s)
					s = textList.Get(m, list.Get(m), i)
					weakValues.PutIn(m, weak, s, s.Value())
				}
				switch name {
				case "List.All":
					f(t, m, decoded(m, textCodec, textList.All(m, list)))
				case "List.Backward":
					f(t, m, decoded(m, textCodec, textList.Backward(m, list)))
				case "Map.All", "Map.All, tied":
					f(t, m, decoded(m, textCodec, textMap.All(m, r)))
				default:
					f(t, m, decoded(m, valueCodec, weakValues.All(m, weak)))
				}
			})
		})
	}
}

func decoded[K, V any](m *serialgc.Mutator, c codec[V], all iter.Seq2[K, V]) iter.Seq[int] {
	return func(yield func(int) bool) {
		all(func(_ K, v V) bool { return yield(c.decode(m, v)) })
	}
}

func requireEachOnce(t *testing.T, got []int) {
	t.Helper()
	want := make([]int, loopLength)
	for i := range want {
		want[i] = i
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPulledLoopsInterleaveWithScopesAndTry(t *testing.T) {
	eachLoop(t, func(t *testing.T, m *serialgc.Mutator, loop iter.Seq[int]) {
		nextA, stopA := iter.Pull(loop)
		defer stopA()
		nextB, stopB := iter.Pull(loop)
		defer stopB()
		var a, b []int
		pull := func(next func() (int, bool), into *[]int) {
			if n, ok := next(); ok {
				*into = append(*into, n)
			}
		}
		for turn := range loopLength + 1 {
			kept, scope := serialgc.Keep(m, textCodec.encode(m, turn)), m.Open()
			pull(nextA, &a)
			scope.Close()
			err := m.Try(func() error {
				pull(nextB, &b)
				textArray.New(m, 1<<30)
				return nil
			})
			m.CollectYoung()
			if got := textCodec.decode(m, kept.Pop(m)); got != turn || !errors.Is(err, serialgc.ErrOutOfMemory) {
				t.Fatalf("got %d and %v, want %d and to run out of memory", got, err, turn)
			}
		}
		requireEachOnce(t, a)
		requireEachOnce(t, b)
	})
}

func TestStoppingAPulledLoopDropsNoRoot(t *testing.T) {
	eachLoop(t, func(t *testing.T, m *serialgc.Mutator, loop iter.Seq[int]) {
		next, stop := iter.Pull(loop)
		next()
		kept := serialgc.Keep(m, textCodec.encode(m, 7))
		stop()
		if got := textCodec.decode(m, kept.Pop(m)); got != 7 {
			t.Errorf("got %d, want 7", got)
		}
	})
}

func TestRootsOfALoopsBodyOutlastTheLoop(t *testing.T) {
	eachLoop(t, func(t *testing.T, m *serialgc.Mutator, loop iter.Seq[int]) {
		var roots []serialgc.Root[serialgc.String]
		for n := range loop {
			roots = append(roots, serialgc.Keep(m, textCodec.encode(m, n)))
		}
		var got []int
		for _, root := range slices.Backward(roots) {
			got = append(got, textCodec.decode(m, root.Pop(m)))
		}
		requireEachOnce(t, got)
	})
}
