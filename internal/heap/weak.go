package heap

import (
	"cmp"

	"github.com/serialgc/serialgc/internal/mem"
	"github.com/serialgc/serialgc/internal/object"
)

// weakObjects is what one trace knows of the weak objects that it has reached.
//
// If the key is known to be live, or is held softly and was used lately, the
// object is ready: its slots are traced as any others. The rest are discovered,
// and cleared at the end if their keys have still not been reached. One with no
// traced value is neither, if the trace has nothing to do for its key.
//
// An ephemeron must become ready the moment its key is reached. So it waits on
// the key, by threading itself through the key's header; that header sends the
// trace to its slow path, which wakes the waiters. Each ephemeron is handled a
// fixed number of times in any order, and both lists run through the objects
// themselves, so this takes linear time and no memory.
type weakObjects struct {
	// The discovered are linked by Next, and the ready by Link. An ephemeron that has
	// been woken is on both. The discovered take turns among several lists, so that
	// walking them can overlap its cache misses.
	discovered      [weakLists]Addr
	discoveredCount uint64
	ready           Addr
}

const weakLists = 16

// discover takes charge of a weak object that the trace has reached.
func (w *weakObjects) discover(h *Heap, a Addr, keyIsLive bool) {
	header, weak := *h.memory.Header(a), h.memory.Weak(a)
	if keyIsLive || weak.Key == 0 || header.IsSoft() && !h.clearsSoft(weak.Value) {
		w.makeReady(h.memory, a)
		return
	}
	list := &w.discovered[w.discoveredCount%weakLists]
	weak.Next, *list = uint32(*list), a
	w.discoveredCount++
	if header.IsWide() {
		key := h.memory.Header(Addr(weak.Key))
		weak.Link, *key = *key, object.AwaitedBy(a)
	}
}

func (w *weakObjects) makeReady(memory object.Memory, a Addr) {
	memory.Weak(a).Link, w.ready = object.Header(w.ready), a
}

func (w *weakObjects) takeReady(memory object.Memory) Addr {
	a := w.ready
	weak := memory.Weak(a)
	w.ready, weak.Link = Addr(weak.Link), 0
	return a
}

// wake makes ready whatever waits on the object at a, and returns its own header.
func (w *weakObjects) wake(memory object.Memory, a Addr) object.Header {
	header := memory.Header(a)
	for waiter := header.Waiter(); waiter != 0; waiter = header.Waiter() {
		*header = memory.Weak(waiter).Link
		w.makeReady(memory, waiter)
	}
	return *header
}

func (w *weakObjects) takeDiscovered(memory object.Memory) (Addr, *object.Weak) {
	w.discoveredCount--
	list := &w.discovered[w.discoveredCount%weakLists]
	a := *list
	weak := memory.Weak(a)
	*list, weak.Next = Addr(weak.Next), 0
	return a, weak
}

// keepAll makes every discovered object ready. Nothing may be ready before.
func (w *weakObjects) keepAll(memory object.Memory) {
	for w.discoveredCount > 0 {
		if a, weak := w.takeDiscovered(memory); memory.Header(a).IsWide() {
			w.wake(memory, Addr(weak.Key))
		} else {
			w.makeReady(memory, a)
		}
	}
}

// clearDead ends the trace. Survivor gives a key's address, or nil if it is dead,
// and readsKeys says that it looks at the key's header for that.
// A dead key keeps its threaded header, since nothing reads it again.
func (w *weakObjects) clearDead(memory object.Memory, survivor func(Addr) Addr, readsKeys bool) {
	for w.discoveredCount > 0 {
		if w.discoveredCount%weakLists == 0 {
			w.prefetch(memory, readsKeys)
		}
		_, weak := w.takeDiscovered(memory)
		if weak.Key = uint32(survivor(Addr(weak.Key))); weak.Key == 0 {
			*weak = object.Weak{}
		}
	}
}

// prefetch fetches the second object of each list, while the first are dealt with,
// and if asked the keys of the first. No list may be empty.
func (w *weakObjects) prefetch(memory object.Memory, withKeys bool) {
	var next, keys [weakLists]uint32
	for i, a := range w.discovered {
		next[i], keys[i] = cmp.Or(memory.Weak(a).Next, uint32(a)), memory.Weak(a).Key
	}
	mem.Prefetch(memory.Base, next[:], object.WeakWords-1)
	if withKeys {
		mem.Prefetch(memory.Base, keys[:], 0)
	}
}

// clearsSoft says whether a soft reference last used at the given time may go.
func (h *Heap) clearsSoft(lastUse uint64) bool {
	return h.clearAllSoft || h.policy.ClearsSoftReference(int64(h.SoftClock-max(lastUse, h.annexedAt)), h.lastFull.used)
}
