package page

import (
	"fmt"
	"slices"
	"time"

	"github.com/serialgc/serialgc/gclog"
)

// pauseEdges divide the bins of the distribution, six to a decade from 10 µs to 700 s.
var pauseEdges = func() (edges []time.Duration) {
	for unit := time.Microsecond; unit <= 10*time.Second; unit *= 10 {
		for _, step := range []time.Duration{10, 15, 20, 30, 50, 70} {
			edges = append(edges, step*unit)
		}
	}
	return edges
}()

// A recorder keeps what the charts need of one log, in bounded memory. Whether
// the log has timestamps is known only at its end, so it fills both timelines.
type recorder struct {
	clock            clock
	byTime, byNumber *timeline
	untimed          int
	restarted        bool
	selfTuning       bool // any of the runs
	census           census
	young, full      []int       // pauses in each bin; bin i ends at pauseEdges[i]
	worst            gclog.Event // the longest pause, without its phases
	forecast         panel       // made once the log has ended
}

func newRecorder(buckets int) *recorder {
	return &recorder{
		byTime:   newTimeline(buckets),
		byNumber: newTimeline(buckets),
		census:   census{columns: series[column]{limit: ageColumns}},
		young:    make([]int, len(pauseEdges)+1),
		full:     make([]int, len(pauseEdges)+1),
	}
}

func (r *recorder) add(e *gclog.Event) {
	r.selfTuning = r.selfTuning || e.SelfTuning
	switch e.Kind {
	case gclog.Init:
		r.clock.restart()
		r.census.restart()
		r.restarted = true
	case gclog.Young:
		r.addCollection(e, r.young)
	case gclog.Full:
		r.addCollection(e, r.full)
	}
}

func (r *recorder) addCollection(e *gclog.Event, bins []int) {
	number := int64(r.byNumber.collections)
	start, timed := r.clock.place(e)
	if !timed {
		r.untimed++
	}
	r.byTime.add(e, int64(start), int64(start+e.Pause), r.restarted)
	r.byNumber.add(e, number, number, r.restarted)
	r.restarted = false
	r.census.add(e)

	bin, _ := slices.BinarySearch(pauseEdges, e.Pause+1)
	bins[bin]++
	if number == 0 || e.Pause > r.worst.Pause {
		r.worst = *e
		r.worst.Phases = nil
	}
}

// timed says whether to draw by time. A few records may have lost their timestamps.
func (r *recorder) timed() bool { return r.untimed*10 <= r.byNumber.collections }

func (r *recorder) describeWorst() string {
	kind := "young"
	if r.worst.Kind == gclog.Full {
		kind = "full"
	}
	text := fmt.Sprintf("The longest is %v ms: GC(%d), a %s collection", milliseconds(r.worst.Pause), r.worst.ID, kind)
	if r.worst.Cause != "" {
		text += " for " + r.worst.Cause
	}
	return text + "."
}
