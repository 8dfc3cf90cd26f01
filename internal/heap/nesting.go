package heap

import (
	"slices"
	"sync"

	"github.com/serialgc/serialgc/internal/goroutine"
)

// A goroutine's mutators, of whatever heaps, form a chain from the innermost Do outwards. Each
// outer one is suspended, so a goroutine that waits for one heap never holds up another.
var innermost goroutine.Local[Mutator]

// nesting is a mutator's place in its goroutine's chain.
type nesting struct {
	cell  *goroutine.Cell[Mutator]
	outer *Mutator
	// suspendedOuter is false if the outer mutator was in Block already, or is pinned.
	suspendedOuter bool
	// pinned means that the mutator is in the middle of an operation and cannot be suspended,
	// though the user's code may be running: a subscriber, a logger or a writer.
	pinned, withinPinned bool
	// cleans means that this is a cleaner's mutator, and inspects that its goroutine holds the mutex.
	cleans, inspects bool
}

const (
	errDoInCallback Misuse = "serialgc: Do was called from a subscriber, logger or writer that the same heap is calling; " +
		"hand the work to another goroutine, and do not wait for it"
	errCloseInDo Misuse = "serialgc: Close was called inside Do, or a cleaner, of the same heap, and would wait for it for ever; " +
		"call it after Do returns"
	errCloseCycle Misuse = "serialgc: Close was called inside Do of a heap that is being closed from inside this one, " +
		"so each would wait for the other for ever; call it after Do returns"
)

// find returns the first mutator of h that passes the test, from m outwards. M may be nil.
func (m *Mutator) find(h *Heap, test func(*Mutator) bool) *Mutator {
	for m != nil && (m.Heap != h || !test(m)) {
		m = m.outer
	}
	return m
}

func (m *Mutator) isWithin(h *Heap) bool {
	return m.find(h, func(*Mutator) bool { return true }) != nil
}

// nestIn prepares for work on h inside outer, which may be nil.
func (h *Heap) nestIn(outer *Mutator) (n nesting, err error) {
	if n.outer = outer; outer == nil {
		return n, nil
	}
	n.withinPinned = outer.pinned || outer.withinPinned
	if n.withinPinned && outer.find(h, func(m *Mutator) bool { return m.pinned }) != nil {
		return n, errDoInCallback
	}
	if n.suspendedOuter = !outer.pinned && outer.Stamp&1 != 0; n.suspendedOuter {
		outer.suspend()
	}
	return n, nil
}

func (n *nesting) resumeOuter() {
	if n.suspendedOuter {
		n.outer.resume()
	}
}

// A closer is a goroutine that is inside some heaps, and waits for another to be left.
type closer struct {
	inside *Mutator
	target *Heap
}

var closers struct {
	sync.Mutex
	waiting []closer
}

// beginClose refuses a Close, from inside the given mutator, that could never end. Otherwise it
// suspends the mutator until end is called.
func (h *Heap) beginClose(inside *Mutator) (end func(), err error) {
	if inside.isWithin(h) {
		return nil, errCloseInDo
	}
	self := closer{inside, h}
	if !self.register() {
		return nil, errCloseCycle
	}
	n, _ := h.nestIn(inside) // it fails only within h
	return func() {
		closers.Lock()
		closers.waiting = slices.DeleteFunc(closers.waiting, func(c closer) bool { return c == self })
		closers.Unlock()
		n.resumeOuter()
	}, nil
}

// register keeps the waiting closers free of cycles, so that the search ends.
func (c closer) register() bool {
	closers.Lock()
	defer closers.Unlock()
	if c.holdsUp(c.target) {
		return false
	}
	closers.waiting = append(closers.waiting, c)
	return true
}

// holdsUp says whether closing h has to wait for c, directly or through other closers.
func (c closer) holdsUp(h *Heap) bool {
	return c.inside.isWithin(h) || slices.ContainsFunc(closers.waiting, func(other closer) bool {
		return other.inside.isWithin(h) && c.holdsUp(other.target)
	})
}
