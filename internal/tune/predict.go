package tune

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/serialgc/serialgc/internal/machine"
	"github.com/serialgc/serialgc/internal/policy"
)

// A Risk says how likely memory is to run out.
type Risk uint8

// The degrees of risk.
const (
	NoRisk   Risk = iota // the heap is well above any peak that the log suggests
	Possible             // in some scenarios
	Likely               // in many
)

func (r Risk) String() string { return [...]string{"none", "possible", "likely"}[r] }

// A Prediction is what a setting would do. If memory is likely to run out, the
// figures are those up to that point.
type Prediction struct {
	Likely, Low, High Figures
	OutOfMemory       Risk
	SelfTuning        bool
	Geometry          policy.Geometry
	Doubts            []Doubt
}

// Predict replays the program under f, which is a whole set of flags. Sizes that
// are left to the machine's memory go by the log's, if it tells.
func (m *Model) Predict(f policy.Flags) (Prediction, error) {
	if f.Rules = m.rules(); f.UseAdaptiveSizePolicy && !m.Present().Ours {
		return Prediction{}, errors.New("a JVM has no self-tuning policy")
	}
	g, _, err := policy.Sizes(f, cmp.Or(m.Present().memory, machine.Memory()))
	if err != nil {
		return Prediction{}, err
	}
	outcomes := m.outcomes(&f, g, len(scenarios))
	p := Prediction{SelfTuning: f.UseAdaptiveSizePolicy, Geometry: g, OutOfMemory: m.risk(outcomes, g)}
	if p.OutOfMemory != Likely {
		outcomes = slices.DeleteFunc(outcomes, func(o outcome) bool { return o.outOfMemory })
	}

	// The scenarios span what the log cannot tell. Noise is what varies from one run to the next.
	spread := func(of func(*outcome) float64, noise float64) band {
		values := make([]float64, len(outcomes))
		for i := range outcomes {
			values[i] = of(&outcomes[i])
		}
		likely := median(values)
		widen := func(bound, sign float64) float64 {
			return likely * math.Exp(sign*math.Hypot(math.Log((bound+1e-9)/(likely+1e-9)), math.Log(noise)))
		}
		return band{min(widen(slices.Min(values), -1), slices.Min(values)), likely, max(widen(slices.Max(values), 1), slices.Max(values))}
	}
	doubt := 1.0
	if !m.models(&f) || m.profiles[0].run.coarse {
		doubt = 1.2
	}
	// A price that few pauses set, or that is carried far, is less sure.
	far, pauses := math.Inf(1), 0
	for _, p := range m.profiles {
		far, pauses = min(far, m.distance(&f, g, p.run)), pauses+p.run.Figures.Young+p.run.Figures.Full
	}
	timeNoise := math.Exp(math.Hypot(math.Log(pauseNoise), math.Hypot(0.08*far, 0.4/math.Sqrt(float64(pauses)+0.2))))
	youngNoise, fullNoise, novelty := countNoise, countNoise, min(2*far, 1)
	if f.UseAdaptiveSizePolicy {
		chosen := max(1-float64(len(m.profiles[0].forced))/max(outcomes[0].full, 1), 0) // the share of full collections
		youngNoise, fullNoise = youngNoise*math.Pow(edenNoise, novelty), fullNoise*math.Pow(edenNoise, novelty*chosen)
	}
	if f.UseAdaptiveSizePolicy || m.profiles[0].run.SelfTuning() {
		timeNoise *= math.Pow(planNoise, novelty)
	}
	young := spread(func(o *outcome) float64 { return o.young }, youngNoise*doubt)
	full := spread(func(o *outcome) float64 { return o.full }, fullNoise*doubt)
	pause := spread((*outcome).pause, timeNoise*doubt)
	longest := spread(func(o *outcome) float64 { return o.longest }, 1.3*timeNoise*doubt)
	peakNoise := 1.0
	if g.InitialHeap < g.MaxHeap {
		peakNoise = 1.1
	}
	peak := spread(func(o *outcome) float64 { return o.peak }, peakNoise)
	figures := func(z float64, round func(float64) float64) Figures {
		return Figures{
			int(round(young.at(z))), int(round(full.at(z))),
			duration(pause.at(z)), duration(min(longest.at(z), pause.at(z))), min(max(int64(math.Round(peak.at(z))), g.InitialHeap), g.MaxHeap),
		}
	}
	p.Low = figures(-1, func(x float64) float64 { return math.Floor(x + 0.25) })
	p.Likely = figures(0, math.Round)
	p.High = figures(1, func(x float64) float64 { return math.Ceil(x - 0.25) })
	p.Doubts = m.doubts(&f, &p)
	return p, nil
}

func (m *Model) risk(outcomes []outcome, g policy.Geometry) Risk {
	failures := 0
	for _, o := range outcomes {
		if o.outOfMemory {
			failures++
		}
	}
	// What a run would have needed after running out, no log shows.
	unknown := m.profiles[0].run.OutOfMemory
	// A peak between two full collections is bounded only by what the heap held, and
	// one between two young collections by eden. It seldom multiplies the live set
	// by more than these. And large objects need their room in one piece.
	live, room := m.peakLive, usable(g)
	held, eden := math.Inf(1), math.Inf(1)
	for _, p := range m.profiles {
		held, eden = min(held, p.held), min(eden, p.run.lastEden())
	}
	needed := 1.1 * max(live.high, min(2*live.likely, held), min(4*live.likely, live.likely+eden))
	sufficed := slices.ContainsFunc(m.profiles, func(p *profile) bool { return usable(p.run.Geometry) <= room })
	switch {
	case failures > 0 && 2*failures >= len(outcomes)-1:
		return Likely
	case failures > 0 || unknown || needed > float64(room) && !sufficed:
		return Possible
	}
	return NoRisk
}

// usable returns the bytes that live objects can fill in a fully grown heap.
func usable(g policy.Geometry) int64 {
	if g.YoungMax == g.MaxHeap { // as only under the self-tuning policy
		return g.MaxHeap
	}
	return g.MaxHeap - int64(float64(g.YoungMax)*float64(2*g.Survivor)/float64(g.Young()))
}

// models says whether a replay covers all of f. Logs do not give the sizes of objects.
func (m *Model) models(f *policy.Flags) bool {
	return f.PretenureSizeThreshold == 0 && !f.ScavengeALot && !f.FullGCALot && !f.PromotionFailureALot
}
