package trial

import (
	"errors"
	"slices"
	"time"

	"github.com/serialgc/serialgc/internal/report"
	"github.com/serialgc/serialgc/internal/tune"
)

// An Outcome is what a search found.
type Outcome struct {
	Verdict tune.Verdict
	Flags   []string // the whole set of heap flags
	Reason  string
	Ours    bool // the command has a serialgc heap, not a JVM's

	Changed     bool // Flags are not the starting ones
	Confirmed   bool // and the alternating runs bore the change out
	Interrupted bool

	// Medians. Starting is nil if the starting flags never succeeded.
	Measured tune.Figures
	Starting *tune.Figures
	// Gains has the share of total pause that a change saved in each alternating pair.
	Gains []float64

	Trials  []Trial
	Notes   []string
	Summary *report.Summary // of the first run
}

// A Trial is one run of the command.
type Trial struct {
	Flags    []string
	Starting bool
	Figures  tune.Figures // zero for a run that was lost

	Failure string // why it was lost, as a predicate
	Output  string // the end of its output then, to be appended to a message
}

func (s *search) outcome(interrupted bool) (*Outcome, error) {
	o := &Outcome{Ours: s.first.run.Ours, Interrupted: interrupted, Trials: s.history, Notes: s.notes(), Summary: s.first.summary}
	best := s.decide(o)
	if !s.qualifies(best) && (len(best.runs) == 0 || !best.lost) {
		last := s.history[len(s.history)-1]
		return nil, errors.New("the command did not succeed under any of the flags that were tried; " + s.fixed.moreMemory() + last.Output)
	}

	starting := s.fixed.impose(s.start.flags)
	if len(starting) == 0 {
		starting = s.first.run.Flags
	}
	// The policy may have come from a variable or from the command, and the flags must give it by themselves.
	if run := s.first.run; run.Ours && !run.SelfTuning() && !selectsClassic(slices.Concat(starting, s.untuned)) {
		_, starting = partition(starting, policyFlag.MatchString)
		starting = append([]string{tune.SelectSerial}, starting...)
	}
	for i := range o.Trials {
		if o.Trials[i].Starting {
			o.Trials[i].Flags = starting
		}
	}
	o.Verdict, o.Flags = tune.Keep, slices.Concat(starting, s.untuned)
	if o.Changed = best != s.start; o.Changed {
		o.Verdict, o.Flags = tune.Change, slices.Concat(best.flags, s.untuned)
		for _, pair := range s.pairs {
			if pair[1] != nil && pair[1].Figures.TotalPause > 0 {
				o.Gains = append(o.Gains, 1-pair[0].Figures.TotalPause.Seconds()/pair[1].Figures.TotalPause.Seconds())
			}
		}
	}
	o.Measured = medians(best.runs)
	if len(s.start.runs) > 0 {
		o.Starting = new(medians(s.start.runs))
	}
	if !s.meetsGoal(best) {
		o.Verdict, o.Reason = tune.Unreachable, "No setting that was tried met the goal. "+o.Reason
	}
	return o, nil
}

// decide returns the setting to recommend, and gives o the reason.
func (s *search) decide(o *Outcome) *setting {
	if s.needsNothing() {
		o.Reason = "The command never paused for a collection."
		return s.start
	}
	if len(s.pairs) == 0 {
		s.winner = s.choose()
	}
	switch {
	case s.winner == nil, len(s.pairs) == 0 && s.cost(s.winner) >= s.cost(s.start):
		o.Reason = "No trial did better than the starting flags."
		return s.start
	case !s.qualifies(s.start):
		o.Confirmed = len(s.pairs) > 0
		o.Reason = "These flags did best of those tried, and the starting flags fail or need a larger heap."
	case s.isConfirmed():
		o.Confirmed = true
		o.Reason = "These flags did best of those tried, and " + s.advantage() + " than the starting flags in alternating runs."
	case o.Interrupted && s.cost(s.winner) < s.cost(s.start):
		o.Reason = "These flags have done best so far, but are not confirmed."
	default:
		o.Reason = "The best trial was not confirmed to be better than the starting flags."
		return s.start
	}
	return s.winner
}

// advantage names what the winner won by, since under a bound that need not be total pause.
func (s *search) advantage() string {
	switch {
	case s.Goal.LongestPause > 0 && medians(s.start.runs).LongestPause > s.Goal.LongestPause:
		return "had a shorter longest pause"
	case s.Goal.GCShare > 0 && s.meetsGoal(s.start):
		return "met the goal in a smaller heap"
	}
	return "paused less"
}

// isConfirmed requires a gain in the alternating runs. One pair in two may go the
// wrong way, if all the runs together leave no doubt.
func (s *search) isConfirmed() bool {
	var winner, start float64
	wins := 0
	for _, pair := range s.pairs {
		w, st := s.Goal.Cost(pair[0]), s.Goal.Cost(pair[1])
		if winner, start = winner+w, start+st; w < st {
			wins++
		}
	}
	return winner < (1-noise/2)*start && (2*wins > len(s.pairs) || s.cost(s.winner) < (1-noise)*s.cost(s.start))
}

func (s *search) meetsGoal(t *setting) bool {
	share := median(t.runs, func(r *tune.Run) float64 { return r.Figures.TotalPause.Seconds() / max(r.Elapsed, 1).Seconds() })
	return (s.Goal.LongestPause == 0 || medians(t.runs).LongestPause <= s.Goal.LongestPause) &&
		(s.Goal.GCShare == 0 || share <= s.Goal.GCShare)
}

func medians(runs []*tune.Run) tune.Figures {
	return tune.Figures{
		Young:         median(runs, func(r *tune.Run) int { return r.Figures.Young }),
		Full:          median(runs, func(r *tune.Run) int { return r.Figures.Full }),
		TotalPause:    median(runs, func(r *tune.Run) time.Duration { return r.Figures.TotalPause }),
		LongestPause:  median(runs, func(r *tune.Run) time.Duration { return r.Figures.LongestPause }),
		PeakCommitted: median(runs, func(r *tune.Run) int64 { return r.Figures.PeakCommitted }),
	}
}
