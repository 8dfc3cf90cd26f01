package serialgc

import (
	"unsafe"

	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// store puts a reference in a slot of the object at holder. It is the write
// barrier: only a store from old to young, or in a shared base, dirties a card.
func store(m *Mutator, holder heap.Addr, slot unsafe.Pointer, r ref, remember func(*Mutator, unsafe.Pointer, heap.Addr)) {
	if raceDetector {
		m.core.RaceWrite(slot, object.SlotSize)
	}
	*(*uint32)(slot) = uint32(m.addrOrNil(r))
	if holder < m.core.Boundary {
		remember(m, slot, r.addr)
	}
}

func remember(m *Mutator, slot unsafe.Pointer, target heap.Addr) {
	if m.isYoung(target) || m.inBase(slot) {
		m.core.Cards.Dirty(heap.Addr(m.offsetOf(slot) / object.WordSize))
	}
}

func (m *Mutator) inBase(p unsafe.Pointer) bool { return uintptr(p) < m.core.BaseEnd }

// isYoung takes an address, or the bits of any Value.
func (m *Mutator) isYoung(a heap.Addr) bool { return a >= m.core.Boundary && a < constZero }

// offsetOf returns how many bytes into the heap p points.
func (m *Mutator) offsetOf(p unsafe.Pointer) uintptr { return uintptr(p) - uintptr(m.core.Base) }

// rememberCopy is the write barrier for slots that were copied to an old array. It
// takes a card at a time, and skips one whose slots came from clean cards, since
// those hold no young reference.
func rememberCopy[E any](m *Mutator, target, source []byte) {
	const cardSize = card.Words * object.WordSize
	for start, end := 0, 0; start < len(target); start = end {
		end = min(len(target), start+cardSize-int(m.offsetOf(unsafe.Pointer(&target[start]))%cardSize))
		if slot := unsafe.Pointer(&target[start]); m.inBase(slot) {
			remember(m, slot, 0)
			continue
		}
		if !m.mayBeYoung(unsafe.Pointer(&source[start])) && !m.mayBeYoung(unsafe.Pointer(&source[end-1])) {
			continue
		}
		for i := start; i < end; i += int(storedSize[E]()) {
			slot := unsafe.Pointer(&target[i])
			if e := loadElement[E](m, slot); m.isYoung(refIn(&e).addr) {
				remember(m, slot, refIn(&e).addr)
				break
			}
		}
	}
}

// mayBeYoung is false only if no slot on the card of p holds a young reference.
func (m *Mutator) mayBeYoung(p unsafe.Pointer) bool {
	a := heap.Addr(m.offsetOf(p) / object.WordSize)
	return a >= m.core.Boundary || m.core.Cards.IsDirty(a)
}
