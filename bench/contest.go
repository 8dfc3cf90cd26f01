package main

import "slices"

// A tableName names a contest, as --table does.
type tableName string

const (
	sameHeap tableName = "same-heap"
	noFlags  tableName = "no-flags"
	oneCore  tableName = "one-core"
	heldOut  tableName = "held-out"
)

var tableNames = []tableName{sameHeap, noFlags, oneCore, heldOut}

// A contest says who runs which programs for a table, and how the runs are shown.
type contest struct {
	programs []program
	teams    []team
	views    []view
	checks   []check
}

// A view shows a contest's cells from one side: some of our own figures, and
// then the ratios.
type view struct {
	title   string
	ours    team
	figures []column
	goals   []goal
}

var (
	everyTeam = slices.Concat([]team{defaultTeam, classicTeam}, collectorTeams, []team{goTeam})

	contests = map[tableName]contest{
		sameHeap: {suite, everyTeam, []view{
			{"The default policy, in the same heap", defaultTeam, timeColumns, []goal{
				{pauseVsSerial, 7, 2}, {pauseVsBestJVM, 2.5, 1}, {pauseVsClassic, 2.3, 0.9}, {wallVsBestJVM, 1, 0.7}, {wallVsGo, 3, 0.95},
			}},
			{"The classic policy against HotSpot Serial", classicTeam, classicColumns, []goal{{youngVsHotSpot, 3, 1.5}, {fullVsHotSpot, 4, 1.5}}},
		}, []check{finishing, likeCounts, rssWithinHeap}},

		noFlags: {suite, []team{defaultTeam, plainJVMTeam, goTeam}, []view{
			{"No flags on any side", defaultTeam, memoryColumns, []goal{
				{wallVsGo, 2, 0}, {rssVsGo, 1, 1.3}, {comparison: wallVsJVM}, {comparison: rssVsJVM},
			}},
		}, []check{finishing}},

		oneCore: {suite, everyTeam, []view{
			{"The default policy, with every contestant on one core", defaultTeam, timeColumns, []goal{
				{comparison: pauseVsSerial}, {comparison: pauseVsBestJVM}, {comparison: pauseVsClassic}, {comparison: wallVsBestJVM}, {comparison: wallVsGo},
			}},
		}, []check{finishing, rssWithinHeap}},

		heldOut: {heldOutSuite, []team{defaultTeam, classicTeam}, []view{
			{"Programs held out from tuning", defaultTeam, timeColumns, []goal{{pauseVsClassic, 1.7, 0.9}, {comparison: wallVsClassic}}},
		}, []check{finishing, rssWithinHeap}},
	}
)

// admits reports whether c runs w.
func (w workload) admits(c contestant) bool {
	switch {
	case !slices.Contains(contests[w.Table].teams, c.Team):
		return false
	case c.Team != goTeam:
		return true
	case w.Table == noFlags:
		return !c.limited
	}
	// Without a limit, Go would want twice the live data of a large heap.
	return c.limited || w.Heap != large
}
