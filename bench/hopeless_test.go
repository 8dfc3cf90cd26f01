package main

import (
	"testing"
	"time"
)

func TestOnlyAPeerWithAStandInTimesOutEarly(t *testing.T) {
	taking := func(peakMB float64) entry {
		return entry{contestant: goDefaults, Samples: []sample{{wallTime: 1000, peakMemory: peakMB * megabyte}}}
	}
	serial := timed(jdk25, [3]float64{1, 1, 500})
	for _, tc := range []struct {
		next  contestant
		rival entry
		want  time.Duration
	}{
		{g1, serial, 3 * time.Second},
		{g1, entry{contestant: jdk25, Failure: outOfMemory}, 0},
		{jdk25, timed(g1, [3]float64{1, 1, 500}), 0},
		{ourContestant, serial, 0},
		{goLimit, taking(125), 2 * time.Second},
		{goLimit, taking(126), 0},
	} {
		c := cellOf(tc.rival, entry{contestant: tc.next})
		if got := patience(&c.Entries[1], c.Entries, c.workload); got != tc.want {
			t.Errorf("%s after %+v: got %v, want %v", tc.next.Name, tc.rival, got, tc.want)
		}
	}
}

func TestCollectorIsDroppedOnlyIfBeatenOnBothFigures(t *testing.T) {
	for times, want := range map[[3]float64]bool{{16, 0, 151}: true, {15, 0, 900}: false, {90, 0, 150}: false} {
		entries := []entry{timed(jdk25, [3]float64{99, 0, 999}), timed(parallel, [3]float64{10, 0, 100}), timed(g1, times)}
		dropBeatenCollectors(entries)
		if entries[0].Dropped || entries[1].Dropped || entries[2].Dropped != want {
			t.Errorf("%v: got %+v", times, entries)
		}
	}
}
