package heap

import (
	"math"
	"math/rand/v2"
	"runtime"
)

// Sampling picks bytes of the allocation stream at exponentially distributed
// distances, and follows the objects that hold them. It lowers the mutator's limit
// to the next such byte, so the fast paths know nothing of it.

// maxFrames bounds a call stack, and with it the cost of a sample.
const maxFrames = 32

// A Tally estimates a number of objects and their size from samples.
type Tally struct{ Objects, Bytes float64 }

func (t *Tally) add(other Tally) { t.Objects, t.Bytes = t.Objects+other.Objects, t.Bytes+other.Bytes }

// A Site is a call stack that allocates, with what has become of its objects.
type Site struct {
	Stack                     [maxFrames]uintptr
	Allocated, Live, Promoted Tally
}

// A sample is attached to a picked object.
type sample struct {
	site     *Site
	weight   Tally
	promoted bool
}

// A pick is a sampled word whose object may not have been made yet.
type pick struct {
	// The words from start on are objects, if they are in use.
	start, word Addr
	buffered    bool
	stack       [maxFrames]uintptr
}

// A sampler is a mutator's place in the sampling.
type sampler struct {
	// until is the words from the address base, in the buffer, to the next pick.
	until uint64
	base  Addr
	picks []pick
}

func (h *Heap) nextPick() uint64 {
	return uint64(rand.ExpFloat64() * float64(wordsIn(h.policy.Flags.AllocationSampleInterval)))
}

// sample accounts for the room that findSampled is about to return. A reservation may
// come to hold many objects, so it gets every pick that falls in it.
func (m *Mutator) sample(a Addr, words uint64, buffered, reserved bool) {
	s := &m.sampler
	s.until, s.base = s.until-uint64(m.Top-s.base), m.Top
	for s.until < words {
		s.picks = append(s.picks, pick{start: a, word: a.Plus(s.until), buffered: buffered})
		// Passing over a frame costs less than recording it. These are Callers, sample,
		// findSampled and its caller in this package.
		runtime.Callers(4, s.picks[len(s.picks)-1].stack[:])
		if s.until++; !reserved {
			s.until = words
		}
		s.until += m.Heap.nextPick()
	}
	if !buffered {
		s.until -= words
	}
	m.Limit = min(m.Limit, m.Top.Plus(s.until))
}

// settlePicks attaches a sample to each picked object, before m's buffer goes.
// The caller holds the mutex.
func (h *Heap) settlePicks(m *Mutator) {
	s := &m.sampler
	// The distance may span reserved room that was never used. The distribution has
	// no memory, so a new one is as good.
	s.until, s.base = h.nextPick(), m.Top
	var settled Addr // the end of the last picked object in the buffer
	for _, p := range s.picks {
		a := p.start
		if p.buffered {
			if p.word >= m.Top || p.word < settled {
				continue // it was reserved and never used, or its object has a sample
			}
			a = max(a, settled)
		}
		words, _, _ := h.memory.Shape(a)
		for a.Plus(words) <= p.word {
			a = a.Plus(words)
			words, _, _ = h.memory.Shape(a)
		}
		if p.buffered {
			settled = a.Plus(words)
		}
		site := h.sites[p.stack]
		if site == nil {
			site = &Site{Stack: p.stack}
			h.sites[p.stack] = site
		}
		// An object stands for the inverse of its chance of being picked.
		size := float64(bytesIn(words))
		objects := -1 / math.Expm1(-size/float64(h.policy.Flags.AllocationSampleInterval))
		picked := &sample{site: site, weight: Tally{objects, objects * size}, promoted: !h.isYoung(a)}
		site.Allocated.add(picked.weight)
		if picked.promoted {
			site.Promoted.add(picked.weight)
		}
		h.attached.samples.add(h, a, picked)
	}
	s.picks = s.picks[:0]
}

// notePlace counts an object the first time that it is found in tenured.
func (s *sample) notePlace(tenured bool) {
	if tenured && !s.promoted {
		s.promoted = true
		s.site.Promoted.add(s.weight)
	}
}

// Sites returns what has been sampled so far. It traces the heap for what is live.
func (in Inspection) Sites() (sites []Site) {
	for _, site := range in.h.sites {
		site.Live = Tally{}
	}
	isLive := in.Trace(func(Edge) bool { return true })
	for a := range in.h.attached.samples.all {
		if isLive(a.holder) {
			a.item.site.Live.add(a.item.weight)
		}
	}
	for _, site := range in.h.sites {
		sites = append(sites, *site)
	}
	return sites
}
