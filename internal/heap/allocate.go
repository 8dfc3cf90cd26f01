package heap

import (
	"sync/atomic"

	"github.com/serialgc/serialgc/internal/object"
)

const (
	// zeroStep is how far a buffer is zeroed ahead of the allocation pointer: 8 KB,
	// which is still in the cache when the objects are written. Each step is also a
	// safepoint, so an allocating mutator stops within that much work.
	zeroStep = 1024
	// buffersPerEden and minBufferWords size buffers as the JVM does, so that half
	// a buffer left over in each mutator is 1 % of eden.
	buffersPerEden = 50
	minBufferWords = 256
	// In a crowd, a mutator's buffers start at this size and double. Most of a crowd only waits,
	// and each collection that their unused room brings on must visit them all.
	firstCrowdWords = 8
	// A mutator gives up its buffer only for less than this fraction of a new one.
	wasteFraction = 64
	// A buffer in tenured is walked when it retires, so it must fit in the cache: 256 KB.
	directBufferWords = 32 << 10
)

// A buffer is a block of the heap that one mutator allocates from without the
// mutex. It is in eden, unless the policy allocates in tenured or Reserve could find
// room only there.
type buffer struct {
	start, end Addr
	everSet    bool
	// lastWords is the size of the mutator's latest buffer.
	lastWords uint64
	// zeroed is the end of the part that is ready for objects. Stats reads it.
	zeroed uint64
	// limit is the mutator's Limit whenever it is enabled.
	limit Addr
	// hiddenLimit is what limit would be if the mutator kept no trail. It is 0 if it keeps none.
	hiddenLimit Addr
	// addedCleaner means that an object has been given one since the last slow allocation, and
	// gaveUpAt is how many had been queued when a wait for them was last in vain.
	addedCleaner bool
	gaveUpAt     int64
}

// Allocate is the slow path of allocation. It returns a zeroed object with its
// header, and with its length if it is an array.
func (m *Mutator) Allocate(header object.Header, words uint64, length uint32) Addr {
	if a := m.allocateHidden(header, words, length); a != 0 {
		return a
	}
	a, buffered := m.findSampled(words, false)
	if buffered {
		m.Top = a.Plus(words)
	} else {
		clear(m.Words(a, words))
	}
	m.initialise(a, header, length)
	m.Reserved = 0
	m.deliverEvents()
	return a
}

func (m *Mutator) initialise(a Addr, header object.Header, length uint32) {
	*m.Header(a) = header
	if length != 0 {
		*m.Length(a) = length
	}
}

// Reserve is the slow path of making the next words allocatable without it.
func (m *Mutator) Reserve(words uint64) {
	if m.Top.Plus(words) >= m.buffer.hiddenLimit {
		m.findSampled(words, true)
	}
	m.Reserved = m.Top.Plus(words)
	m.deliverEvents()
}

// findSampled returns room for words: either zeroed, at the top of the buffer, or
// unzeroed and apart from it. It may collect, and throws if there is no room.
func (m *Mutator) findSampled(words uint64, mustBuffer bool) (a Addr, buffered bool) {
	if m.trail != nil {
		m.showLimit()
		defer m.hideLimit()
	}
	a, buffered = m.findRoom(words, mustBuffer)
	if m.Heap.sites != nil && (!buffered || m.sampler.base.Plus(m.sampler.until) < m.Limit) {
		m.sample(a, words, buffered, mustBuffer)
	}
	m.buffer.limit = m.Limit
	return a, buffered
}

func (m *Mutator) findRoom(words uint64, mustBuffer bool) (a Addr, buffered bool) {
	m.showRoots()
	m.Poll()
	if m.buffer.addedCleaner {
		m.throttle()
	}
	step := Addr(zeroStep)
	if m.Heap.collectsALot() {
		m.collectALot()
		step = 0
	}
	if m.Top.Plus(words) > m.buffer.end {
		if a = m.findShared(words, mustBuffer); a < m.buffer.start || a >= m.buffer.end {
			return a, false
		}
	}
	zeroed := Addr(m.buffer.zeroed)
	if m.Limit = min(max(zeroed+step, m.Top.Plus(words)), m.buffer.end); m.Limit > zeroed {
		// In the other order, the atomic store would wait for all the zeros to land.
		atomic.StoreUint64(&m.buffer.zeroed, uint64(m.Limit))
		clear(m.Words(zeroed, uint64(m.Limit-zeroed)))
	}
	return m.Top, true
}

// A request is for room in the spaces.
type request struct {
	words uint64
	// mustBuffer means that the room has to be in a buffer, and rebuffer that it begins a new one if it can.
	mustBuffer, rebuffer, pretenured bool
	bufferWords                      uint64
}

// findShared takes room from the spaces, as a new buffer if it can.
func (m *Mutator) findShared(words uint64, mustBuffer bool) (a Addr) {
	h, bytes := m.Heap, bytesIn(words)
	var r request
	place := func() Addr { return h.place(words, r.pretenured, h.sizing.usesTenured(words)) }
	m.obtain(bytes, func() bool {
		h.considerHugePages()
		h.warmAhead()
		if r = m.prepare(words, mustBuffer); !h.isCrowdedOut(bytes) {
			a = place()
		}
		return m.settle(a, r)
	}, func() bool {
		if h.isCrowdedOut(bytes) {
			if !h.collectToFit(bytes) {
				return false
			}
			a = place()
		}
		if a == 0 {
			a = h.collectFor(words, r.pretenured)
		}
		return m.settle(a, r)
	})
	return a
}

// prepare decides where words are to go, and gives up the buffer if they are to begin another.
func (m *Mutator) prepare(words uint64, mustBuffer bool) request {
	h := m.Heap
	r := request{words: words, mustBuffer: mustBuffer, bufferWords: m.bufferWords()}
	spent := uint64(m.buffer.end-m.Top) <= r.bufferWords/wasteFraction
	// As on the JVM, an object that begins the next buffer is not pretenured. A
	// mutator's first is no such case: a JVM enters main with a buffer in hand.
	beginsNext := m.buffer.everSet && spent && words <= h.eden.free()
	r.pretenured = !mustBuffer && !beginsNext && h.policy.Pretenures(bytesIn(words))
	// A buffer at the top of its space gives its rest back, so a lone mutator wastes nothing.
	cheapToRetire := spent || m.buffer.end == h.eden.top || m.buffer.end == h.tenured.top
	if r.rebuffer = mustBuffer || cheapToRetire && !r.pretenured; r.rebuffer {
		h.retire(m)
	}
	return r
}

// settle turns the room at a into a buffer or a lone object. It is false if none was found.
func (m *Mutator) settle(a Addr, r request) bool {
	h := m.Heap
	switch inEden := h.isYoung(a); {
	case a == 0:
		return false
	case inEden && r.rebuffer:
		h.eden.top = min(h.eden.top.Plus(h.withinLimit(r.bufferWords)), h.eden.end)
		m.setBuffer(a, h.eden.top)
	case !inEden && r.rebuffer && h.tenured.top <= h.directEnd:
		h.tenured.top = min(h.tenured.top.Plus(h.withinLimit(r.bufferWords)), h.directEnd)
		m.setBuffer(a, h.tenured.top)
	case r.mustBuffer:
		m.setBuffer(a, a.Plus(r.words))
	case !inEden:
		h.starts.Record(a, r.words)
	}
	return true
}

// place takes words from the part of tenured that is open to all objects, or else from
// eden, or else from the rest of tenured's committed part.
func (h *Heap) place(words uint64, skipEden, mayUseTenured bool) Addr {
	switch {
	case h.tenured.top.Plus(words) <= h.directEnd:
		return h.tenured.take(words)
	case !skipEden && words <= h.eden.free():
		return h.eden.take(words)
	case mayUseTenured:
		return h.tenured.take(words)
	}
	return 0
}

// bufferWords returns the size of a new buffer. Only those who have one count as sharing the
// room, so mutators that are idle or waiting cost the others nothing after a collection.
func (m *Mutator) bufferWords() uint64 {
	h, sharers := m.Heap, m.Heap.buffers
	if m.buffer.start == m.buffer.end {
		sharers++
	}
	room := wordsIn(h.eden.capacity())
	if h.tenured.top < h.directEnd {
		room = min(uint64(h.directEnd-h.tenured.top)*buffersPerEden/4, directBufferWords*buffersPerEden)
	}
	words := max(room/buffersPerEden/sharers, minBufferWords)
	if sharers > uint64(keptMutators) {
		return min(words, max(2*m.buffer.lastWords, firstCrowdWords))
	}
	return words
}

func (m *Mutator) setBuffer(start, end Addr) {
	if start != end {
		m.Heap.buffers++
		m.buffer.lastWords = uint64(end - start)
	}
	m.buffer.start, m.buffer.end, m.buffer.everSet = start, end, true
	m.buffer.zeroed, m.buffer.hiddenLimit = uint64(start), 0
	m.Top, m.Limit, m.Reserved, m.buffer.limit, m.sampler.base = start, 0, 0, 0, start
}

// retire takes a mutator's buffer away, and leaves it a gapless run of objects.
// The caller holds the mutex, and is m or has stopped it.
func (h *Heap) retire(m *Mutator) {
	if h.sites != nil {
		h.settlePicks(m)
	}
	start, end := m.buffer.start, m.buffer.end
	if start == end {
		return
	}
	home := &h.eden
	if !h.isYoung(start) {
		home = &h.tenured
	}
	if home.top == end {
		home.top, end = m.Top, m.Top
	} else if m.Top < end {
		*h.memory.Header(m.Top) = object.Filler(uint64(end - m.Top))
	}
	if home == &h.tenured {
		h.recordStarts(start, end)
	}
	m.setBuffer(0, 0)
	h.buffers--
}

// recordStarts enters a run of objects in the starts table.
func (h *Heap) recordStarts(a, end Addr) {
	memory, starts := h.memory, h.starts
	for a < end {
		words := memory.Header(a).SmallWords()
		if words == 0 {
			words, _, _ = memory.Shape(a)
		}
		starts.Record(a, words)
		a = a.Plus(words)
	}
}

func (h *Heap) retireBuffers() {
	for m := range h.mutators.all {
		h.retire(m)
	}
}
