package serialgc_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/serialgc/serialgc"
)

var blobs = serialgc.DefineHandle[[]byte]()

// eventually waits for what other goroutines bring about.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came about that %s", what)
		}
	}
}

func goHeapBytes() int64 {
	runtime.GC()
	var s runtime.MemStats
	runtime.ReadMemStats(&s)
	return int64(s.HeapAlloc)
}

func TestDeadHandlesDoNotPileUpInEitherGeneration(t *testing.T) {
	skipUnderRaceDetector(t)
	const made, most = 6000, 2000
	for _, tenured := range []bool{false, true} {
		t.Run(fmt.Sprint("tenured=", tenured), func(t *testing.T) {
			inHeap(t, "-Xms64m -Xmx64m -XX:MaxTenuringThreshold=0", func(h *serialgc.Heap, m *mutator) {
				runtime.GC()
				peak := 0
				for range made {
					blob := serialgc.Keep(m, blobs.New(m, bytes.Repeat([]byte{1}, mb/4)))
					if tenured {
						m.CollectYoung()
					}
					blob.Pop(m)
					peak = max(peak, h.Stats().Handles)
				}
				if peak > most {
					t.Errorf("%d of %d handles of 256 KB were held at once", peak, made)
				}
			})
		})
	}
}

func TestIdleHeapLetsDeadHandlesGoWhenGosHeapGrows(t *testing.T) {
	h := newHeap(t, roomy)
	do(t, h, func(m *mutator) { blobs.New(m, make([]byte, mb)) })
	var ballast [][]byte
	eventually(t, "the handle was let go", func() bool {
		if len(ballast) < 64 {
			ballast = append(ballast, make([]byte, 16*mb))
		}
		runtime.GC()
		return h.Stats().Handles == 0
	})
	runtime.KeepAlive(ballast)
}

func TestCleanersDoNotPileUpInEitherGeneration(t *testing.T) {
	const made, most = 300_000, 100_000
	for _, tenured := range []bool{false, true} {
		inHeap(t, "-Xms256m -Xmx256m -XX:MaxTenuringThreshold=0", func(h *serialgc.Heap, m *mutator) {
			for range made / 1000 {
				scope := m.Open()
				for range 1000 {
					serialgc.AddCleaner(m, serialgc.Keep(m, node.New(m)).Get(m), doNothing)
				}
				if tenured {
					m.CollectYoung()
				}
				scope.Close()
				if n := h.Stats().Cleaners; n > most {
					t.Fatalf("%d cleaners are waiting", n)
				}
			}
		})
	}
}

func TestSlowCleanersSlowThoseWhoAddThem(t *testing.T) {
	inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
		slow := func(m *mutator) error {
			byteArray.New(m, 8*kb)
			return nil
		}
		for i := range 150_000 {
			serialgc.AddCleaner(m, node.New(m), slow)
			if i%1000 == 0 && h.Stats().Cleaners > 60_000 {
				t.Fatalf("%d cleaners are waiting", h.Stats().Cleaners)
			}
		}
	})
}

func TestCleanerThatNeedsTheAddersMutexDoesNotStopIt(t *testing.T) {
	var lock serialgc.Mutex
	var run atomic.Int64
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		lock.Lock(m)
		for range 60_000 {
			serialgc.AddCleaner(m, node.New(m), func(m *mutator) error {
				lock.Lock(m)
				defer lock.Unlock()
				run.Add(1)
				return nil
			})
		}
		wantError(t, try(m, func() { newList(m, 3*mb) }), serialgc.ErrOutOfMemory)
		lock.Unlock()
		m.AwaitCleaners()
		equal(t, "cleaners run", run.Load(), 60_000)
	})
}

func TestDueCleanersRunBeforeMemoryRunsOut(t *testing.T) {
	underBothPolicies(t, "-Xmx8m", func(_ *testing.T, _ *serialgc.Heap, m *mutator) {
		for range 100 {
			held := serialgc.Persist(m, byteArray.New(m, mb))
			serialgc.AddCleaner(m, node.New(m), func(m *mutator) error {
				m.Blocking(func() { time.Sleep(time.Millisecond) })
				held.Release(m)
				return nil
			})
		}
	})
}

func TestStuckCleanerDoesNotHideRunningOut(t *testing.T) {
	h := newHeapFrom(t, serialgc.Config{MaxHeapSize: 2 * mb, Logger: slog.New(slog.DiscardHandler)})
	do(t, h, func(m *mutator) {
		defer addStuckCleaner(m)()
		fillHeap(t, m).check(t, m)
	})
}

func TestAwaitCleanersIgnoresThoseThatBecomeDueLater(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		var done atomic.Bool
		defer done.Store(true)
		var begetNext func(*mutator) error
		begetNext = func(m *mutator) error {
			if !done.Load() {
				serialgc.AddCleaner(m, node.New(m), begetNext)
				m.CollectYoung()
			}
			return m.Verify()
		}
		succeed(t, begetNext(m))
		m.AwaitCleaners()
	})
}

func TestChargesCountAgainstTheLimitWhileTheirObjectsLive(t *testing.T) {
	skipUnderRaceDetector(t)
	underBothPolicies(t, "-Xmx16m", func(t *testing.T, h *serialgc.Heap, m *mutator) {
		charged := func() nodeRef { return serialgc.Charge(m, newNode(m, 7), mb) }
		for range 1000 {
			equal(t, "value", node.Value.Get(m, charged()), 7)
			if s := h.Stats(); s.Charged+s.Used() > s.MaxHeap {
				t.Fatalf("%d bytes are charged", s.Charged)
			}
		}
		scope := m.Open()
		for range 12 {
			serialgc.Keep(m, charged())
		}
		wantError(t, try(m, func() { serialgc.Charge(m, node.New(m), 5*mb) }), serialgc.ErrOutOfMemory, "charged 12288K")
		wantError(t, try(m, func() { newList(m, 5*mb) }), serialgc.ErrOutOfMemory, "charged 12288K")
		wantError(t, try(m, func() { serialgc.Charge(m, node.New(m), 1<<62) }), serialgc.ErrOutOfMemory, "more than the heap's limit")
		newList(m, 3*mb).check(t, m)
		scope.Close()
		newList(m, 10*mb).check(t, m)
		equal(t, "charged bytes", h.Stats().Charged, 0)
		wantError(t, try(m, func() {
			for n := node.New(m); ; {
				n = serialgc.Charge(m, n, 0)
			}
		}), serialgc.ErrOutOfMemory, "charged")
		wantPanic(t, func() { serialgc.Charge(m, node.New(m), -1) }, "negative")
		wantPanic(t, func() { serialgc.Charge(m, nodeRef{}, 1) }, "nil")
	})
}

func TestLogOfAHeapWithAChargeShowsIt(t *testing.T) {
	var log bytes.Buffer
	do(t, newHeapFrom(t, serialgc.Config{LogWriter: &log}), func(m *mutator) {
		serialgc.Charge(m, serialgc.Charge(m, node.New(m), 1), 1)
	})
	equal(t, "collections in "+log.String(), bytes.Count(log.Bytes(), []byte("(Charged Bytes)")), 1)
}
