package main

import (
	"math"
	"slices"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// A mean sums up the rows that have a ratio. Its Spread has the geometric means
// of their medians and of each end. The rest shows whether that rests on outliers.
type mean struct {
	harness.Spread
	Rows      int     `json:"rows"`
	MedianRow float64 `json:"median_row"`
	WorstRow  float64 `json:"worst_row"`
	WorstAt   string  `json:"worst_at"`
}

// mean returns nil if no cell has a ratio.
func (k comparison) mean(cells []cell) *mean {
	var m mean
	var medians, lows, highs []float64
	for _, c := range cells {
		r := k.ratio(c)
		if r == nil {
			continue
		}
		if m.Rows++; m.Rows == 1 || k.worse(r.Median, m.WorstRow) {
			m.WorstRow, m.WorstAt = r.Median, c.place()
		}
		medians, lows, highs = append(medians, r.Median), append(lows, r.Min), append(highs, r.Max)
	}
	if m.Rows == 0 {
		return nil
	}
	m.Spread = harness.Spread{Median: geometricMean(medians), Min: geometricMean(lows), Max: geometricMean(highs)}
	m.MedianRow = harness.Median(medians)
	return &m
}

func geometricMean(values []float64) float64 {
	product := 1.0
	for _, value := range values {
		product *= value
	}
	return math.Pow(product, 1/float64(len(values)))
}

// where returns the cells for which keep holds.
func where(cells []cell, keep func(cell) bool) []cell {
	return slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return !keep(c) })
}

func inHeap(cells []cell, heap heapClass) []cell {
	return where(cells, func(c cell) bool { return c.Heap == heap })
}
