package trial

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/serialgc/serialgc/internal/policy"
	"github.com/serialgc/serialgc/internal/tune"
)

// noise is the share by which the pauses of two like runs commonly differ.
const noise = 0.1

// A setting is one set of tuned flags, and its runs.
type setting struct {
	flags  []string
	policy policy.Policy // what the flags should give; unset for the starting flags
	runs   []*tune.Run   // those that succeeded
	lost   bool          // a run did not

	forecast float64 // the cost that the model expected
}

func (t *setting) latest() *tune.Run { return t.runs[len(t.runs)-1] }

func (t *setting) selfTuning() bool { return t.policy.Flags.UseAdaptiveSizePolicy }

func (t *setting) sameAs(u *setting) bool {
	return t.policy.Geometry == u.policy.Geometry && t.policy.MaxThreshold() == u.policy.MaxThreshold() &&
		t.policy.Flags.TargetSurvivorRatio == u.policy.Flags.TargetSurvivorRatio && t.policy.Flags.MaxGCPauseMillis == u.policy.Flags.MaxGCPauseMillis
}

func (s *search) settingOf(args []string) (*setting, error) {
	r, err := resolve(slices.Concat(s.untuned, args))
	if err != nil {
		return nil, err
	}
	p, err := s.model.Predict(r.Flags)
	if err != nil {
		return nil, err
	}
	present := s.model.Present()
	forecast := s.Goal.Cost(&tune.Run{
		Figures: p.Likely, Geometry: p.Geometry, Finished: true, OutOfMemory: p.OutOfMemory == tune.Likely,
		Elapsed: present.Elapsed - present.Figures.TotalPause + p.Likely.TotalPause,
	})
	return &setting{flags: args, policy: policy.New(r.Flags, p.Geometry), forecast: forecast}, nil
}

// untried returns the setting nearest to args that the command allows, unless it has been run.
func (s *search) untried(args []string) *setting {
	t, err := s.settingOf(s.fixed.fit(args))
	if err != nil || slices.ContainsFunc(s.trials, t.sameAs) {
		return nil
	}
	return t
}

// advised returns the model's favourite, or nil if that is the starting flags.
func (s *search) advised() []string {
	if advice, err := s.model.Advise(s.Goal); err == nil && advice.Verdict != tune.Keep {
		return advice.Flags
	}
	return nil
}

// propose returns the next setting to explore, or nil. The last run is too late to
// learn from, so it goes to the model's favourite.
func (s *search) propose(last bool) *setting {
	if last {
		if args := s.advised(); args != nil {
			if t := s.untried(args); t != nil {
				return t
			}
		}
	}
	args, ok := s.model.NextTrial(s.Goal)
	if !ok {
		return nil
	}
	if t := s.untried(args); t != nil {
		return t
	}
	return s.alternativeTo(args)
}

// alternativeTo returns the most promising untried way to divide the heap of args.
// The model repeats a proposal that failed without a log, or that the command's own
// sizes turned into another. A heap that tunes itself has no division to try.
func (s *search) alternativeTo(args []string) (best *setting) {
	r, err := resolve(args)
	if err != nil || s.first.run.SelfTuning() {
		return nil
	}
	heap := r.Geometry.MaxHeap
	for _, percent := range []int64{15, 25, 33, 42, 50, 60, 70} {
		young := max(heap*percent/100/policy.SpaceAlignment, 3) * policy.SpaceAlignment
		for _, ratio := range []int{8, 4, 2} {
			for _, threshold := range []int{15, 1} {
				t := s.untried([]string{
					sizeFlag("-Xms", heap), sizeFlag("-Xmx", heap), sizeFlag("-Xmn", young),
					fmt.Sprint("-XX:SurvivorRatio=", ratio), fmt.Sprint("-XX:MaxTenuringThreshold=", threshold),
				})
				if t != nil && (best == nil || t.forecast < best.forecast) {
					best = t
				}
			}
		}
	}
	return best
}

// qualifies says whether t may be recommended at all.
func (s *search) qualifies(t *setting) bool {
	return !t.lost && len(t.runs) > 0 && (s.Goal.MaxHeap == 0 || t.runs[0].Geometry.MaxHeap < s.Goal.MaxHeap+heapRounding)
}

// cost is the median over all the runs of t.
func (s *search) cost(t *setting) float64 {
	if !s.qualifies(t) {
		return math.Inf(1)
	}
	return median(t.runs, s.Goal.Cost)
}

func median[T ~int | ~int64 | ~float64](runs []*tune.Run, figure func(*tune.Run) T) T {
	values := make([]T, len(runs))
	for i, run := range runs {
		values[i] = figure(run)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// ranked returns the trials that qualify, the best first.
func (s *search) ranked() []*setting {
	ranked := slices.DeleteFunc(slices.Clone(s.trials), func(t *setting) bool { return !s.qualifies(t) })
	slices.SortStableFunc(ranked, func(a, b *setting) int { return cmp.Compare(s.cost(a), s.cost(b)) })
	return ranked
}

// choose returns the trial to confirm, or nil if all did clearly worse than the
// starting flags. The model decides among those that noise could have put in any order.
func (s *search) choose() *setting {
	ranked := s.ranked()
	if len(ranked) == 0 || s.cost(ranked[0]) > (1+noise)*s.cost(s.start) {
		return nil
	}
	if args := s.advised(); args != nil {
		favourite, err := s.settingOf(s.fixed.fit(args))
		for _, t := range ranked {
			if err == nil && t.sameAs(favourite) && s.cost(t) <= (1+noise/2)*s.cost(ranked[0]) {
				return t
			}
		}
	}
	return ranked[0]
}
