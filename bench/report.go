package main

// A report is all that was measured, to be printed as Markdown or as JSON.
type report struct {
	cells     []cell
	missing   []string // the peers that could not take part
	remaining int      // the cells that --limit left
}

func (r report) table(name tableName) []cell {
	return where(r.cells, func(c cell) bool { return c.Table == name })
}

// comparisons holds one T for each way in which serialgc is compared. The young
// and full pauses are the classic policy's, and all else the default one's.
type comparisons[T any] struct {
	PauseVsSerial  T `json:"pause_vs_serial"`
	PauseVsBestJVM T `json:"pause_vs_best_jvm"`
	PauseVsClassic T `json:"pause_vs_classic"`
	WallVsBestJVM  T `json:"wall_vs_best_jvm"`
	WallVsHotSpot  T `json:"wall_vs_hotspot"`
	WallVsGo       T `json:"wall_vs_go"`
	YoungVsHotSpot T `json:"young_vs_hotspot"`
	FullVsHotSpot  T `json:"full_vs_hotspot"`

	WallVsClassic T `json:"wall_vs_classic,omitempty"`
	WallVsJVM     T `json:"wall_vs_jvm,omitempty"`
	RSSVsGo       T `json:"rss_over_go,omitempty"`
	RSSVsJVM      T `json:"rss_over_jvm,omitempty"`
}

func compareAll[T any](f func(comparison) T) comparisons[T] {
	return comparisons[T]{
		f(pauseVsSerial), f(pauseVsBestJVM), f(pauseVsClassic), f(wallVsBestJVM), f(wallVsSerial), f(wallVsGo), f(youngVsHotSpot), f(fullVsHotSpot),
		f(wallVsClassic), f(wallVsJVM), f(rssVsGo), f(rssVsJVM),
	}
}

// A document is what --json prints. Its top level is about the same-heap table.
// A ratio that could not be taken is null.
type document struct {
	section
	OtherTables map[tableName]section `json:"other_tables"`
	Missing     []string              `json:"missing"`
	Remaining   int                   `json:"remaining_cells"`
}

// A section is one table of a document.
type section struct {
	comparisons[*float64] // the geometric means, as plain numbers

	Means       comparisons[*mean]               `json:"geometric_means"`
	MeansByHeap map[heapClass]comparisons[*mean] `json:"geometric_means_by_heap"`
	Targets     []target                         `json:"targets"`
	Workloads   []result                         `json:"workloads"`
}

// A result is a cell with what follows from it.
type result struct {
	cell
	comparisons[*ratio]

	YoungOverLimit float64 `json:"young_over_limit,omitempty"`
	FullOverLimit  float64 `json:"full_over_limit,omitempty"`
}

func (r report) document() document {
	d := document{r.section(sameHeap), map[tableName]section{}, append([]string{}, r.missing...), r.remaining}
	for _, c := range r.cells {
		if _, done := d.OtherTables[c.Table]; !done && c.Table != sameHeap {
			d.OtherTables[c.Table] = r.section(c.Table)
		}
	}
	return d
}

func (r report) section(name tableName) section {
	cells := r.table(name)
	means := func(cells []cell) comparisons[*mean] {
		return compareAll(func(k comparison) *mean { return k.mean(cells) })
	}
	s := section{
		comparisons: compareAll(func(k comparison) *float64 {
			if m := k.mean(cells); m != nil {
				return &m.Median
			}
			return nil
		}),
		Means:       means(cells),
		MeansByHeap: map[heapClass]comparisons[*mean]{},
		Targets:     contests[name].targets(cells),
	}
	for _, heap := range heapClasses {
		if some := inHeap(cells, heap); len(some) > 0 {
			s.MeansByHeap[heap] = means(some)
		}
	}
	for _, c := range cells {
		ratios := compareAll(func(k comparison) *ratio { return k.ratio(c) })
		s.Workloads = append(s.Workloads, result{c, ratios, c.overLimit(youngPause), c.overLimit(fullPause)})
	}
	return s
}
