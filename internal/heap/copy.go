package heap

import (
	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/mem"
	"github.com/serialgc/serialgc/internal/object"
)

// A young collection spends its time here. With the cache misses out of the way it
// is bound by the count of instructions, so the commonest shape of object has a loop
// of its own. Where shapes are mixed, sorting them costs more than that saves.

// shapes selects a loop. The compiler makes a copy of a generic function for each
// of these types, in which the length is a constant.
type shapes interface{ narrowStructs | allSmall }

type (
	narrowStructs [0]byte
	allSmall      [1]byte
)

// mixedBatches is how many batches pass over the loop for structs, after one that
// was largely of other objects.
const mixedBatches = 15

type batch [batchSize]slot

// drain empties the stack.
func (s *scavenger) drain() {
	var batches [2]batch
	var targets [batchSize]uint32
	var ready uint64
	memory, stack := s.memory, s.stack
	for turn := 0; s.depth > 0 || ready > 0; turn ^= 1 {
		next, depth := &batches[turn&1], s.depth
		n := min(depth, batchSize)
		for i := range n {
			depth--
			in := *stack.at(depth)
			next[i], targets[i] = in, uint32(memory.Load(in))
		}
		s.depth = depth
		mem.Prefetch(memory.Base, targets[:n], copyAhead)

		now := &batches[turn&1^1]
		if s.mixed > 0 {
			s.mixed--
		} else if before := ready; ready > 0 && s.failEvery == 0 {
			if ready = update[narrowStructs](s, now, ready); ready > before/8 {
				s.mixed = mixedBatches
			}
		}
		if ready > 0 && s.failEvery == 0 {
			ready = update[allSmall](s, now, ready)
		}
		for _, in := range now[:ready] {
			s.store(in, s.evacuate(memory.Load(in)))
		}
		ready = n
	}
}

// update is the fast path of evacuate and store, for those of the first n slots of
// a batch whose objects are among S, and then for the stack while that is shallow.
// It leaves the others at the start of the batch, and returns their number. It makes
// no call, which keeps its variables in registers.
func update[S shapes](s *scavenger, b *batch, n uint64) uint64 {
	var selected S
	anyShape := len(selected) == len(allSmall{})
	if !anyShape && s.depth+batchSize*object.MaxSmallSlots > s.roomyDepth {
		return n
	}
	_ = b[0] // checks for nil once
	h, memory, depth := s.Heap, s.memory, s.depth
	s.left = 0
	for i := uint64(0); ; {
		var in slot
		switch {
		case i < n:
			in = b[i%batchSize]
			i++
		case depth-1 < narrowDepth && s.left < batchSize:
			depth--
			in = *s.stack.at(depth)
		default:
			s.depth = depth
			return s.left
		}
		old := memory.Load(in)
		header := *memory.Header(old)
		words, most := header.NarrowWords(), uint64(object.MaxSmallWords)
		if anyShape {
			if words, most = header.SmallWords(), card.Words; header.IsUnvisitedArray() {
				words, _, _ = header.ArrayShape(old, uint64(*memory.Length(old)))
			}
		}
		if words-2 > most-2 || anyShape && (header.Visited() || depth > s.roomyDepth) {
			if header.Copied() {
				s.store(in, header.Forwardee())
			} else {
				b[s.left%batchSize] = in
				s.left++
			}
			continue
		}

		a := h.to.top
		if age := header.Age(); age < s.threshold && a.Plus(words) <= h.to.end {
			h.to.top = a.Plus(words)
			if header = header.Older(); age > 0 {
				s.ages[header.Age()] += words
			}
			if !h.isYoung(in.Addr()) {
				h.cards.Dirty(in.Addr())
			}
		} else if a = h.tenured.top; a.Plus(words) <= h.tenured.end {
			h.tenured.top = a.Plus(words)
			h.starts.Append(a)
		} else {
			b[s.left%batchSize] = in
			s.left++
			continue
		}
		memory.Store(in, a)
		*h.evacuated.at(grainOf(old)) += uint32(words)

		// Pairs that may overlap cover several sizes with no branch between them.
		to, from := memory.Pairs(a), memory.Pairs(old)
		isArray := anyShape && header.SmallWords() == 0
		if words -= 2; isArray {
			for ; words > 6; words -= 2 {
				*to.At(words) = *from.At(words)
			}
			third := words * 7 / 16 // 2 of 5 or 6, and 1 of 3 or 4
			*to.At(third) = *from.At(third)
			*to.At(words - third) = *from.At(words - third)
		} else {
			for ; words > 2; words -= 2 {
				*to.At(words) = *from.At(words)
			}
		}
		*to.At(words) = *from.At(words)
		*to.At(0) = object.Pair{header, from.At(0)[1]}
		from.At(0)[0] = object.ForwardingTo(a)

		_, first, last := header.SmallShape(a)
		if isArray {
			_, first, last = header.ArrayShape(a, uint64(*memory.Length(a)))
		}
		if anyShape && header.IsWide() {
			for ; first < last; first += 2 {
				*s.stack.at(depth) = first
				depth = countBelow(depth, uint64(memory.LoadWide(first)-h.boundary), s.youngWords)
			}
		} else {
			for ; first < last; first++ {
				*s.stack.at(depth) = first
				depth = countBelow(depth, s.lastOld, uint64(memory.Load(first)))
			}
		}
	}
}
