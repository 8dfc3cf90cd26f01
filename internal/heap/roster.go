package heap

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
)

// A roster holds a heap's mutators. Their buffers outlast a Do, so that a short visit wastes
// none of eden. There are two kinds:
//
//   - A resident is used again and again, and claimed without the mutex.
//   - A visitor serves one Do, when all residents are taken. Afterwards it may stay on as a
//     spare, until the next visitor takes over its buffer.
//
// Both residents and spares are few, so a crowd costs nothing once it has left. A heap that
// checks its mutators has no residents: one that is kept past its Do then never works again.
//
// The race detector must not take one Do to come before another just because both were on the
// roster, or it would miss their races. So visitors come and go unseen by it, and it is told
// only that they come before whoever reads the whole roster.
type roster struct {
	newest, spare      *Mutator
	residents          []*Mutator
	maxResidents       int
	spares             int
	suggestedResidents sync.Pool
}

type rosterEntry struct {
	older, newer, nextSpare *Mutator
	resident                bool
}

// keptMutators bounds the residents and the spares. More than this seldom run at once.
var keptMutators = max(32, 2*runtime.NumCPU())

// nobody stands in for the first resident of a heap that has none. It is never idle.
var nobody = func() *Mutator {
	m := new(Mutator)
	m.state.Store(stopped)
	return m
}()

func (h *Heap) openRoster() {
	if h.first = nobody; !raceDetector && !h.policy.Flags.VerifyMutators {
		h.mutators.maxResidents = keptMutators
		h.first = h.addResident(idle)
	}
}

// all yields the mutators. The caller holds the mutex.
func (r *roster) all(yield func(*Mutator) bool) {
	raceAcquire(r)
	for m := r.newest; m != nil && yield(m); {
		m = m.older
	}
}

func (r *roster) has(test func(*Mutator) bool) bool {
	for m := range r.all {
		if test(m) {
			return true
		}
	}
	return false
}

func (r *roster) filter(test func(*Mutator) bool) (found []*Mutator) {
	for m := range r.all {
		if test(m) {
			found = append(found, m)
		}
	}
	return found
}

func (r *roster) inUse() (n int) {
	for m := range r.all {
		if m.isInUse() {
			n++
		}
	}
	return n
}

func (m *Mutator) isInUse() bool { return m.state.Load() != idle }

// claim returns a mutator in the running state. It may not touch the heap before it has read the gate.
func (h *Heap) claim() *Mutator {
	r := &h.mutators
	if m := h.first; m.state.Load() == idle && m.state.CompareAndSwap(idle, running) {
		return m
	}
	// The pool only suggests: a mutator belongs to whoever changes its state.
	if m, ok := r.suggestedResidents.Get().(*Mutator); ok && m.state.CompareAndSwap(idle, running) {
		return m
	}
	h.lockUnseen()
	defer h.unlockUnseen()
	for _, m := range r.residents {
		if m.state.Load() == idle && m.state.CompareAndSwap(idle, running) {
			return m
		}
	}
	if len(r.residents) < r.maxResidents {
		return h.addResident(running)
	}
	return h.addVisitor()
}

// giveBack ends the use of a mutator, which touches nothing that a collection does.
func (m *Mutator) giveBack() {
	h := m.Heap
	if m.shownRoots.Load() != 0 {
		m.shownRoots.Store(0)
	}
	if !m.resident {
		m.depart()
	} else if m.state.Store(idle); m != h.first {
		h.mutators.suggestedResidents.Put(m)
	}
	h.announceStop()
}

func (m *Mutator) depart() {
	h := m.Heap
	if m.becomeSpare() {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.retire(m)
	h.mutators.remove(m)
	m.state.Store(idle)
}

//go:norace
func (m *Mutator) becomeSpare() bool {
	r := &m.Heap.mutators
	m.Heap.lockUnseen()
	defer m.Heap.unlockUnseen()
	if r.spares == keptMutators {
		return false
	}
	r.spare, m.nextSpare = m, r.spare
	r.spares++
	m.state.Store(idle)
	return true
}

func (h *Heap) addResident(state uint32) *Mutator {
	m := h.addMutator(state)
	m.resident, h.mutators.residents = true, append(h.mutators.residents, m)
	return m
}

//go:norace
func (h *Heap) addVisitor() *Mutator {
	m, r := h.addMutator(running), &h.mutators
	if old := r.spare; old != nil {
		r.spare, old.nextSpare = old.nextSpare, nil
		r.spares--
		r.remove(old)
		m.Top, m.buffer, m.sampler, m.allocations = old.Top, old.buffer, old.sampler, old.allocations
	}
	return m
}

//go:norace
func (h *Heap) addMutator(state uint32) *Mutator {
	m := &Mutator{
		Memory: h.memory, Boundary: h.boundary, Cards: h.cards, Heap: h, BaseEnd: h.baseEnd(),
		Stamp: rand.Uint32() &^ 1, Serial: rand.Uint32() | 1,
	}
	m.state.Store(state)
	if h.policy.Flags.VerifyMutators {
		m.trail = &trail{first: m.Stamp}
	}
	if h.sites != nil {
		m.sampler.until = h.nextPick()
	}
	r := &h.mutators
	if m.older, r.newest = r.newest, m; m.older != nil {
		m.older.newer = m
	}
	return m
}

//go:norace
func (r *roster) remove(m *Mutator) {
	if m.older != nil {
		m.older.newer = m.newer
	}
	if m.newer != nil {
		m.newer.older = m.older
	} else {
		r.newest = m.older
	}
	m.older, m.newer = nil, nil
}

// lockUnseen takes the mutex without the race detector's knowledge, unless the heap takes
// samples: a spare hands on a slice of those.
func (h *Heap) lockUnseen() {
	if h.sites == nil {
		raceDisable()
	}
	h.mu.Lock()
}

func (h *Heap) unlockUnseen() {
	if h.sites == nil {
		raceEnable()
	}
	raceRelease(&h.mutators)
	raceDisable()
	h.mu.Unlock()
	raceEnable()
}

// showRoots tells Stats how many roots the mutator has.
func (m *Mutator) showRoots() { storeIfChanged(&m.shownRoots, int64(len(m.Roots))) }

// storeIfChanged saves an atomic store, which costs far more than a load.
func storeIfChanged(to *atomic.Int64, value int64) {
	if to.Load() != value {
		to.Store(value)
	}
}
