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
	totalPause   figure = "total_pause_ms"
	longestPause figure = "longest_pause_ms"
	youngBytes   figure = "young_copied_bytes"
	fullBytes    figure = "full_live_bytes"
	wallTime     figure = "wall_ms"
	peakMemory   figure = "peak_rss_bytes"
)

// A sample holds the figures of one run. One that was not measured is absent.
type sample map[figure]float64

// An entry holds a contestant's runs of one workload, in the order of the rounds.
type entry struct {
	contestant
	Samples []sample `json:"runs"`
	Dropped bool     `json:"dropped,omitempty"` // a rival was better in the first round
	Failure failure  `json:"failure,omitempty"`
}

// racing reports whether e has run every round so far. No other entry is compared.
func (e *entry) racing() bool { return !e.Dropped && e.Failure == "" }

// median returns the median of f, or 0 if no run measured it.
func (e *entry) median(f figure) float64 { return e.summary()[f] }

// exceeds reports whether a run of e took more memory than w grants, if it sets a limit.
func (e *entry) exceeds(w workload) bool {
	return w.HeapBytes > 0 && e.summary()[peakMemory] > rssPerHeap*float64(w.HeapBytes)+rssExtraMB*megabyte
}

// values returns f from each run that measured it.
func (e *entry) values(f figure) []float64 {
	var values []float64
	for _, s := range e.Samples {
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
	for _, s := range e.Samples {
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

// best returns the entry of the teams with the lowest median of f, or nil if none
// of them is racing.
func best(entries []entry, f figure, teams ...team) *entry {
	var lowest *entry
	for i := range entries {
		if e := &entries[i]; slices.Contains(teams, e.Team) && e.racing() && (lowest == nil || e.median(f) < lowest.median(f)) {
			lowest = e
		}
	}
	return lowest
}
