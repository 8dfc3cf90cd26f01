package main

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func sumText(t *testing.T, log string) (sample, error) {
	path := filepath.Join(t.TempDir(), "gc.log")
	must(t, os.WriteFile(path, []byte("[0.0s][info][gc] Using Serial\n"+log), 0o666))
	return sumPauses(path)
}

func TestBytesAreThoseCopiedOrLeftAlive(t *testing.T) {
	got, err := sumText(t, `[0.1s][info][gc,heap] GC(0) DefNew: 8292K(9216K)->1000K(9216K) Eden: 8192K(8192K)->0K(8192K) From: 100K(1024K)->1000K(1024K)
[0.1s][info][gc,heap] GC(0) Tenured: 500K(10240K)->3500K(10240K)
[0.1s][info][gc     ] GC(0) Pause Young (Allocation Failure) 8M->4M(19M) 5.000ms
[0.2s][info][gc,heap] GC(1) DefNew: 9192K(9216K)->60K(9216K) Eden: 8192K(8192K)->60K(8192K) From: 1000K(1024K)->0K(1024K)
[0.2s][info][gc,heap] GC(1) Tenured: 3500K(10240K)->10240K(10240K)
[0.2s][info][gc     ] GC(1) Pause Full (Allocation Failure) 12M->10M(19M) 9.000ms
`)
	if err != nil || got[youngBytes] != 4000<<10 || got[fullBytes] != 10300<<10 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestPausesAreCountedFairly(t *testing.T) {
	const full = "[0.2s][info][gc] GC(1) Pause Full (Allocation Failure) 18M->4M(19M) 2.500ms\n"
	for _, tc := range []struct {
		name, log                           string
		youngs, fulls, young, full, longest float64
	}{
		{"no collections", "", 0, 0, 0, 0, 0},
		{"a refusal belongs to the full pause", "[0.1s][info][gc] GC(0) Pause Young (Allocation Failure) 18M->18M(19M) 0.125ms\n" + full, 0, 1, 0, 2.625, 2.625},
		{"a failed promotion is real work", "[0.1s][info][gc] GC(0) Pause Young (Allocation Failure) 18M->18M(19M) 4.000ms\n" + full, 1, 1, 4, 2.5, 4},
		{"so is a quick one that frees", "[0.1s][info][gc] GC(0) Pause Young (Allocation Failure) 18M->9M(19M) 0.125ms\r\n" + full, 1, 1, 0.125, 2.5, 2.5},
		{"an explicit collection replaces nothing", "[0.1s][info][gc] GC(0) Pause Young (Allocation Failure) 1M->1M(2M) 0.500ms\n" +
			"[0.1s][info][gc] GC(1) Pause Full (System.gc()) 1M->1M(2M) 1.000ms\n", 1, 1, 0.5, 1, 1},
	} {
		got, err := sumText(t, tc.log)
		delete(got, youngBytes)
		delete(got, fullBytes)
		want := sample{youngCount: tc.youngs, fullCount: tc.fulls, youngPause: tc.young, fullPause: tc.full, totalPause: tc.young + tc.full, longestPause: tc.longest}
		if err != nil || !maps.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", tc.name, got, err, want)
		}
	}
}

func TestUnreadablePauseIsNotSkipped(t *testing.T) {
	if got, err := sumText(t, "[0.1s][info][gc] GC(0) Pause Remark 9M->8M(19M) 4.048ms\n"); err == nil {
		t.Errorf("got %v, want an error", got)
	}
}
