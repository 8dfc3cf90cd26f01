//go:build race

package heap

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/serialgc/serialgc/internal/object"
)

// A shadow lets the race detector, which watches only Go's memory, see objects. Each
// byte of an object has a stand-in in Go's heap, and an access to the one is announced
// as an access to the other. The stand-ins stay zero.
//
// The shadow's own synchronisation is hidden from the detector, which would otherwise
// take it for an order between the program's accesses.
type shadow struct {
	// Each generation has a tree of shadowNodes, whose leaves are shadowPages. All are
	// made when first needed, and Go clears the history of memory that it allocates.
	young, tenured unsafe.Pointer
	mu             hiddenMutex
	// Only the addresses of these matter. Every atomic store releases published, and
	// forgotten holds what had been published at the last collection.
	published, forgotten byte
}

// Three levels of nodes above the pages cover the 35 bits of the largest heap. Both are
// small because the stress modes drop them at every allocation.
const (
	shadowPageBits = 12
	shadowNodeBits = 8
	shadowLevels   = 3
)

type (
	shadowNode [1 << shadowNodeBits]unsafe.Pointer
	shadowPage [1 << shadowPageBits]byte
)

type hiddenMutex struct{ mu sync.Mutex }

func (x *hiddenMutex) lock()   { runtime.RaceDisable(); x.mu.Lock(); runtime.RaceEnable() }
func (x *hiddenMutex) unlock() { runtime.RaceDisable(); x.mu.Unlock(); runtime.RaceEnable() }

// standIn returns the stand-ins of the bytes from p to the end of its page. Every access
// comes here, and checkptr would look up each link in Go's heap.
//
//go:norace
//go:nocheckptr
func (m *Mutator) standIn(p unsafe.Pointer) []byte {
	s, offset := &m.Heap.shadow, uint64(uintptr(p)-uintptr(m.Base))
	link := &s.tenured
	if Addr(offset/object.WordSize) >= m.Boundary {
		link = &s.young
	}
	for level := shadowLevels - 1; level >= 0; level-- {
		if *link == nil {
			s.attach(link, unsafe.Pointer(new(shadowNode)))
		}
		link = &(*shadowNode)(*link)[offset>>(shadowPageBits+level*shadowNodeBits)%(1<<shadowNodeBits)]
	}
	if *link == nil {
		s.attach(link, unsafe.Pointer(new(shadowPage)))
	}
	return (*shadowPage)(*link)[offset%(1<<shadowPageBits):]
}

// attach sets a link, unless another mutator just has. Readers need no lock: a link
// changes once between collections, and to memory that is still all zero.
//
//go:norace
func (s *shadow) attach(link *unsafe.Pointer, to unsafe.Pointer) {
	s.mu.lock()
	if *link == nil {
		*link = to
	}
	s.mu.unlock()
}

// forgetYoung is called by each collection, since the young addresses get new owners.
// A slot's stand-in carries the order that an atomic store gives to later loads, so
// that order passes to the whole heap.
//
//go:norace
func (s *shadow) forgetYoung() {
	s.young = nil
	runtime.RaceAcquire(unsafe.Pointer(&s.published))
	runtime.RaceReleaseMerge(unsafe.Pointer(&s.forgotten))
}

// forgetAll is forgetYoung for a full collection.
//
//go:norace
func (s *shadow) forgetAll() {
	s.tenured = nil
	s.forgetYoung()
}

// RaceRead tells the race detector that size bytes of an object are read at p.
func (m *Mutator) RaceRead(p unsafe.Pointer, size uintptr) {
	m.announce(runtime.RaceReadRange, p, size)
}

// RaceWrite tells the race detector that size bytes of an object are written at p.
func (m *Mutator) RaceWrite(p unsafe.Pointer, size uintptr) {
	m.announce(runtime.RaceWriteRange, p, size)
}

// announce and its callers must not be go:norace, or a report would lack the program's line.
func (m *Mutator) announce(access func(unsafe.Pointer, int), p unsafe.Pointer, size uintptr) {
	for done := uintptr(0); done < size; {
		page := m.standIn(unsafe.Add(p, done))
		n := min(uintptr(len(page)), size-done)
		access(unsafe.Pointer(&page[0]), int(n))
		done += n
	}
}

// lockSlot returns a slot's stand-in. An atomic operation is done on both under the
// lock, so that the detector sees each load follow the very store that it read.
func (m *Mutator) lockSlot(slot *uint32) *uint32 {
	standIn := (*uint32)(unsafe.Pointer(&m.standIn(unsafe.Pointer(slot))[0]))
	m.Heap.shadow.mu.lock()
	return standIn
}

// RaceLoad is atomic.LoadUint32 for a slot, in sight of the detector.
func (m *Mutator) RaceLoad(slot *uint32) uint32 {
	s := &m.Heap.shadow
	runtime.RaceAcquire(unsafe.Pointer(&s.forgotten))
	atomic.LoadUint32(m.lockSlot(slot))
	defer s.mu.unlock()
	return atomic.LoadUint32(slot)
}

// RaceStore is atomic.StoreUint32 for a slot, in sight of the detector.
func (m *Mutator) RaceStore(slot *uint32, v uint32) {
	s := &m.Heap.shadow
	runtime.RaceReleaseMerge(unsafe.Pointer(&s.published))
	atomic.StoreUint32(m.lockSlot(slot), 0)
	defer s.mu.unlock()
	atomic.StoreUint32(slot, v)
}

// RaceCompareAndSwap is atomic.CompareAndSwapUint32 for a slot, in sight of the detector.
func (m *Mutator) RaceCompareAndSwap(slot *uint32, old, v uint32) bool {
	s := &m.Heap.shadow
	runtime.RaceAcquire(unsafe.Pointer(&s.forgotten))
	standIn := m.lockSlot(slot)
	defer s.mu.unlock()
	if !atomic.CompareAndSwapUint32(slot, old, v) {
		return atomic.CompareAndSwapUint32(standIn, 1, 0) // fails too, and so publishes nothing
	}
	atomic.CompareAndSwapUint32(standIn, 0, 0)
	runtime.RaceReleaseMerge(unsafe.Pointer(&s.published))
	return true
}
