package main

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// An operation is the same loop, written for a heap and in plain Go. Both return
// a sum of their results, which must agree. Each loop is written out for its types,
// since a shared one would time a call through a dictionary or a closure.
type operation struct {
	name         string
	calls        int    // in one pass of either loop
	prepare      func() // if set, runs untimed before each pass
	ours, theirs func() int
}

// A plan says how long to measure. A round repeats its pass for the least time.
type plan struct {
	rounds int
	least  time.Duration
}

// timings has a figure for each round. Times are nanoseconds a call.
type timings struct{ ours, theirs, ratios []float64 }

func (p plan) compare(op operation) (t timings, err error) {
	for round := range p.rounds + 1 {
		ours, got := p.time(op, op.ours)
		theirs, want := p.time(op, op.theirs)
		if got != want {
			return t, fmt.Errorf("%s gave %d, but in plain Go %d", op.name, got, want)
		}
		if round > 0 { // the first warms up
			t = timings{append(t.ours, ours), append(t.theirs, theirs), append(t.ratios, ours/theirs)}
		}
	}
	return t, nil
}

func (p plan) time(op operation, pass func() int) (nanoseconds float64, sum int) {
	var spent time.Duration
	passes := 0
	for begun := time.Now(); spent == 0 || time.Since(begun) < p.least; passes++ {
		if op.prepare != nil {
			op.prepare()
		}
		start := time.Now()
		sum = pass()
		spent += time.Since(start)
	}
	return float64(spent) / float64(passes*op.calls), sum
}

// shuffled returns the numbers below n, in an order that is the same on each run.
func shuffled(n int) []int { return rand.New(rand.NewPCG(1, 2)).Perm(n) }

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
