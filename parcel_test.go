package serialgc_test

import (
	"fmt"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
	"github.com/serialgc/serialgc/serialgctest"
)

// packed returns a parcel of what build makes, from a heap that has since been closed.
func packed[T any](t tester, flags string, build func(*mutator) serialgc.Ref[T]) (p serialgc.Parcel[T]) {
	t.Helper()
	h := newHeap(t, flags)
	do(t, h, func(m *mutator) { p = serialgc.Pack(m, build(m)) })
	succeed(t, h.Close())
	return p
}

// inEveryHeap runs f under both policies, with and without each stress mode.
func inEveryHeap(t *testing.T, f func(*testing.T, *mutator)) {
	underBothPolicies(t, roomy, func(t *testing.T, _ *serialgc.Heap, m *mutator) { f(t, m) })
	for _, policy := range []string{selfTuning, classic} {
		config, err := serialgc.ParseFlags(policy, "-Xmx4m")
		succeed(t, err)
		serialgctest.Run(t, config, func(t *testing.T, h *serialgc.Heap) {
			do(t, h, func(m *mutator) { f(t, m) })
		})
	}
}

// acrossHeaps checks copies of what build makes, as unpacked and after collections, both
// in the heap that it came from and in others.
func acrossHeaps[T any](t *testing.T, build func(*mutator) serialgc.Ref[T], check func(*testing.T, *mutator, serialgc.Ref[T])) {
	foreign := packed(t, smallest, build)
	inEveryHeap(t, func(t *testing.T, m *mutator) {
		for _, p := range []serialgc.Parcel[T]{foreign, serialgc.Pack(m, build(m))} {
			r := serialgc.Keep(m, p.Unpack(m))
			for _, step := range []func(){func() {}, m.CollectYoung, m.CollectFull} {
				step()
				succeed(t, m.Verify())
				check(t, m, r.Get(m))
			}
		}
	})
}

// bundle returns an array of the objects that are made for it.
func bundle(m *mutator, makers ...func() anyRef) serialgc.Ref[serialgc.Array[anyRef]] {
	all := serialgc.Keep(m, anyArray.New(m, len(makers)))
	for i, maker := range makers {
		anyArray.SetIn(m, all, i, maker())
	}
	return all.Pop(m)
}

func TestParcelKeepsSharingCyclesAndValuesThatAreNotReferences(t *testing.T) {
	values := serialgc.DefineValueArray()
	plain := []serialgc.Value{{}, serialgc.IntValue(5), serialgc.FloatValue(0.1), serialgc.ConstValue(1)}
	acrossHeaps(t, func(m *mutator) serialgc.Ref[serialgc.Array[serialgc.Value]] {
		all, n := serialgc.Keep(m, values.New(m, 8)), serialgc.Keep(m, newNode(m, 7))
		node.Next.SetIn(m, n, n.Get(m))
		for i, v := range plain {
			values.SetIn(m, all, i, v)
		}
		values.SetIn(m, all, 4, n.Get(m).Value())
		values.SetIn(m, all, 5, n.Pop(m).Value())
		values.SetIn(m, all, 6, all.Get(m).Value())
		values.SetIn(m, all, 7, serialgc.Strings.New(m, "text").Value())
		m.CollectYoung() // gives them an age
		return all.Pop(m)
	}, func(t *testing.T, m *mutator, all serialgc.Ref[serialgc.Array[serialgc.Value]]) {
		for i, v := range plain {
			equal(t, "a plain value is kept", serialgc.SameValue(m, values.Get(m, all, i), v), true)
		}
		n := node.Cast(m, values.Get(m, all, 4).Ref())
		equal(t, "value", node.Value.Get(m, n), 7)
		equal(t, "the node is its own next", serialgc.Same(m, n, node.Next.Get(m, n)), true)
		equal(t, "the node is shared", serialgc.Same(m, n, values.Get(m, all, 5).Ref()), true)
		equal(t, "the array holds itself", serialgc.Same(m, all, values.Get(m, all, 6).Ref()), true)
		equal(t, "string", serialgc.Strings.Get(m, serialgc.Strings.Cast(m, values.Get(m, all, 7).Ref())), "text")
	})
}

func TestParcelIsUntouchedByItsOriginalAndItsCopies(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		n := newNode(m, 1)
		hash, p := n.Hash(m), serialgc.Pack(m, n)
		equal(t, "size", p.Size(), node.Size())
		node.Value.Set(m, n, 2)
		for range 2 {
			n = p.Unpack(m)
			equal(t, "value", node.Value.Get(m, n), 1)
			equal(t, "hash", n.Hash(m), hash)
			node.Value.Set(m, n, 3)
		}
	})
}

func TestEmptyParcelHoldsNil(t *testing.T) {
	inEveryHeap(t, func(t *testing.T, m *mutator) {
		for _, p := range []serialgc.Parcel[Node]{{}, serialgc.Pack(m, nodeRef{})} {
			equal(t, "size", p.Size(), 0)
			equal(t, "it is nil", p.Unpack(m).IsNil(), true)
		}
	})
}

func TestPackRefusesAStaleRef(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		n := node.New(m)
		m.Safepoint()
		wantPanic(t, func() { serialgc.Pack(m, n) }, "stale")
	})
}

func TestDeepParcelFitsWhereEdenIsTooSmallAndFailsCleanlyWhereNothingIs(t *testing.T) {
	skipUnderRaceDetector(t)
	const size = 8 * mb
	p := packed(t, roomy, func(m *mutator) nodeRef { return newList(m, size).head.Get(m) })
	equal(t, "size", p.Size(), size/node.Size()*node.Size())
	underBothPolicies(t, "-Xmx16m -Xmn2m", func(t *testing.T, _ *serialgc.Heap, m *mutator) {
		l := list{serialgc.Keep(m, p.Unpack(m)), int64(size / node.Size())}
		l.check(t, m)
		wantError(t, try(m, func() { p.Unpack(m) }), serialgc.ErrOutOfMemory)
		l.check(t, m)
		l.head.Set(m, nodeRef{})
		l.head.Set(m, p.Unpack(m))
		makeGarbage(m, 4*mb)
		l.check(t, m)
	})
}

func TestParcelKeepsOnlyTheWeakKeysThatItReachesStrongly(t *testing.T) {
	weaks, phantoms, softs := serialgc.DefineWeak[Node](), serialgc.DefinePhantom[Node](), serialgc.DefineSoft[Node]()
	ephemerons, counts := serialgc.DefineEphemeron[Node, nodeRef](), serialgc.DefineEphemeron[Node, int64]()
	acrossHeaps(t, func(m *mutator) serialgc.Ref[serialgc.Array[anyRef]] {
		in, out := serialgc.Keep(m, newNode(m, 1)), serialgc.Keep(m, newNode(m, 2))
		return bundle(m,
			func() anyRef { return weaks.New(m, in.Get(m)).Any() },
			func() anyRef { return weaks.New(m, out.Get(m)).Any() },
			func() anyRef { return phantoms.New(m, in.Get(m)).Any() },
			func() anyRef { return phantoms.New(m, out.Get(m)).Any() },
			func() anyRef { return counts.New(m, in.Get(m), 9).Any() },
			func() anyRef { return counts.New(m, out.Get(m), 9).Any() },
			func() anyRef { return ephemerons.New(m, out.Get(m), out.Get(m)).Any() },
			func() anyRef { return softs.New(m, in.Get(m)).Any() })
	}, func(t *testing.T, m *mutator, all serialgc.Ref[serialgc.Array[anyRef]]) {
		at := func(i int) anyRef { return anyArray.Get(m, all, i) }
		in := softs.Get(m, softs.Cast(m, at(7)))
		equal(t, "the softly held value", node.Value.Get(m, in), 1)
		equal(t, "the inner weak key is kept", serialgc.Same(m, weaks.Get(m, weaks.Cast(m, at(0))), in), true)
		equal(t, "the outer weak key is cleared", weaks.IsCleared(m, weaks.Cast(m, at(1))), true)
		equal(t, "the inner phantom is cleared", phantoms.IsCleared(m, phantoms.Cast(m, at(2))), false)
		equal(t, "the outer phantom is cleared", phantoms.IsCleared(m, phantoms.Cast(m, at(3))), true)
		equal(t, "the inner key's value", counts.Value(m, counts.Cast(m, at(4))), 9)
		equal(t, "the outer key's value", counts.Value(m, counts.Cast(m, at(5))), 0)
		equal(t, "a value that is its own key is cleared", ephemerons.Value(m, ephemerons.Cast(m, at(6))).IsNil(), true)
	})
}

func TestUnpackedSoftReferenceCountsAsJustUsed(t *testing.T) {
	softs := serialgc.DefineSoft[Node]()
	p := packed(t, smallest, func(m *mutator) serialgc.Ref[serialgc.Soft[Node]] { return softs.New(m, node.New(m)) })
	inHeap(t, smallest+" -XX:SoftRefLRUPolicyMSPerMB=0", func(_ *serialgc.Heap, m *mutator) {
		m.Blocking(func() { time.Sleep(5 * time.Millisecond) })
		m.CollectFull() // sets this heap's clock ahead of the parcel's
		s := serialgc.Keep(m, p.Unpack(m))
		m.CollectFull()
		equal(t, "it is cleared", softs.IsCleared(m, s.Get(m)), false)
	})
}

// The chain is met from its far end, which would take repeated passes quadratic time.
func TestParcelFollowsALongChainOfEphemerons(t *testing.T) {
	const length = 100_000
	ephemerons := serialgc.DefineEphemeron[Node, nodeRef]()
	p := packed(t, roomy, func(m *mutator) serialgc.Ref[serialgc.Array[anyRef]] {
		all, value := serialgc.Keep(m, anyArray.New(m, length+1)), serialgc.Keep(m, newNode(m, 0))
		for i := range length {
			key := newNode(m, int64(i+1))
			e := ephemerons.New(m, key, value.Get(m))
			anyArray.SetIn(m, all, i, e.Any())
			value.Set(m, ephemerons.Key(m, e))
		}
		anyArray.SetIn(m, all, length, value.Get(m).Any())
		return all.Get(m)
	})
	inHeap(t, roomy, func(_ *serialgc.Heap, m *mutator) {
		all := p.Unpack(m)
		for i := range length {
			equal(t, "value", node.Value.Get(m, ephemerons.Value(m, ephemerons.Cast(m, anyArray.Get(m, all, i)))), int64(i))
		}
	})
}

func TestParcelSharesGoValuesAndLeavesCleanersAndChargesBehind(t *testing.T) {
	handles, shared := serialgc.DefineHandle[*int](), new(int)
	acrossHeaps(t, func(m *mutator) serialgc.Ref[serialgc.Handle[*int]] {
		serialgc.Keep(m, handles.New(m, nil)) // so that places in the table differ
		return handles.New(m, shared)
	}, func(t *testing.T, m *mutator, h serialgc.Ref[serialgc.Handle[*int]]) {
		equal(t, "Go value", handles.Get(m, h), shared)
	})

	inHeap(t, roomy, func(_ *serialgc.Heap, m *mutator) {
		h, cleaned := serialgc.Keep(m, handles.New(m, shared)), make(chan bool, 100)
		serialgc.AddCleaner(m, h.Get(m), func(*mutator) error { cleaned <- true; return nil })
		serialgc.Charge(m, h.Get(m), 4*mb)
		p, scope := serialgc.Pack(m, h.Get(m)), m.Open()
		for range 10 { // would pass the limit if each were charged
			serialgc.Keep(m, p.Unpack(m))
		}
		scope.Close()
		m.CollectFull()
		m.AwaitCleaners()
		equal(t, "cleaners run", len(cleaned), 0)
	})
}

// defineRecord defines a type with a Ref[T] and some numbers.
func defineRecord[T any](t *testing.T, h *serialgc.Heap, name string, numbers int) *serialgc.DynamicType {
	members := []serialgc.Member{serialgc.MemberOf[serialgc.Ref[T]]("link")}
	for i := range numbers {
		members = append(members, serialgc.MemberOf[int64](strconv.Itoa(i)))
	}
	record, err := h.DefineType(name, members...)
	succeed(t, err)
	return record
}

func TestParcelFindsOrDefinesRunTimeTypes(t *testing.T) {
	for _, numbers := range []int{1, 100} {
		t.Run(fmt.Sprint(numbers, " numbers"), func(t *testing.T) {
			link := func(record *serialgc.DynamicType) serialgc.DynamicField[nodeRef] {
				field, err := serialgc.FieldOf[nodeRef](record, "link")
				succeed(t, err)
				return field
			}
			var p serialgc.Parcel[serialgc.Object]
			inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
				defineRecord[Node](t, h, "Record", numbers)
				record := defineRecord[Node](t, h, "Record", numbers)
				o := serialgc.Keep(m, record.New(m))
				link(record).SetIn(m, o, newNode(m, 7))
				p = serialgc.Pack(m, o.Get(m))
				equal(t, "it keeps its own type", record.Is(m, p.Unpack(m).Any()), true)
			})
			inEveryHeap(t, func(t *testing.T, m *mutator) {
				defineRecord[Node](t, m.Heap(), "Other", numbers)
				defineRecord[serialgc.String](t, m.Heap(), "Record", numbers)
				record := defineRecord[Node](t, m.Heap(), "Record", numbers)
				equal(t, "value", node.Value.Get(m, link(record).Get(m, p.Unpack(m))), 7)
			})
			inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
				for range serialgc.MaxDynamicTypes + 1 { // all share one new type
					equal(t, "name", p.Unpack(m).TypeName(m), "Record")
				}
				onward := serialgc.Pack(m, p.Unpack(m))
				inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
					record := defineRecord[Node](t, h, "Record", numbers)
					equal(t, "value in a third heap", node.Value.Get(m, link(record).Get(m, onward.Unpack(m))), 7)
				})
			})
			inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
				for range serialgc.MaxDynamicTypes {
					defineRecord[Node](t, h, "Other", 0)
				}
				wantError(t, try(m, func() { p.Unpack(m) }), serialgc.ErrOutOfMemory, "Record", "types")
			})
		})
	}
}

func TestCollectionsWorkAfterPassingThroughAParcel(t *testing.T) {
	const length = 30
	lists, weakMaps := collections.DefineList[anyRef](), collections.DefineWeakMap[serialgc.Any, int]()
	maps := collections.DefineMap[anyRef, int]()
	acrossHeaps(t, func(m *mutator) serialgc.Ref[serialgc.Array[anyRef]] {
		keys, strong, weak := serialgc.Keep(m, lists.New(m)), serialgc.Keep(m, maps.New(m)), serialgc.Keep(m, weakMaps.New(m))
		for i := range length {
			if i%2 == 0 {
				lists.AppendIn(m, keys, node.New(m).Any())
			} else {
				lists.AppendIn(m, keys, serialgc.Strings.New(m, fmt.Sprintf("%*d", i, i)).Any())
			}
			maps.PutIn(m, strong, lists.Get(m, keys.Get(m), i), i)
			weakMaps.PutIn(m, weak, lists.Get(m, keys.Get(m), i), i)
			weakMaps.PutIn(m, weak, serialgc.Keep(m, node.New(m)).Get(m).Any(), -1) // alive, but not in the parcel
		}
		return bundle(m, func() anyRef { return keys.Get(m).Any() },
			func() anyRef { return strong.Get(m).Any() }, func() anyRef { return weak.Get(m).Any() })
	}, func(t *testing.T, m *mutator, all serialgc.Ref[serialgc.Array[anyRef]]) {
		keys, strong, weak := lists.Cast(m, anyArray.Get(m, all, 0)), maps.Cast(m, anyArray.Get(m, all, 1)), weakMaps.Cast(m, anyArray.Get(m, all, 2))
		equal(t, "lengths", [...]int{lists.Len(m, keys), maps.Len(m, strong), weakMaps.Len(m, weak)}, [...]int{length, length, length})
		for i := range length {
			equal(t, "entry of the map", fmt.Sprint(maps.Get(m, strong, lists.Get(m, keys, i))), fmt.Sprint(i, true))
			equal(t, "entry of the weak map", fmt.Sprint(weakMaps.Get(m, weak, lists.Get(m, keys, i))), fmt.Sprint(i, true))
		}
	})
}

func TestGoroutinesPassParcelsInOppositeDirections(t *testing.T) {
	const rounds = 300
	common := packed(t, smallest, func(m *mutator) nodeRef { return newNode(m, 0) })
	mail := [...]chan serialgc.Parcel[Node]{make(chan serialgc.Parcel[Node], 1), make(chan serialgc.Parcel[Node], 1)}
	var group sync.WaitGroup
	for side, policy := range []string{selfTuning, classic} {
		h := newHeap(t, smallest+" -XX:+ScavengeALot "+policy)
		group.Go(func() {
			err := h.Do(func(m *mutator) error {
				l := list{serialgc.Keep(m, common.Unpack(m)), 1}
				for range rounds {
					l.grow(m, node.Size())
					p := serialgc.Pack(m, l.head.Get(m))
					m.Blocking(func() {
						mail[1-side] <- p
						p = <-mail[side]
					})
					l.head.Set(m, p.Unpack(m))
				}
				sum := int64(0)
				for n := l.head.Get(m); !n.IsNil(); n = node.Next.Get(m, n) {
					sum += node.Value.Get(m, n)
				}
				if want := int64(rounds * (rounds + 1) / 2); sum != want {
					return fmt.Errorf("the list adds up to %d, want %d", sum, want)
				}
				return m.Verify()
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func BenchmarkParcel(b *testing.B) {
	inHeap(b, "-Xmx64m", func(_ *serialgc.Heap, m *mutator) {
		l := newList(m, mb)
		p := serialgc.Pack(m, l.head.Get(m))
		for name, step := range map[string]func(){"Pack": func() { serialgc.Pack(m, l.head.Get(m)) }, "Unpack": func() { p.Unpack(m) }} {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					step()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(l.length), "ns/object")
			})
		}
	})
}
