package tune

import (
	"fmt"
	"slices"
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
)

// maxCollections bounds the memory of a Recorder, at about 200 bytes each. The
// JVM's default rotation keeps some 100,000.
const maxCollections = 500_000

// A record is what is kept of an event.
type record struct {
	kind                    gclog.Kind
	cause                   cause
	missing                 gclog.Facts
	failed                  bool
	threshold, maxThreshold int8
	pause                   time.Duration
	desiredSurvivor         int64
	before, after           spaces
	ages                    []float32 // from age 1
}

func (r *record) has(facts gclog.Facts) bool { return r.missing&facts == 0 }

type spaces struct{ eden, from, tenured gclog.Space }

func (s *spaces) used() int64 { return s.eden.Used + s.from.Used + s.tenured.Used }

func (s *spaces) committed() int64 { return s.eden.Capacity + 2*s.from.Capacity + s.tenured.Capacity }

// A cause says under which flags a collection happens.
type cause uint8

const (
	forRoom  cause = iota // it follows from the sizes
	explicit              // under any, but for DisableExplicitGC
	imposed               // under any: class metadata, a heap dump and the like
)

func causeOf(e *gclog.Event) cause {
	switch e.Cause {
	case gclog.CauseAllocation, "GCLocker Initiated GC":
		return forRoom
	case gclog.CauseExplicit, "System":
		return explicit
	case "":
		// Old logs name no cause, but a heap that is half empty did not lack room.
		if e.Kind == gclog.Young || e.Before.Used() > e.Before.Capacity()/2 {
			return forRoom
		}
	}
	return imposed
}

// A recording is the events of one run.
type recording struct {
	header       gclog.Event
	records      []record
	figures      Figures
	firstID      int
	origin       time.Time
	first, last  time.Duration
	finished     bool
	stressedWith string
	charged      bool
}

// A Recorder gathers the events of one log. Its zero value is ready.
type Recorder struct {
	recordings  []*recording
	collections int
}

// Add takes the log's next event.
func (r *Recorder) Add(e *gclog.Event) {
	if e.Kind == gclog.Young || e.Kind == gclog.Full {
		r.collections++
	}
	switch {
	case r.collections > maxCollections || len(r.recordings) > maxCollections:
		r.recordings, r.collections = nil, maxCollections+1
	case e.Kind == gclog.Init:
		r.recordings = slices.DeleteFunc(r.recordings, func(c *recording) bool { return len(c.records) == 0 })
		r.recordings = append(r.recordings, &recording{header: *e})
	case len(r.recordings) > 0 && (e.Kind == gclog.Young || e.Kind == gclog.Full || e.Kind == gclog.Exit):
		r.recordings[len(r.recordings)-1].add(e)
	}
}

func (c *recording) add(e *gclog.Event) {
	at := e.Uptime
	if !e.Has(gclog.FactUptime) && e.Has(gclog.FactTime) {
		if c.origin.IsZero() {
			c.origin = e.Time
		}
		at = e.Time.Sub(c.origin)
	}
	if len(c.records) == 0 {
		c.firstID, c.first = e.ID, at
	}
	c.header.SelfTuning = c.header.SelfTuning || e.SelfTuning
	c.last = max(c.last, at+e.Pause)

	r := record{
		kind: e.Kind, cause: causeOf(e), missing: e.Missing, failed: e.PromotionFailed, pause: e.Pause,
		threshold: int8(min(e.Threshold, policy.MaxAge+1)), maxThreshold: int8(min(e.MaxThreshold, policy.MaxAge+1)),
		desiredSurvivor: e.DesiredSurvivor,
		before:          spaces{e.Before.Eden, e.Before.From, e.Before.Tenured},
		after:           spaces{e.After.Eden, e.After.From, e.After.Tenured},
	}
	oldest := policy.MaxAge
	for oldest > 0 && e.Ages[oldest] == 0 {
		oldest--
	}
	r.ages = make([]float32, oldest)
	for i := range r.ages {
		r.ages[i] = float32(e.Ages[i+1])
	}
	switch e.Kind {
	case gclog.Young:
		c.figures.Young++
	case gclog.Full:
		c.figures.Full++
	default:
		if c.finished = true; e.After.Capacity() == 0 {
			return
		}
		r.before = r.after
	}
	if e.Cause == gclog.CauseScavengeALot || e.Cause == gclog.CauseFullGCALot {
		c.stressedWith = e.Cause
	}
	c.charged = c.charged || e.Cause == gclog.CauseCharge
	c.figures.TotalPause += e.Pause
	c.figures.LongestPause = max(c.figures.LongestPause, e.Pause)
	c.records = append(c.records, r)
}

// Runs returns the runs of the log, whose name is for messages.
func (r *Recorder) Runs(name string) ([]*Run, error) {
	if r.collections > maxCollections {
		return nil, fmt.Errorf("%s has over %d collections, the most that a prediction takes; give a part of it", name, maxCollections)
	}
	var runs []*Run
	for _, c := range r.recordings {
		if c.stressedWith != "" {
			return nil, fmt.Errorf("%s is from the stress mode %s, which hides how the program behaves; run it without", name, c.stressedWith)
		}
		if c.charged {
			return nil, fmt.Errorf("%s is from a program that calls Charge, and does not show how much of the heap that takes; "+
				"size the heap from Stats.Charged and the live data", name)
		}
		if len(c.records) == 0 {
			continue
		}
		run, err := c.run(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		runs = append(runs, run)
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s shows neither a collection nor the heap at exit; log a longer run with -Xlog:gc*,gc+age=trace", name)
	}
	return runs, nil
}
