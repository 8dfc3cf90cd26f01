package mutators

import (
	"sync"

	gc "github.com/serialgc/serialgc"
	. "github.com/serialgc/serialgc/vet/testdata/helper"
)

var global *gc.Mutator

type holder struct{ m *gc.Mutator }

func (h *holder) work() { N.New(h.m) }

func escapes(h *gc.Heap, out chan *gc.Mutator) (kept *gc.Mutator, wrapped *holder, later func()) {
	_ = h.Do(func(m *gc.Mutator) error {
		kept = m                    // want: outlasts its Do
		global = m                  // want: outlasts its Do
		wrapped = &holder{m}        // want: outlasts its Do
		later = func() { N.New(m) } // want: outlasts its Do
		local := &holder{m}
		local.work()
		return nil
	})
	return kept, wrapped, later
}

func sent(m *gc.Mutator, out chan *gc.Mutator) {
	m.Blocking(func() {
		out <- m // want: sent on a channel
	})
}

type lent struct{ m *gc.Mutator }

func (l *lent) run(h *gc.Heap) error {
	return h.Do(func(m *gc.Mutator) error {
		l.m = m
		defer func() { l.m = nil }()
		N.New(l.m)
		return nil
	})
}

func goroutines(m *gc.Mutator, h *holder, all *sync.WaitGroup) {
	go Intern(m, true) // want: another goroutine
	go h.work()        // want: another goroutine
	all.Go(func() {
		N.New(m) // want: another goroutine
	})
	heap := m.Heap()
	go func() { _ = heap.Do(func(m *gc.Mutator) error { N.New(m); return nil }) }()
	gc.AddCleaner(m, N.New(m), func(own *gc.Mutator) error {
		N.New(own)
		N.New(m) // want: runs later
		return nil
	})
}

func blocked(m *gc.Mutator, h *holder, root gc.Root[Node]) {
	m.Blocking(func() {
		root.Get(m) // want: inside Blocking
	})
	m.Blocking(h.work) // want: inside Blocking
	Wait(m, func() {
		h.work() // want: inside Blocking
	})
}

func nested(m *gc.Mutator, other *gc.Heap) error {
	return other.Do(func(inner *gc.Mutator) error {
		N.New(inner)
		N.New(m) // want: the outer mutator
		return nil
	})
}

func (l *lent) restore(h *gc.Heap) error {
	return h.Do(func(m *gc.Mutator) error {
		old := l.m
		l.m = m
		defer func() { l.m = old }()
		return nil
	})
}

func (l *lent) forget(h *gc.Heap, byName map[string]*gc.Mutator, boxed *any) error {
	return h.Do(func(m *gc.Mutator) error {
		l.m = m         // want: outlasts its Do
		byName["a"] = m // want: outlasts its Do
		*boxed = m      // want: outlasts its Do
		return nil
	})
}
