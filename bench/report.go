package main

import "slices"

// longRunMillis is the wall time from which the start of a JVM is a small part.
const longRunMillis = 2000

// comparisons holds one T for each way in which serialgc is compared.
type comparisons[T any] struct {
	YoungVsHotSpot T `json:"young_vs_hotspot"`
	FullVsHotSpot  T `json:"full_vs_hotspot"`
	WallVsHotSpot  T `json:"wall_vs_hotspot"`
	WallVsGo       T `json:"wall_vs_go"`
}

func (c comparisons[T]) list() []T {
	return []T{c.YoungVsHotSpot, c.FullVsHotSpot, c.WallVsHotSpot, c.WallVsGo}
}

// A report is all that the benchmark prints. In JSON, a ratio that could not be
// taken is null.
type report struct {
	comparisons[*float64] // the geometric means, as plain numbers

	Means       comparisons[*ratio]               `json:"geometric_means"`
	MeansByHeap map[heapClass]comparisons[*ratio] `json:"geometric_means_by_heap"`
	Targets     []target                          `json:"targets"`
	Missing     []string                          `json:"missing"`
	Remaining   int                               `json:"remaining_cells"`
	Workloads   []result                          `json:"workloads"`
}

// A result is a cell with what follows from it.
type result struct {
	cell
	comparisons[*ratio]

	// Our pauses over their physical limits; 0 where there is nothing to compare.
	YoungOverLimit float64 `json:"young_over_limit,omitempty"`
	FullOverLimit  float64 `json:"full_over_limit,omitempty"`
}

func (c cell) ours() *entry { return &c.Entries[0] }

func compare(c cell) result {
	r := result{
		cell: c,
		comparisons: comparisons[*ratio]{
			YoungVsHotSpot: newRatio(c.Entries, hotSpotTeam, youngPause),
			FullVsHotSpot:  newRatio(c.Entries, hotSpotTeam, fullPause),
			WallVsHotSpot:  newRatio(c.Entries, hotSpotTeam, wallTime),
			WallVsGo:       newRatio(c.Entries, goTeam, wallTime),
		},
		YoungOverLimit: c.overLimit(youngPause, youngBytes),
		FullOverLimit:  c.overLimit(fullPause, fullBytes),
	}
	if r.WallVsHotSpot != nil {
		r.WallVsHotSpot.Short = max(c.ours().median(wallTime), best(c.Entries, hotSpotTeam, wallTime).median(wallTime)) < longRunMillis
	}
	if r.WallVsGo != nil {
		r.WallVsGo.PeerExceeded = best(c.Entries, goTeam, wallTime).exceeds(c.workload)
	}
	return r
}

func (c cell) overLimit(pause, bytes figure) float64 {
	ours := c.ours()
	if !ours.racing() || ours.median(bytes) <= 0 {
		return 0
	}
	return ours.median(pause) / c.Bandwidth.limitMillis(ours.median(bytes))
}

func newReport(cells []cell, missing []string, remaining int) *report {
	r := &report{MeansByHeap: map[heapClass]comparisons[*ratio]{}, Missing: append([]string{}, missing...), Remaining: remaining}
	for _, c := range cells {
		r.Workloads = append(r.Workloads, compare(c))
	}
	for _, heap := range heapClasses {
		if some := slices.DeleteFunc(slices.Clone(r.Workloads), func(w result) bool { return w.Heap != heap }); len(some) > 0 {
			r.MeansByHeap[heap] = geometricMeans(some)
		}
	}
	r.Means = geometricMeans(r.Workloads)
	r.comparisons = comparisons[*float64]{
		medianOf(r.Means.YoungVsHotSpot), medianOf(r.Means.FullVsHotSpot), medianOf(r.Means.WallVsHotSpot), medianOf(r.Means.WallVsGo),
	}
	r.Targets = checkTargets(r.Workloads)
	return r
}

func geometricMeans(results []result) comparisons[*ratio] {
	var young, full, wall, wallVsGo []*ratio
	for _, r := range results {
		young, full = append(young, r.YoungVsHotSpot), append(full, r.FullVsHotSpot)
		wall, wallVsGo = append(wall, r.WallVsHotSpot), append(wallVsGo, r.WallVsGo)
	}
	return comparisons[*ratio]{geometricMean(young), geometricMean(full), geometricMean(wall), geometricMean(wallVsGo)}
}

func medianOf(r *ratio) *float64 {
	if r == nil {
		return nil
	}
	return &r.Median
}
