package main

import (
	"math"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// shortestPause is the total, in milliseconds, below which pauses are mostly noise.
const shortestPause = 1

// A ratio is a peer's time over ours, so above 1 serialgc is ahead. It is taken
// within each round, whose runs are close in time.
type ratio struct {
	harness.Spread
	Peer string `json:"peer,omitempty"`

	// Short marks runs that say more about starting a JVM than about its heap.
	// They count towards no mean or target.
	Short bool `json:"short,omitempty"`
	// PeerExceeded marks a Go that took more than the same memory.
	PeerExceeded bool `json:"peer_exceeded_memory,omitempty"`
}

func (r *ratio) counts() bool { return r != nil && !r.Short }

// newRatio compares f with the team's best entry. It returns nil if a side is not
// racing or had none of f in some round, or if both had next to none.
func newRatio(entries []entry, peers team, f figure) *ratio {
	us, peer := best(entries, serialgcTeam, f), best(entries, peers, f)
	if us == nil || peer == nil || max(us.median(f), peer.median(f)) < shortestPause {
		return nil
	}
	ours := us.values(f)
	var ratios []float64
	for round, theirs := range peer.values(f) {
		if theirs == 0 || ours[round] == 0 {
			return nil
		}
		ratios = append(ratios, theirs/ours[round])
	}
	return &ratio{Spread: harness.SpreadOf(ratios), Peer: peer.Name}
}

// geometricMean averages the medians, and each end of the spreads, of the ratios
// that count. It returns nil if there are none.
func geometricMean(ratios []*ratio) *ratio {
	mean, n := harness.Spread{Median: 1, Min: 1, Max: 1}, 0.0
	for _, r := range ratios {
		if r.counts() {
			mean.Median *= r.Median
			mean.Min *= r.Min
			mean.Max *= r.Max
			n++
		}
	}
	if n == 0 {
		return nil
	}
	return &ratio{Spread: harness.Spread{Median: math.Pow(mean.Median, 1/n), Min: math.Pow(mean.Min, 1/n), Max: math.Pow(mean.Max, 1/n)}}
}
