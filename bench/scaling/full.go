package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/bench/internal/harness"
)

// multiples of the usual live data. The first is the baseline.
var multiples = []int{1, 3, 10}

func fullPauses(name string, build shape) experiment {
	return func(ctx context.Context, opts options) (findings []finding, err error) {
		var timers []timer
		for _, multiple := range multiples {
			liveMB := multiple * opts.liveMB
			var h *serialgc.Heap
			if h, err = newHeap(fixedHeap(3*liveMB) + " -XX:MarkSweepDeadRatio=0"); err != nil {
				return nil, err
			}
			defer func() { err = errors.Join(err, h.Close()) }()
			t, err := slidingPause(ctx, h, opts.rounds, func(m *serialgc.Mutator) { build(m, liveMB) })
			if err != nil {
				return nil, err
			}
			timers = append(timers, t)
		}
		costs, err := alternate(opts.rounds, timers...)
		if err != nil {
			return nil, err
		}
		for i := 1; i < len(multiples); i++ {
			what := fmt.Sprintf("A full pause on %s of %d MB, against %d MB", name, multiples[i]*opts.liveMB, opts.liveMB)
			findings = append(findings, finding{what, "ms per live MB", costs[i], costs[0], steady})
		}
		return findings, nil
	}
}

// slidingPause builds live data in h, and returns a timer of a full pause for
// each of its megabytes.
//
// A heap that is compact already would only be marked. So the data is built on
// top of a wedge for each round, and one dies before each pause.
func slidingPause(ctx context.Context, h *serialgc.Heap, rounds int, build func(*serialgc.Mutator)) (timer, error) {
	var wedges []serialgc.Persistent[treeNode]
	err := h.DoContext(ctx, func(m *serialgc.Mutator) error {
		for range rounds {
			wedges = append(wedges, serialgc.Persist(m, tree.New(m)))
		}
		m.CollectFull()
		build(m)
		m.CollectFull()
		return nil
	})
	return func() (float64, error) {
		before := h.Stats()
		err := h.DoContext(ctx, func(m *serialgc.Mutator) error {
			wedges[0].Release(m)
			wedges = wedges[1:]
			m.CollectFull()
			return nil
		})
		after := h.Stats()
		if err == nil && after.Tenured.Used >= before.Tenured.Used {
			err = errors.New("the full pause moved nothing")
		}
		return harness.Millis(after.FullPause-before.FullPause) / (float64(after.Used()) / megabyte), err
	}, err
}
