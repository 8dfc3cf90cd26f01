package heap

import (
	"math/bits"

	"github.com/serialgc/serialgc/internal/object"
)

// Whether a slot is nil, young or marked follows no pattern, and a mispredicted
// branch costs as much as copying an object. These helpers decide without one.

// bit turns a condition into a number.
func bit(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

// countBelow adds 1 to n if x is below limit, in two instructions.
func countBelow(n, x, limit uint64) uint64 {
	_, borrow := bits.Sub64(x, limit, 0)
	n, _ = bits.Add64(n, 0, borrow)
	return n
}

// sieveSlots is how many slots of an array are tested at once.
const sieveSlots = 64

// sieve has a bit set for each of the narrow slots from first on that holds an
// address above floor. It spends three instructions on a slot.
func sieve(memory object.Memory, first slot, floor uint64) (found uint64) {
	shiftIn := func(mask uint64, target uint32) uint64 {
		_, borrow := bits.Sub64(floor, uint64(target), 0)
		mask, _ = bits.Add64(mask, mask, borrow)
		return mask
	}
	slots := (*[sieveSlots]uint32)(memory.Slots(first, first+sieveSlots))
	for i := sieveSlots - 8; i >= 0; i -= 8 {
		s := (*[8]uint32)(slots[i:])
		high := shiftIn(shiftIn(shiftIn(shiftIn(0, s[7]), s[6]), s[5]), s[4])
		low := shiftIn(shiftIn(shiftIn(shiftIn(0, s[3]), s[2]), s[1]), s[0])
		found = found<<8 | high<<4 | low
	}
	return found
}
