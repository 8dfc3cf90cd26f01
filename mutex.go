package serialgc

import "github.com/serialgc/serialgc/internal/heap"

// A Mutex is a lock for use inside Do. Unlike a [sync.Mutex] it lets others collect
// while it waits, so its holder may allocate. The zero Mutex is unlocked.
//
// Unlock it with defer: running out of memory unwinds, and so does cancellation.
type Mutex struct{ core heap.Mutex }

// Lock takes the lock. It may collect. If the context of m's [Heap.DoContext] ends during the
// wait, Lock unwinds without the lock.
func (x *Mutex) Lock(m *Mutator) {
	// These two are inlined, and mayCollect is not.
	m.outdateRefs()
	m.core.NoteStep()
	x.core.Lock(&m.core)
}

// TryLock takes the lock if it is free. It never waits or collects.
func (x *Mutex) TryLock() bool { return x.core.TryLock() }

// Unlock gives the lock up. It never collects.
func (x *Mutex) Unlock() { x.core.Unlock() }
