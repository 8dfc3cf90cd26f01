package heap

import "fmt"

// SetGlobal makes a root with a name, or removes it if a is nil. It is not a safepoint, but throws at the limit.
func (m *Mutator) SetGlobal(name string, a Addr) {
	h := m.Heap
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case a == 0:
		delete(h.globals, name)
	case h.globals == nil:
		h.globals = map[string]Addr{name: a}
	case len(h.globals) >= MaxRoots && h.globals[name] == 0:
		m.Throw(&OutOfMemoryError{Reason: fmt.Sprintf("the heap has %d globals, which is the limit", MaxRoots)})
	default:
		h.globals[name] = a
	}
}

// Global returns what SetGlobal was given, or nil.
func (m *Mutator) Global(name string) Addr {
	m.Heap.mu.Lock()
	defer m.Heap.mu.Unlock()
	return m.Heap.globals[name]
}
