package tune

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/serialgc/serialgc/internal/policy"
)

// A Doubt is something that the logs cannot tell, and that matters to a prediction.
type Doubt struct {
	What   string
	Settle []string // the flags of a run that would tell, if one would
}

const detailedLog = "-Xlog:gc*,gc+age=trace:file=next.log"

func (m *Model) doubts(f *policy.Flags, p *Prediction) []Doubt {
	var doubts []Doubt
	add := func(what string, settle []string) {
		if settle != nil {
			settle = append(slices.Clone(settle), detailedLog)
		}
		doubts = append(doubts, Doubt{what, settle})
	}
	first := m.profiles[0]
	run, live := first.run, m.peakLive
	// Beside a self-tuning log, a run settles a doubt by starting small, which brings many collections of both kinds.
	selfTuning := run.SelfTuning() && f.UseAdaptiveSizePolicy
	flagsOf := func(s setting) []string {
		if s = s.withinLimit(); selfTuning {
			if s = selfTuningHeap(wholeHeap(0), max(s.maxHeap, wholeHeap(0)), 0); s.maxHeap <= run.Geometry.MaxHeap && run.Geometry.InitialHeap <= 2*s.initialHeap {
				return nil // the logged run did
			}
		}
		return run.spell(s)
	}
	every := func(holds func(*profile) bool) bool {
		return !slices.ContainsFunc(m.profiles, func(p *profile) bool { return !holds(p) })
	}

	switch {
	case run.OutOfMemory:
		add("The run ran out of memory, so the log does not show how much the rest of it needs.",
			flagsOf(fixedHeap(2*run.Geometry.MaxHeap, 0, 0, run.MaxThreshold)))
	case live.high > 1.2*live.low && (p.High.Full > p.Low.Full+p.Low.Full/4 || p.OutOfMemory != NoRisk):
		why := "Too few full collections measure the live set"
		if every(func(p *profile) bool { return p.run.Figures.Full == 0 }) {
			why = "No full collection measures the live set"
		}
		add(fmt.Sprintf("%s, whose peak may be anywhere from %s to %s.", why, size(live.low), size(live.high)), flagsOf(m.liveSetProbe()))
	case p.OutOfMemory == Possible:
		heap := wholeHeap(2 * live.high)
		add("A peak of the live set that came and went between two collections would not show.",
			flagsOf(fixedHeap(heap, wholeMegabytes(live.likely/8), 0, 15)))
	}
	switch {
	case every(func(p *profile) bool { return p.run.coarse }):
		add("The log gives only totals, so the sizes of the generations and what survives are guesses.", run.Flags)
	case every(func(p *profile) bool { return p.survival.seen < 0.5 }):
		heap := wholeHeap(max(float64(run.Geometry.MaxHeap), 3*live.high))
		young := min(heap/3, wholeMegabytes(run.clock()/20))
		heap = min(heap, wholeHeap(4*run.clock()+4*run.preload))
		add("Too few young collections show how much survives.", flagsOf(fixedHeap(heap, young, 0, 15)))
	case every(func(p *profile) bool { return p.run.SelfTuning() }):
		if !selfTuning || m.distance(f, p.Geometry, run) > 0.5 {
			add("The self-tuning policy promotes early, so the log shows little of how soon survivors die.", nil)
		}
	case every(func(p *profile) bool { return p.survival.overflow > 0.85 }) &&
		(p.Geometry.Young() > run.Geometry.Young()*5/4 || p.Geometry.Eden < run.Geometry.Eden/2 || p.Geometry.Survivor > run.Geometry.Survivor*5/4):
		eden := int64(run.lastEden())
		heap := wholeHeap(float64(run.Geometry.TenuredMax + 3*eden))
		add("The survivor spaces nearly always overflowed, so the log does not show how soon survivors die.",
			flagsOf(fixedHeap(heap, wholeMegabytes(float64(3*eden)), 1, 15)))
	case every(func(p *profile) bool { return !p.run.hasAges }) && f.MaxTenuringThreshold != run.MaxThreshold && run.MaxThreshold > 0:
		add("The log has no age tables, so how soon survivors die is inferred.", run.Flags)
	}
	if !m.models(f) {
		add("Pretenuring and the stress modes act on single objects, which a log does not show. The prediction leaves them out.", nil)
	}
	return doubts
}

// liveSetProbe returns a setting that causes full collections throughout the run,
// with no risk to it: Tenured is too small for what is promoted, and eden has room
// for whatever does not fit.
func (m *Model) liveSetProbe() setting {
	live := m.peakLive
	heap := wholeHeap(max(2*live.high, live.high+m.profiles[0].run.clock()/40))
	return fixedHeap(heap, heap-wholeMegabytes(live.low), 30, 0)
}

// withinLimit shrinks the setting of a fixed heap to the largest heap, if it is larger.
func (s setting) withinLimit() setting {
	const heap = policy.HeapLimit
	if s.maxHeap > heap {
		s.young = int64(float64(s.young)*float64(heap)/float64(s.maxHeap)) >> 20 << 20
		s.initialHeap, s.maxHeap = heap, heap
	}
	return s
}

func wholeMegabytes(bytes float64) int64 { return max(int64(bytes+1<<19)>>20, 1) << 20 }

// roundHeap rounds up to a size that a heap can have.
func roundHeap(bytes int64) int64 { return (bytes + 1<<21 - 1) >> 21 << 21 }

// wholeHeap is roundHeap for a size to propose, which every JVM must start in.
func wholeHeap(bytes float64) int64 { return max(roundHeap(int64(bytes)), 4<<20) }

func size(bytes float64) string { return humanize.IBytes(uint64(bytes)) }
