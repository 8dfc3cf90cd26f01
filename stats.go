package serialgc

import (
	"time"

	"github.com/serialgc/serialgc/gclog"
)

// Stats describes a heap at one moment. Sizes are bytes.
type Stats struct {
	// Spaces is the use and committed size of each space. Garbage counts as used
	// until it is collected, and so do up to 8 KB that each mutator has ready.
	gclog.Spaces
	// MaxHeap is the limit on the heap's size.
	MaxHeap int64
	// Base is the size of the objects that the heap shares with a [Snapshot]. They are in no space,
	// and outside the limit. If the heap takes them over, Base becomes 0 and MaxHeap grows.
	Base int64

	YoungCollections, FullCollections   int
	YoungPause, FullPause, LongestPause time.Duration

	// Allocated is all that was ever allocated, and Promoted all that young
	// collections have moved to Tenured.
	Allocated, Promoted int64

	// ScopedRoots counts the roots from Keep and the open scopes. It is exact for the caller's own
	// mutator. Those of other goroutines report theirs at each 8 KB of allocation, and in Blocking.
	ScopedRoots int
	// PersistentRoots and Stacks count those not released. A closed heap has its last counts.
	PersistentRoots, Stacks int
	// Handles counts those not yet collected, and Cleaners those neither begun nor stopped.
	Handles, Cleaners int
	// Mutators counts the calls of Do, and the cleaner, that are under way.
	Mutators int
	// Charged is the sum given to [Charge] for the objects not yet collected.
	Charged int64
}

// Stats returns the heap's figures, or its last ones if it is closed. It may be
// called inside Do, and leaves Refs valid.
func (h *Heap) Stats() Stats {
	totals, now, held := h.core.Stats()
	return Stats{
		Spaces: now, MaxHeap: held.MaxHeap, Base: held.Base,
		YoungCollections: totals.YoungCollections, FullCollections: totals.FullCollections,
		YoungPause: totals.YoungPause, FullPause: totals.FullPause, LongestPause: totals.LongestPause,
		Allocated: totals.Reclaimed + now.Used() + now.To.Used, Promoted: totals.Promoted,
		ScopedRoots: held.ScopedRoots, PersistentRoots: held.PersistentRoots, Stacks: held.Stacks,
		Handles: held.Handles, Cleaners: held.Cleaners, Mutators: held.Mutators, Charged: held.Charged,
	}
}
