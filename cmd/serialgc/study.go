package main

import (
	"errors"
	"fmt"
	"slices"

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
