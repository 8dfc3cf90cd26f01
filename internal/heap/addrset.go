package heap

// An addrSet is a set of the addresses in use, kept in Go's heap so that it shares
// nothing with the collections.
type addrSet struct {
	spaces [5]space
	bits   [5][]uint64
}

func newAddrSet(a *arena) *addrSet {
	var set addrSet
	for i, s := range a.allSpaces() {
		set.spaces[i], set.bits[i] = *s, make([]uint64, (s.top-s.bottom+63)/64)
	}
	return &set
}

// locate returns the word and bit of a, or nil if no space has it in use.
func (set *addrSet) locate(a Addr) (word *uint64, bit uint64) {
	for i := range set.spaces {
		if s := &set.spaces[i]; s.contains(a) {
			return &set.bits[i][(a-s.bottom)/64], 1 << ((a - s.bottom) % 64)
		}
	}
	return nil, 0
}

func (set *addrSet) add(a Addr) {
	word, bit := set.locate(a)
	*word |= bit
}

func (set *addrSet) has(a Addr) bool {
	word, bit := set.locate(a)
	return word != nil && *word&bit != 0
}
