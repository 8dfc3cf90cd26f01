package heap

import (
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/machine"
	"github.com/serialgc/serialgc/internal/mem"
	"github.com/serialgc/serialgc/internal/policy"
)

func (h *Heap) occupancy() gclog.Spaces {
	of := func(s *space) gclog.Space { return gclog.Space{Used: s.used(), Capacity: s.capacity()} }
	now := gclog.Spaces{Eden: of(&h.eden), From: of(&h.from), To: of(&h.to), Tenured: of(&h.tenured)}
	// The room between eden and the survivors is what tenured will grow into.
	now.Tenured.Capacity += bytesIn(uint64(min(h.from.bottom, h.to.bottom) - h.eden.end))
	return now
}

func (h *Heap) layout() gclog.Layout {
	of := func(a Addr) uint64 { return uint64(uintptr(h.memory.Base)) + uint64(bytesIn(uint64(a))) }
	return gclog.Layout{
		Eden: of(h.eden.bottom), From: of(h.from.bottom), To: of(h.to.bottom),
		Tenured: of(h.tenured.bottom), End: of(h.limit),
	}
}

// Announce sends the first event, and says whether later ones need CPU times.
func (h *Heap) Announce(measureCPU bool) {
	h.measureCPU = measureCPU
	g := h.policy.Geometry
	f := &h.policy.Flags
	h.notify(&gclog.Event{
		SelfTuning: f.UseAdaptiveSizePolicy, PauseGoal: time.Duration(f.MaxGCPauseMillis) * time.Millisecond,
		Kind: gclog.Init, After: h.occupancy(), Layout: h.layout(),
		MinHeap: g.MinHeap, InitialHeap: g.InitialHeap, MaxHeap: g.MaxHeap, Memory: machine.Memory(),
		HugePages: mem.HasHugePages && g.MaxHeap > hugePageHeap,
	})
}

// Warn sends the listener a warning.
func (h *Heap) Warn(message string) { h.notify(&gclog.Event{Kind: gclog.Warning, Message: message}) }

func (h *Heap) notify(e *gclog.Event) {
	h.listening.Lock()
	defer h.listening.Unlock()
	h.tell(e)
}

// tell is notify for a caller that holds the listening mutex.
func (h *Heap) tell(e *gclog.Event) {
	if e.Time.IsZero() {
		e.Time = time.Now()
	}
	e.Uptime = e.Time.Sub(h.born)
	h.listener.Hear(e)
}

// beginPause starts the event of a collection. Pauses run back to back from the
// moment the world stopped, so together they cover all the time that it stands.
func (h *Heap) beginPause(kind gclog.Kind, cause string) *gclog.Event {
	if len(h.events) == cap(h.events) {
		h.events = append(h.events, gclog.Event{})
	} else {
		h.events = h.events[:len(h.events)+1]
	}
	e := &h.events[len(h.events)-1]
	*e = gclog.Event{
		Kind: kind, ID: h.totals.YoungCollections + h.totals.FullCollections, Cause: cause,
		Time: h.stoppedAt, Before: h.occupancy(), LayoutBefore: h.layout(), Phases: e.Phases[:0],
	}
	if h.measureCPU {
		e.User, e.Sys = machine.CPUTime()
	}
	h.verifyIf(h.policy.Flags.VerifyBeforeGC, "before", e)
	return e
}

func (h *Heap) endPhase(e *gclog.Event, name string) {
	elapsed := time.Since(e.Time)
	e.Phases = append(e.Phases, gclog.Phase{Name: name, Duration: elapsed - e.Pause})
	e.Pause = elapsed
}

func (h *Heap) endPause(e *gclog.Event) {
	h.reviewOutside(e)
	h.verifyIf(h.policy.Flags.VerifyAfterGC, "after", e)
	e.After, e.Layout = h.occupancy(), h.layout()
	if h.measureCPU {
		user, sys := machine.CPUTime()
		e.User, e.Sys = user-e.User, sys-e.Sys
	}
	e.Pause = time.Since(e.Time)
	h.stoppedAt = e.Time.Add(e.Pause)
	h.SoftClock = uint64(h.stoppedAt.Sub(h.softEpoch).Milliseconds())

	t := &h.totals
	t.Reclaimed += e.Before.Used() + e.Before.To.Used - e.After.Used() - e.After.To.Used
	t.LongestPause = max(t.LongestPause, e.Pause)
	if e.Kind == gclog.Young {
		t.YoungCollections++
		t.YoungPause += e.Pause
	} else {
		t.FullCollections++
		t.FullPause += e.Pause
	}
}

// deliverEvents tells the listener of the collections that m has just run. As m
// is running, no other collection can start and add events meanwhile.
func (m *Mutator) deliverEvents() {
	if !m.collected {
		return
	}
	h := m.Heap
	events := h.events
	m.collected, h.events = false, events[:0]
	// A listener may have captured m, which is in the middle of an operation.
	stamp, limit, reserved := m.Stamp, m.Limit, m.Reserved
	m.withdraw()
	m.pinned = true
	defer func() {
		m.reinstate()
		m.Stamp, m.Limit, m.Reserved, m.pinned = stamp, limit, reserved, false
	}()
	for i := range events {
		h.notify(&events[i])
	}
}

// Listener returns the one that the heap was given.
func (h *Heap) Listener() Listener { return h.listener }

// Flags returns the heap's flags, which must not be changed.
func (h *Heap) Flags() *policy.Flags { return &h.policy.Flags }

// Geometry returns the heap's initial layout and its bounds.
func (h *Heap) Geometry() policy.Geometry { return h.policy.Geometry }
