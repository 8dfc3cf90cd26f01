package serialgc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// A Count is a number of objects and the bytes that they take.
type Count struct{ Objects, Bytes int64 }

func (c *Count) add(other Count) { c.Objects, c.Bytes = c.Objects+other.Objects, c.Bytes+other.Bytes }

// A TypeCount counts the live objects of one type.
type TypeCount struct {
	Type string
	// Tenured includes the objects of a shared base.
	Total, Eden, Survivor, Tenured Count
}

// A Histogram counts a heap's live objects by type, the most bytes first.
type Histogram []TypeCount

// Histogram counts the live objects where they are, without moving any. It stops
// the world. It may collect.
func (m *Mutator) Histogram() (h Histogram) {
	m.mayCollect()
	m.core.Inspect(0, func(in heap.Inspection, _ heap.Addr) {
		rows := map[*object.Type]int{}
		in.Trace(func(e heap.Edge) bool {
			t := in.TypeOf(e.Target)
			i, ok := rows[t]
			if !ok {
				i, rows[t], h = len(h), len(h), append(h, TypeCount{Type: t.Name})
			}
			words, _, _ := in.Shape(e.Target)
			row, one := &h[i], Count{1, int64(words) * object.WordSize}
			row.Total.add(one)
			[...]*Count{&row.Eden, &row.Survivor, &row.Survivor, &row.Tenured, &row.Tenured}[m.core.Heap.PlaceOf(e.Target).Space].add(one)
			return true
		})
	})
	slices.SortFunc(h, func(a, b TypeCount) int {
		return cmp.Or(cmp.Compare(b.Total.Bytes, a.Total.Bytes), strings.Compare(a.Type, b.Type))
	})
	return h
}

// String returns the histogram as a table of bytes.
func (h Histogram) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "objects\tbytes\teden\tsurvivor\ttenured\t  type")
	for _, row := range h {
		fmt.Fprintf(table, "%d\t%d\t%d\t%d\t%d\t  %s\n",
			row.Total.Objects, row.Total.Bytes, row.Eden.Bytes, row.Survivor.Bytes, row.Tenured.Bytes, printable(row.Type))
	}
	_ = table.Flush() // a Builder does not fail
	return text.String()
}

// printable escapes what a terminal would act on. A script may have named the type.
func printable(name string) string {
	quoted := fmt.Sprintf("%q", name)
	return quoted[1 : len(quoted)-1]
}
