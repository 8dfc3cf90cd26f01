package serialgc

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"unsafe"

	"github.com/serialgc/serialgc/internal/heap"
)

// MaxStackLength is the greatest length of a [Stack]: 1 GB of slots.
const MaxStackLength = 1 << 27

// A Stack is an array of roots for [Value]s: an interpreter's registers or operand
// stack. It lasts until it is released, and one mutator uses it at a time. It must
// not be copied; go vet reports a copy.
//
// Get, Move and SetInt are small enough that Go inlines them even into a very
// large function. For that they take no mutator and check only the index: a stack
// that is not in use has length 0. Their panic is Go's own for an index out of range,
// which Do turns into one that matches [ErrMisuse].
//
// The slots are in Go's heap, outside the limit, and every collection reads them
// all. No operation on a stack collects.
type Stack struct{ core heap.Stack }

func stackOf(core *heap.Stack) *Stack { return (*Stack)(unsafe.Pointer(core)) }

// NewStack returns a stack of the given length, all nil and in use by m. A length
// past [MaxStackLength] is running out of memory.
func NewStack(m *Mutator, length int) *Stack {
	m.checkEnabled()
	m.checkStackLength(length)
	return stackOf(m.core.NewStack(length))
}

func (m *Mutator) checkStackLength(length int) {
	if length < 0 {
		panic(misuse("cannot make a stack of length %d: it is negative", length))
	}
	if length > MaxStackLength {
		m.core.Throw(&heap.OutOfMemoryError{Reason: fmt.Sprintf("a stack of %d is past the limit of %d", length, MaxStackLength)})
	}
}

// Use puts the stack in use by m until m's Do returns.
func (s *Stack) Use(m *Mutator) {
	m.checkEnabled()
	if !m.core.UseStack(&s.core) {
		panic(misuse("this stack was released, belongs to another heap or is in use by another mutator; make one for each with NewStack"))
	}
}

// Len returns the number of slots.
func (s *Stack) Len() int { return len(s.core.Slots) }

// Get returns the value in slot i.
func (s *Stack) Get(i int) Value { return Value{r: ref{s.core.Slots[i], s.core.User.Stamp}} }

// Move copies slot from to slot to.
func (s *Stack) Move(to, from int) { s.core.Slots[to] = s.core.Slots[from] }

// SetInt stores IntValue(n) in slot i.
func (s *Stack) SetInt(i int, n int64) {
	if uint64(n-MinValueInt) >= intZero {
		panic(errIntRange)
	}
	s.core.Slots[i] = heap.Addr(n + intZero)
}

// Set stores v in slot i.
func (s *Stack) Set(i int, v Value) {
	if uint(i) >= uint(len(s.core.Slots)) {
		panic(errStackIndex)
	}
	s.core.Slots[i] = mutatorOf(s.core.User).bitsOf(v.r)
}

// Copy copies n slots, starting at from, to those starting at to. They may overlap.
func (s *Stack) Copy(to, from, n int) { copy(s.slots(to, n), s.slots(from, n)) }

// Clear sets n slots to nil, starting at from, so that their objects can die.
func (s *Stack) Clear(from, n int) { clear(s.slots(from, n)) }

func (s *Stack) slots(from, n int) []heap.Addr {
	if from|n < 0 || n > len(s.core.Slots)-from {
		panic(errStackIndex)
	}
	return s.core.Slots[from : from+n]
}

// isStackIndexPanic says whether the deferred function that calls it is running because of
// Go's own panic in a method of Stack.
func isStackIndexPanic() bool {
	var callers [8]uintptr
	const toThePanic = 3 // past Callers, this function and the deferred one
	frames := runtime.CallersFrames(callers[:runtime.Callers(toThePanic, callers[:])])
	inRuntime := 0
	frame, more := frames.Next()
	for ; more && strings.HasPrefix(frame.Function, "runtime."); inRuntime++ {
		frame, more = frames.Next()
	}
	// A call of panic in the method itself has only one frame in the runtime.
	return inRuntime > 1 && strings.HasPrefix(frame.Function, reflect.TypeFor[Stack]().PkgPath()+".(*Stack).")
}

func stackIndexError(recovered any) error {
	cause, _ := recovered.(error)
	return fmt.Errorf("%w: %w", errStackIndex, cause)
}

// Save copies n slots, starting at from, to a[to:]: a frame that moves to the heap.
func (s *Stack) Save(a Ref[Array[Value]], to, from, n int) {
	m := s.user()
	elements := m.values(a.r, to, n)
	if raceDetector {
		raceWriteSlice(m, elements)
	}
	copy(elements, s.slots(from, n))
	for i := 0; a.r.addr < m.core.Boundary && i < n; i++ {
		remember(m, unsafe.Pointer(&elements[i]), elements[i])
	}
}

// Restore copies n elements from a[from:] to the slots starting at to.
func (s *Stack) Restore(to int, a Ref[Array[Value]], from, n int) {
	elements := s.user().values(a.r, from, n)
	if raceDetector {
		raceReadSlice(s.user(), elements)
	}
	copy(s.slots(to, n), elements)
}

func (m *Mutator) values(a ref, from, n int) []heap.Addr { return scalars[heap.Addr](m, a, from, n) }

// Resize changes the stack's length, as NewStack sets it. New slots are nil.
func (s *Stack) Resize(length int) {
	s.user().checkStackLength(length)
	s.core.Resize(length)
}

// Release drops a stack that is in use, and all its roots.
func (s *Stack) Release() {
	s.user()
	s.core.Release()
}

func (s *Stack) user() *Mutator {
	if s.core.Slots == nil {
		panic(errStackNotInUse)
	}
	return mutatorOf(s.core.User)
}

// In returns the copy of the stack in a clone of its heap, as [Persistent.In] does.
func (s *Stack) In(clone *Heap) (*Stack, bool) {
	found := clone.core.InheritedStack(&s.core)
	return stackOf(found), found != nil
}
