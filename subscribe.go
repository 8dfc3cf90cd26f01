package serialgc

import (
	"slices"
	"sync/atomic"

	"github.com/serialgc/serialgc/gclog"
)

// Subscribe has f called with each later event: every collection and warning, and
// the heap's closing. It returns a function that ends the subscription. Events
// have CPU times only if a log asks for them.
//
// Calls come in order and one at a time, after the pause, on the goroutine that
// collected. The next collection waits for them, so f should be quick. It cannot use
// this heap's mutators, and Do or Close of this heap returns an error there. If f
// panics the heap is unharmed; [Config.Logger] is told, and Close reports it.
func (h *Heap) Subscribe(f func(gclog.Event)) (cancel func()) {
	a, s := h.audience, new(subscriber)
	s.f.Store(&f)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.subscribers = append(a.subscribers, s)
	return func() { a.unsubscribe(s) }
}

// A subscriber's function is nil once it is cancelled.
type subscriber struct {
	f atomic.Pointer[func(gclog.Event)]
}

// unsubscribe drops the cancelled subscribers once they are half of all, so that each costs the same.
func (a *audience) unsubscribe(s *subscriber) {
	if s.f.Swap(nil) == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.cancelled++; 2*a.cancelled > len(a.subscribers) {
		// A delivery may be reading the old slice.
		kept := slices.DeleteFunc(slices.Clone(a.subscribers), func(s *subscriber) bool { return s.f.Load() == nil })
		a.subscribers, a.cancelled = slices.Clone(kept), 0
	}
}

func (a *audience) Hear(e *gclog.Event) {
	a.log.Write(e)
	a.mu.Lock()
	subscribers := a.subscribers
	a.mu.Unlock()
	for _, s := range subscribers {
		if f := s.f.Load(); f != nil {
			own := *e
			own.Phases = slices.Clone(e.Phases)
			if err := guard("subscriber", func() error { (*f)(own); return nil }); err != nil {
				a.Failed(err)
			}
		}
	}
}
