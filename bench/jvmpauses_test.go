package main

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"testing"
)

// The logs are the start of JDK 25's for "queue 10,20" in 18 MB.
func TestEveryStopOfTheWorldIsTotalled(t *testing.T) {
	for name, want := range map[string]sample{
		"parallel.log": {youngCount: 2, youngPause: 9.252, fullCount: 5, fullPause: 60.456, totalPause: 69.708, longestPause: 16.109},
		// Two Remarks and a Cleanup take 0.431 ms, and the concurrent cycles are no pauses.
		"g1.log": {youngCount: 20, youngPause: 45.267, fullCount: 2, fullPause: 15.96, totalPause: 61.658, longestPause: 8.763},
	} {
		got, err := sumJVMPauses(filepath.Join("testdata", name))
		if err != nil || !maps.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, want)
		}
	}
}

func TestDoubtfulJVMLogIsRefused(t *testing.T) {
	for log, want := range map[string]string{
		"": "names no collector",
		"[0.0s][info][gc] Using G1\n[0.1s][info][gc] GC(0) Pause Remark 9M->8M(19M) 4,048ms\n": "unknown form",
	} {
		path := filepath.Join(t.TempDir(), "gc.log")
		must(t, os.WriteFile(path, []byte(log), 0o666))
		_, err := sumJVMPauses(path)
		requireError(t, err, want)
	}
}
