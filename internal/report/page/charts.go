package page

import (
	"fmt"
	"math"
	"time"
)

// A section is one row of the page: the same chart for each log.
type section struct {
	Title, Help string
	Panels      []panel
}

// A panel is a chart, or the reason why there is none.
type panel struct {
	Log, Caption string
	Chart        *chart

	// Without a Chart: what the log lacks, and the option that gives it, from JDK 9 and before.
	Lack, Option, LegacyOption string
}

// A chart is the input of one of the drawing functions of page.js, which Kind
// names. It holds no text from a log, so none reaches a tooltip or a legend.
type chart struct {
	Kind string `json:"kind"`
	Axis *axis  `json:"axis,omitempty"`

	Used     []point `json:"used,omitempty"` // MiB
	Capacity []point `json:"capacity,omitempty"`

	Young []point `json:"young,omitempty"` // ms along the axis, or counts by bin
	Full  []point `json:"full,omitempty"`

	Edges    []float64 `json:"edges,omitempty"`    // ms
	Columns  []int     `json:"columns,omitempty"`  // the first collection of each
	Ages     [][]int64 `json:"ages,omitempty"`     // bytes, by column and by age from 1
	Survival []float64 `json:"survival,omitempty"` // percent, by age from 1

	Forecast *forecast `json:"forecast,omitempty"`
}

type point [2]float64

// An axis is in seconds if it is Timed, and else counts collections.
type axis struct {
	Timed    bool      `json:"timed"`
	Start    float64   `json:"start"`
	End      float64   `json:"end"`
	Restarts []float64 `json:"restarts,omitempty"`
}

func (a *axis) x(position int64) float64 {
	if a.Timed {
		return math.Round(float64(position)/1e5) / 1e4
	}
	return float64(position)
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1e3 }

func mebibytes(bytes int64) float64 { return math.Round(float64(bytes)/(1<<20)*1e3) / 1e3 }

// rows lists the sections in the order of the page.
var rows = []struct {
	title, help string
	draw        func(*recorder) panel
}{
	{"Pauses", "Each mark is a time when the program stood still.", (*recorder).pausesPanel},
	{"Distribution of pauses", "How many pauses were of each length.", (*recorder).distributionPanel},
	{"Whole heap", "Allocation raises the line and collections drop it.", func(r *recorder) panel { return r.partPanel(wholeHeap) }},
	{"Eden", "New objects start here. A young collection empties it.", (*recorder).edenPanel},
	{"Survivor space", "Young objects wait here between collections. What does not fit goes to tenured early.", func(r *recorder) panel { return r.partPanel(survivor) }},
	{"Tenured", "Only a full collection frees it. If each leaves more than the last, live data is growing.", func(r *recorder) panel { return r.partPanel(tenured) }},
	{"Ages", "What the survivor space holds, by the number of young collections survived.", (*recorder).agesPanel},
	{"Survival curve", "The share of allocated bytes that reach each age. Where it is flat, copying objects again frees nothing.", (*recorder).survivalPanel},
	{"Other sizes", "The total pause predicted for heaps of other sizes.", func(r *recorder) panel { return r.forecast }},
}

func (r *recorder) timeline() (*timeline, *axis) {
	t, a := r.byNumber, &axis{Timed: r.timed()}
	if a.Timed {
		t = r.byTime
	}
	a.Start, a.End = a.x(t.start), a.x(t.end)
	for _, position := range t.restarts {
		a.Restarts = append(a.Restarts, a.x(position))
	}
	return t, a
}

func (r *recorder) pausesPanel() panel {
	t, a := r.timeline()
	points := func(s series[peak]) (all []point) {
		for _, b := range s.buckets {
			all = append(all, point{a.x(b.value.at), milliseconds(time.Duration(b.value.value))})
		}
		return all
	}
	c := &chart{Kind: "pauses", Axis: a, Young: points(t.young), Full: points(t.full)}
	caption := r.describeWorst()
	if t.reduced() {
		caption += " Where collections crowd, the charts keep the longest pause and each space's high and low."
	}
	if n := len(t.restarts); n == maxRestarts {
		caption += fmt.Sprintf(" Upright lines mark the first %d restarts.", n)
	} else if n > 0 {
		caption += " An upright line marks a restart."
	}
	if !a.Timed {
		caption += " Without timestamps, the log is drawn by collection number."
	}
	return panel{Chart: c, Caption: caption}
}

func (r *recorder) distributionPanel() panel {
	points := func(bins []int) (all []point) {
		for bin, count := range bins {
			if count > 0 {
				all = append(all, point{float64(bin), float64(count)})
			}
		}
		return all
	}
	c := &chart{Kind: "distribution", Young: points(r.young), Full: points(r.full)}
	for _, edge := range pauseEdges {
		c.Edges = append(c.Edges, milliseconds(edge))
	}
	return panel{Chart: c}
}

func (r *recorder) partPanel(p part) panel {
	t, a := r.timeline()
	buckets := t.parts[p].buckets
	switch {
	case len(buckets) == 0 && p == survivor:
		return panel{Lack: "The log does not tell the survivor space from eden.", Option: "-Xlog:gc*,gc+heap=debug", LegacyOption: "-XX:+PrintHeapAtGC"}
	case len(buckets) == 0:
		return panel{Lack: "The log does not tell the generations apart.", Option: "-Xlog:gc*", LegacyOption: "-XX:+PrintGCDetails"}
	}
	c := &chart{Kind: "space", Axis: a}
	for i, b := range buckets {
		s := b.value
		c.Used = append(c.Used, point{a.x(s.first.at), mebibytes(s.first.value)}, point{a.x(s.second.at), mebibytes(s.second.value)})
		if i == 0 || s.capacity != buckets[i-1].value.capacity {
			c.Capacity = append(c.Capacity, point{a.x(s.first.at), mebibytes(s.capacity)})
		}
	}
	c.Capacity = append(c.Capacity, point{a.End, c.Capacity[len(c.Capacity)-1][1]})
	if p == tenured && r.selfTuning {
		return panel{Chart: c, Caption: "The self-tuning policy also allocates here, and resizes the spaces after every collection."}
	}
	return panel{Chart: c}
}

func (r *recorder) edenPanel() panel {
	p := r.partPanel(eden)
	if p.Chart == nil {
		if p = r.partPanel(youngGeneration); p.Chart != nil {
			p.Caption = "Eden and the survivor space together: the log does not tell them apart."
		}
	}
	return p
}

func (r *recorder) agesPanel() panel {
	switch {
	case r.byNumber.young.buckets == nil:
		return panel{Lack: "The log has no young collection."}
	case r.census.tables == 0:
		return panel{Lack: "The log has no age tables.", Option: "-Xlog:gc*,gc+age=trace", LegacyOption: "-XX:+PrintTenuringDistribution"}
	case r.census.oldest == 0:
		return panel{Lack: "No collection left anything in the survivor space."}
	}
	p := panel{Chart: &chart{Kind: "ages"}}
	for _, b := range r.census.columns.buckets {
		means := make([]int64, r.census.oldest)
		for i := range means {
			means[i] = b.value.bytes[i+1] / b.value.tables
		}
		p.Chart.Columns = append(p.Chart.Columns, b.value.firstID)
		p.Chart.Ages = append(p.Chart.Ages, means)
	}
	if shift := r.census.columns.shift; shift > 0 {
		p.Caption = fmt.Sprintf("A column is the mean of up to %d young collections.", 1<<shift)
	}
	return p
}

func (r *recorder) survivalPanel() panel {
	if r.selfTuning {
		return panel{Lack: "The self-tuning policy keeps objects young for one collection at most, so its ages give no curve."}
	}
	if ages := r.agesPanel(); ages.Chart == nil {
		return ages
	}
	c := &chart{Kind: "survival"}
	for _, share := range r.census.survival() {
		c.Survival = append(c.Survival, 100*share)
	}
	if c.Survival == nil {
		return panel{Lack: "The log has too few young collections."}
	}
	caption := "Bytes that overflow the survivor space count as dead here, so the true curve may be higher."
	if n := r.census.overflows; n > 0 {
		caption += fmt.Sprintf(" It was full after %d of %d collections.", n, r.census.tables)
	}
	return panel{Chart: c, Caption: caption}
}
