package main

import (
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"
)

const barWidth = 72

// A segment is a stretch of the heap, and the character that draws it.
type segment struct {
	mark string
	size int64
}

// drawSizes draws the spaces in the order of their addresses in a heap of ours.
func drawSizes(out io.Writer, s sizesResult) {
	eden, from, to, tenured := segment{"E", s.Eden}, segment{"0", s.Survivor}, segment{"1", s.Survivor}, segment{"T", s.Tenured}
	if s.InitialHeap == s.MaxHeap {
		drawBar(out, "At the start, and fixed", tenured, eden, from, to)
	} else {
		drawBar(out, "At the start", tenured, eden, from, to)
		drawBar(out, "Reserved, with dots for the room to grow",
			tenured, segment{".", s.TenuredMax - s.Tenured}, eden, from, to, segment{".", s.YoungMax - s.Young})
	}

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	row := func(name string, sizes ...int64) {
		fmt.Fprintf(table, "%-12s\t", name)
		for _, size := range sizes {
			fmt.Fprintf(table, "%dK\t%s\t", size>>10, roundSize(size))
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintf(table, "\tinitial\t\treserved\t\n")
	row("  heap", s.InitialHeap, s.MaxHeap)
	row("T tenured", s.Tenured, s.TenuredMax)
	row("  young", s.Young, s.YoungMax)
	row("E   eden", s.Eden)
	row("0   survivor", s.Survivor)
	row("1   survivor", s.Survivor)
	_ = table.Flush() // execute reports a failure to write
}

// drawBar draws the segments to scale. Each is rounded by itself, so that equal
// sizes look equal and none vanishes; the largest absorbs the difference.
func drawBar(out io.Writer, title string, segments ...segment) {
	var total int64
	largest := 0
	for i, s := range segments {
		total += s.size
		if s.size > segments[largest].size {
			largest = i
		}
	}
	cell := float64(total) / barWidth
	widths, spare, note := make([]int, len(segments)), barWidth, ""
	for i, s := range segments {
		widths[i] = int(math.Round(float64(s.size) / cell))
		if widths[i] == 0 && s.size > 0 {
			widths[i], note = 1, "; smaller spaces still get one"
		}
		spare -= widths[i]
	}
	widths[largest] += spare

	fmt.Fprintf(out, "%s: %s\n  |", title, roundSize(total))
	for i, s := range segments {
		fmt.Fprint(out, strings.Repeat(s.mark, widths[i]))
	}
	fmt.Fprintf(out, "|\n  one character is %s%s\n\n", roundSize(int64(cell)), note)
}
