package object

// A weak object is a weak, soft or phantom reference, or an ephemeron:
//
//	| header | key, next | value | link |
//
// Its slots are the key and, if they are wide, the value. Otherwise the value is
// a scalar; in a soft reference it is the time of the last use. Next and link are
// the collector's, and are zero outside a pause.
const (
	WeakWords = 4
	// KeyOffset and ValueOffset are in bytes.
	KeyOffset   = WordSize
	ValueOffset = 2 * WordSize
)

// Weak gives access to the weak object at an address.
type Weak struct {
	Key, Next uint32
	Value     uint64
	Link      Header
}

// Weak returns the body of the weak object at a.
func (m Memory) Weak(a Addr) *Weak { return (*Weak)(m.pointer(a + 1)) }

// IsWeak says whether the object is a weak one, of any strength.
func (h Header) IsWeak() bool { return h.hasForm(formWeak) || h.IsSoft() }

// IsSoft says whether the object is a soft reference.
func (h Header) IsSoft() bool { return h.hasForm(formSoft) }

// AwaitedBy returns the header that, during a pause, stands in for that of an
// object not yet known to be live, while the ephemeron at a waits on it. The
// ephemeron's link holds the header that this one displaced.
func AwaitedBy(a Addr) Header { return Header(a)<<hashShift | formAwaited<<refsShift }

// Waiter undoes AwaitedBy, and returns nil for any other header.
func (h Header) Waiter() Addr {
	if uint32(h) != formAwaited<<refsShift {
		return 0
	}
	return Addr(h >> hashShift)
}

// WeakShape is Shape for a weak object.
func (h Header) WeakShape(a Addr) (words uint64, first, end Slot) {
	first = a.Slot() + KeyOffset/SlotSize
	return WeakWords, first, first + h.Stride()*h.Stride() // one narrow slot, or two wide ones
}
