package heap

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/serialgc/serialgc/internal/goroutine"
)

// A goroutine's mutators, of whatever heaps, form a chain from the innermost Do outwards. Each
// outer one is suspended, so a goroutine that waits for one heap does not hold up another.
var innermost goroutine.Local[Mutator]

// nesting is a mutator's place in its goroutine's chain.
type nesting struct {
	cell  *goroutine.Cell[Mutator]
	outer *Mutator
	// waiter is set for a Do inside a callback.
	waiter *waiter
	// suspendedOuter is false if the outer mutator was in Block already, or is pinned.
	suspendedOuter bool
	// pinned means that the mutator is in the middle of an operation and cannot be suspended,
	// though the user's code may be running: a subscriber, a logger or a writer.
	pinned, withinPinned bool
	// cleans means that this is a cleaner's mutator, and inspects that its goroutine holds the mutex.
	cleans, inspects bool
}

const (
	errDoInCallback Misuse = "serialgc: Do was called from a subscriber, logger or writer that the same heap is calling or waiting for; " +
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
	if n.withinPinned = outer.pinned || outer.withinPinned; n.withinPinned {
		n.waiter = &waiter{inside: outer, target: h}
		if !n.waiter.register() {
			return n, errDoInCallback
		}
	}
	if n.suspendedOuter = !outer.pinned && outer.Stamp&1 != 0; n.suspendedOuter {
		outer.suspend()
	}
	return n, nil
}

// end resumes the outer mutator. Its wait for a collection also ends with the inner context, which may be nil.
func (n *nesting) end(inner context.Context) {
	if n.waiter != nil {
		n.waiter.unregister()
	}
	if !n.suspendedOuter {
		return
	}
	ctx := cmp.Or(n.outer.context, inner)
	if inner != nil && ctx != inner {
		either, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(inner, cancel)()
		ctx = either
	}
	n.outer.resume(ctx)
}

// beginClose refuses a Close, from inside the given mutator, that could never end. Otherwise it
// suspends the mutator until end is called.
func (h *Heap) beginClose(inside *Mutator) (end func(), err error) {
	if inside.isWithin(h) {
		return nil, errCloseInDo
	}
	closer := &waiter{inside: inside, target: h, closes: true}
	if !closer.register() {
		return nil, errCloseCycle
	}
	n, err := h.nestIn(inside)
	if err != nil {
		closer.unregister()
		return nil, err
	}
	return func() {
		closer.unregister()
		n.end(context.Background())
	}, nil
}

// A waiter is a goroutine that may hold up some heaps while it waits for another. A Close waits
// for every mutator of its target, and a Do from a callback for those that are pinned.
type waiter struct {
	inside *Mutator
	target *Heap
	closes bool
}

var waiters struct {
	sync.Mutex
	all []*waiter
}

// register keeps the waiters free of cycles, so that the search ends.
func (w *waiter) register() bool {
	waiters.Lock()
	defer waiters.Unlock()
	if w.holdsUp(w) {
		return false
	}
	waiters.all = append(waiters.all, w)
	return true
}

func (w *waiter) unregister() {
	waiters.Lock()
	defer waiters.Unlock()
	waiters.all = slices.DeleteFunc(waiters.all, func(other *waiter) bool { return other == w })
}

// holdsUp says whether other has to wait for w, directly or through more waiters.
func (w *waiter) holdsUp(other *waiter) bool {
	return w.isInTheWayOf(other) || slices.ContainsFunc(waiters.all, func(next *waiter) bool {
		return next.isInTheWayOf(other) && w.holdsUp(next)
	})
}

func (w *waiter) isInTheWayOf(other *waiter) bool {
	return w.inside.find(other.target, func(m *Mutator) bool { return other.closes || m.pinned }) != nil
}
