package heap

import (
	"math/bits"
	"runtime"
	"sync/atomic"

	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/mem"
	"github.com/serialgc/serialgc/internal/object"
)

// The base is the objects of an image, mapped copy-on-write below tenured. They count as alive,
// and are never marked or moved, so a collection must find only their slots that have changed.
//
// Invariant: a base slot that refers to one of the heap's own objects lies on a card that is
// dirty or noted as changed, and on a dirty one if that object is young. So the barrier dirties
// the card of every reference that is stored in the base.
//
// Dead base objects stay, and keep what they refer to. Two things bound that: a heap that gains
// little by sharing takes its base over, and one that is out of memory looks for them.

// sharing is what a heap knows of a base that is still shared.
type sharing struct {
	// changed has, for each page, a bit for each of its cards that has ever been dirty.
	changed map[Addr]uint8
	users   *atomic.Int64
	// keptAlive is the words that only the base held at the last full collection of last resort.
	keptAlive uint64
	// refused means that the OS had no memory for the heap to take the base over.
	refused bool
}

// pageWords is 4 KB, which a store copies at the least.
const pageWords = 8 * card.Words

// takeBaseCards cleans the base's dirty cards, notes them as changed, and gives them to scan.
func (h *Heap) takeBaseCards(scan func(first, start, end Addr)) {
	var buffer [runsAhead]card.Run
	for next, end := Addr(0), Addr(alignUp(uint64(h.base.top), card.Words)); h.shared != nil && next < end; {
		var runs []card.Run
		runs, next = h.cards.TakeDirty(buffer[:0], next, end)
		for _, run := range runs {
			for a := run.Start; a < run.End; a += card.Words {
				h.shared.changed[a/pageWords] |= 1 << (a % pageWords / card.Words)
			}
			scan(h.baseObjectBefore(run.Start), run.Start, min(run.End, h.base.top))
		}
	}
}

// baseObjectBefore returns an object from which to walk to the card at a.
func (h *Heap) baseObjectBefore(a Addr) Addr {
	if a == origin {
		return a
	}
	return h.baseStarts.Before(a)
}

func (h *Heap) isNotedAsChanged(a Addr) bool {
	return h.shared.changed[a/pageWords]>>(a%pageWords/card.Words)&1 != 0
}

// visitBaseSlots calls visit for each slot on a changed card that refers to one of the heap's own objects.
func (h *Heap) visitBaseSlots(visit func(holder Addr, in slot)) {
	if h.shared == nil {
		return
	}
	for page, cards := range h.shared.changed {
		for ; cards != 0; cards &= cards - 1 {
			start := page*pageWords + Addr(bits.TrailingZeros8(cards))*card.Words
			end := min(start+card.Words, h.base.top)
			for a := h.baseObjectBefore(start); a < end; {
				header := *h.memory.Header(a)
				words, first, last := h.memory.Shape(a)
				for in := max(first, start.Slot()); in < min(last, end.Slot()); in += header.Stride() {
					if h.memory.Target(header, in) >= h.tenured.bottom {
						visit(a, in)
					}
				}
				a = a.Plus(words)
			}
		}
	}
}

// markFromBase follows the marking from the roots.
func (k *marker) markFromBase() {
	if k.shared == nil {
		return
	}
	marked := func() (words uint64) {
		for _, s := range k.spaces() {
			if k.clearAllSoft {
				words += k.marks.count(s.bottom, s.top)
			}
		}
		return words
	}
	before := marked()
	k.takeBaseCards(func(_, _, _ Addr) {})
	k.visitBaseSlots(func(_ Addr, in slot) { k.found(k.memory.Load(in)) })
	k.finish()
	k.shared.keptAlive = marked() - before
}

// releaseFromDeadBase follows a last resort that has failed. If the base may be to blame, it
// traces that too, and clears the dead base objects' references to the heap's own. It says whether
// there were any, and then also clears the soft references to dead base objects.
func (h *Heap) releaseFromDeadBase() (released bool) {
	const blameShare = 16
	if h.shared == nil || bytesIn(h.shared.keptAlive) < h.policy.Geometry.MaxHeap/blameShare {
		return false
	}
	// Other weak references count as strong, since one to a base object is not cleared.
	seen := newAddrSet(&h.arena)
	var pending, softs []uint32
	reach := func(a Addr) Addr {
		if a != 0 && !seen.has(a) {
			seen.add(a)
			pending = append(pending, uint32(a))
		}
		return a
	}
	for h.visitRoots(reach); len(pending) > 0; {
		a := Addr(pending[len(pending)-1])
		pending = pending[:len(pending)-1]
		header := *h.memory.Header(a)
		if header.IsSoft() {
			softs = append(softs, uint32(a))
			continue
		}
		for _, in, last := h.memory.Shape(a); in < last; in += header.Stride() {
			reach(h.memory.Target(header, in))
		}
	}
	h.visitBaseSlots(func(holder Addr, in slot) {
		if !seen.has(holder) {
			h.memory.Store(in, 0)
			released = true
		}
	})
	for _, a := range softs {
		if soft := h.memory.Weak(Addr(a)); released && soft.Key != 0 && !seen.has(Addr(soft.Key)) {
			*soft = object.Weak{}
		}
	}
	return released
}

// changedBaseBytes counts the pages of a shared base in which a reference has been stored.
func (h *Heap) changedBaseBytes() int64 {
	if h.shared == nil {
		return 0
	}
	return bytesIn(uint64(len(h.shared.changed)) * pageWords)
}

// hasOutgrownBase says whether sharing has stopped paying: half the pages are copies, or the
// heap's own data is half as large, or nobody shares it and a copy is cheap beside the work done.
func (h *Heap) hasOutgrownBase() bool {
	const workShare = 32 // which keeps the copy under a tenth of the time
	s, size := h.shared, h.base.used()
	return s != nil && !s.refused && (2*h.changedBaseBytes() > size || 2*h.lastFull.used > size ||
		s.users.Load() == 1 && h.totals.Reclaimed > workShare*size)
}

// takeOverBase moves the heap to new memory, in which the base is the start of tenured. The world is stopped.
func (h *Heap) takeOverBase() {
	next := h.twin(nil)
	next.annexBase()
	if next.reserve() != nil {
		h.shared.refused = true
		return
	}
	next.considerHugePages()
	next.copyArena(&h.arena)
	h.warmer.stop()
	h.ifDropped.Stop()
	_ = h.holding().release()                                        // at the limit on mappings the addresses stay taken, but not the memory
	h.totals.Reclaimed -= bytesIn(uint64(h.tenured.bottom - origin)) // it was never allocated here
	h.annexBase()
	h.region, h.hugePages, h.hugeTables = next.region, next.hugePages, next.hugeTables
	h.findTables()
	h.releaseIfDropped()
	for m := range h.mutators.all {
		m.Memory, m.Cards, m.BaseEnd = h.memory, h.cards, 0
	}
}

// annexBase makes the addresses below tenured a part of it, and raises the limit by as much.
func (h *Heap) annexBase() {
	size, g := bytesIn(uint64(h.tenured.bottom-origin)), &h.policy.Geometry
	if g.YoungMax == g.MaxHeap {
		g.YoungMax += size
	}
	g.MaxHeap, g.TenuredMax = g.MaxHeap+size, g.TenuredMax+size
	h.tenured.bottom, h.base, h.shared = origin, emptySpace(origin, 0), nil
	h.sizing.annex(size)
	h.annexedAt = h.SoftClock
}

// A holding is what a heap must give back, whether it is closed or dropped.
type holding struct {
	region mem.Region
	users  *atomic.Int64
}

func (h *Heap) holding() holding {
	if h.shared == nil {
		return holding{region: h.region}
	}
	return holding{h.region, h.shared.users}
}

func (held holding) release() error {
	if held.users != nil {
		held.users.Add(-1)
	}
	return held.region.Release()
}

// releaseIfDropped is sound because whatever can touch the memory keeps h reachable: a mutator does, through Leave.
func (h *Heap) releaseIfDropped() {
	h.ifDropped = runtime.AddCleanup(h, func(held holding) { _ = held.release() }, h.holding())
}

// baseEnd returns the first byte that is not the base's, or 0 if there is no base.
func (h *Heap) baseEnd() uintptr {
	if h.shared == nil {
		return 0
	}
	return uintptr(h.memory.Base) + uintptr(bytesIn(uint64(h.base.top)))
}
