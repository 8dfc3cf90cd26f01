//go:build linux

package main

import (
	"bufio"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"github.com/serialgc/serialgc"
)

const savedBase = 500 * mb

// scratchFile returns a path in a new directory, and a function that removes the directory.
func scratchFile() (path string, remove func()) {
	dir := must(os.MkdirTemp("", "serialgc-bench-"))
	return filepath.Join(dir, "graph"), func() { check(os.RemoveAll(dir)) }
}

func saveGraph(path string, bytes int) {
	snapshot := graphSnapshot(bytes)
	check(snapshot.Save(path))
	check(snapshot.Close())
}

func loadGraph(path string, bytes int) *serialgc.Heap {
	snapshot := must(serialgc.LoadSnapshot(path))
	defer func() { check(snapshot.Close()) }()
	return must(snapshot.New(graphConfig(bytes)))
}

// loading reads files that are in the page cache, each time into memory fresh from the OS.
func loading() result {
	path, remove := scratchFile()
	defer remove()
	saveGraph(path, savedBase)
	n := itemsIn(savedBase)
	var answer int64
	var times []time.Duration
	r := alternate(5, 3, func() time.Duration {
		debug.FreeOSMemory()
		var h *serialgc.Heap
		took := timed(func() {
			h = loadGraph(path, savedBase)
			answer = query(h, n-1, n)
		})
		check(h.Close())
		times = append(times, took)
		return took
	}, func() time.Duration {
		debug.FreeOSMemory()
		return timed(func() { must(os.ReadFile(path)) })
	})
	slices.Sort(times)
	gobTime, gobAnswer := loadWithGob(n)
	checkAnswer(answer, gobAnswer)
	faster := float64(gobTime) / float64(times[len(times)/2])
	return both("`os.ReadFile`", r, "gob", result{fmt.Sprintf("%.1fx faster than its %v, in one round", faster, gobTime), faster >= 10})
}

// loadWithGob leaves sources as indexes, which spares gob the time to make them pointers.
func loadWithGob(n int) (took time.Duration, answer int64) {
	path, remove := scratchFile()
	defer remove()
	out := must(os.Create(path))
	check(gob.NewEncoder(out).Encode(slices.AppendSeq(make([]itemRecord, 0, n), records(n))))
	check(out.Sync())
	check(out.Close())
	debug.FreeOSMemory()
	took = timed(func() {
		var all []itemRecord
		in := must(os.Open(path))
		check(gob.NewDecoder(bufio.NewReader(in)).Decode(&all))
		check(in.Close())
		answer = queryRecords(all, n-1, n)
	})
	return took, answer
}

func saving() result {
	path, remove := scratchFile()
	defer remove()
	h := graphHeap(savedBase)
	defer func() { check(h.Close()) }()
	var saved []byte
	return alternate(3, 1, func() time.Duration {
		var snapshot *serialgc.Snapshot
		took := timed(func() {
			snapshot = must(h.Snapshot())
			check(snapshot.Save(path))
		})
		check(snapshot.Close())
		if saved == nil {
			saved = must(os.ReadFile(path))
		}
		check(os.Remove(path))
		return took
	}, func() time.Duration {
		collecting := timed(func() { do(h, (*serialgc.Mutator).CollectFull) })
		writing := timed(func() {
			f := must(os.Create(path))
			must(f.Write(saved))
			check(f.Sync())
			check(f.Close())
		})
		check(os.Remove(path))
		return collecting + writing*3/2
	})
}

// updating starts each round afresh, so the loaded heap pays for copying pages and for taking over its base.
func updating() result {
	path, remove := scratchFile()
	defer remove()
	saveGraph(path, smallBase)
	n := itemsIn(smallBase)
	among := func(changing int) result {
		run := func(h *serialgc.Heap) (took time.Duration, answer, base int64) {
			defer func() { check(h.Close()) }()
			took = timed(func() { update(h, 0, 8*n, changing) })
			return took, query(h, 0, n), h.Stats().Base
		}
		var loaded, base int64
		r := alternate(7, 1.1, func() (took time.Duration) {
			took, loaded, base = run(loadGraph(path, smallBase))
			return took
		}, func() time.Duration {
			took, built, _ := run(graphHeap(smallBase))
			checkAnswer(loaded, built)
			return took
		})
		r.text += fmt.Sprintf("; ends with a base of %d MB", base/mb)
		return r
	}
	return both("All items", among(n), "A tenth", among(n/10))
}
