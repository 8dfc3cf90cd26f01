package heap

import (
	"slices"
	"sync/atomic"

	"github.com/serialgc/serialgc/internal/object"
)

// HandleOffset is where a handle object has its only field: its place in the handle table.
const HandleOffset = object.LengthOffset

// A handleTable holds the Go values of a heap. Mutators read it without the mutex: a place is
// written before its handle exists, and cleared or moved only in a pause.
type handleTable struct {
	values atomic.Pointer[[]any]
	// Of the places below used, those in free hold nothing.
	used uint32
	free []uint32
}

func (t *handleTable) all() []any {
	if values := t.values.Load(); values != nil {
		return *values
	}
	return nil
}

func (t *handleTable) add(value any) (handle uint32) {
	if n := len(t.free); n > 0 {
		handle, t.free = t.free[n-1], t.free[:n-1]
	} else {
		if old := t.all(); int(t.used) == len(old) {
			grown := slices.Grow(old, 1)
			t.values.Store(new(grown[:cap(grown)]))
		}
		handle = t.used
		t.used++
	}
	t.all()[handle] = value
	return handle
}

func (t *handleTable) remove(handle uint32) { t.all()[handle], t.free = nil, append(t.free, handle) }

// AddHandle makes the handle object at holder keep value. It is not a safepoint.
func (m *Mutator) AddHandle(holder Addr, value any) {
	h := m.Heap
	h.mu.Lock()
	handle := h.handles.add(value)
	*m.Length(holder) = handle
	h.attached.handles.add(h, holder, handle)
	h.noteAttachment(holder)
	h.mu.Unlock()
	m.hasten()
}

// HandleValue returns what AddHandle was given.
func (h *Heap) HandleValue(handle uint32) any { return (*h.handles.values.Load())[handle] }

// shrinkHandles numbers the handles anew, at the end of a collection, if the table is mostly
// empty. After a young one it keeps room for as many as there were, since those may come again.
func (h *Heap) shrinkHandles(before int) {
	if size, needed := len(h.handles.all()), max(h.attached.handles.count(), before); size > keptEntries && needed < size/4 {
		h.renumberHandles(2 * needed)
	}
}

// renumberHandles moves the values to the start of a new table. The handles of a base come first
// and in order, so they keep their numbers and their pages stay shared.
func (h *Heap) renumberHandles(size int) {
	t, old, values := &h.handles, h.handles.all(), make([]any, size)
	t.used, t.free = 0, nil
	for a := range h.attached.handles.all {
		values[t.used] = old[a.item]
		if a.item != t.used {
			a.item, *h.memory.Length(a.holder) = t.used, t.used
		}
		t.used++
	}
	t.values.Store(&values)
}

func (t *handleTable) copyFrom(from *handleTable) {
	t.values.Store(new(slices.Clone(from.all())))
	t.used, t.free = from.used, slices.Clone(from.free)
}
