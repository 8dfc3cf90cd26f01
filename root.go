package serialgc

import (
	"fmt"

	"github.com/serialgc/serialgc/internal/heap"
)

// A Root keeps an object alive and follows it when it moves. It lasts until it
// is popped, its [Scope] is closed or its Do returns; after that, using it panics.
// No operation on roots or scopes collects, so Refs stay good across all of them.
type Root[T any] struct {
	_ [0]func(*T)
	h rootHandle
}

type rootHandle struct {
	index  uint
	serial uint32
}

// MaxRoots is the most scoped roots that a mutator may have, and the most persistent roots
// that a heap may. Going past it is running out of memory.
const MaxRoots = heap.MaxRoots

// Keep makes a root that holds r, which may be nil.
func Keep[T any](m *Mutator, r Ref[T]) Root[T] { return Root[T]{h: m.keep(r.r, pushRoot)} }

// Get returns the object that the root holds.
func (r Root[T]) Get(m *Mutator) Ref[T] { return Ref[T]{r: m.rooted(r.h)} }

// Set makes the root hold v instead.
func (r Root[T]) Set(m *Mutator, v Ref[T]) { m.root(r.h).Addr = m.addrOrNil(v.r) }

// Pop drops the root, which must be the mutator's newest, and returns its object.
func (r Root[T]) Pop(m *Mutator) Ref[T] { return Ref[T]{r: m.pop(r.h, (*Mutator).rooted)} }

// A Scope drops the roots made since it was opened. Closing it without defer is
// faster, and safe: running out of memory drops roots by itself.
type Scope struct {
	m *Mutator
	// marker is a root of the scope's own, so that a scope is checked as roots are.
	marker rootHandle
}

// Open starts a scope.
func (m *Mutator) Open() Scope { return Scope{m, m.keep(ref{}, pushRoot)} }

// Close drops the roots and the scopes made since s was opened.
func (s Scope) Close() {
	if s.m == nil {
		panic(errDropped)
	}
	s.m.root(s.marker)
	s.m.core.Roots = s.m.core.Roots[:s.marker.index]
}

func (m *Mutator) keep(r ref, push func(*Mutator, heap.Addr) rootHandle) rootHandle {
	return push(m, m.addrOrNil(r))
}

func pushRoot(m *Mutator, a heap.Addr) rootHandle {
	inline(func() {
		if m.core.Stamp&1 == 0 || len(m.core.Roots) >= MaxRoots {
			pushRootSlow(m)
		}
	})
	m.core.Serial += heap.StampStep
	m.core.Roots = append(m.core.Roots, heap.Root{Addr: a, Serial: m.core.Serial})
	return rootHandle{uint(len(m.core.Roots) - 1), m.core.Serial}
}

// pushRootSlow refuses the root.
//
//go:noinline
func pushRootSlow(m *Mutator) {
	m.checkEnabled()
	m.core.Throw(&heap.OutOfMemoryError{
		Reason: fmt.Sprintf("the mutator has %d roots, which is the limit; a Pop, or a scope's Close, is probably missing", MaxRoots),
	})
}

func (m *Mutator) root(h rootHandle) *heap.Root {
	if h.index >= uint(len(m.core.Roots)) || m.core.Roots[h.index].Serial != h.serial {
		panic(errDropped)
	}
	return &m.core.Roots[h.index]
}

func (m *Mutator) rooted(h rootHandle) ref { return ref{m.root(h).Addr, m.core.Stamp} }

func (m *Mutator) pop(h rootHandle, rooted func(*Mutator, rootHandle) ref) (r ref) {
	r = rooted(m, h)
	inline(func() {
		// A deferred Pop must not hide an out-of-memory error that left newer roots.
		if h.index+1 != uint(len(m.core.Roots)) && !m.core.IsNewestRootAbandoned() {
			panic(errNotNewest)
		}
		m.core.Roots = m.core.Roots[:h.index]
	})
	return
}
