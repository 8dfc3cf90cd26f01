package heap

import (
	"errors"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/object"
)

func firstSlot(h *Heap, a Addr) slot {
	_, first, _ := h.memory.Shape(a)
	return first
}

func wantCorrupt(t *testing.T, m *Mutator, words string) {
	t.Helper()
	if err := m.Verify(); !errors.Is(err, ErrCorrupt) || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

func TestVerifierFindsEachCorruption(t *testing.T) {
	for words, corrupt := range map[string]func(h *Heap, old, young Addr){
		"is out of order":             func(h *Heap, _, _ Addr) { h.from.top = h.from.end + 1 },
		"is still forwarded":          func(h *Heap, old, _ Addr) { *h.memory.Header(old) = h.memory.Header(old).Pinned() },
		"does not match any type":     func(h *Heap, old, _ Addr) { *h.memory.Header(old) = 0 },
		"has an age in eden":          func(h *Heap, _, young Addr) { *h.memory.Header(young) = h.memory.Header(young).Older() },
		"has no length":               func(h *Heap, _, young Addr) { h.eden.top = young + 1 },
		"does not fit its space":      func(h *Heap, old, _ Addr) { *h.memory.Length(old) += 2 },
		"has a size of 0 words":       func(h *Heap, _, young Addr) { *h.memory.Header(young) = object.Filler(0) },
		"where the starts table":      func(h *Heap, old, _ Addr) { h.starts.Append(old + 1) },
		"a root holds":                func(h *Heap, _, young Addr) { h.mutators.newest.Roots[0].Addr = young + 1 },
		"where no object starts":      func(h *Heap, old, young Addr) { h.memory.Store(firstSlot(h, young), old+1) },
		"reference 0 of the array at": func(h *Heap, _, young Addr) { h.memory.Store(firstSlot(h, young), h.to.bottom) },
		"from a clean card":           func(h *Heap, old, young Addr) { h.memory.Store(firstSlot(h, old), young) },
		"is still marked":             func(h *Heap, old, _ Addr) { h.marks.setRange(old+5, old+6) },
	} {
		t.Run(words, func(t *testing.T) {
			m := enterNewHeap(t, 2<<20)
			keepArray(t, m, 1000)
			m.Collect(gclog.Full)
			young := keepArray(t, m, 3)
			mustVerify(t, m)
			corrupt(m.Heap, m.Roots[0].Addr, young)
			wantCorrupt(t, m, words)
		})
	}
}

func TestVerifierFindsEachDisorderOfTheSpaces(t *testing.T) {
	for name, corrupt := range map[string]func(*Heap){
		"overlap":          func(h *Heap) { h.eden.end++ },
		"top below bottom": func(h *Heap) { h.tenured.top-- },
		"past the limit":   func(h *Heap) { h.tenured.end = h.limit + 1 },
	} {
		t.Run(name, func(t *testing.T) {
			m := enterNewHeap(t, 2<<20)
			corrupt(m.Heap)
			wantCorrupt(t, m, "is out of order")
		})
	}
}

// The objects here are ephemerons, which are weak and have wide slots.
func TestVerifierFindsEachCorruptionOfWeakObjectsAttachmentsAndWideSlots(t *testing.T) {
	ephemeron, err := object.RegisterWeak("ephemeron", false, true)
	if err != nil {
		t.Fatal(err)
	}
	const onList, attached = "still on a list of weak objects", "something is attached"
	for _, tc := range []struct {
		name, words string
		corrupt     func(h *Heap, old, young Addr)
	}{
		{"discovered", onList, func(h *Heap, old, young Addr) { h.memory.Weak(old).Next = uint32(young) }},
		{"ready", onList, func(h *Heap, old, young Addr) { h.memory.Weak(young).Link = object.Header(old) }},
		{"awaited", "does not match any type", func(h *Heap, old, young Addr) { *h.memory.Header(old) = object.AwaitedBy(young) }},
		{"stray key", "reference 0 of the ephemeron", func(h *Heap, old, young Addr) { h.memory.Weak(young).Key = uint32(old + 1) }},
		{"stray value", "where no object starts", func(h *Heap, old, young Addr) { h.memory.Weak(young).Value = uint64(old + 1) }},
		{"young value", "from a clean card", func(h *Heap, old, young Addr) { h.memory.Weak(old).Value = uint64(young) }},
		{"stray holder", attached, func(h *Heap, _, _ Addr) { h.attached.cleaners.young[0].holder++ }},
		{"old holder listed as young", attached, func(h *Heap, old, _ Addr) { h.attached.cleaners.young[0].holder = old }},
		{"young holder listed as old", attached, func(h *Heap, _, young Addr) { h.attached.cleaners.tenured[0].holder = young }},
		{"handle without its value", "does not lead to its value", func(h *Heap, old, _ Addr) { h.attached.handles.add(h, old, 1) }},
		{"stray persistent root", "a root holds", func(h *Heap, old, _ Addr) { h.mutators.newest.Persist(old + 1) }},
	} {
		t.Run(tc.name, func(t *testing.T) {
			m := enterNewHeap(t, 2<<20)
			keep := func() Addr {
				a := m.Allocate(ephemeron.Header, object.WeakWords, 0)
				m.Roots = append(m.Roots, Root{Addr: a})
				m.AddCleaner(a, func(*Mutator) error { return nil })
				return a
			}
			keep()
			m.Collect(gclog.Full)
			old, young := m.Roots[0].Addr, keep()
			// A number is sound even if its low half looks like a stray reference.
			m.Weak(young).Value = 1<<32 | uint64(old+1)
			mustVerify(t, m)
			tc.corrupt(m.Heap, old, young)
			wantCorrupt(t, m, tc.words)
		})
	}
}
