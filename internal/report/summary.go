// Package report says what happened in a GC log, and what is wrong.
//
// A log is read once, and nothing that is kept grows with its length. Each run
// in a log is diagnosed apart, since a restart resets the heap and the clock.
package report

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/gclog/parse"
)

// A Summary is the account of one log. Its strings may hold the log's own text:
// escape them for a page, and pass them through [Printable] for a terminal.
type Summary struct {
	Name      string
	Collector string
	Findings  []Finding // the gravest first; none for a healthy log
	Notes     []string  // what limits the figures
	MaxHeap   int64     // as the last run's header states it, or zero
	Policy    Policy    // of the last run

	version     string
	young, full pauses
	causes      causes
	runs        int
	flow        flow    // over all runs
	live        liveSet // of the last run that collected
	after       int64   // the bytes in use after the last collection
	capacity    int64   // the heap's largest
	info        parse.Info

	warnings     int
	firstWarning string
	diagnosis    diagnosis
}

// Analyze reads log to its end. It passes every event to each, unless that is
// nil; the event is reused after the call.
func Analyze(log *parse.Log, each func(*gclog.Event)) (*Summary, error) {
	s := &Summary{Name: log.Name(), young: newPauses(), full: newPauses()}
	var current run
	for {
		e, err := log.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		s.add(&current, e)
		if each != nil {
			each(e)
		}
	}
	s.endRun(&current)
	s.info = log.Info()
	s.Collector = s.info.Collector
	s.Findings = s.diagnosis.findings(s.runs)
	s.Notes = s.notes()
	return s, nil
}

func (s *Summary) add(current *run, e *gclog.Event) {
	if e.Kind == gclog.Init {
		s.endRun(current)
		*current = run{maxHeap: e.MaxHeap}
	}
	s.Policy.Learn(e)
	current.policy = s.Policy
	switch e.Kind {
	case gclog.Init:
		s.runs++
		s.version, s.MaxHeap = e.Version, e.MaxHeap
	case gclog.Young, gclog.Full:
		if e.Kind == gclog.Young {
			s.young.add(e.Pause)
		} else {
			s.full.add(e.Pause)
		}
		s.causes.add(e)
		current.collected(e)
	case gclog.Exit:
		current.exited(e)
	case gclog.Warning, gclog.Stall:
		if s.warnings++; s.warnings == 1 {
			s.firstWarning = e.Message
		}
	}
}

func (s *Summary) endRun(r *run) {
	if r.all.count == 0 {
		return
	}
	s.flow.merge(r.flow)
	s.live, s.after = r.live, r.last.after.Used()
	s.capacity = max(s.capacity, r.growth.peak)
	s.diagnosis.examine(r, s.runs)
}

func (s *Summary) totalPause() time.Duration { return s.young.total + s.full.total }

func (s *Summary) notes() []string {
	var notes []string
	if s.runs > 1 {
		notes = append(notes, fmt.Sprintf("The log holds %d runs. Pauses and rates cover them all, "+
			"the live set is that of the last, and each is diagnosed apart.", s.runs))
	}
	return append(notes, s.Flaws()...)
}

// Flaws returns those of the notes that concern the log itself, and so hold for any use of it.
func (s *Summary) Flaws() []string {
	var notes []string
	if s.flow.gaps > 0 {
		notes = append(notes, fmt.Sprintf("Collections are missing from the log in %s, which the rates leave out.",
			count(s.flow.gaps, "place")))
	}
	if n := s.info.CutOff; n > 0 {
		notes = append(notes, count(n, "record")+" cut off, and not counted.")
	}
	if n := s.info.NotUnderstood; n > 0 {
		notes = append(notes, count(n, "GC line")+" not understood, so the figures may be incomplete.")
		for _, line := range s.info.Samples {
			notes = append(notes, "Not understood: "+line)
		}
	}
	if s.warnings > 0 {
		notes = append(notes, fmt.Sprintf("The log holds %s, starting with: %s", count(s.warnings, "warning"), s.firstWarning))
	}
	return notes
}
