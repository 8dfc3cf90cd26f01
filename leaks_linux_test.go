package serialgc_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/serialgc/serialgc"
)

// holdings are what the process has of the system's.
type holdings struct{ mappings, goroutines, descriptors, mappedMB, residentMB int }

func currentHoldings(t *testing.T) holdings {
	debug.FreeOSMemory()
	maps, err := os.ReadFile("/proc/self/maps")
	succeed(t, err)
	descriptors, err := os.ReadDir("/proc/self/fd")
	succeed(t, err)
	now := holdings{goroutines: runtime.NumGoroutine(), descriptors: len(descriptors), residentMB: int(residentBytes(t) / mb)}
	// Neighbouring mappings merge, so their number alone could hide a leak.
	mapped := uint64(0)
	for line := range strings.Lines(string(maps)) {
		var start, end uint64
		_, err := fmt.Sscanf(line, "%x-%x", &start, &end)
		succeed(t, err)
		now.mappings, mapped = now.mappings+1, mapped+end-start
	}
	now.mappedMB = int(mapped / mb)
	return now
}

// wantNoMoreThan waits for what is let go in the background. The margins are for
// Go's runtime, which maps memory for new threads and for its own heap. The race
// detector keeps its record of Go's memory resident after that memory is freed.
func wantNoMoreThan(t *testing.T, before holdings) {
	t.Helper()
	var now holdings
	for range 200 {
		now = currentHoldings(t)
		if now.goroutines <= before.goroutines && now.descriptors <= before.descriptors && now.mappings <= before.mappings+40 &&
			now.mappedMB <= before.mappedMB+1024 && (underRaceDetector || now.residentMB <= before.residentMB+16) {
			t.Logf("from %+v to %+v", before, now)
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("the process went from %+v to %+v", before, now)
}

// useEverything leaves one of each thing that a heap can hold on to.
func useEverything(m *mutator) error {
	n := node.New(m)
	serialgc.Persist(m, n)
	serialgc.NewStack(m, 100).Set(0, n.Value())
	serialgc.AddCleaner(m, node.New(m), doNothing)
	serialgc.Persist(m, intHandle.New(m, new(1)))
	m.CollectYoung()
	m.CollectFull()
	return nil
}

func TestClosedHeapsLeaveNothingBehind(t *testing.T) {
	rounds := 100_000
	if testing.Short() {
		rounds = 2000
	}
	log := "gc:file=" + filepath.Join(t.TempDir(), "gc.log") + "::filecount=0"
	play := func(rounds int) {
		for round := range rounds {
			config, thorough := serialgc.Config{MaxHeapSize: 2 * mb}, round%100 == 0
			if thorough {
				config.Log = []string{log}
			}
			h, err := serialgc.New(config)
			succeed(t, err)
			succeed(t, h.Do(useEverything))
			if thorough {
				clone, err := h.Clone()
				succeed(t, err)
				succeed(t, clone.Close())
			}
			succeed(t, h.Close())
		}
	}
	play(1000)
	before := currentHoldings(t)
	// With Go's collector off, no file or heap is released by its cleanup instead.
	gcPercent := debug.SetGCPercent(-1)
	play(1)
	descriptors, err := os.ReadDir("/proc/self/fd")
	debug.SetGCPercent(gcPercent)
	succeed(t, err)
	equal(t, "descriptors straight after Close", len(descriptors) <= before.descriptors, true)
	play(rounds)
	wantNoMoreThan(t, before)
}

func TestDroppedHeapsAreReleased(t *testing.T) {
	log := "gc:file=" + filepath.Join(t.TempDir(), "gc.log") + "::filecount=0"
	before := currentHoldings(t)
	var heaps []*serialgc.Heap
	for range 20 {
		h, err := serialgc.New(serialgc.Config{InitialHeapSize: 8 * mb, MaxHeapSize: 256 * mb, Log: []string{log}})
		succeed(t, err)
		succeed(t, h.Do(useEverything))
		succeed(t, h.Do(func(m *mutator) error {
			makeGarbage(m, 2*mb)
			// The heap is in a cycle, through a value that it holds.
			serialgc.Persist(m, serialgc.DefineHandle[*serialgc.Heap]().New(m, h))
			return nil
		}))
		clone, err := h.Clone()
		succeed(t, err)
		heaps = append(heaps, h, clone)
	}
	if held := currentHoldings(t); held.mappedMB < before.mappedMB+5000 {
		t.Fatalf("the heaps do not show: from %+v to %+v", before, held)
	}
	runtime.KeepAlive(heaps)
	wantNoMoreThan(t, before)
}

func TestDroppedHeapLastsAsLongAsItsDo(t *testing.T) {
	h, err := serialgc.New(serialgc.Config{MaxHeapSize: 2 * mb})
	succeed(t, err)
	do(t, h, func(m *mutator) {
		l := newList(m, kb)
		for range 5 {
			m.Blocking(runtime.GC)
			l.check(t, m)
		}
	})
}
