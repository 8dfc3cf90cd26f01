package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// bandwidth is how fast the machine goes through warm memory in order, in bytes
// a second.
type bandwidth struct {
	SpanMB int     `json:"span_mb"`
	Copy   float64 `json:"copy"`
	Read   float64 `json:"read"`
}

// limitMillis returns the time to copy so many bytes, and to read them once.
func (b bandwidth) limitMillis(bytes float64) float64 { return 1000 * (bytes/b.Copy + bytes/b.Read) }

// overLimit returns the classic policy's young or full pause over its physical
// limit, or 0 if there is nothing to compare.
func (c cell) overLimit(pause figure) float64 {
	ours := c.finisher(classicTeam)
	for _, kind := range pauseKinds {
		if kind.millis == pause && ours != nil && ours.median(kind.bytes) > 0 && c.Bandwidth.Copy > 0 {
			return ours.median(pause) / c.Bandwidth.limitMillis(ours.median(kind.bytes))
		}
	}
	return 0
}

// measureBandwidth works on the power of two nearest to the heap's size, once
// for each such span in dir. A child does it, because the harness must stay
// small: see harness.Measure.
func measureBandwidth(ctx context.Context, heapBytes int64, dir string) (bandwidth, error) {
	b := bandwidth{SpanMB: 1 << int(math.Round(math.Log2(float64(heapBytes/megabyte))))}
	path := filepath.Join(dir, fmt.Sprintf("bandwidth-%d.json", b.SpanMB))
	if found, err := harness.Load(path, &b); found || err != nil {
		return b, err
	}
	executable, err := harness.BuildGo(ctx, ".", "./internal/bandwidth", filepath.Join(dir, "bandwidth"))
	if err != nil {
		return b, err
	}
	run, err := harness.Measure(ctx, dir, []string{executable, fmt.Sprint(b.SpanMB)})
	if err != nil {
		return b, err
	}
	if _, err := fmt.Sscan(run.Stdout, &b.Copy, &b.Read); err != nil {
		return b, fmt.Errorf("reading the bandwidth from %q: %w", run.Stdout, err)
	}
	return b, harness.Store(path, b)
}
