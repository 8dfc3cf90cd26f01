package heap

import (
	"unsafe"

	"github.com/serialgc/serialgc/internal/object"
)

// A Parcel is a graph of objects outside any heap. It never changes once packed.
//
// Invariant: from parcelRoot on, words is a gapless run of objects of age 0, whose
// references are indexes into words. So a copy that is moved as a whole refers only
// to itself, and needs no write barrier in either generation.
type Parcel struct {
	words   []object.Header
	handles []attachment[any]
	// types are the run-time types in use, by the IDs that the headers hold.
	types map[object.TypeID]*object.Type
}

// parcelRoot is where a parcel's first object lies, since 0 is nil.
const parcelRoot Addr = 1

// Size returns the bytes of the objects.
func (p Parcel) Size() int { return max(len(p.words)-int(parcelRoot), 0) * object.WordSize }

// memory is good until words next grows.
func (p *Parcel) memory() object.Memory {
	return object.Memory{Base: unsafe.Pointer(unsafe.SliceData(p.words))}
}

// Unpack copies p into room that has been reserved for it, and returns its root.
// It is not a safepoint. If it throws, it has made no object.
func (m *Mutator) Unpack(p Parcel) Addr {
	if p.words == nil {
		return 0
	}
	types, objects := m.adopt(p.types), p.words[parcelRoot:]
	root, end, shift := m.Top, m.Top.Plus(uint64(len(objects))), m.Top-parcelRoot
	copy(m.Words(root, uint64(len(objects))), objects)
	for a := root; a < end; {
		header := *m.Header(a)
		words, first, last := m.Shape(a)
		for s := first; s < last; s += header.Stride() {
			if target := m.Target(header, s); target != 0 {
				m.Store(s, target+shift)
			}
		}
		if header.IsSoft() {
			m.Weak(a).Value = m.Heap.SoftClock
		} else if header.Type().IsLocal() {
			*m.Header(a) = header.WithType(types[header.Type()])
		}
		a = a.Plus(words)
	}
	m.Top = end
	for _, handle := range p.handles {
		m.AddHandle(handle.holder+shift, handle.item)
	}
	return root
}

// adopt returns the IDs in m's heap of a parcel's run-time types.
func (m *Mutator) adopt(types map[object.TypeID]*object.Type) map[object.TypeID]object.TypeID {
	ids := make(map[object.TypeID]object.TypeID, len(types))
	for id, t := range types {
		own, err := m.Heap.Types.Adopt(t)
		if err != nil {
			m.Reserved = 0
			m.Throw(&OutOfMemoryError{Reason: err.Error()})
		}
		ids[id] = own.Header.Type()
	}
	return ids
}
