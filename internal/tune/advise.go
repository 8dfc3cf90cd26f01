package tune

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/serialgc/serialgc/internal/policy"
)

// A Verdict says what to do with the present flags.
type Verdict uint8

// The verdicts.
const (
	Change      Verdict = iota
	Keep                // no others are safely better
	Unreachable         // no flags meet the goal, and those given come nearest
)

// Advice is the answer to a goal.
type Advice struct {
	Verdict    Verdict
	Flags      []string // the whole set of heap flags
	Reason     string
	Prediction Prediction
	Gain       float64 // the share of the total pause that is saved
}

const (
	// A smaller gain is lost in the noise between runs.
	worthwhileGain = 0.1
	// No scenario may be worse than the present by more than this.
	tolerableLoss = 0.05
)

// Advise recommends flags for a goal.
func (m *Model) Advise(g Goal) (Advice, error) {
	present := m.Present()
	switch {
	case g.GCShare > 0 && m.profiles[0].timePerByte == 0:
		return Advice{}, errors.New("the log has no times, so the share of time in GC is unknown; log with the uptime decorator")
	case g.MaxHeap > policy.HeapLimit:
		return Advice{}, fmt.Errorf("predictions reach a heap of %s; give a smaller -Xmx", policy.FormatSize(policy.HeapLimit))
	}
	s := search{m, g, cautious, func(*candidate) bool { return true }}
	now := m.outcomes(&present.Settings, present.Geometry, len(scenarios))
	// The present flags are an answer only if they do what is asked.
	eligible := g.Cost(present) < missed && present.Geometry.MaxHeap <= s.largestHeap()
	if eligible && g.GCShare == 0 {
		// A Tenured that the live set outgrows makes every collection a full one.
		least := min(int64(m.peakLive.likely), present.Geometry.TenuredMax)
		s.admits = func(c *candidate) bool { return c.geometry.TenuredMax >= least && m.risk(nil, c.geometry) == NoRisk }
	}
	best := s.run()

	advice := Advice{Verdict: Keep, Flags: present.Flags}
	settings := present.Settings
	var gain, worst float64
	if best != nil {
		ratios := make([]float64, len(now))
		for i := range now {
			ratios[i] = (m.burden(&best.outcomes[i]) + 1) / (m.burden(&now[i]) + 1)
		}
		gain, worst = 1-median(ratios), slices.Max(ratios)
	}
	switch {
	case best == nil && present.OutOfMemory:
		advice.Verdict = Unreachable
		advice.Reason = fmt.Sprintf("The program ran out of memory, and no division of a heap of %s is likely to cure that: raise -Xmx, or keep less.",
			size(float64(s.largestHeap())))
	case best == nil && !eligible:
		advice.Verdict = Unreachable
		advice.Reason = fmt.Sprintf("The live set may reach %s, and no division of a heap of %s is sure to hold it: raise -Xmx, or keep less.",
			size(m.peakLive.high), size(float64(s.largestHeap())))
	case eligible && (best == nil || best.cost >= missed):
		advice.Reason = "The present flags meet the goal, and no others are sure to."
	case eligible && g.GCShare > 0 && float64(best.maxHeap) > (1-worthwhileGain)*float64(present.Geometry.MaxHeap):
		advice.Reason = "The present flags meet the goal, and no clearly smaller heap is sure to."
	case eligible && g.GCShare == 0 && gain < worthwhileGain:
		advice.Reason = fmt.Sprintf("They are already good: no others that are safe would save %.0f %% of the pauses.", 100*worthwhileGain)
	case eligible && g.GCShare == 0 && worst > 1+tolerableLoss:
		advice.Reason = fmt.Sprintf("The best other flags might save %.0f %% of the pauses, but might add %.0f %%, and the log cannot tell which.",
			100*gain, 100*(worst-1))
	default:
		advice.Verdict, advice.Flags, advice.Gain, settings = Change, present.spell(best.setting), gain, best.flags
	}
	var err error
	if advice.Prediction, err = m.Predict(settings); err != nil {
		return Advice{}, err
	}
	switch {
	case advice.Verdict == Change && best.cost >= missed:
		advice.Verdict, advice.Reason = Unreachable, m.shortfall(g, &advice.Prediction)
	case advice.Verdict == Change:
		advice.Reason = m.reason(g, best, &advice.Prediction)
	case best != nil && len(advice.Prediction.Doubts) == 0 && gain >= worthwhileGain:
		other, _ := m.Predict(best.flags) // the search has laid it out already
		advice.Prediction.Doubts = other.Doubts
	}
	return advice, nil
}

func (m *Model) shortfall(g Goal, p *Prediction) string {
	if g.LongestPause > 0 && p.High.LongestPause > g.LongestPause {
		cause := "a young collection must copy what survives"
		if p.Likely.Full > 0 {
			cause = fmt.Sprintf("a full collection must trace all %s that is live", size(m.peakLive.likely))
		}
		return fmt.Sprintf("No flags are sure to keep every pause within %v in a heap of %s, since %s: with these the longest is about %v.",
			g.LongestPause, size(float64(p.Geometry.MaxHeap)), cause, p.Likely.LongestPause.Round(100*time.Microsecond))
	}
	return fmt.Sprintf("No flags are sure to keep pauses within %.3g %% of the time in a heap of %s: these come nearest.",
		100*g.GCShare, size(float64(p.Geometry.MaxHeap)))
}

// reason names the changes that matter.
func (m *Model) reason(g Goal, c *candidate, p *Prediction) string {
	present := m.Present()
	was, will := &present.Figures, &p.Likely
	var parts []string
	add := func(format string, predicted, logged int) {
		parts = append(parts, fmt.Sprintf(format, predicted, logged))
	}
	switch {
	case present.OutOfMemory:
		parts = append(parts, "the heap has room for all that the log shows to be live")
	case g.GCShare > 0:
		parts = append(parts, fmt.Sprintf("this is the smallest heap that keeps pauses within %.3g %% of the time", 100*g.GCShare))
	case c.selfTuning && present.SelfTuning() && c.initialHeap > present.Geometry.InitialHeap:
		parts = append(parts, "a larger -Xms gives the heap more room than it takes by itself")
	case c.initialHeap == c.maxHeap && present.Geometry.InitialHeap < present.Geometry.MaxHeap/2:
		parts = append(parts, "the heap starts at full size")
	}
	switch {
	case c.selfTuning && !present.SelfTuning():
		parts = append(parts, "the self-tuning policy sizes the spaces, so remove every flag that only the classic one has")
	case !c.selfTuning && present.SelfTuning():
		parts = append(parts, "these flags select the classic policy")
	case will.Young+will.Full == 0:
		return "Eden holds all that this run allocates, so nothing is ever collected."
	}
	if c.pauseGoal != 0 && c.pauseGoal != present.Settings.MaxGCPauseMillis {
		parts = append(parts, "the pause goal keeps eden small enough to collect in time")
	}
	if float64(will.Young) < 0.85*float64(was.Young) {
		add("a larger eden gives objects more time to die, and young collections fall from %[2]d to %[1]d", will.Young, was.Young)
	} else if g.LongestPause > 0 && will.Young > was.Young {
		add("a smaller eden leaves less to copy at once, though young collections rise from %[2]d to %[1]d", will.Young, was.Young)
	}
	survivor := m.profiles[0].run.steps[len(m.profiles[0].run.steps)-1].after.from.Capacity
	switch {
	case c.selfTuning || present.SelfTuning():
	case c.maxThreshold <= 1 && present.MaxThreshold > c.maxThreshold && !present.hasAges:
		parts = append(parts, "promoting survivors sooner saves copying them again")
	case c.maxThreshold <= 1 && present.MaxThreshold > c.maxThreshold:
		parts = append(parts, "what survives mostly lasts, so promoting it sooner saves copying it again")
	case c.maxThreshold > 1 && (c.geometry.Survivor > 2*survivor || present.MaxThreshold <= 1):
		parts = append(parts, "the survivor spaces hold more objects until they die, so fewer are promoted")
	}
	if will.Full < was.Full {
		add("Tenured fills less often, and full collections fall from %[2]d to %[1]d", will.Full, was.Full)
	}
	if len(parts) == 0 {
		parts = append(parts, fmt.Sprintf("this division of the heap does best: young collections %d, full ones %d", will.Young, will.Full))
	}
	sentence := strings.Join(parts, "; ")
	return strings.ToUpper(sentence[:1]) + sentence[1:] + "."
}
