package heap

import (
	"context"
	"math/rand/v2"
	"sync/atomic"

	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/object"
)

// StampStep is added to a stamp or a serial to change it. It keeps them odd.
const StampStep = 2

// A Mutator is one goroutine's access to a heap. The exported fields are what
// the public API's inlined fast paths read and write.
type Mutator struct {
	object.Memory
	// The words from Top to Limit are zero and this mutator's to allocate. Limit
	// is 0 while the mutator is disabled.
	Top, Limit Addr
	// Reserved is the end of the room that Reserve promised, or 0.
	Reserved Addr
	// Boundary is the lowest young address. It changes only in a pause.
	Boundary Addr
	// Stamp is odd while the mutator is enabled, and even while it is not.
	Stamp uint32
	// Serial is that of the newest scoped root.
	Serial uint32
	// Roots are the scoped roots, oldest first.
	Roots []Root
	Cards card.Table
	Heap  *Heap
	// Context, if any, ends the mutator's work at a safepoint once it is done.
	Context context.Context
	// Unwinding means that Throw has panicked, and Catch has not seen it yet.
	Unwinding bool
	// RaceProbe is written by every operation under the race detector, which
	// cannot see the heap, so that sharing a mutator shows.
	RaceProbe bool

	state   atomic.Uint32
	buffer  buffer
	stacks  []*Stack
	sampler sampler
	// allocations counts only under the stress modes.
	allocations uint64
	// collected means that this mutator stopped the world and owes its events.
	collected bool
	// blockedRoots holds the roots during Block, where they may not be used.
	blockedRoots []Root
	// Mutators run on different processors, and must not share a cache line.
	_ [64]byte
}

// The states of a mutator. Only a running one may touch the heap.
const (
	idle    = iota // in the pool
	running        // inside Do
	stopped        // inside Do, at a safepoint or in Block
)

// newMutator adds an idle mutator. The caller holds the mutex.
func (h *Heap) newMutator() *Mutator {
	m := &Mutator{
		Memory: h.memory, Boundary: h.boundary, Cards: h.cards, Heap: h,
		Stamp: rand.Uint32() &^ 1, Serial: rand.Uint32() | 1,
	}
	if h.sites != nil {
		m.sampler.until = h.nextPick()
	}
	h.mutators = append(h.mutators, m)
	return m
}

// Enter returns a running mutator, or nil if the heap is closed. Mutators are
// reused with their buffers, so that a short visit wastes none of eden.
func (h *Heap) Enter() *Mutator {
	m := h.first
	if m.state.Load() != idle || !m.state.CompareAndSwap(idle, running) {
		m = h.claimAnother()
	}
	if h.gate.Load() != 0 && !m.passGate() {
		return nil
	}
	m.enable()
	return m
}

func (h *Heap) claimAnother() *Mutator {
	// The pool only suggests: a mutator belongs to whoever changes its state.
	if m, ok := h.idle.Get().(*Mutator); ok && m.state.CompareAndSwap(idle, running) {
		return m
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.claim(running)
}

// claim puts an idle or new mutator in the given state. The caller holds the mutex.
func (h *Heap) claim(state uint32) *Mutator {
	for _, m := range h.mutators {
		if m.state.CompareAndSwap(idle, state) {
			return m
		}
	}
	m := h.newMutator()
	m.state.Store(state)
	return m
}

// Leave drops the mutator's roots and returns it to the pool.
func (m *Mutator) Leave() {
	m.reset()
	m.disable()
	m.state.Store(idle)
	m.announceStop()
	if m != m.Heap.first {
		m.Heap.idle.Put(m)
	}
}

// reset undoes whatever a Do may leave behind.
func (m *Mutator) reset() {
	m.Roots, m.Unwinding = m.Roots[:0], false
	if cap(m.Roots) > keptRoots || len(m.stacks) > 0 || m.Context != nil {
		m.dropExtras()
	}
}

// keptRoots bounds the root stack that an idle mutator holds on to: 512 KB.
const keptRoots = 1 << 15

func (m *Mutator) dropExtras() {
	if m.Context = nil; cap(m.Roots) > keptRoots {
		m.Roots = nil
	}
	if len(m.stacks) > 0 {
		m.dropStacks()
	}
}

func (m *Mutator) enable() {
	m.Stamp++
	m.Limit = m.buffer.limit
}

func (m *Mutator) disable() {
	m.Stamp++
	m.Limit, m.Reserved = 0, 0
}

// Block runs wait while the mutator is disabled, so that others can collect. It
// can be cancelled before wait but not after, so what wait acquires is not lost.
func (m *Mutator) Block(wait func()) {
	m.checkContext()
	m.showStacks(false)
	m.Roots, m.blockedRoots = nil, m.Roots
	m.disable()
	m.state.Store(stopped)
	m.announceStop()
	defer func() {
		m.state.Store(running)
		m.yield()
		m.showStacks(true)
		m.Roots, m.blockedRoots = m.blockedRoots, nil
		m.enable()
	}()
	wait()
}
