package tune

import (
	"math"
	"slices"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
)

// A scenario is one answer to each thing that a log cannot tell. Each runs from
// -1 to 1, and the zero scenario is the likeliest.
type scenario struct {
	live     float64 // where the live set lies in its band
	lifetime float64 // how long promoted objects last, and how few of them were only brief
	burst    float64 // how evenly the ages of brief survivors spread over one eden
	volume   float64 // how much survives: it varies with where collections happen to fall
	fullCost float64
}

// scenarios covers each dimension evenly. Longer lives go with a larger live set.
var scenarios = [...]scenario{
	{},
	{1, 1, 0.25, 0.75, 0.5},
	{-1, -1, -1, -0.75, -0.5},
	{0.6, -0.25, -0.25, 1, -0.25},
	{-0.6, 0.25, 1, -1, 0.25},
	{0.3, 0.75, -0.5, -0.5, 1},
	{-0.3, -0.75, 0.5, 0.5, -1},
	{0.1, -0.5, 0.75, -0.25, -0.75},
	{-0.1, 0.5, -0.75, 0.25, 0.75},
}

// lasting counts the bytes that outlive two collections, by how they end.
type lasting struct {
	medium float64 // in a survivor space
	churn  float64 // in Tenured
	kept   float64 // never
}

// A moment is the state of a program at some point of its clock.
type moment struct {
	lasting            // allocated so far
	clock, live        float64
	unit               float64 // the size of eden when the log passed here
	brief, briefToDate float64 // bytes that a collection here finds about to die, and their integral over the clock
	price              float64 // of a young collection's work
	survived, paid     float64 // bytes that outlived a collection so far, and those times their price
}

// A program is a run under one scenario: all that a replay needs.
type program struct {
	*profile
	moments      []moment // the start, and the end of each step
	mediumLife   [policy.MaxAge + 2]float64
	promotionAge float64
	overrun      float64 // bytes allocated beyond the log's
	churnLife    float64 // mean, on the clock, once promoted
	briefShape   float64
	fullPrice    float64
}

func newProgram(p *profile, s *survival, sc scenario) *program {
	run := p.run
	g := &program{profile: p, promotionAge: s.promotionAge, moments: make([]moment, len(run.steps)+1)}
	g.briefShape = briefShape * math.Pow(briefShapeSpread, sc.burst)
	g.overrun = clockSpread * sc.volume * run.clock()
	spread := fullSpread
	if p.costs.fullMeasured {
		spread = fullSpreadMeasured
	}
	g.fullPrice = p.costs.full * math.Pow(spread, sc.fullCost)

	// The least that the live set will ever be again is made of bytes that are kept.
	floors := make([]float64, len(run.steps)+1)
	floors[len(run.steps)] = math.Inf(1)
	for i := len(run.steps) - 1; i >= 0; i-- {
		g.moments[i+1].live = p.live[i].at(sc.live)
		floors[i] = min(floors[i+1], g.moments[i+1].live)
	}
	g.moments[0].live = min(run.preload, g.moments[1].live)

	volume := math.Pow(volumeSpread+3*(1-s.seen)*(1-s.seen), sc.volume)
	if run.coarse {
		volume = math.Pow(2, sc.volume)
	}
	earlyBrief := math.Pow(1-s.retention.first, math.Pow(earlySpread, sc.lifetime))
	liveToDate := 0.0
	for i := range run.steps {
		st, f, last, m := &run.steps[i], s.fates[i], &g.moments[i], &g.moments[i+1]
		promoted := f.aged + f.early
		kept := min(max(floors[i]-g.moments[0].live-last.kept, 0), promoted)
		brief := (promoted - kept) * f.early / max(promoted, 1) * earlyBrief
		m.lasting = lasting{last.medium + f.medium*volume, last.churn + (promoted-kept-brief)*volume, last.kept + kept}
		m.clock, m.price = st.clock, p.costs.young[i]
		if m.unit, m.brief = st.unit, (f.brief+brief)*volume; (st.kind != gclog.Young || st.stretch > 0) && st.allocated > 0 {
			m.brief *= m.unit / st.allocated
		}
		m.unit = max(m.unit, 1)
		m.survived, m.paid = last.survived+f.total(), last.paid+f.total()*m.price
		m.briefToDate = last.briefToDate + m.brief*st.allocated
		liveToDate += m.live * st.allocated
	}
	// If all of the live set were churn, this would be its lifetime (Little's law).
	longest := liveToDate / max(g.moments[len(run.steps)].churn, 1)
	g.churnLife = max(longest*churnLife*math.Pow(churnSpread, sc.lifetime), 1)

	// mediumLife[n] integrates the share alive over the first n edens of age.
	alive, all := 1.0, max(sum(s.deaths[:]), 1)
	for age := 1; age < len(g.mediumLife); age++ {
		g.mediumLife[age] = g.mediumLife[age-1] + alive
		if age <= policy.MaxAge {
			alive -= s.deaths[age] / all
		}
	}
	return g
}

// at returns the program's state when the clock shows the given count of bytes.
func (g *program) at(clock float64) moment {
	i, _ := slices.BinarySearch(g.clocks, clock)
	i = min(i, len(g.clocks)-1)
	a, m := &g.moments[i], g.moments[i+1]
	share := 1.0
	if m.clock > a.clock {
		share = min(max((clock-a.clock)/(m.clock-a.clock), 0), 1)
	}
	m.lasting = lasting{mix(a.medium, m.medium, share), mix(a.churn, m.churn, share), mix(a.kept, m.kept, share)}
	m.clock, m.live, m.briefToDate = clock, mix(a.live, m.live, share), mix(a.briefToDate, m.briefToDate, share)
	m.survived, m.paid = mix(a.survived, m.survived, share), mix(a.paid, m.paid, share)
	return m
}

// A cohort is the objects allocated in one stretch of the clock, or a share of them.
type cohort struct {
	lasting
	from, to float64
	share    float64
	age      int
}

func cohortBetween(a, b *moment) cohort {
	return cohort{lasting{b.medium - a.medium, b.churn - a.churn, b.kept - a.kept}, a.clock, b.clock, 1, 0}
}

// alive returns the bytes of c that are alive now.
func (g *program) alive(c *cohort, now *moment) float64 {
	youngest, oldest := now.clock-c.to, now.clock-c.from
	width := oldest - youngest
	if width <= 0 {
		return 0
	}
	bytes := c.kept + c.churn*(g.churnUpTo(oldest, now.unit)-g.churnUpTo(youngest, now.unit))/width
	if c.medium > 0 {
		bytes += c.medium * (g.mediumUpTo(oldest/now.unit) - g.mediumUpTo(youngest/now.unit)) * now.unit / width
	}
	if youngest < now.unit {
		upTo := func(age float64) float64 {
			if age >= now.unit {
				return now.brief
			}
			return min(now.brief*math.Pow(age/now.unit, g.briefShape), age)
		}
		bytes += upTo(oldest) - upTo(youngest)
	}
	return c.share * min(bytes, width)
}

// churnUpTo integrates, over ages up to the given one, the share of churn that is
// alive. All of it is, up to the age at which the log saw it promoted.
func (g *program) churnUpTo(age, unit float64) float64 {
	seen := g.promotionAge * unit
	if age <= seen {
		return age
	}
	return seen - g.churnLife*math.Expm1((seen-age)/g.churnLife)
}

func (g *program) mediumUpTo(edens float64) float64 {
	last := len(g.mediumLife) - 1
	if edens >= float64(last) {
		return g.mediumLife[last]
	}
	whole := int(edens)
	return mix(g.mediumLife[whole], g.mediumLife[whole+1], edens-float64(whole))
}

func mix(a, b, share float64) float64 { return a + (b-a)*share }

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}
