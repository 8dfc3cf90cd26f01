package main

import (
	"slices"
	"time"
)

// These rules save the time of peers that cannot be the best of their kind. None
// stops a contestant without which a row would have no ratio.
const (
	hopelessFactor = 4           // is generous, since a slow collector may still pause least
	hopelessExtra  = time.Second // covers the noise of short runs
	beatenFactor   = 1.5         // is beyond the noise of one round
)

func (t team) isDispensable() bool { return t == parallelTeam || t == g1Team }

// patience returns how long the first run of e may take, given those of its
// rivals so far, or 0 if no rival could stand in for it.
func patience(e *entry, entries []entry, w workload) time.Duration {
	finished := slices.DeleteFunc(slices.Clone(entries), func(rival entry) bool {
		return len(rival.Samples) == 0 || rival.Team == goTeam && rival.exceeds(w)
	})
	var rival *entry
	factor := 1.0 // Go's slower setting is dropped anyway
	switch {
	case e.Team.isDispensable():
		rival, factor = best(finished, wallTime, collectorTeams...), hopelessFactor
	case e.Team == goTeam:
		rival = best(finished, wallTime, goTeam)
	}
	if rival == nil {
		return 0
	}
	return time.Duration(factor*rival.median(wallTime)*float64(time.Millisecond)) + hopelessExtra
}

// dropBeatenCollectors takes out Parallel or G1 if it is far behind on both the
// figures for which the best JVM counts.
func dropBeatenCollectors(entries []entry) {
	for i := range entries {
		e := &entries[i]
		beaten := func(f figure) bool {
			return e.median(f) > beatenFactor*max(best(entries, f, collectorTeams...).median(f), shortestPause)
		}
		if e.Team.isDispensable() && e.racing() && beaten(totalPause) && beaten(wallTime) {
			e.Dropped = true
		}
	}
}

// dropLosingGo leaves Go the faster of the settings that kept to w's memory, or
// if none did, the one with the limit.
func dropLosingGo(entries []entry, w workload) {
	var winner *entry
	for i := range entries {
		if e := &entries[i]; e.Team == goTeam && e.racing() && !e.exceeds(w) && (winner == nil || e.median(wallTime) < winner.median(wallTime)) {
			winner = e
		}
	}
	for i := range entries {
		if e := &entries[i]; e.Team == goTeam {
			e.Dropped = e != winner && (winner != nil || !e.limited)
		}
	}
}
