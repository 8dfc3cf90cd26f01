package main

import (
	"slices"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// A figure is something measured in a run. Its value is its key in JSON.
type figure string

const (
	youngCount   figure = "young_pauses"
	fullCount    figure = "full_pauses"
	youngPause   figure = "young_pause_ms"
	fullPause    figure = "full_pause_ms"
	longestPause figure = "longest_pause_ms"
	wallTime     figure = "wall_ms"
	peakMemory   figure = "peak_rss_bytes"
)

// A sample holds the figures of one run. One that was not measured is absent.
type sample map[figure]float64

// An entry holds a contestant's runs of one workload, in the order of the rounds.
type entry struct {
	contestant
	samples []sample
	dropped bool // it left the race early, and is compared with nothing
}

// values returns f from each run that measured it.
func (e *entry) values(f figure) []float64 {
	var values []float64
	for _, s := range e.samples {
		if value, ok := s[f]; ok {
			values = append(values, value)
		}
	}
	return values
}

// summary returns the median of each figure, but the highest of the memory
// peaks, since their target is a limit.
func (e *entry) summary() sample {
	summary := sample{}
	for _, s := range e.samples {
		for f := range s {
			if f == peakMemory {
				summary[f] = slices.Max(e.values(f))
			} else {
				summary[f] = harness.Median(e.values(f))
			}
		}
	}
	return summary
}

// best returns the team's entry with the lowest median of f, or nil if the team
// is missing.
func best(entries []entry, t team, f figure) *entry {
	var lowest *entry
	for i := range entries {
		if e := &entries[i]; e.team == t && !e.dropped && (lowest == nil || harness.Median(e.values(f)) < harness.Median(lowest.values(f))) {
			lowest = e
		}
	}
	return lowest
}
