package main

import (
	"math"
	"slices"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// A ratio is a peer's time over ours, so above 1 serialgc is ahead. It is taken
// within each round, whose runs are close in time.
type ratio struct {
	Median float64 `json:"median"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
	Peer   string  `json:"peer,omitempty"`
}

// newRatio compares f with the team's best entry. It returns nil if the team is
// missing, or if either side had none of f in some round.
func newRatio(entries []entry, peers team, f figure) *ratio {
	peer := best(entries, peers, f)
	if peer == nil {
		return nil
	}
	ours := best(entries, serialgcTeam, f).values(f)
	var ratios []float64
	for round, theirs := range peer.values(f) {
		if theirs == 0 || ours[round] == 0 {
			return nil
		}
		ratios = append(ratios, theirs/ours[round])
	}
	if len(ratios) == 0 {
		return nil
	}
	return &ratio{harness.Median(ratios), slices.Min(ratios), slices.Max(ratios), peer.name}
}

// geometricMean averages the medians, and each end of the spreads, of the ratios
// that are not nil. It returns nil if there are none.
func geometricMean(ratios []*ratio) *ratio {
	mean, n := ratio{Median: 1, Min: 1, Max: 1}, 0.0
	for _, r := range ratios {
		if r != nil {
			mean.Median *= r.Median
			mean.Min *= r.Min
			mean.Max *= r.Max
			n++
		}
	}
	if n == 0 {
		return nil
	}
	return &ratio{Median: math.Pow(mean.Median, 1/n), Min: math.Pow(mean.Min, 1/n), Max: math.Pow(mean.Max, 1/n)}
}
