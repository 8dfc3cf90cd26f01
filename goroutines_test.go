package serialgc_test

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/serialgc/serialgc"
)

// goDo runs f in h on a new goroutine, and returns once that is inside Do. The
// result waits for the Do to return.
func goDo(h *serialgc.Heap, f func(*mutator) error) (wait func() error) {
	entered, result := make(chan struct{}), make(chan error, 1)
	go func() {
		result <- h.Do(func(m *mutator) error {
			close(entered)
			return f(m)
		})
	}()
	<-entered
	return func() error { return <-result }
}

func doNothing(*mutator) error { return nil }

// awaitClosing returns once some call of Close has begun.
func awaitClosing(h *serialgc.Heap) {
	for h.Do(doNothing) == nil {
		runtime.Gosched()
	}
}

func TestGoroutinesShareAHeap(t *testing.T) {
	const goroutines, visits = 6, 60
	h := newHeap(t, "-Xms2m -Xmx8m")
	var shared serialgc.Persistent[serialgc.Array[nodeRef]]
	do(t, h, func(m *mutator) { shared = serialgc.Persist(m, nodeArray.New(m, goroutines)) })
	var all sync.WaitGroup
	for id := range goroutines {
		all.Go(func() {
			for visit := range visits {
				if err := h.Do(func(m *mutator) error {
					l := newList(m, 50*kb)
					nodeArray.Set(m, shared.Get(m), id, l.head.Get(m))
					own := serialgc.Persist(m, l.head.Get(m))
					[]func(){m.Safepoint, m.CollectYoung, m.CollectFull, func() { m.Blocking(runtime.Gosched) },
						func() { keepBytes(m, 200*kb) }, func() { m.Reserve(100 * kb) }, func() { h.Stats() }}[(id+visit)%7]()
					l.grow(m, 50*kb)
					if !serialgc.Same(m, own.Get(m), nodeArray.Get(m, shared.Get(m), id)) {
						t.Error("the shared array has lost a list")
					}
					own.Release(m)
					l.check(t, m)
					return nil
				}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
}

func TestGoroutinesAgreeOnIdentityHashes(t *testing.T) {
	const goroutines, objects = 4, 2000
	h := newHeap(t, smallest)
	var shared serialgc.Persistent[serialgc.Array[nodeRef]]
	do(t, h, func(m *mutator) {
		shared = serialgc.Persist(m, nodeArray.New(m, objects))
		for i := range objects {
			n := node.New(m)
			nodeArray.Set(m, shared.Get(m), i, n)
		}
	})
	var hashes [goroutines][objects]uint32
	var waits []func() error
	for id := range goroutines {
		waits = append(waits, goDo(h, func(m *mutator) error {
			for i := range objects {
				hashes[id][i] = nodeArray.Get(m, shared.Get(m), i).Hash(m)
			}
			return nil
		}))
	}
	for id, wait := range waits {
		succeed(t, wait())
		equal(t, "the hashes are the first goroutine's", hashes[id] == hashes[0], true)
	}
}

func TestOthersCollectWhileAMutatorWaits(t *testing.T) {
	for name, waitUntil := range map[string]func(*mutator, *atomic.Bool){
		"in Blocking": func(m *mutator, done *atomic.Bool) {
			m.Blocking(func() {
				for !done.Load() {
					runtime.Gosched()
				}
			})
		},
		"at Safepoint": func(m *mutator, done *atomic.Bool) {
			for !done.Load() {
				m.Safepoint()
			}
		},
		"allocating": func(m *mutator, done *atomic.Bool) {
			for !done.Load() {
				node.New(m)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHeap(t, roomy)
			var done atomic.Bool
			built := make(chan struct{})
			wait := goDo(h, func(m *mutator) error {
				l := newList(m, 10*kb)
				close(built)
				waitUntil(m, &done)
				l.check(t, m)
				return nil
			})
			<-built
			do(t, h, func(m *mutator) {
				m.CollectYoung()
				m.CollectFull()
			})
			done.Store(true)
			succeed(t, wait())
		})
	}
}

func TestOnlyTheMutatorThatAsksRunsOut(t *testing.T) {
	inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
		l := newList(m, 100*kb)
		m.Blocking(func() {
			wantError(t, h.Do(func(other *mutator) error {
				newList(other, 3*mb)
				return nil
			}), serialgc.ErrOutOfMemory)
		})
		l.grow(m, 100*kb)
		l.check(t, m)
	})
}

func TestShortCallsOfDoShareABuffer(t *testing.T) {
	h := newHeap(t, roomy)
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			for range 20_000 {
				if err := h.Do(func(m *mutator) error { return try(m, func() { node.New(m) }) }); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
	equal(t, "collections", collectionCounts(h), "0 young, 0 full")
}

func TestPanicAndGoexitEndADo(t *testing.T) {
	for name, tc := range map[string]struct {
		leave func(*mutator)
		want  error
	}{
		"panic":              {func(*mutator) { panic(errors.ErrUnsupported) }, errors.ErrUnsupported},
		"panic in Try":       {func(m *mutator) { _ = try(m, func() { panic(errors.ErrUnsupported) }) }, errors.ErrUnsupported},
		"panic in Blocking":  {func(m *mutator) { m.Blocking(func() { panic(errors.ErrUnsupported) }) }, errors.ErrUnsupported},
		"Goexit":             {func(*mutator) { runtime.Goexit() }, nil},
		"Goexit in Blocking": {func(m *mutator) { m.Blocking(runtime.Goexit) }, nil},
		"Goexit while running out": {func(m *mutator) {
			defer runtime.Goexit()
			keepBytes(m, 30*mb)
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHeap(t, roomy+" -XX:MarkSweepDeadRatio=0")
			recovered := make(chan error)
			go func() {
				defer func() {
					err, _ := recover().(error)
					recovered <- err
				}()
				t.Errorf("Do returned %v", h.Do(func(m *mutator) error {
					keepBytes(m, kb)
					tc.leave(m)
					return nil
				}))
			}()
			equal(t, "panic", <-recovered, tc.want)
			do(t, h, (*mutator).CollectFull)
			equal(t, "live bytes", h.Stats().Used(), 0)
		})
	}
}

func TestClosedHeapTurnsCallsAway(t *testing.T) {
	h := newHeap(t, smallest)
	do(t, h, (*mutator).CollectFull)
	for range 2 {
		succeed(t, h.Close())
		wantError(t, h.Do(doNothing), serialgc.ErrClosed)
		wantError(t, h.Verify(), serialgc.ErrClosed)
		equal(t, "collections", collectionCounts(h), "0 young, 1 full")
	}
}

func TestCloseWaitsForARunningDo(t *testing.T) {
	h := newHeap(t, smallest)
	var finished atomic.Bool
	wait := goDo(h, func(m *mutator) error {
		l := newList(m, 100*kb)
		m.Blocking(func() { awaitClosing(h) })
		makeGarbage(m, 4*mb)
		l.check(t, m)
		finished.Store(true)
		return nil
	})
	succeed(t, h.Close())
	equal(t, "Do had finished", finished.Load(), true)
	succeed(t, wait())
}

func TestCloseAmidManyCallsOfDo(t *testing.T) {
	for range 20 {
		h := newHeap(t, smallest)
		var all sync.WaitGroup
		for range 4 {
			all.Go(func() {
				var err error
				for err == nil {
					err = h.Do(func(m *mutator) error { return try(m, func() { newList(m, 20*kb) }) })
				}
				if !errors.Is(err, serialgc.ErrClosed) {
					t.Error(err)
				}
			})
		}
		do(t, h, (*mutator).CollectYoung)
		succeed(t, h.Close())
		all.Wait()
	}
}
