package heap

import (
	"sync/atomic"
	"time"

	"github.com/serialgc/serialgc/gclog"
)

// Totals are sums over a heap's life.
type Totals struct {
	YoungCollections, FullCollections   int
	YoungPause, FullPause, LongestPause time.Duration
	// Reclaimed is the bytes that collections freed, and Promoted those that young
	// collections moved to tenured.
	Reclaimed, Promoted int64
}

// Holdings counts what a heap keeps in Go's heap, and has the sizes that go beside its spaces.
type Holdings struct {
	ScopedRoots, PersistentRoots, Stacks, Handles, Cleaners, Mutators int
	Charged, Base, MaxHeap                                            int64
}

// Stats returns the totals and the present state. It leaves out the parts of
// buffers that are not zeroed yet, so it is at most 8 KB high for each mutator.
func (h *Heap) Stats() (Totals, gclog.Spaces, Holdings) {
	own := innermost.Cell().Get()
	if own.find(h, func(m *Mutator) bool { return m.inspects }) == nil {
		h.mu.Lock()
		defer h.mu.Unlock()
	}
	if own != nil && own.Stamp&1 != 0 {
		own.showRoots()
	}
	now := h.occupancy()
	for m := range h.mutators.all {
		home := &now.Tenured
		if h.isYoung(m.buffer.start) {
			home = &now.Eden
		}
		home.Used -= bytesIn(uint64(m.buffer.end) - atomic.LoadUint64(&m.buffer.zeroed))
	}
	return h.totals, now, h.holdings()
}

func (h *Heap) holdings() Holdings {
	if h.released {
		return h.lastHoldings
	}
	held := Holdings{
		PersistentRoots: len(h.persistent.live), Stacks: len(h.stacks), Handles: h.attached.handles.count(),
		Cleaners: int(h.cleaning.count()), Mutators: h.mutators.inUse(), Charged: h.outside.charged,
		Base: h.base.used(), MaxHeap: h.policy.Geometry.MaxHeap,
	}
	for m := range h.mutators.all {
		held.ScopedRoots += int(m.shownRoots.Load())
	}
	return held
}
