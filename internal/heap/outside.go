package heap

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/serialgc/serialgc/gclog"
)

// A small object can hold much outside the heap, through a handle or a cleaner, so the heap
// cannot wait to fill up before it looks for dead ones. There are three more reasons to collect:
//
//   - The load has grown: the bytes that the program has declared, and a guess for each cleaner.
//   - Go's heap has grown, or file descriptors are scarce. The watcher sees to these two.
//   - The declared bytes and the objects together would pass the heap's limit.
//
// The first two set a bit of the gate, and the next mutator to reach a safepoint collects. A young
// collection comes first, and a full one only if that leaves too much.

const (
	// cleanerLoad is the guess. With loadStep, it makes a collection of every 16,384 cleaners.
	cleanerLoad = 1 << 10
	// loadStep is the least growth that is worth a collection.
	loadStep = 16 << 20
	// fullShare keeps the cost of a full collection in proportion: the growth must also be
	// this fraction of the heap that is to be traced.
	fullShare = 4
)

// The bits of outside.holds.
const (
	holdsYoung = 1 << iota // a young object has a handle or a cleaner
	holdsTenured
)

// outside is what a heap knows of the things that its objects hold elsewhere.
type outside struct {
	// charged is the sum of the declared bytes.
	charged     int64
	everCharged bool
	// These are what the last collection left, and the last full one.
	loadAfterAny, loadAfterFull int64
	watched                     bool

	// The watcher reads these without the mutex.
	holds atomic.Uint32
	used  atomic.Int64
	// measuring is set while the watcher waits to learn what a collection has freed in Go's heap.
	measuring atomic.Uint32
}

// The values of outside.measuring.
const (
	notMeasuring = iota
	awaitingCollection
	awaitingGo
)

func (h *Heap) load() int64 { return h.outside.charged + h.cleaning.undue()*cleanerLoad }

// noteAttachment follows a new handle or cleaner. The caller holds the mutex.
func (h *Heap) noteAttachment(holder Addr) {
	o, holds := &h.outside, uint32(holdsTenured)
	if h.isYoung(holder) {
		holds = holdsYoung
	}
	if o.holds.Load()&holds != holds {
		o.holds.Or(holds)
		h.beWatched()
	}
	h.weighLoad()
}

func (h *Heap) beWatched() {
	if !h.outside.watched {
		h.outside.watched = true
		watcher.add(h)
	}
}

func (h *Heap) weighLoad() {
	o, load := &h.outside, h.load()
	// Stopped cleaners lower the load between collections.
	o.loadAfterAny, o.loadAfterFull = min(o.loadAfterAny, load), min(o.loadAfterFull, load)
	if load-o.loadAfterAny >= loadStep {
		h.gate.Or(wantsYoung)
	}
}

// hasten makes the mutator's next allocation a safepoint, if a collection is wanted. A
// reservation is kept.
func (m *Mutator) hasten() {
	if m.Heap.gate.Load()&wantsCollection != 0 {
		m.Limit = min(m.Limit, max(m.Top, m.Reserved))
		m.buffer.limit, m.buffer.hiddenLimit = m.Limit, min(m.buffer.hiddenLimit, max(m.Top, m.Reserved))
	}
}

// reviewOutside ends each collection, and asks for a full one if a young one has left too much.
func (h *Heap) reviewOutside(e *gclog.Event) {
	o, a := &h.outside, &h.attached
	load, used := h.load(), h.used()
	o.loadAfterAny = load
	if e.Kind == gclog.Full {
		o.loadAfterFull = load
		h.gate.And(^uint32(wantsCollection))
	} else {
		h.gate.And(^uint32(wantsYoung))
		grown := load-o.loadAfterFull >= max(loadStep, o.loadAfterFull/2, used/fullShare)
		if grown && len(a.cleaners.tenured)+len(a.charges.tenured) > 0 {
			h.gate.Or(wantsFull)
		}
	}
	o.used.Store(used)
	h.showHolds()
	if h.gate.Load()&wantsCollection == 0 && o.measuring.CompareAndSwap(awaitingCollection, awaitingGo) {
		go h.measureGo(h.cleaning.queued.Load())
	}
}

func (h *Heap) showHolds() {
	a, holds := &h.attached, uint32(0)
	if len(a.handles.young)+len(a.cleaners.young) > 0 {
		holds |= holdsYoung
	}
	if len(a.handles.tenured)+len(a.cleaners.tenured) > 0 {
		holds |= holdsTenured
	}
	if h.outside.holds.Store(holds); holds != 0 {
		h.beWatched()
	}
}

// measureGo has Go collect, once the given number of cleaners have run. Go's next cycle would
// otherwise be paced by a heap that included the dead, and would find as many dead again: the
// watcher could never tell what is really live, and Go's heap would grow with each round.
func (h *Heap) measureGo(cleaners int64) {
	h.cleaning.await(context.Background(), cleaners, never)
	runtime.GC()
	h.outside.measuring.Store(notMeasuring)
	watcher.remeasure(h)
}

// collectForOutside runs the collections that the gate asks for, unless another mutator has.
func (m *Mutator) collectForOutside() {
	h := m.Heap
	m.lock()
	if h.gate.Load()&wantsCollection == 0 {
		h.mu.Unlock()
		return
	}
	m.withWorldStopped(func() {
		if h.gate.Load()&wantsFull == 0 {
			h.collectYoung(gclog.CauseOutside)
		}
		if h.gate.Load()&wantsFull != 0 {
			h.collectFull(gclog.CauseOutside, false)
		}
	})
	m.deliverEvents()
}

// idleWait bounds the wait for a mutator that has entered a heap just as it was found idle.
const idleWait = 10 * time.Millisecond

// collectIfIdle runs a wanted collection in a heap that has no running mutator to do it.
func (h *Heap) collectIfIdle() {
	h.mu.Lock()
	busy := h.mutators.has(func(m *Mutator) bool { return m.state.Load() == running })
	h.mu.Unlock()
	if busy {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), idleWait)
	defer cancel()
	m, err := h.EnterContext(ctx)
	if err != nil {
		return
	}
	defer m.Leave()
	defer func() {
		if m.Troubled {
			_ = m.Catch(Handler{}, recover(), nil) // the watcher will ask again
		}
	}()
	m.Poll()
}
