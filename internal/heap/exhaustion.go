package heap

import (
	"errors"
	"fmt"

	"github.com/serialgc/serialgc/gclog"
)

// ErrOutOfMemory matches every OutOfMemoryError.
var ErrOutOfMemory = errors.New("serialgc: out of memory")

// An OutOfMemoryError says which request could not be met, and why.
type OutOfMemoryError struct {
	Reason string
	// Cause is the OS's error, if it refused memory below the heap's limit.
	Cause error
}

func (e *OutOfMemoryError) Error() string {
	if e.Cause != nil {
		return fmt.Sprintf("%v: %s; the system refused more: %v", ErrOutOfMemory, e.Reason, e.Cause)
	}
	return fmt.Sprintf("%v: %s", ErrOutOfMemory, e.Reason)
}

func (e *OutOfMemoryError) Unwrap() []error {
	if e.Cause != nil {
		return []error{ErrOutOfMemory, e.Cause}
	}
	return []error{ErrOutOfMemory}
}

// fruitlessRounds bounds how often a request waits for cleaners without the heap getting any
// emptier. One round would do, but that other mutators may take the room first.
const fruitlessRounds = 8

// obtain gets room for bytes, by take with the mutex held or else by collect with the world
// stopped. Cleaners may release roots, so while some are due it waits for them and tries again.
// Then it throws. The caller owes the events.
func (m *Mutator) obtain(bytes int64, take, collect func() bool) {
	h := m.Heap
	least, rounds := h.policy.Geometry.MaxHeap, fruitlessRounds
	for {
		m.lock()
		if take() {
			h.mu.Unlock()
			return
		}
		var obtained bool
		var failure *OutOfMemoryError
		m.withWorldStopped(func() {
			if obtained = collect() || h.releaseFromDeadBase() && collect(); obtained {
				return
			}
			if used := h.used() + h.outside.charged; used < least {
				least = used
			} else {
				rounds--
			}
			if c := &h.cleaning; rounds <= 0 || c.finished.Load() == c.queued.Load() || bytes > h.policy.Geometry.MaxHeap {
				failure = h.exhausted(bytes)
				h.dumpOnce(failure)
			}
		})
		if obtained {
			return
		}
		if m.deliverEvents(); failure != nil {
			m.Throw(failure)
		}
		if !m.giveWayToCleaners(0) {
			rounds = 0
		}
	}
}

// manyRoots is the number from which an error mentions them: few programs hold so many on purpose.
const manyRoots = 10_000

// exhausted describes a request that the whole ladder failed to place.
func (h *Heap) exhausted(bytes int64) *OutOfMemoryError {
	kb := func(s gclog.Space) string { return fmt.Sprintf("%dK of %dK", s.Used>>10, s.Capacity>>10) }
	now := h.occupancy()
	problem := fmt.Sprintf("no room for %d bytes", bytes)
	if f := &h.policy.Flags; h.thrashing {
		problem = fmt.Sprintf("GC overhead limit exceeded: over %d%% of the time goes to collections that leave under %d%% free",
			f.GCTimeLimit, f.GCHeapFreeLimit)
	}
	inUse := fmt.Sprintf("eden %s, tenured %s", kb(now.Eden), kb(now.Tenured))
	if charged := h.outside.charged; charged > 0 {
		inUse += fmt.Sprintf(", charged %dK", charged>>10)
	}
	reason := fmt.Sprintf("%s in a heap of at most %dK (in use: %s)", problem, h.policy.Geometry.MaxHeap>>10, inUse)
	roots := len(h.persistent.live)
	for m := range h.mutators.all {
		roots += len(m.Roots) + len(m.blockedRoots)
	}
	if roots >= manyRoots {
		reason += fmt.Sprintf("; there are %d roots, so a Pop or Release may be missing", roots)
	}
	return &OutOfMemoryError{Cause: h.commitError, Reason: reason}
}

// dumpOnce runs in the pause that found no room, so the roots that filled the heap
// are still there.
func (h *Heap) dumpOnce(e *OutOfMemoryError) {
	if f := &h.policy.Flags; f.HeapDumpOnOutOfMemoryError && !h.dumped {
		h.dumped = true
		e.Reason += "; " + h.dump(Inspection{h: h, Memory: h.memory}, f.HeapDumpPath)
	}
}
