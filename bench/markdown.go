package main

import (
	"fmt"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

var figureColumns = []struct {
	heading  string
	figure   figure
	unit     float64
	decimals int
}{
	{"Young", youngCount, 1, 0},
	{"Full", fullCount, 1, 0},
	{"Young ms", youngPause, 1, 1},
	{"Full ms", fullPause, 1, 1},
	{"Longest ms", longestPause, 1, 1},
	{"Wall ms", wallTime, 1, 0},
	{"RSS MB", peakMemory, megabyte, 0},
}

func (r *report) markdown() string {
	return strings.Join([]string{
		r.figureTable(),
		r.setupList(),
		"The best peer's time over ours, as the median of the rounds (lowest to highest).\n" +
			"A pause that one side never had gives no ratio. The mean against Go leaves out index.",
		r.ratioTable(),
		r.targetTable(),
	}, "\n\n") + "\n"
}

func (r *report) figureTable() string {
	header := table.Row{"Workload", "Live/heap MB", "Runs on"}
	textColumns := len(header)
	for _, column := range figureColumns {
		header = append(header, column.heading)
	}
	t := harness.NewTable(header, textColumns)
	for _, w := range r.Workloads {
		title, sizes := w.title, fmt.Sprintf("%d/%d", w.LiveBytes/megabyte, w.HeapBytes/megabyte)
		for _, row := range w.Rows {
			cells := table.Row{title, sizes, row.Name}
			for _, column := range figureColumns {
				cell := harness.Absent
				if value, ok := row.Summary[column.figure]; ok {
					cell = fmt.Sprintf("%.*f", column.decimals, value/column.unit)
				}
				cells = append(cells, cell)
			}
			t.AppendRow(cells)
			title, sizes = "", ""
		}
	}
	return t.RenderMarkdown()
}

func (r *report) setupList() string {
	s := r.Setup
	lines := []string{
		fmt.Sprintf("- Rounds: %d. Figures are medians, but RSS is the highest. Go is shown at its faster setting.", s.Rounds),
		fmt.Sprintf("- %s on %s, with %d CPUs", s.Go, s.System, s.CPUs),
	}
	for _, peer := range s.Peers {
		lines = append(lines, "- "+peer)
	}
	for _, peer := range r.Missing {
		lines = append(lines, "- Missing: `"+strings.Join(strings.Fields(strings.ReplaceAll(peer, "`", "'")), " ")+"`")
	}
	return strings.Join(lines, "\n")
}

func (r *report) ratioTable() string {
	t := harness.NewTable(table.Row{"Workload", "Young vs HotSpot", "Full vs HotSpot", "Wall vs HotSpot", "Wall vs Go"}, 1)
	appendRow := func(title string, c comparisons[*ratio]) {
		t.AppendRow(table.Row{title, ratioCell(c.YoungVsHotSpot), ratioCell(c.FullVsHotSpot), ratioCell(c.WallVsHotSpot), ratioCell(c.WallVsGo)})
	}
	for _, w := range r.Workloads {
		appendRow(w.Name, w.comparisons)
	}
	appendRow("Geometric mean", r.Means)
	return t.RenderMarkdown()
}

func ratioCell(r *ratio) string {
	if r == nil {
		return harness.Absent
	}
	return fmt.Sprintf("%.2fx (%.2f to %.2f)", r.Median, r.Min, r.Max)
}

func (r *report) targetTable() string {
	header := table.Row{"Target", "Goal", "Measured", "Verdict"}
	t := harness.NewTable(header, len(header))
	for _, target := range r.Targets {
		switch {
		case target.Met == nil:
			t.AppendRow(table.Row{target.Name, target.Goal, harness.Absent, "not measured"})
		case *target.Met:
			t.AppendRow(table.Row{target.Name, target.Goal, target.Measured, "met"})
		default:
			t.AppendRow(table.Row{target.Name, target.Goal, target.Measured, "missed"})
		}
	}
	return t.RenderMarkdown()
}
