package main

import (
	"fmt"

	"github.com/serialgc/serialgc/bench/internal/harness"
	"github.com/serialgc/serialgc/gclog"
)

// refusalMillis is above the cost of a refused young collection, about 0.1 ms,
// and below that of one that copies a whole eden and so frees nothing.
const refusalMillis = 1

type pause struct {
	full, freedNothing bool
	cause              string
	millis             float64
	bytes              int64 // copied by a young collection, or left by a full one
}

func newPause(e *gclog.Event) pause {
	p := pause{full: e.Kind == gclog.Full, freedNothing: e.Before.Used() == e.After.Used(), cause: e.Cause, millis: harness.Millis(e.Pause)}
	if p.full {
		p.bytes = e.After.Used()
	} else {
		p.bytes = e.After.From.Used + e.After.Tenured.Used - e.Before.Tenured.Used
	}
	return p
}

// refusedBefore reports whether p is the line that JDK 17 logs for a young
// collection that it did not dare, before the full one that it ran instead.
func (p pause) refusedBefore(next pause) bool {
	return !p.full && p.freedNothing && p.millis < refusalMillis && next.full && next.cause == p.cause
}

func readPauses(path string) ([]pause, error) {
	var pauses []pause
	info, err := harness.EachEvent(path, func(e *gclog.Event) {
		if e.Kind != gclog.Young && e.Kind != gclog.Full {
			return
		}
		p := newPause(e)
		if last := len(pauses) - 1; last >= 0 && pauses[last].refusedBefore(p) {
			p.millis += pauses[last].millis
			pauses = pauses[:last]
		}
		pauses = append(pauses, p)
	})
	if err == nil && info.NotUnderstood > 0 {
		return nil, fmt.Errorf("the log has lines in an unknown form: %q", info.Samples)
	}
	return pauses, err
}

// sumPauses returns the counts, times and bytes of the log at path. A refused young
// collection is not counted, and its time goes to the full one that replaced it.
func sumPauses(path string) (sample, error) {
	pauses, err := readPauses(path)
	if err != nil {
		return nil, err
	}
	figures := noPauses()
	for _, p := range pauses {
		kind := youngKind
		if p.full {
			kind = fullKind
		}
		figures.addPause(kind, p.millis)
		figures[kind.bytes] += float64(p.bytes)
	}
	return figures, nil
}

// A pauseKind has the figures that sum up the young or the full pauses.
type pauseKind struct{ count, millis, bytes figure }

var (
	youngKind = &pauseKind{youngCount, youngPause, youngBytes}
	fullKind  = &pauseKind{fullCount, fullPause, fullBytes}
)

func noPauses() sample {
	return sample{youngCount: 0, fullCount: 0, youngPause: 0, fullPause: 0, totalPause: 0, longestPause: 0}
}

// addPause counts a pause, whose kind is nil if it is neither young nor full.
func (s sample) addPause(kind *pauseKind, millis float64) {
	s[totalPause] += millis
	s[longestPause] = max(s[longestPause], millis)
	if kind != nil {
		s[kind.count]++
		s[kind.millis] += millis
	}
}
