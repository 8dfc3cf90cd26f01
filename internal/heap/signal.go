package heap

import (
	"context"
	"sync/atomic"
	"time"
)

// A signal wakes all who wait for a change. Unlike a sync.Cond it needs no lock, and a wait
// for it can end with a context.
type signal struct{ waiting atomic.Pointer[chan struct{}] }

func (s *signal) broadcast() {
	if s.waiting.Load() == nil {
		return
	}
	if waiting := s.waiting.Swap(nil); waiting != nil {
		close(*waiting)
	}
}

// next returns a channel that the next broadcast closes.
func (s *signal) next() <-chan struct{} {
	for {
		if waiting := s.waiting.Load(); waiting != nil {
			return *waiting
		}
		s.waiting.CompareAndSwap(nil, new(make(chan struct{})))
	}
}

// An outcome is why a wait has ended.
type outcome uint8

const (
	satisfied outcome = iota
	cancelled
	overdue
)

// await waits until ready, which must turn true only before a broadcast. The context and the
// alarm may be nil.
func (s *signal) await(ctx context.Context, alarm <-chan time.Time, ready func() bool) outcome {
	for !ready() {
		next := s.next()
		if ready() {
			break
		}
		select {
		case <-next:
		case <-doneOf(ctx):
			return cancelled
		case <-alarm:
			return overdue
		}
	}
	return satisfied
}

func doneOf(ctx context.Context) <-chan struct{} {
	if ctx == nil {
		return nil
	}
	return ctx.Done()
}
