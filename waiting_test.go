package serialgc_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
)

// stubborn keeps a mutator of h running, away from any safepoint, until release.
func stubborn(t *testing.T, h *serialgc.Heap) (release func()) {
	released := make(chan struct{})
	wait := goDo(h, func(*mutator) error { <-released; return nil })
	return func() {
		close(released)
		succeed(t, wait())
	}
}

func wantDeadline(t *testing.T, h *serialgc.Heap, f func(*mutator)) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	wantError(t, h.DoContext(ctx, func(m *mutator) error { f(m); return nil }), context.DeadlineExceeded)
}

// newLogger returns a logger that sends each of its records down a channel.
func newLogger() (*slog.Logger, <-chan string) {
	records := make(chan string, 100)
	return slog.New(slog.NewTextHandler(writerFunc(func(p []byte) (int, error) {
		records <- string(p)
		return len(p), nil
	}), nil)), records
}

func TestWaitForOtherMutatorsEndsWithTheContext(t *testing.T) {
	h := newHeap(t, smallest)
	defer stubborn(t, h)()
	for _, collect := range []func(*mutator){(*mutator).CollectFull, func(m *mutator) { makeGarbage(m, 10*mb) }, func(m *mutator) { m.Histogram() }} {
		wantDeadline(t, h, collect)
		succeed(t, h.Do(doNothing))
	}
}

func TestWaitBehindAnothersCollectionEndsWithTheContext(t *testing.T) {
	logger, records := newLogger()
	h := newHeapFrom(t, serialgc.Config{MaxHeapSize: 2 * mb, Logger: logger})
	release := stubborn(t, h)
	ctx, cancel := context.WithCancel(t.Context())
	var inside, all sync.WaitGroup
	for _, wait := range []func(*mutator){(*mutator).Safepoint, func(m *mutator) { node.New(m) }, func(m *mutator) { m.Blocking(func() {}) }} {
		inside.Add(1)
		all.Go(func() {
			if err := h.DoContext(ctx, func(m *mutator) error {
				for inside.Done(); ; {
					wait(m)
					time.Sleep(time.Millisecond)
				}
			}); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
	}
	inside.Wait()
	collected := goDo(h, func(m *mutator) error { m.CollectFull(); return nil })
	<-records // the collection is waiting
	wantDeadline(t, h, func(*mutator) { t.Error("Do began while the world was being stopped") })
	cancel()
	all.Wait()
	release()
	succeed(t, collected())
}

func TestWaitForAMutexEndsWithTheContext(t *testing.T) {
	h := newHeap(t, smallest)
	var lock serialgc.Mutex
	do(t, h, lock.Lock)
	wantDeadline(t, h, lock.Lock)
	lock.Unlock()
	equal(t, "the lock is free", lock.TryLock(), true)
	lock.Unlock()
	wantPanic(t, lock.Unlock, "not locked")
}

func TestMutexExcludesWhileWaitersAreCancelled(t *testing.T) {
	h := newHeap(t, smallest)
	var lock serialgc.Mutex
	var all sync.WaitGroup
	var total int
	var own [8]int
	for id := range own {
		all.Go(func() {
			for i := range 300 {
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(id*i)*time.Microsecond+time.Duration(id%2)*time.Hour)
				_ = h.DoContext(ctx, func(m *mutator) error {
					lock.Lock(m)
					defer lock.Unlock()
					before := total
					if i%50 == 0 {
						m.Blocking(func() { time.Sleep(2 * time.Millisecond) })
					}
					total = before + 1
					own[id]++
					return nil
				})
				cancel()
			}
		})
	}
	all.Wait()
	for id, n := range own {
		if total -= n; id%2 == 1 {
			equal(t, "turns of a goroutine that is never cancelled", n, 300)
		}
	}
	equal(t, "lost updates", total, 0)
	equal(t, "the lock is free", lock.TryLock(), true)
}

// addStuckCleaner makes a cleaner due that does not return before release.
func addStuckCleaner(m *mutator) (release func()) {
	released := make(chan struct{})
	serialgc.AddCleaner(m, node.New(m), func(m *mutator) error {
		m.Blocking(func() { <-released })
		return nil
	})
	m.CollectYoung()
	return func() { close(released) }
}

func TestWaitForCleanersEndsWithTheContext(t *testing.T) {
	h := newHeap(t, smallest)
	var release func()
	do(t, h, func(m *mutator) { release = addStuckCleaner(m) })
	defer release()
	wantDeadline(t, h, (*mutator).AwaitCleaners)
}

func TestStallGoesToTheDefaultLoggerIfNoLogShowsIt(t *testing.T) {
	logger, records := newLogger()
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(logger)
	h := newHeap(t, smallest)
	release := stubborn(t, h)
	collected := goDo(h, func(m *mutator) error { m.CollectFull(); return nil })
	wantWords(t, <-records, "level=WARN", "A collection has waited", "stubborn")
	release()
	succeed(t, collected())
}

func TestEveryLongWaitIsLogged(t *testing.T) {
	for words, stall := range map[string]func(*serialgc.Heap) (wait func() error, release func()){
		"Close has waited": func(h *serialgc.Heap) (func() error, func()) { return h.Close, stubborn(t, h) },
		"A cleaner has been waited for": func(h *serialgc.Heap) (wait func() error, release func()) {
			do(t, h, func(m *mutator) { release = addStuckCleaner(m) })
			return func() error { return h.Do(func(m *mutator) error { m.AwaitCleaners(); return nil }) }, release
		},
	} {
		logger, records := newLogger()
		wait, release := stall(newHeapFrom(t, serialgc.Config{MaxHeapSize: 2 * mb, Logger: logger}))
		result := make(chan error)
		go func() { result <- wait() }()
		wantWords(t, <-records, words, "waiting_test.go")
		release()
		succeed(t, <-result)
	}
}

func TestEachFailureIsLoggedWhenItHappens(t *testing.T) {
	logger, records := newLogger()
	original := newHeapFrom(t, serialgc.Config{MaxHeapSize: 2 * mb, Logger: logger})
	h, err := original.Clone()
	succeed(t, err)
	do(t, h, func(m *mutator) {
		for i := range 3 {
			serialgc.AddCleaner(m, node.New(m), func(*mutator) error { return fmt.Errorf("number %d: %w", i, io.EOF) })
			m.CollectYoung()
			m.AwaitCleaners()
			wantWords(t, <-records, "level=ERROR", fmt.Sprint("a cleaner failed: number ", i))
		}
		defer h.Subscribe(func(gclog.Event) { panic("planted") })()
		m.CollectYoung()
		wantWords(t, <-records, "a subscriber panicked: planted")
	})
	wantError(t, h.Close(), io.EOF, "number 0")
}

func TestStallIsLoggedThoughEachWaitIsCancelledEarly(t *testing.T) {
	logger, records := newLogger()
	h := newHeapFrom(t, serialgc.Config{MaxHeapSize: 2 * mb, Logger: logger})
	defer stubborn(t, h)()
	eventually(t, "the stall was logged", func() bool {
		wantDeadline(t, h, (*mutator).CollectFull)
		return len(records) > 0
	})
	wantDeadline(t, h, (*mutator).CollectFull)
	equal(t, "records", len(records), 1)
	wantWords(t, <-records, "A collection has waited")
}

func TestInnerDoEndsWithItsContextWhileTheOuterHeapIsStalled(t *testing.T) {
	logger, records := newLogger()
	outer, inner := newHeapFrom(t, serialgc.Config{MaxHeapSize: 2 * mb, Logger: logger}), newHeap(t, smallest)
	release := stubborn(t, outer)
	var collected func() error
	succeed(t, outer.DoContext(t.Context(), func(*mutator) error {
		wantDeadline(t, inner, func(m *mutator) {
			m.Blocking(func() {
				collected = goDo(outer, func(m *mutator) error { m.CollectFull(); return nil })
				<-records
			})
			m.Safepoint()
		})
		return nil
	}))
	release()
	succeed(t, collected())
}

func TestMutexThatIsNeverUnlockedIsLogged(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for the warning")
	}
	t.Parallel()
	logger, records := newLogger()
	h := newHeapFrom(t, serialgc.Config{MaxHeapSize: 2 * mb, Logger: logger})
	var lock serialgc.Mutex
	do(t, h, lock.Lock)
	locked := goDo(h, func(m *mutator) error { lock.Lock(m); return nil })
	wantWords(t, <-records, "A Mutex has been waited for", "waiting_test.go")
	lock.Unlock()
	succeed(t, locked())
}

func TestCloseWaitsForADoThatBeginsWhileACleanersFailureIsLogged(t *testing.T) {
	var h *serialgc.Heap
	logging, logged := make(chan error), make(chan struct{})
	h, err := serialgc.New(serialgc.Config{MaxHeapSize: 2 * mb, Logger: slog.New(slog.NewTextHandler(writerFunc(func(p []byte) (int, error) {
		logging <- h.Close()
		<-logged
		return len(p), nil
	}), &slog.HandlerOptions{Level: slog.LevelError}))})
	succeed(t, err)
	do(t, h, func(m *mutator) {
		serialgc.AddCleaner(m, node.New(m), func(*mutator) error { return io.EOF })
		m.CollectYoung()
	})
	wantError(t, <-logging, serialgc.ErrMisuse, "Close was called inside")
	var waits []func() error
	for range 3 {
		waits = append(waits, goDo(h, func(m *mutator) error {
			l := newList(m, kb)
			m.Blocking(func() { awaitClosing(h); time.Sleep(20 * time.Millisecond) })
			l.check(t, m)
			return nil
		}))
	}
	go func() { awaitClosing(h); close(logged) }()
	wantError(t, h.Close(), io.EOF)
	for _, wait := range waits {
		succeed(t, wait())
	}
}
