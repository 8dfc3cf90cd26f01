package heap

import "slices"

// An attachment ties something outside the heap to the life of an object.
type attachment[T any] struct {
	holder Addr
	item   T
}

// attachments are kept by their holder's generation, so that a young collection
// pays only for the young ones.
type attachments[T any] struct{ young, tenured []attachment[T] }

// attached is all that is tied to a heap's objects.
type attached struct {
	// handles are places in the handle table, and charges are bytes.
	handles  attachments[uint32]
	cleaners attachments[*Cleaner]
	charges  attachments[int64]
	samples  attachments[*sample]
}

func (l *attachments[T]) add(h *Heap, holder Addr, item T) {
	if h.isYoung(holder) {
		l.young = append(l.young, attachment[T]{holder, item})
	} else {
		l.tenured = append(l.tenured, attachment[T]{holder, item})
	}
}

func (l *attachments[T]) count() int { return len(l.young) + len(l.tenured) }

// all yields the attachments, the tenured ones first.
func (l *attachments[T]) all(yield func(*attachment[T]) bool) {
	for _, list := range [...][]attachment[T]{l.tenured, l.young} {
		for i := range list {
			if !yield(&list[i]) {
				return
			}
		}
	}
}

func (l *attachments[T]) clone() attachments[T] {
	return attachments[T]{slices.Clone(l.young), slices.Clone(l.tenured)}
}

func (l *attachments[T]) deleteFunc(drop func(T) bool) {
	for _, list := range [...]*[]attachment[T]{&l.young, &l.tenured} {
		*list = shrunk(slices.DeleteFunc(*list, func(a attachment[T]) bool { return drop(a.item) }), keptEntries)
	}
}

// A sweep says where holders are after a trace.
type sweep struct {
	// survivor returns a holder's address, or nil if it has died.
	survivor  func(Addr) Addr
	youngOnly bool
}

// sweep moves each holder, tells settle where to, and drops those that have died.
func (l *attachments[T]) sweep(h *Heap, s sweep, settle func(item T, holder Addr)) {
	var tenured []attachment[T]
	if !s.youngOnly {
		tenured, l.tenured = l.tenured, l.tenured[:0]
	}
	young := l.young
	// A full collection moves no tenured object up into the young generation, so each list is
	// rewritten behind the place where it is being read.
	l.young = young[:0]
	for _, list := range [...][]attachment[T]{tenured, young} {
		for i, a := range list {
			list[i] = attachment[T]{}
			if a.holder = s.survivor(a.holder); a.holder != 0 {
				l.add(h, a.holder, a.item)
			}
			settle(a.item, a.holder)
		}
	}
	// A steady program fills the young list again, so it shrinks by what it held.
	if l.tenured = shrunk(l.tenured, keptEntries); !s.youngOnly || len(young) < cap(young)/4 {
		l.young = shrunk(l.young, keptEntries)
	}
}

// moveAttachments follows the holders to their new addresses, and lets go of what the dead ones held.
func (h *Heap) moveAttachments(s sweep) {
	h.attached.handles.sweep(h, s, func(handle uint32, holder Addr) {
		if holder == 0 {
			h.handles.remove(handle)
		}
	})
	h.attached.cleaners.sweep(h, s, func(c *Cleaner, holder Addr) {
		if holder == 0 {
			h.cleaning.enqueue(c)
		}
	})
	h.attached.charges.sweep(h, s, func(bytes int64, holder Addr) {
		if holder == 0 {
			h.outside.charged -= bytes
		}
	})
	h.attached.samples.sweep(h, s, func(picked *sample, holder Addr) { picked.notePlace(holder != 0 && !h.isYoung(holder)) })
}
