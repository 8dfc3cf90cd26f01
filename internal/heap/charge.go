package heap

import (
	"fmt"

	"github.com/serialgc/serialgc/gclog"
)

// leastCharge is what the record of a charge takes.
const leastCharge = 16

// Charge counts bytes against the heap's limit while the object in the mutator's newest root
// lives. It may collect, and throws if they do not fit.
func (m *Mutator) Charge(bytes int64) {
	h := m.Heap
	bytes = max(bytes, leastCharge)
	if limit := h.policy.Geometry.MaxHeap; bytes > limit {
		m.Throw(&OutOfMemoryError{Reason: fmt.Sprintf("a charge of %d bytes is more than the heap's limit of %dK", bytes, limit>>10)})
	}
	charge := func() {
		h.attached.charges.add(h, m.Roots[len(m.Roots)-1].Addr, bytes)
		h.outside.charged += bytes
		h.weighLoad()
	}
	m.Poll()
	m.obtain(bytes, func() bool {
		if h.outside.everCharged && h.hasRoomFor(bytes) {
			charge()
			return true
		}
		return false
	}, func() bool {
		// The first charge always collects. The cause tells the tools that the log's sizes
		// are not all that counts against the limit.
		if !h.outside.everCharged {
			h.outside.everCharged = true
			h.collectYoung(gclog.CauseCharge)
		}
		if h.collectToFit(bytes) {
			charge()
			return true
		}
		return false
	})
	m.deliverEvents()
}

func (h *Heap) used() int64 { return h.eden.used() + h.from.used() + h.to.used() + h.tenured.used() }

func (h *Heap) hasRoomFor(bytes int64) bool {
	return h.used()+h.outside.charged+bytes <= h.policy.Geometry.MaxHeap
}

// isCrowdedOut says whether the declared bytes leave no room for so many more.
func (h *Heap) isCrowdedOut(bytes int64) bool { return h.outside.charged > 0 && !h.hasRoomFor(bytes) }

// withinLimit returns as many of the words as the declared bytes leave room for.
func (h *Heap) withinLimit(words uint64) uint64 {
	return min(words, wordsIn(max(h.policy.Geometry.MaxHeap-h.used()-h.outside.charged, 0)))
}

// collectToFit is the ladder for bytes that would pass the limit. The world is stopped.
func (h *Heap) collectToFit(bytes int64) bool {
	h.thrashing = false
	if !h.hasRoomFor(bytes) {
		h.collectYoung(gclog.CauseCharge)
	}
	if !h.hasRoomFor(bytes) && h.events[len(h.events)-1].Kind == gclog.Young {
		h.collectFull(gclog.CauseCharge, false)
	}
	if !h.hasRoomFor(bytes) {
		h.collectFull(gclog.CauseCharge, true)
	}
	return h.hasRoomFor(bytes)
}
