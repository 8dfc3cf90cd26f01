package collections

// An index finds the positions of a map's entries by their hashes. It is probed
// linearly, its length is a power of two, and at most three quarters of it are
// taken. A slot is zero if it is free, and otherwise holds a hash above a position
// plus one. The top bits of a hash are its home slot.
//
// Invariant: no free slot lies between a taken one and its home. A data race may
// break that, or fill the index, so no search goes round it more than once.
//
// An index lies in the heap, and nothing checks that it is still there: get it
// again after any call that may collect.
type index []uint64

func home(hash uint32, capacity int) int { return int(uint64(hash) * uint64(capacity) >> 32) }

func slotFor(hash uint32, position int) uint64 { return uint64(hash)<<32 | uint64(position+1) }
func hashIn(slot uint64) uint32                { return uint32(slot >> 32) }
func positionIn(slot uint64) int               { return int(uint32(slot)) - 1 }

// insert stores slot in the first free place from i on.
func (x index) insert(i int, slot uint64) {
	for range x {
		if i &= len(x) - 1; x[i] == 0 {
			x[i] = slot
			return
		}
		i++
	}
	panic(errRaced)
}

// locate returns where slot is.
func (x index) locate(slot uint64) int {
	i := home(hashIn(slot), len(x))
	for range x {
		if x[i] == slot {
			return i
		}
		i = (i + 1) & (len(x) - 1)
	}
	panic(errRaced)
}

// remove frees x[gap], and closes the gap with later slots whose homes allow it.
func (x index) remove(gap int) {
	mask := len(x) - 1
	gap &= mask
	for i, left := gap, mask; left > 0; left-- {
		i = (i + 1) & mask
		slot := x[i]
		if slot == 0 {
			break
		}
		// A slot that must stay is overwritten later, so the loop needs no branch on it.
		x[gap] = slot
		next := gap
		if (i-home(hashIn(slot), len(x)))&mask >= (i-gap)&mask {
			next = i
		}
		gap = next
	}
	x[gap] = 0
}
