package heap

import (
	"slices"
	"sync/atomic"
)

// An attachment ties something in Go's heap to the life of an object: an entry
// of the handle table, a cleaner or a sample.
type attachment struct {
	holder  Addr
	handle  uint32
	cleaner *Cleaner
	sample  *sample
}

// attachments are kept by their holder's generation, so that a young collection
// pays only for the young ones.
type attachments struct{ young, tenured []attachment }

// A handleTable holds the Go values of a heap. Mutators read it without the mutex.
type handleTable struct {
	entries atomic.Pointer[[]*atomic.Pointer[any]]
	free    []uint32
}

func (t *handleTable) all() []*atomic.Pointer[any] {
	if entries := t.entries.Load(); entries != nil {
		return *entries
	}
	return nil
}

// AddHandle keeps value for as long as the object at holder lives.
func (m *Mutator) AddHandle(holder Addr, value any) (handle uint32) {
	h := m.Heap
	h.mu.Lock()
	defer h.mu.Unlock()
	t := &h.handles
	if n := len(t.free); n > 0 {
		handle, t.free = t.free[n-1], t.free[:n-1]
	} else {
		handle = uint32(len(t.all()))
		t.entries.Store(new(append(t.all(), new(atomic.Pointer[any]))))
	}
	t.all()[handle].Store(&value)
	h.attach(attachment{holder: holder, handle: handle})
	return handle
}

// HandleValue returns what AddHandle was given.
func (h *Heap) HandleValue(handle uint32) any { return *h.handles.all()[handle].Load() }

func (h *Heap) attach(a attachment) {
	if list := &h.attached; h.isYoung(a.holder) {
		list.young = append(list.young, a)
	} else {
		list.tenured = append(list.tenured, a)
	}
}

// sweepYoungAttachments moves each young holder to where survivor says, and lets
// go of what is attached to those for which it says nil.
func (h *Heap) sweepYoungAttachments(survivor func(Addr) Addr) {
	all := h.attached.young
	h.attached.young = all[:0]
	for _, a := range all {
		switch a.holder = survivor(a.holder); {
		case a.cleaner != nil && a.cleaner.isSpent():
		case a.holder != 0:
			if h.attach(a); a.sample != nil {
				a.sample.notePlace(!h.isYoung(a.holder))
			}
		case a.sample != nil:
		case a.cleaner != nil:
			h.cleaning.due = append(h.cleaning.due, a.cleaner)
		default:
			h.handles.all()[a.handle].Store(nil)
			h.handles.free = append(h.handles.free, a.handle)
		}
	}
	clear(all[len(h.attached.young):])
}

// sweepAttachments is sweepYoungAttachments for both generations.
func (h *Heap) sweepAttachments(survivor func(Addr) Addr) {
	if len(h.attached.tenured) > 0 {
		h.attached = attachments{young: slices.Concat(h.attached.tenured, h.attached.young)}
	}
	h.sweepYoungAttachments(survivor)
}
