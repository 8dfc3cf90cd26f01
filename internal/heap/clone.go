package heap

import (
	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/object"
)

// Clone stops the world and copies the heap's bytes into a new one, which reports
// to listener. References are offsets, so none needs to change. A base becomes the
// clone's own, since nothing records which of its pages have changed.
func (m *Mutator) Clone(listener Listener) (clone *Heap, err error) {
	h := m.Heap
	m.stopWorld(func() {
		clone = h.twin(listener)
		if h.shared != nil {
			clone.annexBase()
		}
		if clone, err = clone.open(nil); err != nil {
			return
		}
		clone.considerHugePages()
		clone.copyArena(&h.arena)
		var legacy Legacy
		h.bequeath(&legacy)
		clone.inherit(&legacy)
		o, charged := &clone.outside, h.outside.charged
		o.charged, o.loadAfterAny, o.loadAfterFull, o.everCharged = charged, charged, charged, h.outside.everCharged
		clone.attached.charges, clone.lastFull.used = h.attached.charges.clone(), h.lastFull.used
		clone.watchInherited()
	})
	return clone, err
}

// twin returns a heap with the same policy and spaces, and no memory yet.
func (h *Heap) twin(listener Listener) *Heap {
	twin := &Heap{policy: h.policy, listener: listener, dump: h.dump, directEnd: h.directEnd, SoftClock: h.SoftClock, annexedAt: h.annexedAt}
	twin.sizing, twin.partition, twin.limit = h.sizing.cloneFor(twin), h.partition, h.limit
	return twin
}

// copyArena fills an arena that has the same spaces, but that its tenured may begin at origin.
func (a *arena) copyArena(from *arena) {
	for _, s := range from.allSpaces() {
		words := uint64(s.top - s.bottom)
		a.region.Populate(a.offset(s.bottom), a.offset(s.top))
		copy(a.memory.Words(s.bottom, words), from.memory.Words(s.bottom, words))
	}
	copyEntries := func(to, from table[byte], s space, wordsPerByte uint64) {
		if first, end := uint64(s.bottom)/wordsPerByte, uint64(s.top)/wordsPerByte+1; !s.isEmpty() {
			copy(to.slice(first, end), from.slice(first, end))
		}
	}
	copyEntries(table[byte]{a.cards.Groups}, table[byte]{from.cards.Groups}, a.tenured, card.GroupWords)
	copyEntries(table[byte]{a.cards.Cards}, table[byte]{from.cards.Cards}, a.tenured, card.Words)
	copyEntries(table[byte]{a.starts.Entries}, table[byte]{from.starts.Entries}, from.tenured, card.Words)
	copyEntries(table[byte]{a.starts.Entries}, table[byte]{from.baseStarts.Entries}, from.base, card.Words)
	if gap := uint64(from.tenured.bottom - from.base.top); gap > 0 && a.tenured.bottom == origin {
		*a.memory.Header(from.base.top) = object.Filler(gap)
		a.starts.Record(from.base.top, gap)
	}
}
