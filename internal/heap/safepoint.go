package heap

import (
	"context"
	"time"

	"github.com/serialgc/serialgc/gclog"
)

// The bits of the gate. A mutator sets its state and then reads the gate; whoever stops the
// world sets the gate and then reads the states. Both use sequentially consistent atomics, so
// at least one of the two sees the other.
const (
	stopping   = 1 << iota // a mutator has stopped the world, or is waiting to
	closing                // no mutator may enter
	wantsYoung             // what objects hold outside the heap calls for a collection
	wantsFull              // the same, for a full one

	wantsCollection = wantsYoung | wantsFull
)

// Wanted says whether Poll may have something to do.
func (m *Mutator) Wanted() bool { return m.Heap.gate.Load() != 0 || m.context != nil }

// Poll is a safepoint: it stops here if another mutator is waiting to collect, unwinds if the
// mutator's context is done, and runs a collection that has been asked for.
func (m *Mutator) Poll() {
	m.yield(m.context)
	m.checkContext()
	if m.Heap.gate.Load()&wantsCollection != 0 {
		m.collectForOutside()
	}
}

func (h *Heap) isOpen() bool { return h.gate.Load()&stopping == 0 }

// yield lets a collection go first, unless ctx ends before that can begin.
func (m *Mutator) yield(ctx context.Context) {
	if !m.Heap.isOpen() {
		m.stop()
		m.restart(ctx)
		m.Heap.mu.Unlock()
	}
}

func (m *Mutator) stop() {
	m.state.Store(stopped)
	m.Heap.announceStop()
}

// announceStop follows a change of a mutator's state, for whoever may be waiting for it.
func (h *Heap) announceStop() {
	if h.gate.Load() != 0 {
		h.changed.broadcast()
	}
}

// restart makes a stopped mutator run, with the mutex held. It waits until nobody is stopping
// the world, and returns false if ctx ends first. The mutator may run even then: a pause
// holds the mutex, so none is under way, and the one that is to come will wait.
func (m *Mutator) restart(ctx context.Context) (open bool) {
	h := m.Heap
	for {
		ended := h.awaitOpen(ctx) == cancelled
		h.mu.Lock()
		if open = h.isOpen(); open || ended {
			m.state.Store(running)
			return open
		}
		h.mu.Unlock()
	}
}

func (h *Heap) awaitOpen(ctx context.Context) outcome { return h.resumed.await(ctx, nil, h.isOpen) }

// lock takes the heap's mutex at a moment when nobody is stopping the world. It unwinds if the
// mutator's context ends first.
func (m *Mutator) lock() {
	h := m.Heap
	if h.isOpen() && h.mu.TryLock() {
		if h.isOpen() {
			return
		}
		h.mu.Unlock()
	}
	// Stopping before the wait for the mutex spares a collection from waiting until
	// this goroutine is scheduled again.
	m.stop()
	if !m.restart(m.context) {
		h.mu.Unlock()
		m.cancel()
	}
}

// stopWorld is withWorldStopped from taking the mutex to delivering the events.
// Allocation takes the steps itself, since its object must be whole before the last.
func (m *Mutator) stopWorld(work func()) {
	m.lock()
	m.withWorldStopped(work)
	m.deliverEvents()
}

// withWorldStopped runs work while no other mutator runs and every space is a gapless run of
// objects. It is called with the mutex from lock, and unlocks it. If the mutator's context ends
// before the others have stopped, it unwinds.
func (m *Mutator) withWorldStopped(work func()) {
	h := m.Heap
	h.gate.Or(stopping)
	m.pinned = true
	asked := time.Now()
	defer func() {
		m.pinned = false
		h.gate.And(^uint32(stopping))
		h.mu.Unlock()
		h.resumed.broadcast()
	}()
	isLate := func(other *Mutator) bool { return other != m && other.state.Load() == running }
	if h.awaitMutators(m.context, isLate, &h.waitedInVain, h.warnOfLateSafepoint) == cancelled {
		m.cancel()
	}
	h.waitedInVain = 0
	h.stoppedAt, m.collected = time.Now(), true
	stop := gclog.Stop{SinceLast: asked.Sub(h.resumedAt), Reaching: h.stoppedAt.Sub(asked)}
	h.retireBuffers()
	work()
	h.startCleaning()
	h.resumedAt = time.Now()
	if stop.Total = h.resumedAt.Sub(asked); len(h.events) > 0 {
		h.events[len(h.events)-1].Stop = stop
	}
}

// spinTime is how long to wait without sleeping. An allocating mutator stops
// sooner than that, and being woken takes longer.
const spinTime = 10 * time.Microsecond

// awaitMutators waits until no mutator is late, and has warn tell once of those that keep it
// long. Waited is the time of earlier waits that were cancelled. The caller holds the mutex, which is let go meanwhile.
func (h *Heap) awaitMutators(ctx context.Context, isLate func(*Mutator) bool, waited *time.Duration, warn func([]*Mutator)) outcome {
	if !h.mutators.has(isLate) {
		return satisfied
	}
	for start := time.Now(); time.Since(start) < spinTime; {
		if !h.mutators.has(isLate) {
			return satisfied
		}
	}
	alarm, start := time.NewTimer(patience-*waited), time.Now()
	defer alarm.Stop()
	if *waited >= patience {
		alarm.Stop() // it has rung
	}
	for late := h.mutators.filter(isLate); len(late) > 0; late = h.mutators.filter(isLate) {
		h.mu.Unlock()
		// Each is waited for once, so that a crowd takes linear time.
		result := h.changed.await(ctx, alarm.C, func() bool {
			for len(late) > 0 && !isLate(late[0]) {
				late = late[1:]
			}
			return len(late) == 0
		})
		h.mu.Lock()
		switch result {
		case cancelled:
			before := *waited
			if *waited += time.Since(start); before < patience && *waited >= patience && alarm.Stop() {
				h.warnUnlocked(h.mutators.filter(isLate), warn)
			}
			return cancelled
		case overdue:
			h.warnUnlocked(h.mutators.filter(isLate), warn)
		}
	}
	return satisfied
}

func (h *Heap) warnUnlocked(late []*Mutator, warn func([]*Mutator)) {
	if len(late) > 0 {
		h.mu.Unlock()
		defer h.mu.Lock()
		warn(late)
	}
}
