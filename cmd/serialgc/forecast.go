package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mitchellh/go-wordwrap"

	"github.com/serialgc/serialgc/gclog/parse"
	"github.com/serialgc/serialgc/internal/report"
	"github.com/serialgc/serialgc/internal/tune"
	"github.com/serialgc/serialgc/internal/tune/trial"
)

// A study is a model, and the summaries of the logs that it was made from.
type study struct {
	*tune.Model
	summaries []*report.Summary
	notes     []string
}

func studyLogs(logs []*parse.Log) (s study, err error) {
	var runs []*tune.Run
	s.notes = []string{}
	for _, log := range logs {
		read, refusal := trial.ReadLog(log)
		if err = errors.Join(err, refusal); refusal != nil {
			continue
		}
		if len(runs) == 0 && len(read.Runs) > 1 {
			i := presentRun(read.Runs)
			s.notes = append(s.notes, fmt.Sprintf("%s holds %d runs. The logged figures are those of run %d, the busiest with the latest flags.",
				log.Name(), len(read.Runs), i+1))
			read.Runs[0], read.Runs[i] = read.Runs[i], read.Runs[0]
		}
		runs, s.summaries = append(runs, read.Runs...), append(s.summaries, read.Summary)
		for _, note := range read.Summary.Flaws() {
			s.notes = append(s.notes, log.Name()+": "+note)
		}
	}
	if err != nil {
		return s, err
	}
	if len(logs) > 1 {
		s.notes = append(s.notes, fmt.Sprintf("The logged figures are those of %s, the first of %d logs.", runs[0].Name, len(logs)))
	}
	s.Model, err = tune.NewModel(runs)
	return s, err
}

// presentRun picks, from a log that spans restarts, the run to stand for the present.
// The last has the present flags, but may have only just begun.
func presentRun(runs []*tune.Run) int {
	last := len(runs) - 1
	busiest := last
	pauses := func(i int) int { return runs[i].Figures.Young + runs[i].Figures.Full }
	for i, run := range runs {
		if slices.Equal(run.Flags, runs[last].Flags) && pauses(i) > pauses(busiest) {
			busiest = i
		}
	}
	return busiest
}

// leak returns the first finding of a leak in the logs, or nil.
func (s study) leak() *report.Finding {
	for _, summary := range s.summaries {
		if finding := summary.Leak(); finding != nil {
			return finding
		}
	}
	return nil
}

// settling returns the flags of the run that would settle a doubt, if one would.
func settling(doubt tune.Doubt, present *tune.Run) []string {
	if len(doubt.Settle) == 0 {
		return []string{}
	}
	return pasteable(doubt.Settle, present.Ours)
}

// pasteable returns flags as they are given to a heap of ours, or else to a JVM.
func pasteable(flags []string, ours bool) []string {
	if ours || slices.Contains(flags, trial.SelectSerial) {
		return append([]string{}, flags...)
	}
	return append([]string{trial.SelectSerial}, flags...)
}

// forShell joins flags, quoting those that a shell would expand.
func forShell(flags []string) string {
	words := slices.Clone(flags)
	for i, flag := range words {
		if flag = report.Printable(flag); strings.ContainsAny(flag, " *?[$\"'`;&|<>(){}") {
			flag = "'" + strings.ReplaceAll(flag, "'", `'"'"'`) + "'"
		}
		words[i] = flag
	}
	return strings.Join(words, " ")
}

type figuresJSON struct {
	YoungPauses    int     `json:"young_pauses"`
	FullPauses     int     `json:"full_pauses"`
	TotalPauseMS   float64 `json:"total_pause_ms"`
	LongestPauseMS float64 `json:"longest_pause_ms"`
	PeakCommitted  int64   `json:"peak_committed"`
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func jsonOf(f tune.Figures) figuresJSON {
	return figuresJSON{f.Young, f.Full, milliseconds(f.TotalPause), milliseconds(f.LongestPause), f.PeakCommitted}
}

// A forecastJSON is a prediction beside the log's own figures.
type forecastJSON struct {
	figuresJSON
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
		Flags []string `json:"flags"`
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
	for _, doubt := range p.Doubts {
		f.Doubts = append(f.Doubts, doubtJSON{doubt.What, settling(doubt, present)})
	}
	return f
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

// roundPause keeps about three digits, which is more than two runs have in common.
func roundPause(d time.Duration) string {
	switch ms := milliseconds(d); {
	case ms < 999.5:
		return fmt.Sprintf("%.3g ms", max(ms, 0))
	case ms < 999_500:
		return fmt.Sprintf("%.3g s", d.Seconds())
	}
	return d.Round(time.Second).String()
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

func printNotes(out io.Writer, notes []string) {
	if len(notes) > 0 {
		fmt.Fprintln(out, "\nNotes")
	}
	for _, note := range notes {
		printItem(out, note)
	}
}

// wrap makes a paragraph of text that may quote a log.
func wrap(text string) string {
	const width = 96
	return wordwrap.WrapString(report.Printable(text), width)
}

func printItem(out io.Writer, text string) {
	fmt.Fprintln(out, "  -", strings.ReplaceAll(wrap(text), "\n", "\n    "))
}
