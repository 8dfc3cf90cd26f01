package heap

import (
	"maps"
	"slices"
	"time"

	"github.com/serialgc/serialgc/internal/object"
)

// A Legacy is what a heap hands on to a clone or an image, besides its objects. Scoped roots
// end with their Do, and a cleaner runs only once, so those stay behind.
type Legacy struct {
	Globals   map[string]Addr
	Types     object.LocalTypes
	SoftClock uint64

	persistent []bequeathedRoot
	stacks     []bequeathedStack
	handles    attachments[uint32]
	values     handleTable
}

type bequeathedRoot struct {
	id   RootID
	word uint64
}

type bequeathedStack struct {
	id    RootID
	slots []Addr
}

// bequeath fills in an empty legacy. The world is stopped.
func (h *Heap) bequeath(l *Legacy) {
	l.Globals, l.SoftClock, l.handles = maps.Clone(h.globals), h.SoftClock, h.attached.handles.clone()
	l.Types.Inherit(&h.Types)
	l.values.copyFrom(&h.handles)
	for _, root := range h.persistent.live {
		l.persistent = append(l.persistent, bequeathedRoot{root.id, root.Word.Load()})
	}
	for _, s := range h.stacks {
		l.stacks = append(l.stacks, bequeathedStack{s.id, slices.Clone(s.slots)})
	}
}

// inherit completes a new heap that has the legacy's objects.
func (h *Heap) inherit(l *Legacy) {
	h.globals = maps.Clone(l.Globals)
	h.SoftClock, h.softEpoch = l.SoftClock, h.born.Add(-time.Duration(l.SoftClock)*time.Millisecond)
	h.Types.Inherit(&l.Types)
	h.inheritedRoots, h.inheritedStacks = make(map[RootID]*PersistentRoot, len(l.persistent)), make(map[RootID]*Stack, len(l.stacks))
	for i, original := range l.persistent {
		root := &PersistentRoot{Heap: h, id: original.id, index: i}
		root.Word.Store(original.word)
		h.persistent.live, h.inheritedRoots[root.id] = append(h.persistent.live, root), root
	}
	for i, original := range l.stacks {
		s := &Stack{slots: append([]Addr{}, original.slots...), heap: h, id: original.id, inHeap: i}
		h.stacks, h.inheritedStacks[s.id] = append(h.stacks, s), s
	}
	h.handles.copyFrom(&l.values)
	h.attached.handles = l.handles.clone()
}

// watchInherited is the last step of making a heap, since the watcher may then enter it.
func (h *Heap) watchInherited() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.outside.used.Store(h.used())
	h.showHolds()
}

// InheritedRoot returns this heap's copy of a persistent root, or nil. The copy
// has the original's serial.
func (h *Heap) InheritedRoot(id RootID) *PersistentRoot {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.inheritedRoots[id]
}

// InheritedStack returns this heap's copy of a stack, or nil.
func (h *Heap) InheritedStack(original *Stack) *Stack {
	h.mu.Lock()
	defer h.mu.Unlock()
	if original.heap == h && original.inHeap < len(h.stacks) && h.stacks[original.inHeap] == original {
		return original
	}
	return h.inheritedStacks[original.id]
}
