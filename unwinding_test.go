package serialgc_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"testing"

	"github.com/serialgc/serialgc"
)

// A stringer is called by fmt, which recovers from its panic.
type stringer func()

func (f stringer) String() string { f(); return "" }

func swallow(f func()) { _, _ = fmt.Fprint(io.Discard, stringer(f)) }

func TestSwallowedRunningOutComesBackFromDoAndTry(t *testing.T) {
	h := newHeap(t, smallest)
	runOut := func(m *mutator) { swallow(func() { keepBytes(m, 3*mb) }) }
	wantError(t, h.Do(func(m *mutator) error { runOut(m); return nil }), serialgc.ErrOutOfMemory)
	err := h.Do(func(m *mutator) error { runOut(m); return io.EOF })
	wantError(t, err, serialgc.ErrOutOfMemory)
	wantError(t, err, io.EOF)
	do(t, h, func(m *mutator) { wantError(t, try(m, func() { runOut(m) }), serialgc.ErrOutOfMemory) })
	wantError(t, h.Do(func(m *mutator) error {
		runOut(m)
		succeed(t, try(m, func() { node.New(m) }))
		return nil
	}), serialgc.ErrOutOfMemory)
}

func TestSwallowedCancellationComesBackFromDo(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	wantError(t, newHeap(t, smallest).DoContext(ctx, func(m *mutator) error {
		cancel()
		return try(m, func() { swallow(m.Safepoint) })
	}), context.Canceled)
}

func TestChecksStayOnAfterRunningOutIsSwallowed(t *testing.T) {
	h := newHeap(t, smallest)
	equal[any](t, "panic", panicOf(func() {
		_ = h.Do(func(m *mutator) error {
			swallow(func() { newList(m, 3*mb) })
			older := serialgc.Keep(m, nodeRef{})
			serialgc.Keep(m, nodeRef{})
			wantPanic(t, func() { older.Pop(m) }, "not the newest")
			panic(io.EOF)
		})
	}), io.EOF)
}

func TestRunningOutInALoopReachesTheLoopsTryThroughAnIteratorsTry(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		once := func(yield func() bool) { _ = try(m, func() { yield() }) }
		wantError(t, try(m, func() {
			for range once {
				keepBytes(m, 3*mb)
			}
		}), serialgc.ErrOutOfMemory)
	})
}

func TestEveryBadStackIndexLeavesDoAsAMisuse(t *testing.T) {
	h := newHeap(t, smallest)
	for name, use := range map[string]func(*serialgc.Stack){
		"Get":    func(s *serialgc.Stack) { s.Get(2) },
		"Move":   func(s *serialgc.Stack) { s.Move(0, -1) },
		"SetInt": func(s *serialgc.Stack) { s.SetInt(2, 0) },
		"Set":    func(s *serialgc.Stack) { s.Set(2, serialgc.Value{}) },
		"Copy":   func(s *serialgc.Stack) { s.Copy(1, 0, 2) },
		"Clear":  func(s *serialgc.Stack) { s.Clear(1, -1) },
	} {
		err, _ := panicOf(func() { do(t, h, func(m *mutator) { use(serialgc.NewStack(m, 2)) }) }).(error)
		if !errors.Is(err, serialgc.ErrMisuse) {
			t.Errorf("%s panicked with %v", name, err)
		}
	}
	var own []int
	err, _ := panicOf(func() { do(t, h, func(m *mutator) { serialgc.NewStack(m, 2).Get(own[cap(own)+1]) }) }).(error)
	if errors.Is(err, serialgc.ErrMisuse) || !errors.As(err, new(runtime.Error)) {
		t.Errorf("the program's own bad index became %v", err)
	}
}
