package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/bench/internal/harness"
	"github.com/serialgc/serialgc/gclog"
)

const (
	youngMB, smallHeapMB = 8, 24

	// settlingPauses outlast the highest tenuring threshold, so that whatever
	// lives has left the young generation.
	settlingPauses = 20
	timedPauses    = 50

	emptyPauseGoal = 0.1
)

func micros(d time.Duration) float64 { return 1000 * harness.Millis(d) }

// emptyPause times the young pauses of a heap that allocates only garbage.
func emptyPause(ctx context.Context, h *serialgc.Heap) timer {
	return func() (float64, error) {
		var pauses []float64
		for len(pauses) < settlingPauses+timedPauses {
			before := h.Stats()
			err := h.DoContext(ctx, func(m *serialgc.Mutator) error {
				for range before.Eden.Capacity / int64(tree.Size()) {
					tree.New(m)
				}
				return nil
			})
			if err != nil {
				return 0, err
			}
			if after := h.Stats(); after.YoungCollections == before.YoungCollections+1 {
				pauses = append(pauses, micros(after.YoungPause-before.YoungPause))
			} else if after.FullCollections > before.FullCollections {
				return 0, errors.New("garbage alone brought on a full collection")
			}
		}
		return harness.Median(pauses[settlingPauses:]), nil
	}
}

func hotSpotEmptyPause(ctx context.Context, jdk harness.JDK, classes string) timer {
	const threads, millis = "1", "500"
	argv := slices.Concat([]string{jdk.Java}, jdk.Flags(), strings.Fields(fixedHeap(smallHeapMB)),
		[]string{"-Xlog:gc:file=" + harness.LogName + "::filecount=0", "-cp", classes, "Allocators", threads, millis})
	return func() (float64, error) {
		if _, err := harness.Measure(ctx, classes, argv); err != nil {
			return 0, err
		}
		var pauses []float64
		_, err := harness.EachEvent(filepath.Join(classes, harness.LogName), func(e *gclog.Event) {
			if e.Kind == gclog.Young {
				pauses = append(pauses, micros(e.Pause))
			}
		})
		if err != nil {
			return 0, err
		}
		if len(pauses) <= settlingPauses {
			return 0, fmt.Errorf("HotSpot collected only %d times in %s ms; try again on a quiet machine", len(pauses), millis)
		}
		return harness.Median(pauses[settlingPauses:]), nil
	}
}

func emptyAgainstHotSpot(ctx context.Context, opts options) (_ []finding, err error) {
	jdk, err := harness.FindJDK(ctx, opts.java)
	if err != nil {
		return nil, fmt.Errorf("%w; name a JDK with --java", err)
	}
	h, err := newHeap(fixedHeap(smallHeapMB))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, h.Close()) }()
	var pauses [][]float64
	err = harness.InScratch(func(classes string) (err error) {
		if err := jdk.Compile(ctx, classes, filepath.Join("embedding", "Allocators.java")); err != nil {
			return err
		}
		pauses, err = alternate(opts.rounds, emptyPause(ctx, h), hotSpotEmptyPause(ctx, jdk, classes))
		return err
	})
	if err != nil {
		return nil, err
	}
	what := fmt.Sprintf("A young pause with nothing live in %d MB, against JDK %d's", smallHeapMB, jdk.Feature)
	return []finding{{what, "µs", pauses[0], pauses[1], emptyPauseGoal}}, nil
}

// emptyBesideTenured compares two heaps that differ only in what tenured holds.
func emptyBesideTenured(ctx context.Context, opts options) (_ []finding, err error) {
	const littleMB, spareMB = 1, 64
	var timers []timer
	for _, megabytes := range []int{opts.tenuredMB, littleMB} {
		var h *serialgc.Heap
		if h, err = newHeap(fmt.Sprintf("%s -Xmn%dm", fixedHeap(opts.tenuredMB+spareMB), youngMB)); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, h.Close()) }()
		if err := fillTenured(ctx, h, megabytes); err != nil {
			return nil, err
		}
		timers = append(timers, emptyPause(ctx, h))
	}
	pauses, err := alternate(opts.rounds, timers...)
	if err != nil {
		return nil, err
	}
	what := fmt.Sprintf("A young pause with nothing live beside %d MB of clean tenured, against %d MB", opts.tenuredMB, littleMB)
	return []finding{{what, "µs", pauses[0], pauses[1], steady}}, nil
}

func fillTenured(ctx context.Context, h *serialgc.Heap, megabytes int) error {
	err := h.DoContext(ctx, func(m *serialgc.Mutator) error {
		plantTree(m, megabytes)
		for range settlingPauses {
			m.CollectYoung()
		}
		return nil
	})
	if used := h.Stats().Tenured.Used; err == nil && used < int64(megabytes)*megabyte {
		return fmt.Errorf("tenured holds %d bytes of the %d MB that it was given", used, megabytes)
	}
	return err
}
