package serialgc_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

// A vastHeap lies at high addresses, above a base that it does not use.
type vastHeap struct {
	base  int64
	flags string
}

const (
	gb = 1 << 30
	// heapAtTop is the size of a self-tuning heap whose last word has the greatest address.
	heapAtTop = 4*mb - 64*kb
)

var atTheTop = vastHeap{32*gb - 4*mb, "-Xms4m -Xmx4m"}

// inVastHeap is inHeap for a heap that the system may refuse. Only the pages that
// are touched use memory.
func inVastHeap(t *testing.T, v vastHeap, f func(*serialgc.Heap, *mutator)) {
	config, err := serialgc.ParseFlags(strings.Fields(v.flags + " -XX:+VerifyAfterGC -XX:+ZapUnusedHeapArea")...)
	succeed(t, err)
	h, err := serialgc.NewAbove(v.base, config)
	if err != nil {
		t.Skipf("the system refuses this heap: %v", err)
	}
	t.Cleanup(func() { succeed(t, h.Close()) })
	do(t, h, func(m *mutator) { f(h, m) })
}

// A shelf is a rooted object, seen as so many places for a node.
type shelf struct {
	length int
	set    func(i int, n nodeRef)
	get    func(i int) nodeRef
}

func narrowShelf(m *mutator, length int) shelf {
	root := serialgc.Keep(m, nodeArray.New(m, length))
	return shelf{
		length,
		func(i int, n nodeRef) { nodeArray.SetIn(m, root, i, n) },
		func(i int) nodeRef { return nodeArray.Get(m, root.Get(m), i) },
	}
}

func wideShelf(m *mutator, length int) shelf {
	root := serialgc.Keep(m, valueArray.New(m, length))
	return shelf{
		length,
		func(i int, n nodeRef) { valueArray.SetIn(m, root, i, n.Value()) },
		func(i int) nodeRef { return node.Cast(m, valueArray.Get(m, root.Get(m), i).Ref()) },
	}
}

// holdsThrough puts a new node in each of the places, and requires them after collect.
func (s shelf) holdsThrough(t *testing.T, m *mutator, collect func(), places ...int) {
	t.Helper()
	for _, i := range places {
		s.set(i, newNode(m, int64(i)))
	}
	collect()
	for _, i := range places {
		equal(t, "the node's value", node.Value.Get(m, s.get(i)), int64(i))
	}
}

func TestCardsWideSlotsAndWeakObjectsWorkAtHighAddresses(t *testing.T) {
	const small = "-Xms8m -Xmx8m -Xmn1m -XX:MarkSweepDeadRatio=0 -XX:MaxTenuringThreshold=1"
	for name, v := range map[string]vastHeap{
		"tenured across 4 GB":  {4*gb - mb, small},
		"tenured across 16 GB": {16*gb - mb, small},
		"survivors at the top": {32*gb - 8*mb, small},
		"survivors past 24 GB": {0, "-Xms32g -Xmx32g -Xmn31g -XX:MaxTenuringThreshold=1"},
	} {
		t.Run(name, func(t *testing.T) {
			inVastHeap(t, v, func(h *serialgc.Heap, m *mutator) {
				gap := keepBytes(m, kb)
				m.CollectFull()
				shelves := []shelf{narrowShelf(m, 300_000), wideShelf(m, 150_000)}
				l, doomed := newList(m, 50*kb), serialgc.Keep(m, node.New(m))
				live, dead := serialgc.Keep(m, weakNode.New(m, l.head.Get(m))), serialgc.Keep(m, weakNode.New(m, doomed.Get(m)))
				for i, collect := range []func(){m.CollectYoung, m.CollectYoung, m.CollectFull, m.CollectYoung, m.CollectFull} {
					for _, s := range shelves {
						s.holdsThrough(t, m, collect, 0, s.length/2, s.length-1)
					}
					l.check(t, m)
					equal(t, "the weak reference follows", serialgc.Same(m, weakNode.Get(m, live.Get(m)), l.head.Get(m)), true)
					equal(t, "the other is cleared", weakNode.IsCleared(m, dead.Get(m)), i == 4)
					if i == 2 {
						gap.Set(m, serialgc.Ref[serialgc.Array[byte]]{})
						doomed.Set(m, nodeRef{})
					}
				}
				equal(t, "full collections, so none replaced a young one", h.Stats().FullCollections, 5)
			})
		})
	}
}

func TestSlotInTheLastWordOfTheLargestHeapIsTraced(t *testing.T) {
	for name, fill := range map[string]func(*mutator) shelf{
		"narrow": func(m *mutator) shelf { return narrowShelf(m, (heapAtTop-node.Size()-12)/4) },
		"wide":   func(m *mutator) shelf { return wideShelf(m, (heapAtTop-node.Size()-16)/8) },
	} {
		t.Run(name, func(t *testing.T) {
			inVastHeap(t, atTheTop, func(h *serialgc.Heap, m *mutator) {
				first := serialgc.Keep(m, newNode(m, 7))
				m.CollectFull()
				s := fill(m)
				s.set(s.length-1, first.Get(m))
				first.Set(m, nodeRef{})
				m.CollectFull()
				equal(t, "bytes in tenured", h.Stats().Tenured.Used, heapAtTop)
				equal(t, "the node's value", node.Value.Get(m, s.get(s.length-1)), 7)
			})
		})
	}
}

func TestObjectThatEndsAtTheLastWordArrivesStaysAndLeaves(t *testing.T) {
	for name, create := range map[string]func(*mutator) anyRef{
		"empty":       func(m *mutator) anyRef { return empty.New(m).Any() },
		"empty array": func(m *mutator) anyRef { return valueArray.New(m, 0).Any() },
		"node":        func(m *mutator) anyRef { return node.New(m).Any() },
		"cell":        func(m *mutator) anyRef { return cell.New(m).Any() },
		"weak":        func(m *mutator) anyRef { return weakNode.New(m, nodeRef{}).Any() },
		"handle":      func(m *mutator) anyRef { return intHandle.New(m, nil).Any() },
	} {
		t.Run(name, func(t *testing.T) {
			inVastHeap(t, atTheTop, func(h *serialgc.Heap, m *mutator) {
				size := create(m).Locate(m).Size
				m.CollectFull()
				rest := keepBytes(m, heapAtTop-int(size))
				last := serialgc.Keep(m, create(m))
				hash, inValue := last.Get(m).Hash(m), serialgc.KeepValue(m, last.Get(m).Value())
				persistent := serialgc.Persist(m, last.Get(m))
				check := func(used int64) {
					t.Helper()
					equal(t, "the object's end", last.Get(m).Locate(m).Offset+size, used)
					equal(t, "bytes in tenured", h.Stats().Tenured.Used, used)
					equal(t, "hashes", [...]uint32{last.Get(m).Hash(m), inValue.Get(m).Ref().Hash(m), persistent.Get(m).Hash(m)}, [...]uint32{hash, hash, hash})
				}
				for _, collect := range []func(){m.CollectYoung, m.CollectFull} {
					collect()
					check(heapAtTop)
				}
				rest.Set(m, serialgc.Ref[serialgc.Array[byte]]{})
				m.CollectFull()
				check(size)
			})
		})
	}
}

func TestLengthsWhoseSizesOverflowAreRefused(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		// In 32 or 64 bits, each of these wraps to a small size for some element.
		for _, n := range []int{1 << 29, 1 << 30, 1<<32 - 1, 1<<32 + 1, 1 << 35, 1<<61 - 1, 1<<61 + 1, 1<<62 + 1, math.MaxInt} {
			refusesLength(t, m, byteArray.ArrayType, n)
			refusesLength(t, m, nodeArray.ArrayType, n)
			refusesLength(t, m, valueArray.ArrayType, n)
		}
	})
}

func refusesLength[E any](t *testing.T, m *mutator, array serialgc.ArrayType[E], n int) {
	m.Reserve(kb)
	wantPanic(t, func() { array.Take(m, n) }, "more room than is reserved")
	wantPanic(t, func() { array.Take(m, -n) }, "negative")
	wantError(t, try(m, func() { array.New(m, n) }), serialgc.ErrOutOfMemory)
	wantError(t, try(m, func() { m.Reserve(array.Size(n)) }), serialgc.ErrOutOfMemory)
}

func TestEmptyObjectsAndArraysKeepTheirIdentities(t *testing.T) {
	inHeap(t, smallest+" -XX:+VerifyAfterGC -XX:+ZapUnusedHeapArea -XX:+PromotionFailureALot -XX:PromotionFailureALotInterval=3", func(_ *serialgc.Heap, m *mutator) {
		var roots []serialgc.Root[serialgc.Any]
		var hashes []uint32
		for _, collect := range []func(){m.CollectYoung, m.CollectYoung, m.CollectYoung, m.CollectFull} {
			for range 300 {
				m.Reserve(kb)
				empty.Take(m)
				for _, r := range []anyRef{empty.Take(m).Any(), nodeArray.Take(m, 0).Any(), valueArray.Take(m, 0).Any(), serialgc.Strings.Take(m, "").Any()} {
					roots, hashes = append(roots, serialgc.Keep(m, r)), append(hashes, r.Hash(m))
				}
			}
			collect()
			for i, root := range roots {
				equal(t, "hash", root.Get(m).Hash(m), hashes[i])
			}
		}
		a := valueArray.Cast(m, roots[2].Get(m))
		valueArray.Copy(m, a, 0, a, 0, 0)
		valueArray.Clear(m, a, 0, 0)
		wantPanic(t, func() { valueArray.Get(m, a, 0) }, "out of range for length 0")
	})
}

// A card, and a block of the mark bitmap, is 512 bytes.
func TestObjectsStraddleCardsAndBlocksAtEveryOffset(t *testing.T) {
	for _, newShelf := range []func(*mutator, int) shelf{narrowShelf, wideShelf} {
		inHeap(t, roomy+" -XX:+VerifyAfterGC -XX:+ZapUnusedHeapArea -XX:MarkSweepDeadRatio=0", func(_ *serialgc.Heap, m *mutator) {
			for offset := 16; offset < 16+512; offset += 8 {
				for _, length := range []int{3, 62, 125, 300, 9000} {
					scope, gap := m.Open(), keepBytes(m, offset)
					m.CollectFull()
					s := newShelf(m, length)
					m.CollectFull()
					for _, i := range []int{0, length / 2, length - 1} {
						s.holdsThrough(t, m, m.CollectYoung, i)
					}
					gap.Set(m, serialgc.Ref[serialgc.Array[byte]]{})
					s.holdsThrough(t, m, m.CollectFull, 0, length-1)
					scope.Close()
				}
			}
		})
	}
}

func TestNoNewObjectShowsOldBytesAsTheHeapGrowsShrinksAndFails(t *testing.T) {
	for _, flags := range []string{
		"", "-XX:+ZapUnusedHeapArea", "-XX:PretenureSizeThreshold=1k", "-XX:+KeepYoungOnFullGC",
		"-XX:+ScavengeALot -XX:ScavengeALotInterval=7 -XX:+PromotionFailureALot -XX:PromotionFailureALotCount=3",
	} {
		inHeap(t, "-Xms2m -Xmx6m -XX:-ShrinkHeapInSteps "+flags, func(_ *serialgc.Heap, m *mutator) {
			for round := range 4 {
				wantError(t, try(m, func() {
					for i := round; ; i++ {
						length, reserved := []int{1, 13, 8*kb - 12, 8 * kb, 70 * kb, 500, 700 * kb}[i%7], i%3 == 0
						if reserved {
							m.Reserve(byteArray.Size(length))
						}
						a := newArray(m, byteArray.ArrayType, length, reserved)
						equal(t, fmt.Sprint(flags, ": the first old byte"), slices.IndexFunc(byteArray.UnsafeSlice(m, a), func(b byte) bool { return b != 0 }), -1)
						if byteArray.Write(m, a, 0, slices.Repeat([]byte{0xff}, length)); i%2 == 0 {
							serialgc.Keep(m, a)
						}
					}
				}), serialgc.ErrOutOfMemory)
				m.CollectFull()
			}
		})
	}
}
