package heap

import (
	"math"
	"math/bits"

	"github.com/serialgc/serialgc/internal/mem"
	"github.com/serialgc/serialgc/internal/object"
)

// Marking sets the bit of every word of every reachable object. An object's
// first bit is set when it is found, without touching it, and the others when
// it leaves the stack, in prefetched batches as in a young collection. The links
// of a chain bypass the stack, and have all their bits set at once.
//
// The stack is bounded. When it is full, a found object is noted in its block's
// entry of the ranks table, which is not otherwise in use yet, and the block is
// scanned again from there.

// reachWords is the stretch of heap that one entry of the reach table covers.
// The entry is the highest reference in the live objects that
// start there. Compaction skips a stretch whose references all stay as they are.
const reachWords = 512

// markAhead is how far into an object marking usually reads: its references
// come first.
const markAhead = 3

type marker struct {
	*Heap
	stack table[uint32]
	// An object's references fit on the stack while depth is at most roomyDepth.
	depth, roomyDepth uint64
	// The blocks from firstNoted to endNoted include all that have a note.
	firstNoted, endNoted uint64
	notesCleared         bool
	weak                 weakObjects
	// An address up to lastShared is nil or in the base, so one test passes over both.
	lastShared uint64
}

func (h *Heap) mark() {
	for _, s := range h.spaces() {
		clear(h.reach.slice(uint64(s.bottom)/reachWords, alignUp(uint64(s.top), reachWords)/reachWords))
	}
	k := marker{Heap: h, stack: table[uint32]{h.work}, roomyDepth: h.workBytes/4 - maxPush, lastShared: uint64(h.tenured.bottom - 1)}
	h.visitRoots(func(a Addr) Addr {
		k.found(a)
		return a
	})
	k.finish()
	k.markFromBase()
	k.weak.clearDead(h.memory, k.survivor, false)
	h.moveAttachments(sweep{survivor: k.survivor})
}

// survivor returns a if the object is marked or in the base, and otherwise nil.
func (k *marker) survivor(a Addr) Addr {
	if uint64(a) <= k.lastShared || k.marks.isSet(a) {
		return a
	}
	return 0
}

// isOwn returns 1 if the word of a slot refers to an object outside the base, and otherwise 0.
func (k *marker) isOwn(target Addr) uint64 {
	return bit(uint64(target)-k.lastShared-1 < math.MaxUint32-k.lastShared)
}

// found marks and pushes an object unless it is marked already.
func (k *marker) found(a Addr) {
	if k.depth >= drainDepth {
		k.drain()
	}
	if k.survivor(a) == 0 {
		k.marks.setRange(a, a+1)
		*k.stack.at(k.depth) = uint32(a)
		k.depth++
	}
}

func (k *marker) finish() {
	for {
		k.drain()
		switch n := len(k.large); {
		case n > 0:
			a := Addr(k.large[n-1])
			k.large = k.large[:n-1]
			k.scanLarge(a)
		case k.weak.ready != 0:
			a := k.weak.takeReady(k.memory)
			_, first, last := k.memory.Shape(a)
			k.push(a, first, last)
		case k.firstNoted < k.endNoted:
			k.scanNoted()
		default:
			return
		}
	}
}

// drain empties the stack.
func (k *marker) drain() {
	var batches [2][batchSize]uint32
	var ready []uint32
	for turn := 0; k.depth > 0 || len(ready) > 0; turn ^= 1 {
		next := batches[turn&1][:min(k.depth, batchSize)]
		k.depth -= uint64(len(next))
		copy(next, k.stack.slice(k.depth, k.depth+uint64(len(next))))
		mem.Prefetch(k.memory.Base, next, markAhead)
		for len(ready) > 0 {
			var hard Addr
			if hard, ready = k.scanEasy(ready); hard != 0 {
				k.scanHard(hard)
			}
		}
		ready = next
	}
}

// scanEasy marks the bodies of a batch of objects and pushes what they refer to.
// It stops at an object that is weak, awaited or large, or when the stack may fill.
func (k *marker) scanEasy(batch []uint32) (hard Addr, rest []uint32) {
	for {
		sifted := k.depth
		done := k.gather(batch)
		k.sift(sifted)
		if done < len(batch) {
			return Addr(batch[done]), batch[done+1:]
		}
		if k.depth-1 >= narrowDepth {
			return 0, nil
		}
		if k.follow(); k.depth-1 >= narrowDepth {
			return 0, nil
		}
		k.depth--
		batch = k.stack.slice(k.depth, k.depth+1)
	}
}

// follow marks along a chain of small structs from the top of a shallow stack. A
// chain waits on each link in turn, so the next stays in a register, and its bits are
// set once. It stops where the graph widens, or at any other object.
func (k *marker) follow() {
	h, memory, depth := k.Heap, k.memory, k.depth-1
	a := Addr(*k.stack.at(depth))
	for {
		header := *memory.Header(a)
		if header.NarrowWords()-1 >= object.MaxSmallWords || depth >= narrowDepth {
			h.marks.setIfClear(a)
			*k.stack.at(depth) = uint32(a)
			k.depth = depth + 1
			return
		}
		words, first, last := header.SmallShape(a)
		h.marks.setShort(a, words)
		reach := h.reach.at(uint64(a) / reachWords)
		for a = 0; first < last; first++ {
			target := memory.Load(first)
			if uint64(target) <= k.lastShared {
				continue
			}
			if uint32(target) > *reach {
				*reach = uint32(target)
			}
			if target == a || h.marks.isSet(target) {
				continue
			}
			if a != 0 {
				h.marks.setIfClear(a)
				*k.stack.at(depth) = uint32(a)
				depth++
			}
			a = target
		}
		if a == 0 {
			if k.depth = depth; depth == 0 {
				return
			}
			depth--
			a = Addr(*k.stack.at(depth))
		}
	}
}

// gather marks the bodies of objects and pushes their references, marked or not.
// It returns how many objects it has done.
func (k *marker) gather(batch []uint32) int {
	h, memory, depth := k.Heap, k.memory, k.depth
	for i, found := range batch {
		a := Addr(found)
		header := *memory.Header(a)
		words, first, last := header.SmallShape(a)
		if words == 0 {
			if words = blockWords; header.IsArray() {
				words = header.ArrayWords(uint64(*memory.Length(a)))
			}
			if words < blockWords && !header.IsTracedArray() {
				h.marks.setShort(a, words)
				continue
			}
			if words >= blockWords {
				k.depth = depth
				return i
			}
			_, first, last = header.ArrayShape(a, uint64(*memory.Length(a)))
		}
		if depth > k.roomyDepth {
			k.depth = depth
			return i
		}
		h.marks.setShort(a, words)
		if first == last {
			continue
		}
		var farthest uint32
		if header.IsWide() {
			for ; first < last; first += 2 {
				target := memory.LoadWide(first)
				*k.stack.at(depth) = uint32(target)
				depth += k.isOwn(target)
				farthest = max(farthest, uint32(target)&-uint32(bit(target.IsRef())))
			}
		}
		for ; first < last; first++ {
			target := memory.Load(first)
			*k.stack.at(depth) = uint32(target)
			depth = countBelow(depth, k.lastShared, uint64(target))
			farthest = max(farthest, uint32(target))
		}
		if reach := h.reach.at(uint64(a) / reachWords); farthest > *reach {
			*reach = farthest
		}
	}
	k.depth = depth
	return len(batch)
}

// sift keeps of the stack from start on only the objects that were not marked,
// and marks them. None may be nil. As a loop of its own it is short enough for many
// misses in the bitmap to overlap.
func (k *marker) sift(start uint64) {
	stack, marks, depth := k.stack, k.marks, start
	for _, target := range stack.slice(start, k.depth) {
		*stack.at(depth) = target
		depth += marks.setIfClear(Addr(target))
	}
	k.depth = depth
}

func (k *marker) scanHard(a Addr) {
	header := k.weak.wake(k.memory, a)
	words, first, last := k.memory.Shape(a)
	k.marks.setRange(a, a.Plus(words))
	switch {
	case first == last:
	case header.IsWeak():
		*k.reach.at(uint64(a) / reachWords) = math.MaxUint32
		key := Addr(k.memory.Weak(a).Key)
		// With no value, and a key that is cleared or marked, there is nothing to trace.
		if live := k.survivor(key) != 0; header.IsWide() || key != 0 && !live {
			k.weak.discover(k.Heap, a, live)
		}
	case words > largeWords:
		k.large = append(k.large, uint32(a))
	case k.depth <= k.roomyDepth:
		k.push(a, first, last)
	default:
		k.note(a)
	}
}

// push marks and pushes what some slots of the object at a refer to. It does not
// look at how far they reach, so compaction will adjust the object in any case.
func (k *marker) push(a Addr, first, last slot) {
	*k.reach.at(uint64(a) / reachWords) = math.MaxUint32
	memory, stack, start := k.memory, k.stack, k.depth
	depth, header := start, *memory.Header(a)
	for ; !header.IsWide() && first+sieveSlots <= last; first += sieveSlots {
		for refs := sieve(memory, first, k.lastShared); refs != 0; refs &= refs - 1 {
			*stack.at(depth) = uint32(memory.Load(first + slot(bits.TrailingZeros64(refs))))
			depth++
		}
	}
	for ; header.IsWide() && first < last; first += 2 {
		target := memory.LoadWide(first)
		*stack.at(depth) = uint32(target)
		depth += k.isOwn(target)
	}
	for ; first < last; first++ {
		target := memory.Load(first)
		*stack.at(depth) = uint32(target)
		depth += k.isOwn(target)
	}
	k.depth = depth
	k.sift(start)
}

func (k *marker) scanLarge(a Addr) {
	_, first, last := k.memory.Shape(a)
	for ; first < last; first += maxPush {
		if k.depth >= drainDepth {
			k.drain()
		}
		k.push(a, first, min(first+maxPush, last))
	}
}

// note remembers an object whose references did not fit on the stack. A block's
// note is its lowest such object, or 0.
func (k *marker) note(a Addr) {
	if !k.notesCleared {
		k.notesCleared = true
		for _, s := range k.spaces() {
			clear(k.ranks.slice(blockOf(s.bottom), blocksTo(s.top)))
		}
	}
	block := blockOf(a)
	if note := k.ranks.at(block); *note == 0 || uint32(a) < *note {
		*note = uint32(a)
	}
	if k.firstNoted >= k.endNoted {
		k.firstNoted, k.endNoted = block, block+1
	}
	k.firstNoted, k.endNoted = min(k.firstNoted, block), max(k.endNoted, block+1)
}

// scanNoted scans each noted block from its note on. Scanning an object twice
// does no harm, and neither does scanning one that is still on the stack.
func (k *marker) scanNoted() {
	first, end := k.firstNoted, k.endNoted
	k.firstNoted, k.endNoted = 0, 0
	for _, s := range k.spaces() {
		for block := max(first, blockOf(s.bottom)); block < min(end, blocksTo(s.top)); block++ {
			if a := Addr(*k.ranks.at(block)); a != 0 {
				*k.ranks.at(block) = 0
				k.scanBlock(a, Addr(block+1)*blockWords)
			}
		}
	}
}

func (k *marker) scanBlock(a, end Addr) {
	for a < end {
		if k.depth >= drainDepth {
			k.drain()
		}
		header := k.weak.wake(k.memory, a)
		words, first, last := k.memory.Shape(a)
		if words <= largeWords && !header.IsWeak() {
			k.push(a, first, last)
		}
		a = k.marks.nextSet(a.Plus(words), end)
	}
}
