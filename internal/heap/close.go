package heap

import (
	"context"
	"errors"
	"time"

	"github.com/serialgc/serialgc/gclog"
)

// ErrClosed reports the use of a heap after Close.
var ErrClosed = errors.New("serialgc: the heap is closed")

// Close turns new mutators away, waits for those in use, runs the remaining
// cleaners, releases the memory, and calls finish after the last event. Only the
// first call has any effect. One that would wait for itself is refused, and has none.
func (h *Heap) Close(finish func() error) error {
	if inside := innermost.Cell().Get(); inside != nil {
		end, err := h.beginClose(inside)
		if err != nil {
			return err
		}
		defer end()
	}
	return h.Discard(finish)
}

// Discard is Close without suspending the goroutine's mutator, whose Refs therefore stay good. By
// itself it is for a heap that nobody has entered, where there is nothing to wait for.
func (h *Heap) Discard(finish func() error) error {
	exit, err := h.shutDown()
	if exit == nil {
		return err
	}
	h.notify(exit)
	return errors.Join(err, finish())
}

// shutDown returns the heap's last event, if this call was the one to release it.
func (h *Heap) shutDown() (*gclog.Event, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.gate.Or(closing)
	h.awaitMutators(context.Background(), func(m *Mutator) bool { return m.isInUse() && m != h.cleaning.by.Load() }, new(time.Duration), h.warnOfLateDo)
	h.cleanEverything()
	if h.released {
		return nil, nil
	}
	h.retireBuffers()
	h.warmer.stop()
	h.lastHoldings, h.released = Holdings{PersistentRoots: len(h.persistent.live), Stacks: len(h.stacks), MaxHeap: h.policy.Geometry.MaxHeap}, true
	h.ifDropped.Stop()
	if h.outside.watched {
		watcher.remove(h)
	}
	for _, s := range h.stacks {
		s.slots = nil
	}
	h.attached, h.persistent, h.stacks, h.inheritedRoots, h.inheritedStacks = attached{}, persistentRoots{}, nil, nil, nil
	h.globals = nil
	h.handles.copyFrom(new(handleTable))
	return &gclog.Event{Kind: gclog.Exit, After: h.occupancy(), Layout: h.layout()}, h.holding().release()
}
