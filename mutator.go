package serialgc

import (
	"runtime"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/heap"
)

// A Mutator is one goroutine's access to a heap, for the length of one
// [Heap.Do]. It must not be shared, kept or copied; go vet reports a copy.
type Mutator struct{ core heap.Mutator }

// run calls f and leaves the heap. It returns f's error, or the one that unwound it.
func (m *Mutator) run(f func(*Mutator) error) (err error) {
	returned := false
	defer func() {
		if returned && !m.core.Troubled {
			m.core.Leave()
			return
		}
		defer m.core.Leave()
		// Other panics are not recovered at all, so that they keep their stack.
		if !returned && isStackIndexPanic() {
			panic(stackIndexError(recover()))
		}
		if m.core.Troubled {
			err = m.core.Catch(heap.Handler{}, recover(), err)
		}
	}()
	err, returned = f(m), true
	// This keeps m exact in stack traces, by which the watchdog finds a late mutator.
	runtime.KeepAlive(m)
	return err
}

// Try calls f and returns its error. If the heap runs out of memory in f, Try
// drops the roots that f made and returns an error matching [ErrOutOfMemory].
// It does so even if other code has recovered from the panic on the way, as fmt does.
func (m *Mutator) Try(f func() error) (err error) {
	m.checkEnabled()
	handler := m.core.BeginTry()
	defer func() {
		if m.core.Troubled {
			err = m.core.Catch(handler, recover(), err)
		}
	}()
	return f()
}

// CollectYoung asks for a collection of the young generation. It may collect. As when
// eden fills, a full collection runs instead if the survivors might not fit.
func (m *Mutator) CollectYoung() {
	m.mayCollect()
	m.core.Collect(gclog.Young)
}

// CollectFull asks for the whole heap to be collected and compacted, as System.gc()
// does. It may collect.
func (m *Mutator) CollectFull() {
	m.mayCollect()
	m.core.Collect(gclog.Full)
}

// Verify checks every object, reference and root, and the collector's own
// tables. An error matches [ErrCorrupt]; without Unsafe calls or data races it is
// a fault in this library. Verify stops the world. It may collect.
func (m *Mutator) Verify() error {
	m.mayCollect()
	return m.core.Verify()
}

// Safepoint lets another goroutine collect, if one is waiting to, and ends the
// Do if its context is done. Call it in long loops that do not allocate. It may collect.
func (m *Mutator) Safepoint() { m.safepoint(poll) }

func (m *Mutator) safepoint(poll func(*Mutator, func(*Mutator))) {
	m.outdateRefs()
	poll(m, safepointSlow)
}

func poll(m *Mutator, slow func(*Mutator)) {
	if m.core.Wanted() {
		slow(m)
	}
}

//go:noinline
func safepointSlow(m *Mutator) {
	m.core.NoteStep()
	m.core.Poll()
}

// Blocking calls f while other goroutines are free to collect. It may collect. Whatever
// can wait belongs in f: I/O, channels and locks. The mutator cannot be used
// inside f, but its roots are kept.
func (m *Mutator) Blocking(f func()) {
	m.checkEnabled()
	m.core.Block(f)
}

// mayCollect begins a call that may collect, and has no fast path.
func (m *Mutator) mayCollect() {
	m.outdateRefs()
	m.core.NoteStep()
}

// outdateRefs makes every Ref stale and ends the reservation.
func (m *Mutator) outdateRefs() {
	m.checkEnabled()
	m.core.Stamp += heap.StampStep
	m.core.Reserved = 0
}

func (m *Mutator) checkEnabled() {
	if m.core.Stamp&1 == 0 {
		panic(errDisabled)
	}
}
