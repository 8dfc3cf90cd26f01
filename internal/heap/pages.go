package heap

// Huge pages make a heap faster, but round each part of it that is in use up to 2 MB. So a
// heap starts without them, whatever the system's setting, and gets them as it earns them.
const (
	// hugePageHeap is the committed size above which the spaces may have them.
	hugePageHeap = 8 << 20
	// hugePageUse is how much the heap must also have allocated or copied, so that one with
	// a generous limit and little in it stays small.
	hugePageUse = 4 << 20
	// hugeTablesHeap is the committed size from which the side tables have them too. So do those
	// of a heap that has committed half its limit, since they are then used with few gaps.
	hugeTablesHeap = 256 << 20
)

// considerHugePages asks for huge pages where they have come to pay. The caller holds the mutex.
func (h *Heap) considerHugePages() {
	if h.hugeTables {
		return
	}
	committed := h.tenured.capacity() + bytesIn(uint64(h.youngEnd()-h.boundary))
	if committed <= hugePageHeap || h.totals.Reclaimed+h.tenured.used()+h.eden.used() < hugePageUse {
		return
	}
	if !h.hugePages {
		h.hugePages = true
		h.region.PreferHugePages(h.offset(h.tenured.bottom), h.offset(h.limit))
	}
	if committed >= min(hugeTablesHeap, h.policy.Geometry.MaxHeap/2) {
		h.hugeTables = true
		h.region.PreferHugePages(0, h.offset(origin))
	}
}
