package serialgc

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"sync/atomic"
	"unsafe"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// Equal compares scalars as == does, strings by their contents, and other objects
// by identity. Values that are not references are equal as for [SameValue].
func (d Element[E]) Equal(m *Mutator, a, b E) (equal bool) {
	inline(func() {
		d.check()
		switch {
		case isTraced[E]():
			equal = m.bitsOf(*refIn(&a)) == m.bitsOf(*refIn(&b)) || m.equalStrings(*refIn(&a), *refIn(&b))
		case d.kind == floatElement:
			equal = floatOf(a) == floatOf(b)
		default:
			equal = wordOf(a) == wordOf(b)
		}
	})
	return equal
}

// Hash returns a hash that is the same for Equal elements, and differs from one
// run of the program to the next so that input cannot be made to collide.
func (d Element[E]) Hash(m *Mutator, e E) (hash uint32) {
	inline(func() {
		d.check()
		switch {
		case isTraced[E]():
			hash = m.hash(*refIn(&e))
		case d.kind == floatElement:
			hash = hashFloat(floatOf(e))
		default:
			hash = scramble(wordOf(e))
		}
	})
	return hash
}

// equalStrings and isString take the refs of Values, already checked to be current.
func (m *Mutator) equalStrings(a, b ref) bool {
	if !m.isString(a) || !m.isString(b) {
		return false
	}
	if m.isShort(a.addr) && m.isShort(b.addr) {
		s, t := m.shortText(a.addr), m.shortText(b.addr)
		return (s.first^t.first)|(s.middle^t.middle)|(s.last^t.last) == 0 // == would call memequal
	}
	return m.text(a) == m.text(b)
}

func (m *Mutator) isString(r ref) bool {
	return r.addr.IsRef() && m.core.Header(r.addr).Type() == stringType.header.Type()
}

func (m *Mutator) hash(r ref) uint32 {
	switch {
	case !m.bitsOf(r).IsRef():
		return scramble(uint64(r.addr))
	case !m.isString(r):
		if hash := atomic.LoadUint32((*uint32)(m.at(r, object.HashOffset))); hash != 0 {
			return hash
		}
		return m.identityHash(r)
	case m.isShort(r.addr):
		s := m.shortText(r.addr)
		return scramble(fold(s.first^hashKeys[2], s.middle^hashKeys[3]) ^ s.last)
	}
	return uint32(maphash.String(hashSeed, m.text(r)))
}

// hashFloat gives 0 and -0 one hash, and spreads NaNs, which equal nothing.
func hashFloat(f float64) uint32 { return uint32(maphash.Comparable(hashSeed, f)) }

var (
	hashSeed = maphash.MakeSeed()
	hashKeys = [...]uint64{rand.Uint64(), rand.Uint64(), rand.Uint64(), rand.Uint64()}
)

// scramble is two rounds of a keyed fold.
func scramble(n uint64) uint32 {
	const golden = 0x9e3779b97f4a7c15
	return uint32(fold(fold(n^hashKeys[0], golden)^hashKeys[1], golden))
}

// fold multiplies, and folds the high half of the product into the low.
func fold(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}

func wordOf[E any](e E) uint64 { return bitsAt(unsafe.Pointer(&e), unsafe.Sizeof(e)) }

func floatOf[E any](e E) float64 {
	if unsafe.Sizeof(e) == 4 {
		return float64(*(*float32)(unsafe.Pointer(&e)))
	}
	return *(*float64)(unsafe.Pointer(&e))
}

func bitsAt(p unsafe.Pointer, size uintptr) uint64 {
	switch size {
	case 1:
		return uint64(*(*uint8)(p))
	case 2:
		return uint64(*(*uint16)(p))
	case 4:
		return uint64(*(*uint32)(p))
	}
	return *(*uint64)(p)
}

// A shortText is the one to three words that hold a short string's length, its
// bytes and the zeros that pad them. Fewer than three are repeated, so that hashing
// and comparing a key takes no branch that depends on its length.
type shortText struct{ first, middle, last uint64 }

func (m *Mutator) isShort(s heap.Addr) bool {
	return *m.core.Length(s) <= 4*object.WordSize-object.ElementsOffset
}

func (m *Mutator) shortText(s heap.Addr) shortText {
	words := (*[4]uint64)(unsafe.Pointer(m.core.Header(s)))
	last := (uint32(words[1]) + object.ElementsOffset - 1) / object.WordSize % 4
	return shortText{words[1], words[last/2+1], words[last]}
}
