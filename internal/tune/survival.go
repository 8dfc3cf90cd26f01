package tune

import (
	"math"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
)

// A fate is what became of those bytes of one step that outlived its collection.
type fate struct {
	brief  float64 // died before the next collection
	medium float64 // died later, in a survivor space
	aged   float64 // left for Tenured after a second collection or more
	early  float64 // left before any second collection could show whether they were brief
}

func (f fate) total() float64 { return f.brief + f.medium + f.aged + f.early }

func (f fate) times(factor float64) fate {
	return fate{f.brief * factor, f.medium * factor, f.aged * factor, f.early * factor}
}

// A retention is the share of survivors that live through one more collection.
type retention struct{ first, later float64 }

func (r retention) at(age int) float64 {
	if age == 1 {
		return r.first
	}
	return r.later
}

// usualRetention is assumed where a log shows none.
var usualRetention = retention{0.85, 0.95}

// survival is the fates of a run's objects, step by step.
type survival struct {
	fates     []fate
	retention retention
	// deaths holds the medium bytes by the last age at which they were alive.
	deaths [policy.MaxAge + 1]float64
	// promotionAge is the mean number of collections that promoted bytes had survived.
	promotionAge float64
	// overflow is the share of all survivors whose collection overflowed the survivor space.
	overflow float64
	// seen is the share of the clock whose survivors the log shows.
	seen float64

	watched, kept [2]float64 // at age 1 and later: bytes whose next collection the log shows, and those that lived
	misfit        float64    // bytes by which the assumed retention contradicts the log
}

// survivalOf follows the survivors of a run. Where the log hides how many of them
// live on, it assumes what best explains the rest.
func survivalOf(run *Run) *survival {
	assumed := usualRetention
	if run.hasAges {
		s := follow(run, run.steps, assumed)
		hidden := 0.0
		for _, f := range s.fates {
			hidden += f.early
		}
		// What overflows comes in bursts, and may be unlike what is seen.
		doubt := hidden*hiddenDoubt + 1
		assumed.first = (s.kept[0] + doubt*assumed.first) / (s.watched[0] + doubt)
		assumed.later = (s.kept[1] + assumed.later) / (s.watched[1] + 1)
	} else if !run.coarse {
		const enough = 400
		sample := run.steps[:min(len(run.steps), enough)]
		least := 0.8 * follow(run, sample, assumed).misfit
		for _, first := range [...]float64{0.97, 0.85, 0.7, 0.5, 0.25, 0.03} {
			for _, later := range [...]float64{1, 0.95, 0.85, 0.6} {
				if misfit := follow(run, sample, retention{first, later}).misfit; misfit < least {
					least, assumed = misfit, retention{first, later}
				}
			}
		}
	}
	return survivalWith(run, assumed)
}

func survivalWith(run *Run, assumed retention) *survival {
	s := follow(run, run.steps, assumed)
	s.fillUnseen(run)
	return s
}

// fleeting is the other reading of survivors that overflow: the same sizes are
// logged if next to none of them live to a second collection.
func (s *survival) fleeting(run *Run) *survival {
	const few = 0.03
	hidden := max(2*s.overflow-1, 0)
	return survivalWith(run, retention{mix(s.retention.first, min(few, s.retention.first), hidden), s.retention.later})
}

// follow tracks each step's survivors through the age tables, or through tables
// that it reconstructs.
func follow(run *Run, steps []step, assumed retention) *survival {
	s := &survival{fates: make([]fate, len(steps)), retention: assumed}
	rules := policy.New(run.Settings, run.Geometry)
	threshold := rules.Threshold()
	var held [policy.MaxAge + 2]struct {
		step  int
		bytes float64
	}
	var promoted, promotedAges, survived, spilled float64
	promote := func(step, collections int, bytes float64) {
		if collections > 1 {
			s.fates[step].aged += bytes
		} else {
			s.fates[step].early += bytes
		}
		promoted += bytes
		promotedAges += bytes * float64(collections)
	}
	flush := func() {
		for age := range held {
			promote(held[age].step, age, held[age].bytes)
			held[age].bytes = 0
		}
	}
	for i := range steps {
		st := &steps[i]
		promote(i, 1, st.direct)
		if !st.scavenged() {
			flush()
			continue
		}
		inFrom, left := float64(st.after.from.Used), st.promoted()
		if run.SelfTuning() { // a full collection sets its threshold too, and logs none
			threshold = int(min(st.after.from.Used, policy.TunedMaxThreshold))
		}
		overflowed := threshold == 0 || left > 0 && inFrom > 0.97*float64(st.after.from.Capacity)
		tabled := run.hasAges && st.has(gclog.FactAges)
		logged := func(age int) float64 {
			if !tabled || age > len(st.ages) {
				return 0
			}
			return float64(st.ages[age-1])
		}

		var alive [len(held)]float64
		var staying, due, dueAtMost float64
		for age := 1; age <= policy.MaxAge; age++ {
			bytes := held[age].bytes
			if bytes == 0 {
				continue
			}
			switch alive[age] = bytes * assumed.at(age); {
			case age >= threshold:
				due, dueAtMost = due+alive[age], dueAtMost+bytes
				continue
			case tabled && !overflowed:
				alive[age] = min(logged(age+1), bytes)
			default:
				alive[age] = max(alive[age], min(logged(age+1), bytes))
			}
			staying += alive[age]
		}
		// Without overflow, all that was promoted had come of age.
		dueFound, stayingFound := min(due, left), min(staying, max(inFrom+left-min(due, left)-logged(1), 0))
		if !overflowed {
			dueFound, stayingFound = min(dueAtMost, left), min(staying, inFrom)
			s.misfit += math.Abs(due-left) + staying - stayingFound
		}
		fresh := max(inFrom+left-dueFound-stayingFound, 0)
		room := min(inFrom/max(fresh+stayingFound, 1), 1)

		var table policy.AgeTable
		for age := policy.MaxAge; age >= 1; age-- {
			cohort := held[age]
			if held[age+1].bytes = 0; cohort.bytes == 0 {
				continue
			}
			lives, stays := min(alive[age]*dueFound/max(due, 1), cohort.bytes), 0.0
			if age < threshold && age < policy.MaxAge {
				lives = alive[age] * stayingFound / max(staying, 1)
				if stays = lives * room; tabled {
					stays = min(logged(age+1), lives)
				}
				table[age+1] = int64(stays)
			}
			if age == 1 {
				s.fates[cohort.step].brief += cohort.bytes - lives
			} else {
				s.fates[cohort.step].medium += cohort.bytes - lives
				s.deaths[age] += cohort.bytes - lives
			}
			if !overflowed {
				s.watched[min(age-1, 1)] += cohort.bytes
				s.kept[min(age-1, 1)] += lives
			}
			promote(cohort.step, age+1, lives-stays)
			held[age+1].step, held[age+1].bytes = cohort.step, stays
		}
		stays := fresh * room
		if tabled {
			stays = min(logged(1), fresh)
		}
		held[1].step, held[1].bytes, table[1] = i, stays, int64(stays)
		promote(i, 1, fresh-stays)
		if survived += fresh; overflowed {
			spilled += fresh
		}

		rules.AdaptThreshold(&table, st.after.from.Capacity)
		if threshold = rules.Threshold(); st.has(gclog.FactThreshold) {
			threshold = int(st.threshold)
		}
	}
	flush()
	s.promotionAge, s.overflow = max(promotedAges/max(promoted, 1), 1), spilled/max(survived, 1)
	return s
}

// fillUnseen gives a step that ends in a full collection, or in the exit, the fates
// of the young collections before it, and at least what it added to the live set.
// A stretch fares as the probe after it did.
func (s *survival) fillUnseen(run *Run) {
	const usualSurvival, neighbours = 0.08, 3
	var seen []int
	for i := range run.steps {
		if st := &run.steps[i]; st.scavenged() {
			seen = append(seen, i)
			s.seen += st.allocated / max(run.clock(), 1)
			if sampled := st.allocated - st.stretch; st.stretch > 0 && sampled > 0 {
				s.fates[i] = s.fates[i].times(st.allocated / sampled)
			}
		}
	}
	next, used := 0, run.preload
	for i := range run.steps {
		st, f := &run.steps[i], &s.fates[i]
		before := used
		if used = float64(st.after.used()); st.scavenged() {
			next++
			continue
		}
		var like fate
		allocated := 0.0
		// The survivors of the very last were cut short, so it is no example by itself.
		for _, j := range seen[max(next-neighbours, 0):min(max(next, neighbours), len(seen))] {
			like.brief, like.medium = like.brief+s.fates[j].brief, like.medium+s.fates[j].medium
			like.aged, like.early = like.aged+s.fates[j].aged, like.early+s.fates[j].early-run.steps[j].direct
			allocated += run.steps[j].allocated
		}
		if allocated == 0 {
			like, allocated = fate{early: usualSurvival}, 1
		}
		scale := (st.allocated - st.direct) / allocated
		*f = like.times(scale)
		if f.early += st.direct; st.kind == gclog.Full {
			f.early += max(min(used-before, st.allocated)-f.total(), 0)
		}
	}
}
