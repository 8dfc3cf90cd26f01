package tune

import (
	"cmp"
	"math"
	"slices"

	"github.com/serialgc/serialgc/internal/machine"
	"github.com/serialgc/serialgc/internal/policy"
)

// A Risk says how likely memory is to run out.
type Risk uint8

// The degrees of risk.
const (
	NoRisk   Risk = iota // not even if the live set is as large as the log allows
	Possible             // in some scenarios
	Likely               // in many
)

func (r Risk) String() string { return [...]string{"none", "possible", "likely"}[r] }

// A Prediction is what a setting would do. If memory is likely to run out, the
// figures are those up to that point.
type Prediction struct {
	Likely, Low, High Figures
	OutOfMemory       Risk
	Geometry          policy.Geometry
	Doubts            []Doubt
}

// Predict replays the program under f, which is a whole set of flags. Sizes that
// are left to the machine's memory go by the log's, if it tells.
func (m *Model) Predict(f policy.Flags) (Prediction, error) {
	f.Rules = m.rules()
	g, _, err := policy.Sizes(f, cmp.Or(m.Present().memory, machine.Memory()))
	if err != nil {
		return Prediction{}, err
	}
	outcomes := m.outcomes(&f, g, len(scenarios))
	p := Prediction{Geometry: g, OutOfMemory: m.risk(outcomes, g)}
	outcomes = slices.DeleteFunc(outcomes, func(o outcome) bool { return o.outOfMemory != (p.OutOfMemory == Likely) })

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
	young := spread(func(o *outcome) float64 { return o.young }, k.countNoise*doubt)
	full := spread(func(o *outcome) float64 { return o.full }, k.countNoise*doubt)
	pause := spread((*outcome).pause, k.pauseNoise*doubt)
	longest := spread(func(o *outcome) float64 { return o.longest }, 1.6*doubt)
	peak := spread(func(o *outcome) float64 { return o.peak }, 1)
	figures := func(z float64, round func(float64) float64) Figures {
		return Figures{
			int(round(young.at(z))), int(round(full.at(z))),
			duration(pause.at(z)), duration(min(longest.at(z), pause.at(z))), min(int64(math.Round(peak.at(z))), g.MaxHeap),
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
	// Large objects need room in one piece, and the log's live set is only sampled.
	const margin = 1.1
	switch {
	case failures > 0 && 2*failures >= len(outcomes)-1:
		return Likely
	case failures > 0 || unknown || m.peakLive().high*margin > float64(g.MaxHeap-2*g.Survivor) && !m.finishedWithin(g):
		return Possible
	}
	return NoRisk
}

// finishedWithin says whether a run got through with no more room than g has.
func (m *Model) finishedWithin(g policy.Geometry) bool {
	return slices.ContainsFunc(m.profiles, func(p *profile) bool {
		return p.run.Geometry.TenuredMax <= g.TenuredMax && p.run.Geometry.MaxHeap-2*p.run.Geometry.Survivor <= g.MaxHeap-2*g.Survivor
	})
}

func (m *Model) peakLive() (peak band) {
	for _, b := range m.profiles[0].live {
		peak = band{max(peak.low, b.low), max(peak.likely, b.likely), max(peak.high, b.high)}
	}
	return peak
}

// models says whether a replay covers all of f. Logs do not give the sizes of objects.
func (m *Model) models(f *policy.Flags) bool {
	return f.PretenureSizeThreshold == 0 && !f.ScavengeALot && !f.FullGCALot && !f.PromotionFailureALot
}
