package policy

import "time"

// overheadStrikes is how many full collections in a row must pass both limits.
const overheadStrikes = 5

// overhead is what the GC overhead limit remembers. The JVM's Serial collector
// has no such limit; this is the rule of its Parallel collector.
type overhead struct {
	timeShare, tenuredLive paddedAverage
	strikes                int
}

// OverheadLimitExceeded reports whether the program is thrashing and should run
// out of memory. Call it after each full collection that the program did not ask
// for, with the time in pauses and the whole time since the full collection before.
func (p *Policy) OverheadLimitExceeded(paused, elapsed time.Duration, edenUsed, tenuredUsed int64) bool {
	f, g, o := &p.Flags, &p.Geometry, &p.overhead
	if !f.UseGCOverheadLimit || f.Rules != Ours {
		return false
	}
	o.timeShare.add(100*float32(paused)/float32(max(elapsed, paused, 1)), f.AdaptiveSizePolicyWeight)
	o.tenuredLive.add(float32(tenuredUsed), f.AdaptiveSizePolicyWeight)
	scarce := func(used, most int64) bool { return 100*(most-used) < int64(f.GCHeapFreeLimit)*most }
	edenMax := g.YoungMax - 2*f.survivorSize(g.YoungMax, g.YoungMax)
	if min(o.timeShare.mean, 100) <= float32(f.GCTimeLimit) ||
		!scarce(min(int64(o.tenuredLive.mean), g.TenuredMax), g.TenuredMax) || !scarce(edenUsed, edenMax) {
		o.strikes = 0
		return false
	}
	o.strikes = (o.strikes + 1) % overheadStrikes
	return o.strikes == 0
}

// NearOverheadLimit reports whether the next full collection may be the last
// before the limit, and so should clear every soft reference.
func (p *Policy) NearOverheadLimit() bool { return p.overhead.strikes == overheadStrikes-1 }
