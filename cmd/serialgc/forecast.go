package main

import (
	"fmt"
	"io"

	"github.com/serialgc/serialgc/internal/report"
	"github.com/serialgc/serialgc/internal/tune"
)

// settling returns the flags of the run that would settle a doubt, if one would.
func settling(doubt tune.Doubt, present *tune.Run) []string {
	if len(doubt.Settle) == 0 {
		return []string{}
	}
	return pasteable(doubt.Settle, present.Ours)
}

// A forecastJSON is a prediction beside the log's own figures.
type forecastJSON struct {
	figuresJSON
	Policy      string `json:"policy"`
	OutOfMemory bool   `json:"out_of_memory"`
	Risk        string `json:"out_of_memory_risk"`
	Ranges      struct {
		YoungPauses    [2]int     `json:"young_pauses"`
		FullPauses     [2]int     `json:"full_pauses"`
		TotalPauseMS   [2]float64 `json:"total_pause_ms"`
		LongestPauseMS [2]float64 `json:"longest_pause_ms"`
		PeakCommitted  [2]int64   `json:"peak_committed"`
	} `json:"ranges"`
	Logged struct {
		figuresJSON
		Flags  []string `json:"flags"`
		Policy string   `json:"policy"`
	} `json:"logged"`
	Doubts []doubtJSON `json:"doubts"`
}

type doubtJSON struct {
	What   string   `json:"what"`
	Settle []string `json:"settle"`
}

func forecastOf(p tune.Prediction, present *tune.Run) forecastJSON {
	f := forecastJSON{figuresJSON: jsonOf(p.Likely), OutOfMemory: p.OutOfMemory == tune.Likely, Risk: p.OutOfMemory.String(), Doubts: []doubtJSON{}}
	low, high := jsonOf(p.Low), jsonOf(p.High)
	f.Ranges.YoungPauses = [2]int{low.YoungPauses, high.YoungPauses}
	f.Ranges.FullPauses = [2]int{low.FullPauses, high.FullPauses}
	f.Ranges.TotalPauseMS = [2]float64{low.TotalPauseMS, high.TotalPauseMS}
	f.Ranges.LongestPauseMS = [2]float64{low.LongestPauseMS, high.LongestPauseMS}
	f.Ranges.PeakCommitted = [2]int64{low.PeakCommitted, high.PeakCommitted}
	f.Logged.figuresJSON, f.Logged.Flags = jsonOf(present.Figures), append([]string{}, present.Flags...)
	f.Policy, f.Logged.Policy = policyName(p.SelfTuning), policyName(present.SelfTuning())
	for _, doubt := range p.Doubts {
		f.Doubts = append(f.Doubts, doubtJSON{doubt.What, settling(doubt, present)})
	}
	return f
}

func policyName(selfTuning bool) string { return report.Policy{SelfTuning: selfTuning}.Name() }

var riskWords = map[tune.Risk]string{
	tune.NoRisk:   "Memory does not run out.",
	tune.Possible: "Memory may run out: the live set could be too large for this heap.",
	tune.Likely:   "Memory is likely to run out. The predicted figures are those up to the error.",
}

func (s study) printForecast(out io.Writer, p tune.Prediction) {
	present := s.Present()
	ranges, high := columnOf("range", p.Low), columnOf("", p.High)
	for i, cell := range high.cells {
		if cell != ranges.cells[i] {
			ranges.cells[i] += " to " + cell
		}
	}
	printColumns(out, columnOf("logged", present.Figures), columnOf("predicted", p.Likely), ranges)
	risk := riskWords[p.OutOfMemory]
	if p.OutOfMemory == tune.NoRisk && s.leak() != nil {
		risk = "Memory lasts for the logged work, but a leak exhausts any heap in a longer run."
	}
	fmt.Fprintf(out, "\n%s\n", risk)
	if len(p.Doubts) > 0 {
		fmt.Fprintln(out, "\nWhat the log cannot tell")
	}
	for _, doubt := range p.Doubts {
		printItem(out, doubt.What)
		if len(doubt.Settle) > 0 {
			fmt.Fprintln(out, "    To settle it, add the log of a run with:", forShell(settling(doubt, present)))
		}
	}
}
