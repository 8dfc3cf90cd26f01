package heap

import "sync"

// A Stack is an array of roots that each hold what a wide slot can. It belongs to
// the heap, and at most one mutator uses it at a time.
type Stack struct {
	_ [0]sync.Mutex // has go vet report a copy, whose slots no collection would update

	// Slots is nil unless User is running, so that no check but the index is needed.
	Slots []Addr
	User  *Mutator

	slots []Addr
	heap  *Heap
	id    RootID
	// These are the stack's places in its heap's list, and in its user's.
	inHeap, inUser int
}

// NewStack makes a stack of n slots, and lets m use it.
func (m *Mutator) NewStack(n int) *Stack {
	h := m.Heap
	s := &Stack{slots: make([]Addr, n), heap: h, id: RootID(lastRootID.Add(1))}
	h.mu.Lock()
	s.inHeap, h.stacks = len(h.stacks), append(h.stacks, s)
	h.mu.Unlock()
	m.UseStack(s)
	return s
}

// UseStack lets m use s until it leaves. It fails if s is not m's to take.
func (m *Mutator) UseStack(s *Stack) bool {
	h := m.Heap
	if s.heap != h {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if s.User == nil && s.slots != nil {
		s.User, s.Slots = m, s.slots
		s.inUser, m.stacks = len(m.stacks), append(m.stacks, s)
	}
	return s.User == m
}

// Resize changes the number of slots of a stack in use. New ones are nil.
func (s *Stack) Resize(n int) {
	if n <= cap(s.slots) && n >= cap(s.slots)/4 {
		clear(s.slots[min(n, len(s.slots)):])
		s.slots = s.slots[:n]
	} else {
		s.slots = append(make([]Addr, 0, n+n/2), s.slots[:min(n, len(s.slots))]...)[:n]
	}
	s.Slots = s.slots
}

// Release drops a stack in use from its heap.
func (s *Stack) Release() {
	m, h := s.User, s.heap
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stacks[len(h.stacks)-1].inHeap, m.stacks[len(m.stacks)-1].inUser = s.inHeap, s.inUser
	h.stacks, m.stacks = withLastAt(h.stacks, s.inHeap), withLastAt(m.stacks, s.inUser)
	delete(h.inheritedStacks, s.id)
	s.Slots, s.User, s.slots = nil, nil, nil
}

// showStacks makes the stacks that m uses accessible, or not.
func (m *Mutator) showStacks(shown bool) {
	for _, s := range m.stacks {
		if s.Slots = nil; shown {
			s.Slots = s.slots
		}
	}
}

func (m *Mutator) dropStacks() {
	m.Heap.mu.Lock()
	defer m.Heap.mu.Unlock()
	for _, s := range m.stacks {
		s.Slots, s.User = nil, nil
	}
	clear(m.stacks)
	m.stacks = shrunk(m.stacks[:0], keptEntries)
}
