package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/serialgc/serialgc/internal/tune"
)

type figuresJSON struct {
	YoungPauses    int     `json:"young_pauses"`
	FullPauses     int     `json:"full_pauses"`
	TotalPauseMS   float64 `json:"total_pause_ms"`
	LongestPauseMS float64 `json:"longest_pause_ms"`
	PeakCommitted  int64   `json:"peak_committed"`
}

func jsonOf(f tune.Figures) figuresJSON {
	return figuresJSON{f.Young, f.Full, milliseconds(f.TotalPause), milliseconds(f.LongestPause), f.PeakCommitted}
}

var figureNames = [...]string{"Young pauses", "Full pauses", "Total pause", "Longest pause", "Peak committed"}

// A column is a heading, and a cell for each of figureNames.
type column struct {
	heading string
	cells   [len(figureNames)]string
}

func columnOf(heading string, f tune.Figures) column {
	return column{heading, [...]string{
		humanize.Comma(int64(f.Young)), humanize.Comma(int64(f.Full)), roundPause(f.TotalPause), roundPause(f.LongestPause), roundSize(f.PeakCommitted),
	}}
}

func printColumns(out io.Writer, columns ...column) {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	for _, c := range columns {
		fmt.Fprint(table, "\t", c.heading)
	}
	for i, name := range figureNames {
		fmt.Fprint(table, "\n  ", name)
		for _, c := range columns {
			fmt.Fprint(table, "\t", c.cells[i])
		}
	}
	fmt.Fprintln(table)
	_ = table.Flush() // out keeps a failure
}
