package serialgc

import (
	"reflect"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// Handle is the type of an object that holds a Go value of type T. The value stays
// in Go's heap, and is let go when the object is collected. The heap collects when Go's heap
// grows, so dead handles do not pile up. To count a value against the limit, use [Charge].
type Handle[T any] struct{ _ [0]func(*T) }

// A HandleType describes the handles to T.
type HandleType[T any] struct {
	caster[Handle[T]]
	t *object.Type
}

// DefineHandle returns the descriptor of the handles to T.
func DefineHandle[T any]() HandleType[T] {
	return once(func() HandleType[T] {
		t, _, err := object.RegisterStruct(reflect.TypeFor[Handle[T]]().String(), []object.Field{{Size: 4}})
		mustRegister(t, err).IsHandle = true
		return HandleType[T]{caster[Handle[T]]{header: t.Header}, t}
	})
}

// New returns a handle to value. It may collect.
func (t HandleType[T]) New(m *Mutator, value T) Ref[Handle[T]] {
	h := m.allocateType(t.t)
	m.core.AddHandle(h.addr, value)
	return Ref[Handle[T]]{r: h}
}

// Get returns the Go value.
func (HandleType[T]) Get(m *Mutator, h Ref[Handle[T]]) (value T) {
	// The assertion fails only for a nil interface, which is then the right result.
	inline(func() { value, _ = m.handleValue(*(*uint32)(m.at(h.r, heap.HandleOffset))).(T) })
	return value
}

// Generic code is compiled in its caller's package, which can inline a function of
// an internal package only if it is reached through one that is not generic.
func (m *Mutator) handleValue(handle uint32) any { return m.core.Heap.HandleValue(handle) }
