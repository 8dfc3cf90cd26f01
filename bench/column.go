package main

import (
	"fmt"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// A column shows something of a cell in which ours has finished.
type column struct {
	heading string
	text    func(c cell, ours *entry) string
}

var (
	youngColumn = pauseColumn("Young", youngCount, youngPause)
	fullColumn  = pauseColumn("Full", fullCount, fullPause)
	wallColumn  = column{"Wall ms", func(_ cell, ours *entry) string { return fmt.Sprintf("%.0f", ours.median(wallTime)) }}

	timeColumns    = []column{youngColumn, fullColumn, wallColumn}
	classicColumns = []column{youngColumn, fullColumn, {"Serial's counts", serialCounts}, {"Over the limit", overLimits}}
	memoryColumns  = []column{wallColumn, {"RSS MB", func(_ cell, ours *entry) string { return wholeOrAbsent(ours.median(peakMemory) / megabyte) }}}
)

func pauseColumn(kind string, count, total figure) column {
	return column{kind + ": n, ms", func(_ cell, ours *entry) string {
		if ours.median(count) == 0 {
			return "0"
		}
		return fmt.Sprintf("%.0f, %.1f", ours.median(count), ours.median(total))
	}}
}

func serialCounts(c cell, _ *entry) string {
	serial := c.finisher(serialTeam)
	if serial == nil {
		return harness.Absent
	}
	return fmt.Sprintf("%.0f, %.0f", serial.median(youngCount), serial.median(fullCount)) + markIf(countsDiffer(c), " "+countsMark)
}

func overLimits(c cell, _ *entry) string {
	return wholeOrAbsent(c.overLimit(youngPause)) + ", " + wholeOrAbsent(c.overLimit(fullPause))
}

func wholeOrAbsent(value float64) string {
	if value == 0 {
		return harness.Absent
	}
	return fmt.Sprintf("%.0f", value)
}
