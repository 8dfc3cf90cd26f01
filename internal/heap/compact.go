package heap

import (
	"math"
	"math/bits"

	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/mem"
	"github.com/serialgc/serialgc/internal/object"
)

// Compaction slides the marked objects down in one pass, after Kermany and
// Petrank's Compressor. A live word's rank is the number of live words before
// it, taking the spaces in the order tenured, eden, from, to. The ranks table
// holds the rank at each block's start and the bitmap gives the rest, so a new
// address needs no header, and references are adjusted as the objects move.
//
// The spaces are filled in the same order. An object that does not fit closes
// its destination for good. No object ever moves to a later place in that order,
// so none is overwritten before it has moved.

// slideWords is how much is moved before its references are adjusted: 8 KB, so
// that it is still in the cache.
const slideWords = 1024

// gatherWords bounds a stretch that is gathered at once, and so its slots.
const gatherWords = 512

// gatherSlots is how many slots are gathered before they are redirected.
const gatherSlots = 512

// A move takes the live words from start to end to the space into, at dest.
type move struct {
	start, end, dest Addr
	into             *space
	firstRank        uint32
}

type compaction struct {
	*Heap
	// keepYoung closes tenured to young objects, and lets them keep their ages.
	keepYoung bool
	// measure, if set, may read the marks before any garbage is marked to stay.
	measure func()
	// Tenured objects below prefixEnd stay where they are.
	prefixEnd Addr
	// spills means that some objects end up in the young generation. If not, every
	// word's rank is its new offset in tenured.
	spills bool
	// slots holds those that have been gathered and await their new addresses.
	slots    table[slot]
	gathered uint64
	// Each space is one move, and one more each time it closes a destination.
	plans     [7]move
	moveCount int
}

// plan decides where every marked object goes. It may keep deadSpace words of
// garbage, so as not to move what lies above them.
func (c *compaction) plan(deadSpace uint64) {
	if c.measure != nil {
		c.measure()
	}
	c.findPrefix(deadSpace)
	c.slots = table[slot]{c.work}
	spaces := c.spaces()
	prefix := uint64(c.prefixEnd - c.tenured.bottom)
	var starts [len(spaces)]Addr
	var lives [len(spaces)]uint64
	total := prefix
	for i, source := range spaces {
		if starts[i] = source.bottom; source == &c.tenured {
			starts[i] = c.prefixEnd
		}
		lives[i] = c.rank(starts[i], source.top, total)
		total += lives[i]
	}
	c.keepYoung = c.keepYoung && total <= uint64(c.boundary-c.tenured.bottom+c.to.end-c.to.bottom)

	into, dest, rank := 0, c.prefixEnd, prefix
	for i, source := range spaces {
		if c.keepYoung && source == &c.eden {
			into, dest = i, c.eden.bottom
		}
		for start, live := starts[i], lives[i]; live > 0; {
			end, words := source.top, live
			if room := uint64(spaces[into].end - dest); live > room {
				end, words = c.longestFit(start, source.top, room)
			}
			if words > 0 {
				c.plans[c.moveCount] = move{start, end, dest, spaces[into], uint32(rank)}
				c.moveCount++
				c.spills = into > 0
			}
			start, dest, rank, live = end, dest.Plus(words), rank+words, live-words
			if live > 0 {
				into++
				dest = spaces[into].bottom
			}
		}
	}
}

// findPrefix turns tenured's lowest runs of garbage into marked fillers while
// the allowance lasts. The prefix ends at the first that it does not cover.
func (c *compaction) findPrefix(allowance uint64) {
	top := c.tenured.top
	for c.prefixEnd = c.marks.nextClear(c.tenured.bottom, top); c.prefixEnd < top; {
		dead := c.prefixEnd
		live := c.marks.nextSet(dead, min(dead.Plus(allowance)+1, top))
		words := uint64(live - dead)
		if words > allowance {
			return
		}
		allowance -= words
		*c.memory.Header(dead) = object.Filler(words)
		c.marks.setRange(dead, live)
		c.starts.Record(dead, words)
		c.prefixEnd = c.marks.nextClear(live, top)
	}
}

// rank fills in the ranks table from start, whose rank is first, to end, and
// returns the number of live words there.
func (c *compaction) rank(start, end Addr, first uint64) uint64 {
	if start == end {
		return 0
	}
	next := first - uint64(c.marks.countBefore(start))
	ranks := c.ranks.slice(blockOf(start), blocksTo(end))
	for i, marks := range c.marks.slice(blockOf(start), blocksTo(end)) {
		ranks[i] = uint32(next)
		next += uint64(bits.OnesCount64(marks))
	}
	return next - first
}

// longestFit returns the first live object from start on that takes the total
// past room, and the total before it.
func (c *compaction) longestFit(start, end Addr, room uint64) (misfit Addr, total uint64) {
	for a := c.marks.nextSet(start, end); ; a = c.marks.nextSet(a, end) {
		words, _, _ := c.memory.Shape(a)
		if total+words > room {
			return a, total
		}
		a, total = a.Plus(words), total+words
	}
}

func (c *compaction) run() {
	c.cards.Clean(c.tenured.bottom, c.tenured.top)
	relocate := func(a Addr) Addr {
		if c.moves(a) == 0 {
			return a
		}
		return c.destination(a)
	}
	c.visitRoots(relocate)
	c.visitBaseSlots(func(_ Addr, in slot) { c.store(in, relocate(c.memory.Load(in))) })
	c.moveAttachments(sweep{survivor: relocate})
	c.adjustPrefix()
	moves := c.plans[:c.moveCount]
	ends := [len(c.plans)]Addr{}
	for i, m := range moves {
		ends[i] = c.slide(m)
	}
	c.redirect()
	for _, s := range c.spaces() {
		clear(c.marks.slice(blockOf(s.bottom), blocksTo(s.top)))
		top := s.bottom
		if s == &c.tenured {
			top = c.prefixEnd
		}
		for i, m := range moves {
			if m.into == s {
				top = ends[i]
			}
		}
		c.setTop(s, top)
	}
}

// destination returns the new address of an object outside the prefix.
func (c *compaction) destination(a Addr) Addr {
	rank := *c.ranks.at(blockOf(a)) + c.marks.countBefore(a)
	i := c.moveCount - 1
	for c.plans[i].firstRank > rank {
		i--
	}
	return c.plans[i].dest + Addr(rank-c.plans[i].firstRank)
}

// adjustPrefix adjusts the stretches of the prefix that refer to what moves.
func (c *compaction) adjustPrefix() {
	next := c.tenured.bottom // the first object not yet passed, if it is in this stretch
	for start := c.tenured.bottom; start < c.prefixEnd; start += reachWords {
		if Addr(*c.reach.at(uint64(start) / reachWords)) < c.prefixEnd {
			continue
		}
		if next < start {
			before := c.starts.Before(start)
			words, _, _ := c.memory.Shape(before)
			next = before.Plus(words)
		}
		next = c.adjust(next, min(start+reachWords, c.prefixEnd), c.prefixEnd)
	}
}

// slide carries out a move, and returns where it ends. It copies words, knowing
// nothing of objects, and adjusts behind itself those that have arrived whole.
func (c *compaction) slide(m move) Addr {
	dest, adjusted := m.dest, m.dest
	for start := m.start; start < m.end; {
		end := min(start-start%blockWords+slideWords, m.end)
		c.prefetchLive(end, min(end+slideWords, m.end))
		dest = c.pack(dest, start, end)
		// The last objects may be incomplete, down to an array's length.
		adjusted = c.adjust(adjusted, dest-card.Words, dest)
		start = c.marks.nextSet(end, m.end)
	}
	c.adjust(adjusted, dest, dest)
	return dest
}

// prefetchLive fetches the live parts of the next stretch to move. The processor
// does that by itself for a solid run, but not for one with gaps.
func (c *compaction) prefetchLive(start, end Addr) {
	const pair = 2 * lineWords
	if start == end || *c.marks.at(blockOf(start)) == math.MaxUint64 {
		return
	}
	var pairs [slideWords / pair]uint32
	var n uint64
	for block := blockOf(start); block < blockOf(end); block++ {
		marks, a := *c.marks.at(block), uint32(block*blockWords)
		for range blockWords / pair {
			pairs[n%uint64(len(pairs))] = a
			n += bit(uint16(marks) != 0)
			marks, a = marks>>pair, a+pair
		}
	}
	mem.Prefetch(c.memory.Base, pairs[:n], lineWords)
}

// pack copies the marked words from start to end to dest, and returns their end.
func (c *compaction) pack(dest, start, end Addr) Addr {
	memory := c.memory
	for start < end {
		if whole := c.marks.nextClear(start, end); whole-start >= blockWords/2 {
			copy(memory.Words(dest, uint64(whole-start)), memory.Words(start, uint64(whole-start)))
			dest, start = dest+whole-start, whole
			continue
		}
		blockEnd := min(start-start%blockWords+blockWords, end)
		marks := *c.marks.at(blockOf(start)) >> (start % blockWords) & (^uint64(0) >> (blockWords - (blockEnd - start)))
		for ; marks != 0; marks &= marks - 1 {
			*memory.Header(dest) = *memory.Header(start + Addr(bits.TrailingZeros64(marks)))
			dest++
		}
		start = blockEnd
	}
	return dest
}

// adjust finishes the objects in their new place that start from a to before
// and end by limit: their references, cards, starts and headers. It returns the
// first object that it left.
func (c *compaction) adjust(a, before, limit Addr) Addr {
	for a < before {
		start := a
		if a = c.gather(a, before, limit); a == start {
			words, first, last := c.memory.Shape(a)
			if a.Plus(words) > limit {
				break
			}
			c.settle(a, words)
			c.gatherAll(*c.memory.Header(a), first, last)
			a = a.Plus(words)
		}
		if c.gathered >= gatherSlots {
			c.redirect()
		}
	}
	return a
}

// gatherAll gathers any number of an object's slots.
func (c *compaction) gatherAll(header object.Header, first, last slot) {
	memory, slots := c.memory, c.slots
	for first < last {
		n := c.gathered
		if !header.IsWide() && first+sieveSlots <= last {
			for refs := sieve(memory, first, 0); refs != 0; refs &= refs - 1 {
				in := first + slot(bits.TrailingZeros64(refs))
				*slots.at(n) = in
				n = c.countMoving(n, memory.Load(in))
			}
			first += sieveSlots
		} else {
			*slots.at(n) = first
			n = c.countMoving(n, memory.Target(header, first))
			first += header.Stride()
		}
		if c.gathered = n; n >= gatherSlots {
			c.redirect()
		}
	}
}

// settle gives an object the header and the start that go with its new place.
func (c *compaction) settle(a Addr, words uint64) {
	header := c.memory.Header(a)
	if *header = header.Unpinned(); !c.isYoung(a) {
		c.starts.Record(a, words)
	} else if !c.keepYoung {
		*header = header.Newborn()
	}
}

// gather is the fast path of adjust, for unpinned small structs, short arrays and
// weak objects in tenured that are sure to end by limit. It makes no call, and stops
// at any other object or after gatherWords. It rewrites the starts of the prefix too,
// which is harmless as long as adjust finishes each card that it begins.
func (c *compaction) gather(a, before, limit Addr) Addr {
	memory, starts, slots, n := c.memory, c.starts, c.slots, c.gathered
	if c.isYoung(a) {
		return a
	}
objects:
	for before = min(before, limit-card.Words, a+gatherWords); a < before; {
		header := *memory.Header(a)
		_, first, last := header.SmallShape(a)
		words := header.UnpinnedWords()
		switch {
		case words-1 < object.MaxSmallWords:
		case header.IsUnvisitedArray():
			if words = header.ArrayWords(uint64(*memory.Length(a))); words > card.Words {
				break objects
			}
			if !header.IsTracedArray() {
				starts.Append(a)
				a = a.Plus(words)
				continue
			}
			_, first, last = header.ArrayShape(a, uint64(*memory.Length(a)))
		case words == 0 && header.IsWeak():
			words, first, last = header.WeakShape(a)
		default:
			break objects
		}
		starts.Append(a)
		if a = a.Plus(words); header.IsWide() {
			for ; first < last; first += 2 {
				*slots.at(n) = first
				target := memory.LoadWide(first)
				n += c.moves(target) & bit(target.IsRef())
			}
		}
		for ; first < last; first++ {
			*slots.at(n) = first
			n = c.countMoving(n, memory.Load(first))
		}
	}
	c.gathered = n
	return a
}

// moves returns 1 if target is an object outside the prefix, and otherwise 0.
func (c *compaction) moves(target Addr) uint64 { return c.countMoving(0, target) }

func (c *compaction) countMoving(n uint64, target Addr) uint64 {
	return countBelow(n, uint64(c.prefixEnd-1), uint64(target))
}

// redirect gives the gathered slots their objects' new addresses. As a loop of
// its own it is short enough for many misses in the tables to overlap.
func (c *compaction) redirect() {
	memory, marks, ranks, tenured := c.memory, c.marks, c.ranks, c.tenured.bottom
	slots := c.slots.slice(0, c.gathered)
	c.gathered = 0
	if c.spills {
		for _, in := range slots {
			c.store(in, c.destination(memory.Load(in)))
		}
		return
	}
	for _, in := range slots {
		target := memory.Load(in)
		memory.Store(in, tenured+Addr(*ranks.at(blockOf(target))+marks.countBefore(target)))
	}
}
