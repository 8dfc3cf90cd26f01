// Package policy makes the collector's decisions: how large each space is,
// when an object is promoted, whether a young collection is safe, and how the
// generations grow and shrink. A [Tuner] is the self-tuning policy. A [Policy]
// is the classic one: the rules of JDK 25's Serial collector, or on request those
// of an older one (see [Rules]). It also holds the few rules that both share.
//
// Invariant: a decision depends only on its arguments and on the Policy or Tuner value.
// Nothing here touches a heap, a clock or a file, so replaying a log through
// this package gives the decisions that a running heap would make.
//
// All sizes are bytes.
package policy

// A Policy is the flags and geometry of one heap, and what it has learned from
// past collections. It holds no pointers: a copy continues independently.
type Policy struct {
	Flags    Flags
	Geometry Geometry

	threshold  int
	promotion  paddedAverage
	overhead   overhead
	shrinkStep int // index into shrinkPercents
}

// New returns the policy of a heap that has not collected yet. The geometry
// must be the one that [Sizes] gave for f.
func New(f Flags, g Geometry) Policy {
	p := Policy{Flags: f, Geometry: g}
	p.threshold = p.MaxThreshold()
	return p
}

// Pretenures reports whether an object of this size must bypass eden.
func (p *Policy) Pretenures(size int64) bool {
	return p.Flags.PretenureSizeThreshold != 0 && size >= p.Flags.PretenureSizeThreshold
}

// TriesTenuredFirst reports whether a request that eden did not take may use
// Tenured's committed space before any collection. The heap is tight when the
// last full collection left objects in eden.
func (p *Policy) TriesTenuredFirst(size, edenCapacity int64, tight bool) bool {
	return tight || size > edenCapacity || p.Pretenures(size)
}

// DeadSpace returns how much garbage a full collection may leave at the bottom
// of Tenured to avoid moving what lies above. Ordinal counts full collections
// from 1.
func (p *Policy) DeadSpace(ordinal int, tenuredCommitted int64, lastResort bool) int64 {
	if lastResort || ordinal%p.Flags.MarkSweepAlwaysCompactCount == 0 {
		return 0
	}
	return alignDown(tenuredCommitted*int64(p.Flags.MarkSweepDeadRatio)/100, wordSize)
}

// ClearsSoftReference reports whether a soft reference has been idle for too many
// milliseconds to keep its object. The more of the heap the last full collection
// left free, the longer it may be.
func (p *Policy) ClearsSoftReference(idle, usedAfterLastFull int64) bool {
	return idle > (p.Geometry.MaxHeap-usedAfterLastFull)/mb*int64(p.Flags.SoftRefLRUPolicyMSPerMB)
}
