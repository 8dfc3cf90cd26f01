package serialgc

import (
	"encoding/binary"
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

// Hash is [Element.SeededHash] with a random seed that lasts for one run of the
// program. Do not store the result in a snapshot: another run would not find it again.
func (d Element[E]) Hash(m *Mutator, e E) uint32 { return d.SeededHash(m, e, processSeed) }

var processSeed = rand.Uint64()

// SeededHash returns a hash that is the same for Equal elements. It depends only on
// the seed and the element, on every platform and in every release, so it can be stored
// along with its seed. An object that is not a string counts as its [Ref.Hash].
//
// While the seed is random and secret, input is hard to make collide. The hash is
// not cryptographic.
func (d Element[E]) SeededHash(m *Mutator, e E, seed uint64) (hash uint32) {
	inline(func() {
		d.check()
		switch {
		case isTraced[E]():
			hash = m.hash(*refIn(&e), seed)
		case d.kind == floatElement && floatOf(e) == 0: // or -0
			hash = scramble(0, seed)
		default:
			hash = scramble(wordOf(e), seed)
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

// Saved maps hold the results of hash, foldText and scramble, so none of them, nor
// the length at which a string stops being short, may ever change.
func (m *Mutator) hash(r ref, seed uint64) uint32 {
	n := uint64(m.bitsOf(r))
	switch {
	case !r.addr.IsRef():
	case !m.isString(r):
		if n = uint64(atomic.LoadUint32((*uint32)(m.at(r, object.HashOffset)))); n == 0 {
			n = uint64(m.identityHash(r))
		}
	case m.isShort(r.addr):
		s := m.shortText(r.addr)
		n = fold(s.first^secondKey(seed), s.middle^seed) ^ s.last
	default:
		n = foldText(m.bytes(r), seed)
	}
	return scramble(n, seed)
}

// foldText folds a string that is not short into a word, two words at a time. The
// last two overlap those before. Both factors of each product are secret, so input
// cannot choose to make one zero.
func foldText(text []byte, seed uint64) uint64 {
	const step = 2 * object.WordSize
	key, state, word := secondKey(seed), seed, binary.LittleEndian
	for rest := text; len(rest) > step; rest = rest[step:] {
		state = fold(word.Uint64(rest)^key, word.Uint64(rest[object.WordSize:])^state)
	}
	last := text[len(text)-step:]
	return fold(word.Uint64(last)^key, word.Uint64(last[object.WordSize:])^state) ^ uint64(len(text))
}

// The fractional parts of the golden ratio and of the root of 3: odd, with well mixed bits.
const golden, rootThree = 0x9e3779b97f4a7c15, 0xbb67ae8584caa73b

// secondKey differs from the seed by a secret amount. If the difference were known,
// input could swap the factors of a product, and so collide under every seed.
func secondKey(seed uint64) uint64 { return seed*rootThree + golden }

// scramble is two rounds of a keyed fold.
func scramble(n, seed uint64) uint32 {
	return uint32(fold(fold(n^seed, golden)^secondKey(seed), golden))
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
