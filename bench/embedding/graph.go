//go:build linux

package main

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"strconv"

	"github.com/serialgc/serialgc"
)

// The snapshot figures use a bill of materials: an array of items, each with a name and
// a list of parts. One part in four refers to an item anywhere before its own.
type (
	item struct {
		serialgc.Type[item]
		Name  serialgc.RefField[item, serialgc.String]
		Parts serialgc.RefField[item, part]
		Price serialgc.Field[item, int64]
	}
	part struct {
		serialgc.Type[part]
		Next   serialgc.RefField[part, part]
		Source serialgc.RefField[part, item]
		Amount serialgc.Field[part, int64]
	}
	itemTable = serialgc.Array[serialgc.Ref[item]]
)

var (
	items      = serialgc.Define[item]()
	parts      = serialgc.Define[part]()
	itemTables = serialgc.DefineRefArray[item]()
)

// An itemRecord is an item in Go's heap. Gob cannot keep shared pointers, so sources are indexes.
type (
	itemRecord struct {
		Name  string
		Parts []partRecord
		Price int64
	}
	partRecord struct {
		Source int32 // the index plus one, or zero for none
		Amount int64
	}
)

const (
	baseGlobal = "base"
	meanParts  = 3
)

func itemName(i int) string { return "item-" + strconv.Itoa(10_000_000+i) }

// itemsIn returns the number of items that take about the given bytes of a heap.
func itemsIn(bytes int) int {
	slot := (itemTables.Size(kb) - itemTables.Size(0)) / kb
	return bytes / (slot + items.Size() + serialgc.Strings.Size(len(itemName(0))) + meanParts*parts.Size())
}

// records yields the same n items each time.
func records(n int) iter.Seq[itemRecord] {
	return func(yield func(itemRecord) bool) {
		random := rand.New(rand.NewPCG(1, 1))
		for i := range n {
			r := itemRecord{itemName(i), make([]partRecord, 1+random.IntN(2*meanParts-1)), random.Int64N(100_000)}
			for j := range r.Parts {
				r.Parts[j].Amount = 1 + random.Int64N(100)
				if i > 0 && random.IntN(4) == 0 {
					r.Parts[j].Source = int32(1 + random.IntN(i))
				}
			}
			if !yield(r) {
				return
			}
		}
	}
}

// addGraph builds n items under a global, and collects.
func addGraph(h *serialgc.Heap, global string, n int) {
	do(h, func(m *serialgc.Mutator) {
		table, i := serialgc.Keep(m, itemTables.New(m, n)), 0
		for r := range records(n) {
			m.Reserve(items.Size() + serialgc.Strings.Size(len(r.Name)) + len(r.Parts)*parts.Size())
			it := items.Take(m)
			items.Name.Set(m, it, serialgc.Strings.Take(m, r.Name))
			items.Price.Set(m, it, r.Price)
			for _, pr := range r.Parts {
				p := parts.Take(m)
				parts.Amount.Set(m, p, pr.Amount)
				if pr.Source != 0 {
					parts.Source.Set(m, p, itemTables.Get(m, table.Get(m), int(pr.Source-1)))
				}
				parts.Next.Set(m, p, items.Parts.Get(m, it))
				items.Parts.Set(m, it, p)
			}
			itemTables.SetIn(m, table, i, it)
			i++
		}
		m.SetGlobal(global, table.Get(m).Any())
		m.CollectFull()
	})
}

// graphConfig gives room for a graph of the given size, and for changing it.
func graphConfig(bytes int) serialgc.Config { return serialgc.Config{MaxHeapSize: 4 * int64(bytes)} }

func graphHeap(bytes int) *serialgc.Heap {
	h := must(serialgc.New(graphConfig(bytes)))
	addGraph(h, baseGlobal, itemsIn(bytes))
	return h
}

func graphSnapshot(bytes int) *serialgc.Snapshot {
	h := graphHeap(bytes)
	defer func() { check(h.Close()) }()
	return must(h.Snapshot())
}

func baseTable(m *serialgc.Mutator) serialgc.Ref[itemTable] {
	return itemTables.Cast(m, m.Global(baseGlobal))
}

// query sums the base's items from one index up to another, reading every object of theirs.
func query(h *serialgc.Heap, from, to int) (sum int64) {
	do(h, func(m *serialgc.Mutator) {
		table := baseTable(m)
		for i := from; i < to; i++ {
			it := itemTables.Get(m, table, i)
			sum += items.Price.Get(m, it) + int64(serialgc.Strings.Len(m, items.Name.Get(m, it)))
			for p := items.Parts.Get(m, it); !p.IsNil(); p = parts.Next.Get(m, p) {
				sum += parts.Amount.Get(m, p)
				if source := parts.Source.Get(m, p); !source.IsNil() {
					sum += items.Price.Get(m, source)
				}
			}
		}
	})
	return sum
}

// queryRecords is query for the graph in Go's heap.
func queryRecords(all []itemRecord, from, to int) (sum int64) {
	for _, r := range all[from:to] {
		sum += r.Price + int64(len(r.Name))
		for _, p := range r.Parts {
			sum += p.Amount
			if p.Source != 0 {
				sum += all[p.Source-1].Price
			}
		}
	}
	return sum
}

// update gives a new price and new parts to count items, drawn from the base's first n.
func update(h *serialgc.Heap, seed uint64, count, n int) {
	random := rand.New(rand.NewPCG(seed, 2))
	do(h, func(m *serialgc.Mutator) {
		table := serialgc.Keep(m, baseTable(m))
		for range count {
			m.Reserve(meanParts * parts.Size())
			var list serialgc.Ref[part]
			for range meanParts {
				p := parts.Take(m)
				parts.Amount.Set(m, p, 1+random.Int64N(100))
				if random.IntN(4) == 0 {
					parts.Source.Set(m, p, itemTables.Get(m, table.Get(m), random.IntN(n)))
				}
				parts.Next.Set(m, p, list)
				list = p
			}
			it := itemTables.Get(m, table.Get(m), random.IntN(n))
			items.Parts.Set(m, it, list)
			items.Price.Set(m, it, random.Int64N(100_000))
		}
	})
}

func checkAnswer(got, want int64) {
	if got != want {
		check(fmt.Errorf("a query gave %d, and %d on another copy of the graph", got, want))
	}
}
