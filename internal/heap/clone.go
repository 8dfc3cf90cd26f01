package heap

// Clone stops the world and copies the heap's bytes into a new one, which reports
// to listener. References are offsets, so none needs to change.
func (m *Mutator) Clone(listener Listener) (clone *Heap, err error) {
	h := m.Heap
	m.stopWorld(func() {
		clone = &Heap{policy: h.policy, listener: listener, dump: h.dump, directEnd: h.directEnd}
		clone.sizing, clone.partition, clone.limit = h.sizing.cloneFor(clone), h.partition, h.limit
		if clone, err = clone.open(); err == nil {
			clone.considerHugePages()
			clone.copyArena(&h.arena)
			clone.copyRoots(h)
			clone.Types.Inherit(&h.Types)
			clone.lastFull.used = h.lastFull.used
			clone.SoftClock, clone.softEpoch = h.SoftClock, h.softEpoch
			clone.copyHandles(h) // last, since the watcher may then enter the clone
		}
	})
	return clone, err
}

func (a *arena) copyArena(from *arena) {
	for _, s := range a.spaces() {
		words := uint64(s.top - s.bottom)
		a.region.Populate(a.offset(s.bottom), a.offset(s.top))
		copy(a.memory.Words(s.bottom, words), from.memory.Words(s.bottom, words))
	}
	if a.tenured.isEmpty() {
		return
	}
	for i, t := range a.tables {
		if t.base == &a.cards.Groups || t.base == &a.cards.Cards || t.base == &a.starts.Entries {
			first, end := uint64(a.tenured.bottom)/t.wordsPerByte, uint64(a.tenured.top)/t.wordsPerByte+1
			copy(table[byte]{*t.base}.slice(first, end), table[byte]{*from.tables[i].base}.slice(first, end))
		}
	}
}

func (h *Heap) copyRoots(from *Heap) {
	h.inheritedRoots = make(map[RootID]*PersistentRoot, len(from.persistent.live))
	for i, original := range from.persistent.live {
		root := &PersistentRoot{Heap: h, id: original.id, index: i}
		root.Word.Store(original.Word.Load())
		h.persistent.live, h.inheritedRoots[root.id] = append(h.persistent.live, root), root
	}
	h.inheritedStacks = make(map[RootID]*Stack, len(from.stacks))
	for i, original := range from.stacks {
		s := &Stack{slots: append([]Addr{}, original.slots...), heap: h, id: original.id, inHeap: i}
		h.stacks, h.inheritedStacks[s.id] = append(h.stacks, s), s
	}
}

// copyHandles shares the Go values. Cleaners stay behind: each runs only once.
func (h *Heap) copyHandles(from *Heap) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.handles.copyFrom(&from.handles)
	h.attached.handles, h.attached.charges = from.attached.handles.clone(), from.attached.charges.clone()
	o := &h.outside
	o.charged, o.loadAfterAny, o.loadAfterFull = from.outside.charged, from.outside.charged, from.outside.charged
	o.everCharged = from.outside.everCharged
	o.used.Store(h.used())
	h.showHolds()
}

// InheritedRoot returns this heap's copy of a persistent root, or nil. The copy
// has the original's serial.
func (h *Heap) InheritedRoot(id RootID) *PersistentRoot {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.inheritedRoots[id]
}

// InheritedStack returns this heap's copy of a stack, or nil.
func (h *Heap) InheritedStack(original *Stack) *Stack {
	h.mu.Lock()
	defer h.mu.Unlock()
	if original.heap == h && original.inHeap < len(h.stacks) && h.stacks[original.inHeap] == original {
		return original
	}
	return h.inheritedStacks[original.id]
}
