package main

import (
	"slices"

	"github.com/serialgc/serialgc/bench/internal/harness"
	"github.com/serialgc/serialgc/gclog"
)

// figures describe a run, the median of several, or a prediction, whose JSON
// keys they share.
type figures struct {
	Young       float64 `json:"young_pauses"`
	Full        float64 `json:"full_pauses"`
	TotalMS     float64 `json:"total_pause_ms"`
	LongestMS   float64 `json:"longest_pause_ms"`
	Committed   float64 `json:"peak_committed"`
	OutOfMemory bool    `json:"out_of_memory"`
}

func readFigures(logPath string) (f figures, err error) {
	_, err = harness.EachEvent(logPath, func(e *gclog.Event) {
		// A log gives one survivor's capacity; the other is as large.
		f.Committed = max(f.Committed, float64(e.After.Capacity()+e.After.From.Capacity))
		switch e.Kind {
		case gclog.Young:
			f.Young++
		case gclog.Full:
			f.Full++
		default:
			return
		}
		pause := harness.Millis(e.Pause)
		f.TotalMS += pause
		f.LongestMS = max(f.LongestMS, pause)
	})
	return f, err
}

// medianFigures sums up one or more runs by those that ended as most did. A tie
// counts as running out of memory.
func medianFigures(runs []figures) figures {
	endedAs := func(outOfMemory bool) []figures {
		return slices.DeleteFunc(slices.Clone(runs), func(f figures) bool { return f.OutOfMemory != outOfMemory })
	}
	failed := 2*len(endedAs(true)) >= len(runs)
	median := func(figure func(figures) float64) float64 {
		var values []float64
		for _, f := range endedAs(failed) {
			values = append(values, figure(f))
		}
		return harness.Median(values)
	}
	return figures{
		Young:       median(func(f figures) float64 { return f.Young }),
		Full:        median(func(f figures) float64 { return f.Full }),
		TotalMS:     median(func(f figures) float64 { return f.TotalMS }),
		LongestMS:   median(func(f figures) float64 { return f.LongestMS }),
		Committed:   median(func(f figures) float64 { return f.Committed }),
		OutOfMemory: failed,
	}
}
