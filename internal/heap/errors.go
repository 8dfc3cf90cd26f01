package heap

import (
	"errors"
	"fmt"

	"github.com/serialgc/serialgc/gclog"
)

// A Misuse is what the library panics with when a program breaks one of its
// rules. The heap is unharmed.
type Misuse string

// ErrMisuse matches every Misuse.
var ErrMisuse = errors.New("serialgc: misuse")

func (m Misuse) Error() string { return string(m) }
func (Misuse) Unwrap() error   { return ErrMisuse }

// ErrOutOfMemory matches every OutOfMemoryError.
var ErrOutOfMemory = errors.New("serialgc: out of memory")

// An OutOfMemoryError says which request could not be met, and why.
type OutOfMemoryError struct {
	Reason string
	// mutator is the one that asked, and so the one whose Try or Do catches this.
	mutator *Mutator
	// Cause is the OS's error, if it refused memory below the heap's limit.
	Cause error
}

func (e *OutOfMemoryError) Error() string {
	if e.Cause != nil {
		return fmt.Sprintf("%v: %s; the system refused more: %v", ErrOutOfMemory, e.Reason, e.Cause)
	}
	return fmt.Sprintf("%v: %s", ErrOutOfMemory, e.Reason)
}

func (e *OutOfMemoryError) Unwrap() []error {
	if e.Cause != nil {
		return []error{ErrOutOfMemory, e.Cause}
	}
	return []error{ErrOutOfMemory}
}

// exhausted describes a request that the whole ladder failed to place.
func (h *Heap) exhausted(words uint64) *OutOfMemoryError {
	kb := func(s gclog.Space) string { return fmt.Sprintf("%dK of %dK", s.Used>>10, s.Capacity>>10) }
	now := h.occupancy()
	problem := fmt.Sprintf("no room for %d bytes", bytesIn(words))
	if f := &h.policy.Flags; h.thrashing {
		problem = fmt.Sprintf("GC overhead limit exceeded: over %d%% of the time goes to collections that leave under %d%% free",
			f.GCTimeLimit, f.GCHeapFreeLimit)
	}
	return &OutOfMemoryError{Cause: h.commitError, Reason: fmt.Sprintf("%s in a heap of at most %dK (in use: eden %s, tenured %s)",
		problem, h.policy.Geometry.MaxHeap>>10, kb(now.Eden), kb(now.Tenured))}
}

// dumpOnce runs in the pause that found no room, so the roots that filled the heap
// are still there.
func (h *Heap) dumpOnce(e *OutOfMemoryError) {
	if f := &h.policy.Flags; f.HeapDumpOnOutOfMemoryError && !h.dumped {
		h.dumped = true
		e.Reason += "; " + h.dump(Inspection{h: h, Memory: h.memory}, f.HeapDumpPath)
	}
}

// Throw unwinds to this mutator's nearest Try or Do.
func (m *Mutator) Throw(e *OutOfMemoryError) {
	e.mutator, m.Unwinding = m, true
	panic(e)
}

// A cancellation unwinds a mutator whose context is done, past every Try.
type cancellation struct {
	mutator *Mutator
	error
}

// Catch takes what recover returned while m.Unwinding was set. If that is this
// mutator's error, and ends here, it stores it in err and returns true. Any other
// panic goes on.
func (m *Mutator) Catch(recovered any, outermost bool, err *error) bool {
	switch e := recovered.(type) {
	case nil:
		return false
	case *OutOfMemoryError:
		if e.mutator == m {
			m.Unwinding, e.mutator, *err = false, nil, e
			return true
		}
	case *cancellation:
		if e.mutator == m && outermost {
			m.Unwinding, *err = false, e.error
			return true
		}
	}
	panic(recovered)
}
