//go:build !race

package collections

import (
	"errors"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/serialgc/serialgc"
)

// survive runs f, which may panic only with ErrMisuse, and drops its roots.
func survive(t *testing.T, m *serialgc.Mutator, f func()) {
	defer m.Open().Close()
	defer func() {
		got := recover()
		if err, _ := got.(error); got != nil && !errors.Is(err, serialgc.ErrMisuse) {
			t.Errorf("got the panic %v, want none or an ErrMisuse", got)
		}
	}()
	f()
}

// race has two goroutines take steps on one collection after another without a lock.
// The heap is verified before each collection, which would hide or spread any damage.
func race[T any](t *testing.T, create func(*serialgc.Mutator) serialgc.Ref[T], step func(m *serialgc.Mutator, r serialgc.Root[T], op, n int)) {
	config := serialgc.Config{MaxHeapSize: 16 << 20, NewSize: 256 << 10, MaxNewSize: 256 << 10, VerifyBeforeGC: true}
	inHeapOf(t, config, func(m *serialgc.Mutator, heap *serialgc.Heap) {
		for range 60 {
			shared := serialgc.Persist(m, create(m))
			m.Blocking(func() {
				var group sync.WaitGroup
				for range 2 {
					group.Go(func() {
						err := heap.Do(func(m *serialgc.Mutator) error {
							r := serialgc.Keep(m, shared.Get(m))
							for range 4000 {
								survive(t, m, func() { step(m, r, rand.IntN(1000), rand.IntN(2000)) })
							}
							return nil
						})
						if err != nil {
							t.Error(err)
						}
					})
				}
				group.Wait()
			})
			shared.Release(m)
			m.CollectFull()
		}
	})
}

func TestRaceOnAListLeavesTheHeapSound(t *testing.T) {
	race(t, textList.New, func(m *serialgc.Mutator, l serialgc.Root[List[text]], op, n int) {
		i := n % max(textList.Len(m, l.Get(m)), 1)
		switch {
		case op < 400:
			textList.AppendIn(m, l, textCodec.encode(m, n))
		case op < 600:
			textList.InsertIn(m, l, i, textCodec.encode(m, n))
		case op < 700:
			textList.SetIn(m, l, i, textCodec.encode(m, n))
		case op < 900:
			textList.Remove(m, l.Get(m), i)
		case op < 999:
			textList.Pop(m, l.Get(m))
		default:
			textList.Truncate(m, l.Get(m), i)
		}
	})
}

func TestRacingAppendsAndStoresStayWithinTheList(t *testing.T) {
	race(t, numberList.New, func(m *serialgc.Mutator, l serialgc.Root[List[int64]], _, n int) {
		numberList.AppendIn(m, l, int64(n))
		bystander := serialgc.Keep(m, textCodec.encode(m, n))
		numberList.SetIn(m, l, numberList.Len(m, l.Get(m))-1, -1)
		if got := textCodec.decode(m, bystander.Get(m)); got != n {
			t.Errorf("another object holds %d, want %d", got, n)
		}
	})
}

func TestRaceOnAMapLeavesTheHeapSound(t *testing.T) {
	race(t, textMap.New, func(m *serialgc.Mutator, r serialgc.Root[Map[text, text]], op, n int) {
		switch key := textCodec.encode(m, n); {
		case op < 700:
			textMap.PutIn(m, r, key, key)
		case op < 990:
			textMap.DeleteIn(m, r, key)
		case op < 999:
			for key := range textMap.All(m, r) {
				textMap.GetIn(m, r, key)
			}
		default:
			textMap.Clear(m, r.Get(m))
		}
	})
}

func TestRaceOnAWeakMapLeavesTheHeapSound(t *testing.T) {
	race(t, weakValues.New, func(m *serialgc.Mutator, r serialgc.Root[WeakMap[serialgc.String, serialgc.Value]], op, n int) {
		switch key := textCodec.encode(m, n); {
		case op < 700:
			weakValues.PutIn(m, r, key, key.Value())
		case op < 995:
			for key := range weakValues.All(m, r) {
				weakValues.Delete(m, r.Get(m), key)
				break
			}
		case op < 999:
			weakValues.Len(m, r.Get(m))
		default:
			weakValues.Clear(m, r.Get(m))
		}
	})
}
