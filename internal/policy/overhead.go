package policy

import "time"

// overheadStrikes is how many full collections in a row must pass both limits.
const overheadStrikes = 5

// overhead is what the GC overhead limit remembers. The JVM's Serial collector
// has no such limit; this follows the rule of its Parallel collector.
type overhead struct {
	timeShare paddedAverage
	strikes   int
}

// OverheadLimitExceeded reports whether the program is thrashing and should run
// out of memory. Call it after each full collection that the program did not ask
// for, with the time in pauses and the whole time since the full collection before,
// and the bytes that objects can still fill.
func (p *Policy) OverheadLimitExceeded(paused, elapsed time.Duration, free int64) bool {
	f, o := &p.Flags, &p.overhead
	if !f.UseGCOverheadLimit || f.Rules != Ours {
		return false
	}
	o.timeShare.add(100*float32(paused)/float32(max(elapsed, paused, 1)), f.AdaptiveSizePolicyWeight)
	if min(o.timeShare.mean, 100) <= float32(f.GCTimeLimit) || !p.IsScarce(free) {
		o.strikes = 0
		return false
	}
	o.strikes = (o.strikes + 1) % overheadStrikes
	return o.strikes == 0
}

// IsScarce reports whether so much free room is under the overhead limit's share of the heap.
func (p *Policy) IsScarce(free int64) bool {
	return 100*free < int64(p.Flags.GCHeapFreeLimit)*p.Geometry.MaxHeap
}

// NearOverheadLimit reports whether the next full collection may be the last
// before the limit, and so should clear every soft reference.
func (p *Policy) NearOverheadLimit() bool { return p.overhead.strikes == overheadStrikes-1 }
