// Package tune predicts what other flags would do to the program behind a GC log,
// and searches for the best.
//
// A log gives a clock, counted in bytes allocated, and on it three things: what
// became of the survivors of each collection, bounds on the live set, and what a
// byte cost to collect. A scenario fills in what the log cannot tell. The result
// is a program that can be replayed through package policy under any flags, and
// the spread over the scenarios is the range of a prediction.
package tune

import (
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/policy"
)

// Figures are what a run of a program came to.
type Figures struct {
	Young, Full              int
	TotalPause, LongestPause time.Duration
	PeakCommitted            int64
}

// A Run is one start of a program, as its log tells it.
type Run struct {
	Name         string
	Figures      Figures
	Flags        []string        // heap flags that give the logged sizes
	Settings     policy.Flags    // Flags, resolved
	Geometry     policy.Geometry // of Flags
	MaxThreshold int
	Elapsed      time.Duration // zero if the log has no times
	Ours         bool          // a serialgc heap, not a JVM
	Finished     bool          // the log has the lines written at exit
	OutOfMemory  bool          // the log looks so; a caller who knows may set it

	memory  int64 // the machine's, or zero
	steps   []step
	preload float64 // bytes in Tenured before the first step
	midway  bool    // the log begins after the program did
	coarse  bool    // it gives only totals, from which the generations were guessed
	hasAges bool
}

// SelfTuning says whether the run had the self-tuning policy, and not the classic one.
func (r *Run) SelfTuning() bool { return r.Settings.UseAdaptiveSizePolicy }

// Reads returns set as the run's program would take it: a JVM has only the classic policy.
func (r *Run) Reads(set *flags.Set) *flags.Set {
	if r.Ours {
		return set
	}
	return set.Classic()
}

// lastEden returns the size of eden at the end of the run.
func (r *Run) lastEden() float64 { return r.steps[len(r.steps)-1].unit }

// unlogged bounds what a run may allocate after its last collection.
func (r *Run) unlogged() float64 {
	if r.SelfTuning() {
		return r.lastEden()
	}
	return float64(r.Geometry.YoungMax)
}

// clock returns the bytes that the run allocated.
func (r *Run) clock() float64 { return r.steps[len(r.steps)-1].clock }

// endsFull says whether the last collections are those that precede running out
// of memory: full ones in a row that left next to no room.
func (r *Run) endsFull() bool {
	const lookBack = 6
	room := float64(r.Geometry.MaxHeap - r.Geometry.YoungMax + r.steps[len(r.steps)-1].after.eden.Capacity)
	if r.SelfTuning() {
		room = float64(r.Geometry.MaxHeap)
	}
	for i := len(r.steps) - 1; i > max(0, len(r.steps)-1-lookBack); i-- {
		s, before := &r.steps[i], &r.steps[i-1]
		if s.kind != gclog.Full || s.cause != forRoom {
			continue
		}
		if r.SelfTuning() && before.kind != gclog.Full {
			continue // a full collection straight after a young one is how it grows
		}
		// The last resort was tried, and little but the error was allocated ever after.
		if r.Finished && s.allocated == 0 && !before.failed && r.clock()-s.clock < min(0.03*room, 1<<20) {
			return true
		}
		if before.kind != gclog.Full {
			continue
		}
		next := 0.0
		if i+1 < len(r.steps) {
			next = r.steps[i+1].allocated
		}
		if used := float64(s.after.used()); used > 0.98*room && r.clock()-s.clock < 0.02*room ||
			used > 0.8*room && s.allocated == 0 && next < 0.01*room {
			return true
		}
	}
	return false
}
