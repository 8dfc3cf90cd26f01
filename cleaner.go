package serialgc

import "github.com/serialgc/serialgc/internal/heap"

// A Cleaner is a function that waits for an object to die.
type Cleaner struct{ core *heap.Cleaner }

// AddCleaner has f called once: after a collection finds that r has died, or else
// when the heap is closed. It does not collect.
//
// Cleaners run one at a time on a goroutine of the heap's, outside the pause, each
// as if in a Do of its own. They may allocate, but cannot get at the dead object:
// what one needs belongs in its closure or in a [Persistent] that it releases.
// [Config.Logger] is told of each that fails or panics, and [Heap.Close] reports the
// first. A cleaner that is added while Close is running the last ones is never run.
//
// The heap collects when cleaners pile up or file descriptors run short, and slows a
// mutator that adds them faster than they run.
func AddCleaner[T any](m *Mutator, r Ref[T], f func(*Mutator) error) Cleaner {
	if r.IsNil() {
		panic(errNil)
	}
	return Cleaner{m.core.AddCleaner(m.addrOrNil(r.r), func(core *heap.Mutator) error {
		m := mutatorOf(core)
		return guard("cleaner", func() error { return m.Try(func() error { return f(m) }) })
	})}
}

// Stop keeps the cleaner from running. It is false if that is too late, or was
// done before. It may be called anywhere.
func (c Cleaner) Stop() bool {
	if c.core == nil {
		panic(misuse("this cleaner is a zero value; use the one that AddCleaner returned"))
	}
	return c.core.Stop()
}

// AwaitCleaners waits until the cleaners that are due at the call have run, and not for later
// ones. It may collect. In a cleaner it returns at once.
func (m *Mutator) AwaitCleaners() {
	m.checkEnabled()
	m.core.AwaitCleaners()
}
