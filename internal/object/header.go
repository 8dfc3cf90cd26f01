// Package object says what the bytes of an object mean.
//
// An object is a whole number of 8-byte words and begins with a Header. What the
// collector traces lies together in slots straight after the header (after the
// length, in an array), so it needs only a size and a count. For a small object
// both are in the header itself.
//
//	struct: | header | slots... | scalars, packed... |
//	array:  | header | length | elements, aligned to their size... |
//
// An object's slots are all narrow or all wide. A narrow slot is a 4-byte
// reference. A wide slot is a word, which is a reference if its high half is zero
// and anything else if not. Its low half can then be treated as a narrow slot.
package object

// A Header is the first word of an object.
//
//	bits 0-4    size in words of a small object, or 0
//	bit  5      forwarded; set only during a pause
//	bits 6-10   size of a small object's slots, in units of SlotSize, or else the form
//	bits 11-15  age
//	bit  16     the slots are wide
//	bits 17-31  type
//	bits 32-63  identity hash, or 0 until it is asked for; a filler's size
//
// An object that a young collection has copied keeps only the forwarded bit,
// with its new address in place of the hash. One that could not be copied has
// the bit set in its otherwise intact header.
type Header uint64

const (
	// MaxSmallWords is the largest size that a header can hold.
	MaxSmallWords = 1<<5 - 1
	// MaxSmallSlots is the most slots that a header can describe.
	MaxSmallSlots = 1<<5 - 1
	// MaxAge is the age at which an object stops ageing.
	MaxAge = 1<<5 - 1

	forwarded = 1 << 5
	refsShift = 6
	ageShift  = 11
	wideShift = 16
	typeShift = 17
	hashShift = 32

	ageMask = MaxAge << ageShift
	wide    = 1 << wideShift
)

// The forms of an object that is not small. An array's form is the logarithm of
// its element size, plus tracedArray if its elements are slots.
const tracedArray = 4

const (
	formLargeStruct = 2*tracedArray + iota // described by its registered Type
	formSizedStruct                        // described by its own length field
	formFiller
	formWeak
	formSoft
	formAwaited
)

// SmallWords returns the size of a small object, or 0 for any other.
func (h Header) SmallWords() uint64 { return uint64(h & MaxSmallWords) }

func (h Header) form() uint64 { return uint64(h >> refsShift & MaxSmallSlots) }

func (h Header) hasForm(form Header) bool {
	return h&(MaxSmallSlots<<refsShift|MaxSmallWords) == form<<refsShift
}

// IsWide says whether the object's slots are wide.
func (h Header) IsWide() bool { return h&wide != 0 }

// Stride returns the distance from one of the object's slots to the next.
func (h Header) Stride() Slot { return 1 + Slot(h>>wideShift&1) }

// Type returns the object's type.
func (h Header) Type() TypeID { return TypeID(uint32(h) >> typeShift) }

// Age returns the number of young collections that the object has survived.
func (h Header) Age() uint64 { return uint64(h >> ageShift & MaxAge) }

// Older returns h with its age raised by one, up to MaxAge.
func (h Header) Older() Header {
	if h&ageMask == ageMask {
		return h
	}
	return h + 1<<ageShift
}

// Newborn returns h with age 0.
func (h Header) Newborn() Header { return h &^ ageMask }

// Pristine returns h as it was when the object was allocated.
func (h Header) Pristine() Header { return Header(uint32(h)) &^ ageMask }

// Hash returns the identity hash.
func (h Header) Hash() uint32 { return uint32(h >> hashShift) }

// WithHash returns h with another identity hash.
func (h Header) WithHash(hash uint32) Header { return Header(uint32(h)) | Header(hash)<<hashShift }

// ForwardingTo returns the header to leave behind in an object copied to a.
func ForwardingTo(a Addr) Header { return Header(a)<<hashShift | forwarded }

// Visited says whether this young collection has copied the object or pinned it.
func (h Header) Visited() bool { return h&forwarded != 0 }

// UnpinnedWords is SmallWords for an object that is not pinned. For one that is, it
// is more than MaxSmallWords.
func (h Header) UnpinnedWords() uint64 { return uint64(h & (MaxSmallWords | forwarded)) }

// NarrowWords is SmallWords for an object that is neither Visited nor wide. For any
// other it is more than MaxSmallWords.
func (h Header) NarrowWords() uint64 { return uint64(h & (MaxSmallWords | forwarded | wide)) }

// IsUnvisitedArray says whether the object is an array that is not Visited.
func (h Header) IsUnvisitedArray() bool {
	return h&(MaxSmallWords|forwarded|MaxSmallSlots&^(2*tracedArray-1)<<refsShift) == 0
}

// Copied says whether the object has moved to Forwardee. No real header looks
// like this, since no type is 0.
func (h Header) Copied() bool { return uint32(h) == forwarded }

// Forwardee returns the new address of a copied object.
func (h Header) Forwardee() Addr { return Addr(h >> hashShift) }

// Pinned returns h marked as visited but left in place.
func (h Header) Pinned() Header { return h | forwarded }

// Unpinned undoes Pinned.
func (h Header) Unpinned() Header { return h &^ forwarded }

// Filler returns the header of a dead object that covers the given words.
func Filler(words uint64) Header {
	return Header(words)<<hashShift | Header(fillerType)<<typeShift | formFiller<<refsShift
}

// IsFiller says whether the object only covers unused space.
func (h Header) IsFiller() bool { return h.Type() == fillerType }
