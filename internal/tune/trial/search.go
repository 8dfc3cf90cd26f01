// Package trial finds a command's heap flags by running it.
//
// A search runs the starting flags, explores the settings that the model of package
// tune proposes, and then alternates the best with the starting flags.
//
// Invariant: the gain that is reported comes only from those alternating runs. The
// run that made a setting the best of many was probably a lucky one.
package trial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/tune"
)

// leastBudget allows the starting run, one trial, and one pair to confirm it.
const leastBudget = 4

const (
	mostPairs = 5
	// A trial may take slowdown times as long as the first run that succeeded.
	slowdown = 5
)

// leastPatience keeps a busy machine from losing the trials of a short command.
var leastPatience = 10 * time.Second

// A Request says what to tune.
type Request struct {
	Command  []string
	Flags    []string // starting flags, which follow those of the variables
	Goal     tune.Goal
	Budget   int       // runs of the command, all told
	Progress io.Writer // gets a line for each run
}

type search struct {
	Request
	jvm, ours variable
	untuned   []string // those of Request.Flags that every run gets
	fixed     fixedSizes

	start    *setting
	trials   []*setting
	history  []Trial
	patience time.Duration
	timed    bool // patience comes from a run that succeeded

	first result
	runs  []*tune.Run // those of the model
	model *tune.Model

	winner *setting
	pairs  [][2]*tune.Run // the winner's run, and the starting flags' or nil if that was lost
}

// Search tunes a command. If ctx ends after the first run, it gives the best so far.
func Search(ctx context.Context, request Request) (*Outcome, error) {
	s := &search{Request: request, start: new(setting)}
	if err := s.prepare(); err != nil {
		return nil, err
	}
	if err := s.begin(ctx); errors.Is(err, context.Canceled) {
		return nil, errors.New("interrupted before the first run had ended, so there is nothing to recommend")
	} else if err != nil {
		return nil, err
	}
	err := s.explore(ctx)
	if err == nil {
		err = s.confirm(ctx)
	}
	interrupted := errors.Is(err, context.Canceled)
	if err != nil && !interrupted {
		return nil, err
	}
	return s.outcome(interrupted)
}

func (s *search) prepare() (err error) {
	if s.Budget < leastBudget {
		return fmt.Errorf("%d runs are too few to try a setting and confirm it; give --runs at least %d", s.Budget, leastBudget)
	}
	if s.jvm, err = readVariable(jvmVariable); err != nil {
		return err
	}
	if s.ours, err = readVariable(flags.Variable); err != nil {
		return err
	}
	_, s.untuned = partition(s.Flags, func(arg string) bool { return isTuned(arg) || policyFlag.MatchString(arg) })
	s.Goal.Classic = s.Goal.Classic || selectsClassic(s.untuned)
	if s.fixed, err = visibleOverrides(s.Command); err != nil {
		return err
	}
	return s.fixed.allow(s.Goal)
}

// startingFlags returns the tuned flags that the first run gets through v. A lone
// -Xmx in the request is only the limit if v has one too.
func (s *search) startingFlags(v variable) []string {
	given, others := partition(s.Flags, isTuned)
	if len(given) == 1 && maxHeapFlag.MatchString(given[0]) && slices.ContainsFunc(v.tuned, maxHeapFlag.MatchString) {
		given = nil
	}
	if v.name == jvmVariable {
		return slices.Concat(v.tuned, given)
	}
	choice, _ := partition(others, policyFlag.MatchString)
	return slices.Concat(choice, v.tuned, given)
}

// begin runs the starting flags, which shows what kind of heap the command has.
func (s *search) begin(ctx context.Context) (err error) {
	if s.first, err = s.measure(ctx, s.start); err != nil {
		return err
	}
	r := &s.first
	roomier := r.run != nil && s.Goal.MaxHeap > r.run.Geometry.MaxHeap
	switch {
	case r.failure == ranOutOfMemory && !roomier:
		return errors.New("the command ran out of memory with the starting flags; " + s.fixed.moreMemory() + r.output.quote())
	case r.failure != ranOutOfMemory && r.failure != "":
		return errors.New("the command " + r.failure + " with the starting flags" + r.output.quote())
	case r.run == nil:
		return fmt.Errorf("%w%s", r.noLog, r.output.quote())
	}
	s.start.flags = s.startingFlags(s.jvm)
	if r.run.Ours {
		s.start.flags = s.startingFlags(s.ours)
	}
	if asked, err := resolve(s.start.flags); err == nil {
		s.fixed.learn(asked.Flags, r.run.Geometry)
	}
	if err := s.fixed.allow(s.Goal); err != nil || s.needsNothing() {
		return err
	}
	s.runs = []*tune.Run{r.run}
	s.model, err = tune.NewModel(s.runs)
	return err
}

// needsNothing says whether the starting flags cannot be beaten.
func (s *search) needsNothing() bool {
	return s.first.run.Figures.TotalPause == 0 && s.Goal.GCShare == 0 && s.qualifies(s.start)
}

func (s *search) runsLeft() int { return s.Budget - len(s.history) }

// explore leaves about a third of the budget for confirm.
func (s *search) explore(ctx context.Context) error {
	if s.needsNothing() {
		return nil
	}
	reserved := 2 * min((s.Budget+2)/6, mostPairs)
	repeats := 0
	if s.runsLeft()-reserved >= 6 {
		repeats = 2
	}
	for s.runsLeft() > reserved+repeats {
		next := s.propose(s.runsLeft() == reserved+repeats+1)
		if next == nil {
			break
		}
		s.trials = append(s.trials, next)
		if err := s.try(ctx, next); err != nil {
			return err
		}
	}
	if ranked := s.ranked(); len(ranked) >= 2 {
		for _, t := range ranked[:repeats] {
			if err := s.try(ctx, t); err != nil {
				return err
			}
		}
	}
	return nil
}

// confirm alternates the winner with the starting flags. A winner that fails gives
// way to the next.
func (s *search) confirm(ctx context.Context) error {
	for s.runsLeft() >= 2 && len(s.pairs) < mostPairs {
		if s.winner == nil {
			if s.winner = s.choose(); s.winner == nil {
				return nil
			}
		}
		if err := s.try(ctx, s.winner); err != nil {
			return err
		}
		if s.winner.lost {
			s.winner, s.pairs = nil, nil
			continue
		}
		pair := [2]*tune.Run{s.winner.latest()}
		if !s.start.lost {
			if err := s.try(ctx, s.start); err != nil {
				return err
			}
		}
		if !s.start.lost {
			pair[1] = s.start.latest()
		}
		s.pairs = append(s.pairs, pair)
	}
	return nil
}

// try runs a setting, makes sure that it took effect, and teaches the model.
func (s *search) try(ctx context.Context, t *setting) error {
	r, err := s.measure(ctx, t)
	if err != nil || r.run == nil {
		return err
	}
	if t != s.start && r.run.Geometry.Eden > 0 {
		if err := s.checkEffect(t, r.run); err != nil {
			return err
		}
	}
	if r.failure != "" && r.failure != ranOutOfMemory && r.failure != tookTooLong {
		return nil
	}
	// A run that the model cannot reconcile with the others still counts as a measurement.
	if model, err := tune.NewModel(append(slices.Clip(s.runs), r.run)); err == nil {
		s.runs, s.model = append(s.runs, r.run), model
	}
	return nil
}

// checkEffect fails if the command overrode more than the size of the whole heap.
func (s *search) checkEffect(t *setting, run *tune.Run) error {
	known := s.fixed
	s.fixed.learn(t.policy.Flags, run.Geometry)
	if err := s.fixed.allow(s.Goal); err != nil {
		return err
	}
	args, refused := t.flags, t.selfTuning() && !run.SelfTuning()
	if refused {
		// The trial counts as the classic run that it was.
		_, args = partition(args, policyFlag.MatchString)
		args, s.Goal.Classic = append([]string{tune.SelectSerial}, args...), true
	}
	if s.fixed != known || refused {
		actual, err := s.settingOf(s.fixed.impose(args))
		if err != nil {
			return err
		}
		t.flags, t.policy = actual.flags, actual.policy
		s.history[len(s.history)-1].Flags = t.flags
		if t.policy.Flags.NewSize >= t.policy.Geometry.InitialHeap {
			t.lost = true // the young generation did not fit, so this is no setting to recommend
			return nil
		}
	}
	if t.selfTuning() {
		return checkPauseGoal(t.policy.Flags.MaxGCPauseMillis, run)
	}
	return checkGenerations(t.policy, run)
}

// measure runs the command once, and records the result.
func (s *search) measure(ctx context.Context, t *setting) (result, error) {
	if err := ctx.Err(); err != nil {
		return result{}, err
	}
	label := strings.Join(t.flags, " ")
	if t == s.start {
		label = "the starting flags"
	}
	fmt.Fprintf(s.Progress, "Run %d of %d, %s: ", len(s.history)+1, s.Budget, label)
	r, err := runOnce(ctx, s.Command, s.patience, func(logOption string) (entries []string) {
		for _, v := range []variable{s.jvm, s.ours} {
			tuned := t.flags
			if t == s.start {
				tuned = s.startingFlags(v)
			}
			entries = append(entries, v.with(slices.Concat(s.untuned, tuned, []string{logOption})...))
		}
		return entries
	})
	if err != nil {
		fmt.Fprintln(s.Progress, "stopped")
		return r, err
	}
	trial := Trial{Flags: t.flags, Starting: t == s.start, Failure: r.failure}
	if r.run == nil && r.failure == "" {
		trial.Failure = "wrote no log that can be used"
	}
	if trial.Failure != "" {
		t.lost = true
		trial.Output = r.output.quote()
		fmt.Fprintln(s.Progress, trial.Failure)
	} else {
		t.runs, trial.Figures = append(t.runs, r.run), r.run.Figures
		fmt.Fprintf(s.Progress, "paused for %v\n", trial.Figures.TotalPause.Round(10*time.Microsecond))
	}
	s.history = append(s.history, trial)
	s.adjustPatience(r)
	return r, nil
}

func (s *search) adjustPatience(r result) {
	switch {
	case !s.timed && r.failure == "":
		s.patience, s.timed = max(slowdown*r.wall, leastPatience), true
	case s.patience == 0: // the starting run ended early, so a whole one may take far longer
		s.patience = slowdown * max(slowdown*r.wall, leastPatience)
	}
}

// notes says what limited the search.
func (s *search) notes() (notes []string) {
	if s.first.heaps > 1 {
		notes = append(notes, fmt.Sprintf("The command made %d heaps. All got the flags, and the figures are those of the one that paused most.", s.first.heaps))
	}
	if s.Goal.Classic && s.first.run.Ours {
		notes = append(notes, "The command has a flag that selects the classic policy and that no trial replaces, so the trials kept to that policy.")
	}
	if fixed := s.fixed.flags(); len(fixed) > 0 {
		notes = append(notes, "The command sets "+strings.Join(fixed, " ")+" itself, so the trials kept to that.")
	}
	if s.fixed.initial > 0 && s.fixed.initial < s.first.run.Geometry.MaxHeap/2 {
		notes = append(notes, "A heap that starts small grows by full collections, so a larger -Xms in the command may gain more. "+
			"The JDK's tools start with -Xms8m unless they are given -J-Xms.")
	}
	return notes
}
