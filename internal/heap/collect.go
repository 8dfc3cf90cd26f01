package heap

import (
	"github.com/serialgc/serialgc/gclog"
)

// Collect runs the collection that the program asked for, unless it is a full
// one and the flags disable that.
func (m *Mutator) Collect(kind gclog.Kind) {
	m.Poll()
	if kind == gclog.Young || !m.Heap.policy.Flags.DisableExplicitGC {
		m.collect(kind, gclog.CauseExplicit)
	}
}

func (m *Mutator) collect(kind gclog.Kind, cause string) {
	h := m.Heap
	m.stopWorld(func() {
		if kind == gclog.Young {
			h.collectYoung(cause)
		} else {
			h.collectFull(cause, false)
		}
	})
}

// collectYoung runs a young collection. A full one takes its place if promotion
// is unlikely to fit, and follows it if promotion does not.
func (h *Heap) collectYoung(cause string) {
	if !h.to.isEmpty() || !h.policy.PromotionIsSafe(h.eden.used()+h.from.used(), h.tenured.used()) {
		h.collectFull(cause, false)
		return
	}
	e := h.beginPause(gclog.Young, cause)
	if e.PromotionFailed = !h.emptyEden(e); !e.PromotionFailed {
		h.tight = false
		h.policy.SamplePromotion(h.tenured.used() - e.Before.Tenured.Used)
	}
	h.followTenured()
	h.endPause(e)
	if e.PromotionFailed {
		h.collectFull(cause, false)
	}
}

// emptyEden scavenges. If all fits, it swaps the survivors and adapts the threshold.
func (h *Heap) emptyEden(e *gclog.Event) bool {
	before := h.tenured.used()
	ages, ok := h.scavenge()
	if h.hasPinned = !ok; !ok {
		return false
	}
	h.setTop(&h.eden, h.eden.bottom)
	h.setTop(&h.from, h.from.bottom)
	h.from, h.to = h.to, h.from
	h.totals.Promoted += h.tenured.used() - before
	h.policy.AdaptThreshold(&ages, h.to.capacity())
	if e.Kind == gclog.Young {
		e.Ages, e.DesiredSurvivor = ages, h.policy.DesiredSurvivor(h.to.capacity())
		e.Threshold, e.MaxThreshold = h.policy.Threshold(), h.policy.MaxThreshold()
	}
	return true
}

// collectFull marks and compacts the whole heap, then resizes it.
func (h *Heap) collectFull(cause string, lastResort bool) {
	e := h.beginPause(gclog.Full, cause)
	h.clearAllSoft = lastResort || h.policy.NearOverheadLimit()
	deadSpace := h.policy.DeadSpace(h.totals.FullCollections+1, h.tenured.capacity(), lastResort)
	if h.markAndCompact(e, deadSpace, h.policy.Flags.KeepYoungOnFullGC && !lastResort) {
		ok := h.to.isEmpty() && h.emptyEden(e)
		h.endPhase(e, "Copy young survivors")
		if !ok {
			h.markAndCompact(e, 0, false)
		}
	}
	h.tight = h.policy.IsTight(h.eden.used(), h.tenured.used())
	h.policy.SampleFullCollection(h.tenured.used() - e.Before.Tenured.Used)
	h.resizeTenured(h.policy.ResizeTenured(h.tenured.used(), h.tenured.capacity()))
	h.followTenured()
	h.endPause(e)

	paused := h.totals.YoungPause + h.totals.FullPause
	if cause == gclog.CauseAllocation &&
		h.policy.OverheadLimitExceeded(paused-h.lastFull.paused, h.stoppedAt.Sub(h.lastFull.end), h.eden.used(), h.tenured.used()) {
		h.thrashing = true
	}
	h.lastFull.paused, h.lastFull.end, h.lastFull.used = paused, h.stoppedAt, e.After.Used()
	h.clearAllSoft = false
}

// markAndCompact says whether it left the young objects for a scavenge, which it
// does if keepYoung asks for that and they look likely to fit.
func (h *Heap) markAndCompact(e *gclog.Event, deadSpace int64, keepYoung bool) (keptYoung bool) {
	h.mark()
	h.endPhase(e, "Mark live objects")
	c := compaction{Heap: h, keepYoung: keepYoung}
	c.plan(wordsIn(deadSpace))
	h.endPhase(e, "Compute new object addresses")
	c.run()
	h.hasPinned = false
	h.endPhase(e, "Move objects and adjust pointers")
	return c.keepYoung
}

// followTenured resizes the young generation, which can be split anew only
// while both survivors are empty.
func (h *Heap) followTenured() {
	if !h.from.isEmpty() || !h.to.isEmpty() {
		return
	}
	young := bytesIn(uint64(h.youngEnd() - h.boundary))
	if eden, survivor, changed := h.policy.ResizeYoung(h.tenured.capacity(), young, h.eden.used(), len(h.mutators)); changed {
		h.resizeYoung(eden, survivor)
	}
}
