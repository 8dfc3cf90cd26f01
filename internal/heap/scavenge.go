package heap

import (
	"math/bits"
	"unsafe"

	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/mem"
	"github.com/serialgc/serialgc/internal/object"
)

// A young collection copies what is reachable in eden and from into to, or into
// tenured. Its work list is a stack of slots that still point at the old place.
//
// Tracing waits on memory, so slots leave the stack in batches, and the objects
// of one batch are prefetched while those of the one before are copied. Taking
// the newest slots first keeps close to the order of allocation, so each cache
// line is fetched once, and parents end up near their children.
//
// The stack is bounded. An object whose slots do not fit is copied all the same,
// and its space is scanned from there on afterwards, as in Cheney's algorithm.
//
// An object that fits in neither space is pinned where it is. The trace goes on
// to its end, so that every reference is to the one true copy, and a full
// collection follows.

const (
	// batchSize is about the number of cache misses that a core keeps in flight.
	batchSize = 32
	// Up to narrowDepth the graph is a chain, with no misses to overlap, and work
	// is taken straight from the stack.
	narrowDepth = 4
	// scanWords is how much of a space is scanned before the stack is looked at.
	scanWords = 256
	// Scanning stops to copy at drainDepth, while the slots are still in the cache.
	drainDepth = 1024
	// An object of over largeWords is scanned piece by piece, so that no object
	// puts more than maxPush slots on the stack.
	largeWords = 128
	maxPush    = 2 * largeWords
	// Copying reads a whole object, and a cache line that was not prefetched costs
	// as much as twenty that were prefetched in vain.
	lineWords = 8
	copyAhead = lineWords - 1
	// runsAhead is the number of runs of dirty cards that are prefetched together.
	runsAhead = 8
)

type scavenger struct {
	*Heap
	stack table[slot]
	// An object's slots fit on the stack while depth is at most roomyDepth.
	depth, roomyDepth uint64
	threshold         uint64
	// ages counts the words in to from age 2 on. The rest of to is of age 1.
	ages [object.MaxAge + 1]uint64
	// Objects from these addresses on may have slots that were never pushed.
	unscannedTo, unscannedTenured Addr
	unscannedPinned               bool
	// tenuredFull means that tenured has failed to grow, and will again.
	tenuredFull, failed bool
	// Unless failEvery is 0, all objects take the slow path, which counts them and
	// pins one in so many.
	failEvery, counted int
	weak               weakObjects
	// left counts the slots that update has passed over.
	left uint64
	// mixed counts down the batches that go straight to the loop for all shapes.
	mixed int
	// A narrow slot is young if it is above lastOld. A wide one may hold a number, so it
	// must also be within youngWords of the boundary.
	lastOld, youngWords uint64
}

// scavenge evacuates eden and from, and fills in h.scavenged. If it
// fails, live objects are in all four spaces, and some headers are pinned.
func (h *Heap) scavenge() (ok bool) {
	h.scavenged.dirtyCards, h.scavenged.cardRuns = 0, 0
	s := scavenger{
		Heap: h, stack: table[slot]{h.work}, roomyDepth: h.workBytes/8 - maxPush,
		threshold: uint64(h.sizing.threshold()), failEvery: h.plannedFailures(),
		lastOld: uint64(h.boundary - 1), youngWords: uint64(addressLimit - h.boundary),
	}
	s.scanDirtyCards()
	h.visitRoots(func(a Addr) Addr {
		if s.depth >= drainDepth {
			s.drain()
		}
		if h.isYoung(a) {
			return s.evacuate(a)
		}
		return a
	})
	s.finish()
	s.weak.clearDead(h.memory, s.survivor, true)
	h.moveAttachments(sweep{survivor: s.survivor, youngOnly: true})
	ages := &h.scavenged.ages
	ages[1] = h.to.used()
	for age := 2; age < len(ages); age++ {
		ages[age] = bytesIn(s.ages[age])
		ages[1] -= ages[age]
	}
	return !s.failed
}

// scanDirtyCards cleans the dirty cards and pushes their young references.
func (s *scavenger) scanDirtyCards() {
	top := s.tenured.top
	// Promotion will append to the last card and may dirty it, so that one is
	// cleaned before anything is copied.
	whole := top - top%card.Words
	s.scanCards(whole, Addr(alignUp(uint64(top), card.Words)), top)
	s.scanCards(s.tenured.bottom, whole, top)
	s.takeBaseCards(func(first, start, end Addr) {
		s.scavenged.cardRuns++
		s.scavenged.dirtyCards += int64(end-start) / card.Words
		s.scan(first, start, end)
	})
}

func (s *scavenger) scanCards(next, end, top Addr) {
	var buffer [runsAhead]card.Run
	var firsts [runsAhead]Addr
	var lines [runsAhead][card.Words/(2*lineWords) + 1]uint32
	for next < end {
		var runs []card.Run
		runs, next = s.cards.TakeDirty(buffer[:0], next, end)
		for i, run := range runs {
			if firsts[i] = run.Start; run.Start > s.tenured.bottom {
				firsts[i] = s.starts.Before(run.Start)
			}
			lines[i][0] = uint32(firsts[i])
			for line := range len(lines[i]) - 1 {
				lines[i][line+1] = uint32(run.Start) + uint32(line*2*lineWords)
			}
		}
		mem.Prefetch(s.memory.Base, unsafe.Slice(&lines[0][0], len(runs)*len(lines[0])), lineWords)
		s.scavenged.cardRuns += int64(len(runs))
		for i, run := range runs {
			s.scavenged.dirtyCards += int64(run.End-run.Start) / card.Words
			s.scan(firsts[i], run.Start, min(run.End, top))
		}
	}
}

// scan pushes the slots from start to end that point into eden or from. The
// first object that reaches into the range is at a.
func (s *scavenger) scan(a, start, end Addr) {
	for ; start < end; start += scanWords {
		if s.depth >= drainDepth {
			s.drain()
		}
		a = s.scanPiece(a, start, min(start+scanWords, end))
	}
}

// scanPiece is scan for a range whose slots are sure to fit on the stack. It
// returns the first object that reaches past end.
func (s *scavenger) scanPiece(a, start, end Addr) Addr {
	memory, stack, depth := s.memory, s.stack, s.depth
	young, to, toWords := s.boundary, s.to.bottom, s.to.end-s.to.bottom
	for a < end {
		header := *memory.Header(a)
		words, first, last := header.SmallShape(a)
		if words == 0 {
			if words, first, last = memory.Shape(a); header.IsWeak() && a-to < toWords {
				last = first // push has dealt with its slots
			}
		}
		first, last = max(first, start.Slot()), min(last, end.Slot())
		for ; header.IsWide() && first < last; first += 2 {
			target := memory.LoadWide(first)
			*stack.at(depth) = first
			depth += bit(uint64(target-young) < s.youngWords) & bit(target-to >= toWords)
		}
		if first+sieveSlots <= last {
			first, depth = s.pushYoung(first, last, depth)
		}
		for ; first < last; first++ {
			target := memory.Load(first)
			*stack.at(depth) = first
			depth += bit(target >= young) & bit(target-to >= toWords)
		}
		if a.Plus(words) > end {
			break
		}
		a = a.Plus(words)
	}
	s.depth = depth
	return a
}

// pushYoung is scanPiece for a long run of narrow slots. It returns the first slot of
// the short rest, and the stack's depth.
func (s *scavenger) pushYoung(first, last slot, depth uint64) (slot, uint64) {
	for ; first+sieveSlots <= last; first += sieveSlots {
		for young := sieve(s.memory, first, s.lastOld); young != 0; young &= young - 1 {
			in := first + slot(bits.TrailingZeros64(young))
			*s.stack.at(depth) = in
			depth += bit(s.memory.Load(in)-s.to.bottom >= s.to.end-s.to.bottom)
		}
	}
	return first, depth
}

// finish works until nothing is left to scan. Each scan starts on an empty
// stack, so no slot is ever on it twice.
func (s *scavenger) finish() {
	rescan := func(from *Addr, top Addr) {
		start := *from
		*from = 0
		s.scan(start, start, top)
	}
	for {
		s.drain()
		switch n := len(s.large); {
		case n > 0:
			a := Addr(s.large[n-1])
			s.large = s.large[:n-1]
			s.scanObject(a)
		case s.unscannedTo != 0:
			rescan(&s.unscannedTo, s.to.top)
		case s.unscannedTenured != 0:
			rescan(&s.unscannedTenured, s.tenured.top)
		case s.weak.ready != 0:
			s.updateWeak(s.weak.takeReady(s.memory))
		case s.failed && s.weak.discoveredCount > 0:
			// The full collection that follows will decide about these.
			s.weak.keepAll(s.memory)
		case s.unscannedPinned:
			s.unscannedPinned = false
			s.scanPinned(s.eden)
			s.scanPinned(s.from)
		default:
			return
		}
	}
}

// updateWeak treats the slots of a weak object in to as any others.
func (s *scavenger) updateWeak(a Addr) {
	weak := s.memory.Weak(a)
	update := func(target Addr) Addr {
		if target.IsRef() && s.isYoung(target) && !s.to.contains(target) {
			return s.evacuate(target)
		}
		return target
	}
	weak.Key = uint32(update(Addr(weak.Key)))
	if s.memory.Header(a).IsWide() {
		weak.Value = uint64(update(Addr(weak.Value)))
	}
}

// survivor returns where an object lives now, or nil if the trace has not met it.
func (s *scavenger) survivor(a Addr) Addr {
	if !s.isYoung(a) || s.to.contains(a) {
		return a
	}
	switch header := *s.memory.Header(a); {
	case header.Copied():
		return header.Forwardee()
	case header.Visited():
		return a
	}
	return 0
}

func (s *scavenger) scanObject(a Addr) {
	_, _, last := s.memory.Shape(a)
	s.scan(a, a, (last + 1).Addr())
}

func (s *scavenger) scanPinned(in space) {
	for a := in.bottom; a < in.top; {
		body := a
		if header := *s.memory.Header(a); header.Copied() {
			body = header.Forwardee()
		} else if header.Visited() {
			s.drain()
			s.scanObject(a)
		}
		words, _, _ := s.memory.Shape(body)
		a = a.Plus(words)
	}
}

// evacuate returns where the young object at old lives from now on, and sees to
// it that its slots are updated in turn.
func (s *scavenger) evacuate(old Addr) Addr {
	header := s.weak.wake(s.memory, old)
	if header.Copied() {
		return header.Forwardee()
	}
	if header.Visited() {
		return old
	}
	words, _, _ := s.memory.Shape(old)
	*s.evacuated.at(grainOf(old)) += uint32(words)
	var a Addr
	switch s.counted++; {
	case s.failEvery != 0 && s.counted%s.failEvery == 0:
	case header.Age() < s.threshold && words <= s.to.free():
		a, header = s.to.take(words), header.Older()
		s.ages[header.Age()] += words
	default:
		a = s.promote(words)
	}
	if a == 0 {
		s.failed = true
		*s.memory.Header(old) = header.Pinned()
		s.push(old)
		return old
	}
	copy(s.memory.Words(a, words), s.memory.Words(old, words))
	*s.memory.Header(a), *s.memory.Header(old) = header, object.ForwardingTo(a)
	s.push(a)
	return a
}

// promote takes room in tenured, growing it if need be, or returns nil.
func (s *scavenger) promote(words uint64) Addr {
	if words > s.tenured.free() && !s.tenuredFull {
		before := s.tenured.end
		s.sizing.growTenured(words)
		s.tenuredFull = s.tenured.end == before
	}
	a := s.tenured.take(words)
	if a != 0 {
		s.starts.Record(a, words)
	}
	return a
}

// push arranges for the slots of a newly evacuated object to be updated.
func (s *scavenger) push(a Addr) {
	words, first, last := s.memory.Shape(a)
	switch {
	case first == last:
	case s.memory.Header(a).IsWeak() && s.to.contains(a):
		// Only an ephemeron needs to know now whether a young key lives, which costs a cache miss.
		if key, hasValue := Addr(s.memory.Weak(a).Key), s.memory.Header(a).IsWide(); hasValue || s.isYoung(key) {
			s.weak.discover(s.Heap, a, s.failed || hasValue && s.survivor(key) != 0)
		}
	case words > largeWords:
		s.large = append(s.large, uint32(a))
	case s.depth <= s.roomyDepth:
		s.scanPiece(a, a, a.Plus(words))
	case !s.isYoung(a):
		if s.unscannedTenured == 0 {
			s.unscannedTenured = a
		}
	case s.to.contains(a):
		if s.unscannedTo == 0 {
			s.unscannedTo = a
		}
	default:
		s.unscannedPinned = true
	}
}
