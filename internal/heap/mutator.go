package heap

import (
	"context"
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
	// is 0 while the mutator is disabled, and if it keeps a trail.
	Top, Limit Addr
	// Reserved is the end of the room that Reserve promised, or 0.
	Reserved Addr
	// Boundary is the lowest young address. It changes only in a pause.
	Boundary Addr
	// BaseEnd is above every byte of a shared base, or 0. It too changes only in a pause.
	BaseEnd uintptr
	// Stamp is odd while the mutator is enabled, and even while it is not.
	Stamp uint32
	// Serial is that of the newest scoped root.
	Serial uint32
	// Roots are the scoped roots, oldest first.
	Roots []Root
	Cards card.Table
	Heap  *Heap
	Unwinding
	// RaceProbe is written by every operation under the race detector, which
	// cannot see the heap, so that sharing a mutator shows.
	RaceProbe bool

	state atomic.Uint32
	// context, if any, ends the mutator's waits, and its work at a safepoint, once it is done.
	context context.Context
	buffer  buffer
	stacks  []*Stack
	sampler sampler
	// allocations counts only under the stress modes.
	allocations uint64
	// collected means that this mutator stopped the world and owes its events.
	collected bool
	// blockedRoots holds the roots while the mutator is disabled inside Do.
	blockedRoots []Root
	// shownRoots is the number of roots when the mutator last told Stats.
	shownRoots atomic.Int64
	// trail is nil but under VerifyMutators. The pointer never changes.
	trail *trail
	nesting
	rosterEntry
	// Mutators run on different processors, and must not share a cache line.
	_ [64]byte
}

// The states of a mutator. Only a running one may touch the heap.
const (
	idle    = iota // outside Do
	running        // inside Do
	stopped        // inside Do, at a safepoint or in Block
)

// Enter returns a running mutator for the calling goroutine. A mutator that the goroutine has
// already, of any heap, is suspended until Leave.
func (h *Heap) Enter() (*Mutator, error) {
	if m := h.first; m.state.Load() == idle && m.state.CompareAndSwap(idle, running) {
		if !m.cell.IsOwn() {
			m.cell = innermost.Cell()
		}
		if h.gate.Load() == 0 && m.cell.Get() == nil {
			m.cell.Set(m)
			m.enable()
			return m, nil
		}
		m.giveBack()
	}
	return h.enter(nil, closing) //nolint:staticcheck // no context is faster than an empty one
}

// EnterContext is Enter for a mutator that ctx may cancel.
func (h *Heap) EnterContext(ctx context.Context) (*Mutator, error) { return h.enter(ctx, closing) }

// enter is turned away by those bits of the gate that are in barred. The context may be nil.
func (h *Heap) enter(ctx context.Context, barred uint32) (*Mutator, error) {
	cell := innermost.Cell()
	n, err := h.nestIn(cell.Get())
	if err != nil {
		return nil, err
	}
	m, err := h.passGate(ctx, barred)
	if err != nil {
		n.end(ctx)
		return nil, err
	}
	if ctx == nil && m.trail != nil {
		ctx = context.Background() // so that every Safepoint is Wanted
	}
	m.nesting, m.context = n, ctx
	m.cell = cell
	cell.Set(m)
	m.enable()
	return m, nil
}

// passGate claims a mutator at a moment when nobody is stopping the world.
func (h *Heap) passGate(ctx context.Context, barred uint32) (*Mutator, error) {
	for h.gate.Load()&barred == 0 {
		if h.awaitOpen(ctx) == cancelled {
			return nil, ctx.Err()
		}
		m := h.claim()
		if h.gate.Load()&(barred|stopping) == 0 {
			return m, nil
		}
		m.giveBack()
	}
	return nil, ErrClosed
}

// Leave drops the mutator's roots and gives it back.
func (m *Mutator) Leave() {
	m.Roots = m.Roots[:0]
	m.disable()
	m.cell.Set(m.outer)
	h := m.Heap
	if m != h.first || m.outer != nil || m.context != nil || m.Troubled || len(m.stacks) > 0 || cap(m.Roots) > keptRoots || m.shownRoots.Load() != 0 {
		m.leaveSlow()
		return
	}
	m.state.Store(idle)
	h.announceStop()
}

func (m *Mutator) leaveSlow() {
	n, ctx := m.nesting, m.context
	m.nesting, m.context, m.Unwinding = nesting{cell: n.cell}, nil, Unwinding{}
	m.Roots = shrunk(m.Roots, keptRoots)
	if len(m.stacks) > 0 {
		m.dropStacks()
	}
	m.giveBack()
	n.end(ctx)
}

// keptRoots bounds the root stack that a mutator holds on to when it no longer needs it: 64 KB.
const keptRoots = 1 << 12

func (m *Mutator) enable() {
	m.Stamp++
	m.Limit = m.buffer.limit
}

func (m *Mutator) disable() {
	m.Stamp++
	m.Limit, m.Reserved = 0, 0
}

// withdraw makes every use of the mutator, its roots and its stacks panic, until reinstate.
func (m *Mutator) withdraw() {
	m.showStacks(false)
	m.Roots, m.blockedRoots = nil, m.Roots
	m.disable()
}

func (m *Mutator) reinstate() {
	m.showStacks(true)
	m.Roots, m.blockedRoots = m.blockedRoots, nil
	m.enable()
}

// suspend lets others collect until resume.
func (m *Mutator) suspend() {
	if m.trail != nil {
		m.trail.note(m.Stamp)
	}
	m.showRoots()
	m.withdraw()
	m.stop()
}

func (m *Mutator) resume(ctx context.Context) {
	m.state.Store(running)
	m.yield(ctx)
	m.reinstate()
}

// Block runs wait while the mutator is suspended. It can be cancelled before wait but not
// after, so what wait acquires is not lost.
func (m *Mutator) Block(wait func()) {
	m.checkContext()
	m.suspend()
	defer m.resume(m.context)
	wait()
}
