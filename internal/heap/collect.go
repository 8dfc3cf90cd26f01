package heap

import (
	"github.com/serialgc/serialgc/gclog"
)

// A sizing carries out the decisions of one of the two policies. Both have the same
// spaces and the same collections. Its methods are called with the mutex held, and
// those that take an event in a pause.
type sizing interface {
	// divide lays out a new heap.
	divide() error
	// cloneFor returns a copy that goes on independently, in a clone of the heap.
	cloneFor(*Heap) sizing
	// annex follows the growth of tenured, downwards, by bytes that are in use.
	annex(bytes int64)

	// allowsYoung is false if a full collection must take a young one's place.
	allowsYoung(cause string) bool
	threshold() int
	// growTenured tries to make room for more words, without a collection.
	growTenured(words uint64)
	// usesTenured says whether a request that eden did not take may go to tenured before
	// any collection.
	usesTenured(words uint64) bool
	// placeOrGrow finds room for the waiting request after a collection, or returns nil.
	placeOrGrow(pretenured bool) Addr

	beforeYoung()
	afterYoung(e *gclog.Event)
	// compact is the work of a full collection, with the resizing that follows it.
	compact(e *gclog.Event, lastResort bool)
	// toWarm returns the ranges, from top to end, whose pages will be needed soon.
	toWarm() [3]space
}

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

// collectFor is the ladder for a request that found no room: collect, grow,
// collect leaving no garbage at all, grow, give up. The world is stopped.
func (h *Heap) collectFor(words uint64, pretenured bool) Addr {
	h.thrashing, h.request = false, words
	defer func() { h.request = 0 }()
	if pretenured {
		h.collectFull(gclog.CauseAllocation, false)
	} else {
		h.collectYoung(gclog.CauseAllocation)
	}
	if a := h.placeOrGrow(pretenured); a != 0 || h.thrashing {
		return a
	}
	h.collectFull(gclog.CauseAllocation, true)
	return h.placeOrGrow(pretenured)
}

func (h *Heap) placeOrGrow(pretenured bool) Addr {
	if h.thrashing {
		return 0
	}
	return h.sizing.placeOrGrow(pretenured)
}

// collectYoung runs a young collection. A full one takes its place if promotion
// is unlikely to fit, and follows it if promotion does not.
func (h *Heap) collectYoung(cause string) {
	if !h.to.isEmpty() || !h.sizing.allowsYoung(cause) || h.hasOutgrownBase() {
		h.collectFull(cause, false)
		return
	}
	e := h.beginPause(gclog.Young, cause)
	handles := h.attached.handles.count()
	h.shadow.forgetYoung()
	h.sizing.beforeYoung()
	e.PromotionFailed = !h.emptyEden()
	h.sizing.afterYoung(e)
	h.shrinkHandles(handles)
	h.endPause(e)
	if e.PromotionFailed {
		h.collectFull(cause, false)
	}
}

// emptyEden scavenges. If all fits, it swaps the survivors.
func (h *Heap) emptyEden() bool {
	before := h.tenured.used()
	if h.hasPinned = !h.scavenge(); h.hasPinned {
		return false
	}
	h.setTop(&h.eden, h.eden.bottom)
	h.setTop(&h.from, h.from.bottom)
	h.from, h.to = h.to, h.from
	h.totals.Promoted += h.tenured.used() - before
	return true
}

// collectFull marks and compacts the whole heap, then resizes it.
func (h *Heap) collectFull(cause string, lastResort bool) {
	if h.hasOutgrownBase() {
		h.takeOverBase()
	}
	e := h.beginPause(gclog.Full, cause)
	h.shadow.forgetAll()
	h.clearAllSoft = lastResort && cause != gclog.CauseSnapshot || h.policy.NearOverheadLimit()
	h.sizing.compact(e, lastResort)
	h.shrinkHandles(0)
	h.endPause(e)

	paused, used := h.totals.YoungPause+h.totals.FullPause, e.After.Used()
	free := h.policy.Usable() - used
	if h.commitError != nil {
		free = e.After.Eden.Capacity + e.After.Tenured.Capacity - used // the rest cannot be had
	}
	if cause == gclog.CauseAllocation && h.policy.OverheadLimitExceeded(paused-h.lastFull.paused, h.stoppedAt.Sub(h.lastFull.end), free) {
		h.thrashing = true
	}
	h.lastFull.paused, h.lastFull.end, h.lastFull.used = paused, h.stoppedAt, used
	h.clearAllSoft = false
}

// markAndCompact carries out c, which has only its options filled in.
func (h *Heap) markAndCompact(e *gclog.Event, c *compaction, deadSpace int64) {
	h.mark()
	h.endPhase(e, "Mark live objects")
	c.Heap = h
	c.plan(wordsIn(deadSpace))
	h.endPhase(e, "Compute new object addresses")
	c.run()
	h.hasPinned = false
	h.endPhase(e, "Move objects and adjust pointers")
}
