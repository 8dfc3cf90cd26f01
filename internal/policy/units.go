package policy

import (
	"strconv"
	"strings"
)

const (
	kb int64 = 1 << 10
	mb int64 = 1 << 20
	gb int64 = 1 << 30

	wordSize = 8

	// pageSize is the step in which Tenured resizes. It is fixed, not the
	// machine's, so that a program collects at the same points everywhere.
	pageSize = 4 * kb

	// heapAlignment is the multiple that whole-heap sizes are rounded up to.
	heapAlignment = 2 * mb
)

// SpaceAlignment divides the size of eden and of the survivors, and the
// initial and maximum size of each generation.
const SpaceAlignment = 64 * kb

// SmallestHeap is the lowest limit that a heap can have.
const SmallestHeap = 2 * mb

// HeapLimit is the largest heap: all that a 32-bit count of words can reach.
const HeapLimit = 32 * gb

func alignDown(n, unit int64) int64 { return n - n%unit }

func alignUp(n, unit int64) int64 { return alignDown(n+unit-1, unit) }

func clamp(n, low, high int64) int64 { return max(low, min(n, high)) }

// FormatSize spells a size exactly, as a flag would: 64m, 1280k or 1000.
func FormatSize(n int64) string {
	suffix := ""
	for _, larger := range [...]string{"k", "m", "g", "t"} {
		if n == 0 || n%kb != 0 {
			break
		}
		n, suffix = n/kb, larger
	}
	return strconv.FormatInt(n, 10) + suffix
}

// ParseSize reads an unsigned decimal or 0x number with an optional k, m, g or t.
func ParseSize(text string) (int64, error) {
	shift := 0
	if last := len(text) - 1; last >= 0 {
		if i := strings.IndexByte("kKmMgGtT", text[last]); i >= 0 {
			text, shift = text[:last], 10*(i/2+1)
		}
	}
	base := 10
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0X") {
		text, base = text[2:], 16
	}
	n, err := strconv.ParseUint(text, base, 63-shift)
	return int64(n) << shift, err
}
