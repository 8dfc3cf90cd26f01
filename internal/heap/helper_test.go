package heap

import (
	"testing"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/object"
	"github.com/serialgc/serialgc/internal/policy"
)

func options(t *testing.T, initial, maximum int64) Options {
	return optionsOf(t, false, initial, maximum)
}

func optionsOf(t *testing.T, selfTuning bool, initial, maximum int64) Options {
	flags := policy.Defaults()
	flags.UseAdaptiveSizePolicy = selfTuning
	flags.InitialHeapSize, flags.MaxHeapSize = initial, maximum
	geometry, _, err := policy.Sizes(flags, maximum)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Flags: flags, Geometry: geometry, Listener: deaf{}}
}

type deaf struct{}

func (deaf) Hear(*gclog.Event)    {}
func (deaf) Stalled(string, bool) {}
func (deaf) Failed(error)         {}

func enter(t *testing.T, h *Heap) *Mutator {
	t.Helper()
	m, err := h.Enter()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// enterNewHeap returns the mutator of a heap that is closed when the test ends.
func enterNewHeap(t *testing.T, maximum int64) *Mutator {
	h, err := New(options(t, 2<<20, maximum))
	if err != nil {
		t.Fatal(err)
	}
	m := enter(t, h)
	t.Cleanup(func() {
		m.Leave()
		if err := h.Close(func() error { return nil }); err != nil {
			t.Error(err)
		}
	})
	return m
}

// keepArray makes an array of references, and a root for it.
func keepArray(t *testing.T, m *Mutator, length uint32) Addr {
	array, err := object.RegisterArray("array", object.RefField)
	if err != nil {
		t.Fatal(err)
	}
	a := m.Allocate(array.Header, object.ArrayWords(uint64(length)*object.SlotSize), length)
	m.Roots = append(m.Roots, Root{Addr: a})
	return a
}

func mustVerify(t *testing.T, m *Mutator) {
	t.Helper()
	if err := m.Verify(); err != nil {
		t.Fatal(err)
	}
}
