package heap

import (
	"fmt"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/object"
)

// The stress modes hang on the slow paths alone, so they cost nothing when off,
// and when on they exercise the same fast paths as any other run.

// zapWord has the forwarded bit set, so it is never the header of an object.
const zapWord object.Header = 0xbaadbabe_baadbabe

// collectsALot says whether every allocation has to take the slow path.
func (h *Heap) collectsALot() bool { return h.policy.Flags.ScavengeALot || h.policy.Flags.FullGCALot }

// collectALot counts an allocation, and runs the collections that fall due.
func (m *Mutator) collectALot() {
	f := &m.Heap.policy.Flags
	m.allocations++
	if f.ScavengeALot && m.allocations%uint64(f.ScavengeALotInterval) == 0 {
		m.collect(gclog.Young, gclog.CauseScavengeALot)
	}
	if f.FullGCALot && m.allocations%uint64(f.FullGCALotInterval) == 0 {
		m.collect(gclog.Full, gclog.CauseFullGCALot)
	}
}

// verifyIf panics if it is asked to verify and the heap is corrupt: the program
// cannot go on with it.
func (h *Heap) verifyIf(asked bool, when string, e *gclog.Event) {
	if !asked || h.hasPinned {
		return
	}
	if err := h.verify(); err != nil {
		panic(fmt.Errorf("%w (found %s collection %d)", err, when, e.ID))
	}
}

// setTop lowers or raises a space's top. Under ZapUnusedHeapArea it overwrites
// what that frees, so that a stray pointer shows at once.
func (h *Heap) setTop(s *space, top Addr) {
	if h.policy.Flags.ZapUnusedHeapArea {
		h.zap(s, top)
	}
	s.top = top
}

func (h *Heap) zap(s *space, start Addr) {
	for _, lower := range h.spaces() {
		if lower == s {
			break
		}
		if lower.bottom <= s.bottom {
			start = max(start, lower.top) // a compaction may have filled it over s
		}
	}
	for a := start; a < s.top; a++ {
		*h.memory.Header(a) = zapWord
	}
}

// plannedFailures returns n if this young collection is to find no room for every
// nth object, and otherwise 0.
func (h *Heap) plannedFailures() int {
	if f := &h.policy.Flags; f.PromotionFailureALot && (h.totals.YoungCollections+1)%f.PromotionFailureALotInterval == 0 {
		return f.PromotionFailureALotCount
	}
	return 0
}
