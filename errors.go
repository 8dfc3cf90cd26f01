package serialgc

import (
	"fmt"

	"github.com/serialgc/serialgc/internal/heap"
)

var (
	// ErrOutOfMemory matches the error that [Heap.Do] or [Mutator.Try] returns when
	// an object cannot be given room.
	ErrOutOfMemory = heap.ErrOutOfMemory
	// ErrClosed is returned for a heap that is closed, or is being closed.
	ErrClosed = heap.ErrClosed
	// ErrCorrupt matches the errors that Verify finds.
	ErrCorrupt = heap.ErrCorrupt
	// ErrMisuse matches what this package and collections panic with when a program breaks
	// one of their rules, as with a stale Ref, a nil Ref or an index out of range. The heap
	// is unharmed. A host can use it to tell such a mistake from any other panic.
	ErrMisuse = heap.ErrMisuse
	// ErrLayout matches what [Define] panics with when a type cannot live in a heap.
	// It is a kind of [ErrMisuse].
	ErrLayout error = heap.Misuse("serialgc: bad layout")
)

// These are constants so that a check costs the inliner next to nothing.
const (
	errNil heap.Misuse = "serialgc: nil reference; test it with IsNil first"

	errUndefined heap.Misuse = "serialgc: this type or field descriptor is a zero value; " +
		"use the value that Define returned"

	errDisabled heap.Misuse = "serialgc: " + disabledCause

	disabledCause = "the mutator was used after its Do returned, or inside Blocking, a subscriber or an inner Do; " +
		"use it only in the function that it was given to"

	errDropped heap.Misuse = "serialgc: this root or scope was dropped (by Pop, Close, Try or the end of Do), " +
		"is a zero value, belongs to another mutator, or was used inside Blocking or an inner Do; " +
		"Keep it in an outer scope, or use Persist"

	errNotNewest heap.Misuse = "serialgc: Pop of a root that is not the newest; " +
		"pop in the reverse order of Keep, or drop several with Open and Close"

	errReleased heap.Misuse = "serialgc: this persistent root was released, is a zero value, " +
		"or belongs to another heap; make one with Persist"

	errIntRange heap.Misuse = "serialgc: the integer does not fit a Value; test it with FitsValue, and box or convert it"

	errStackNotInUse heap.Misuse = "serialgc: this stack is not in use: it was released, is a zero value, " +
		"or is outside the Do that took it or inside Blocking; call Use in each Do"

	errStackIndex heap.Misuse = "serialgc: the index is out of range, or the stack is not in use " +
		"(call Use in each Do, outside Blocking)"

	errNotReserved heap.Misuse = "serialgc: Take needs more room than is reserved; " +
		"first call Reserve with the sum of the objects' sizes"
)

// An indexError is formatted only if it is printed, which keeps the check small.
type indexError struct {
	index  int
	length uint32
}

func (e indexError) Error() string {
	return fmt.Sprintf("serialgc: index %d is out of range for length %d", e.index, e.length)
}

func (indexError) Unwrap() error { return ErrMisuse }

func misuse(format string, args ...any) heap.Misuse {
	return heap.Misuse("serialgc: " + fmt.Sprintf(format, args...))
}
