package policy

// Rules names whose decisions a Policy makes. A heap of ours always has the
// zero value; the others exist to replay the logs of JVMs.
type Rules uint8

// The sets of rules.
const (
	Ours  Rules = iota // JDK 25's, and the GC overhead limit
	JDK25              // from JDK 23 on
	JDK21              // a full collection follows whenever Tenured grows
	JDK17              // as JDK 21, but for how it rounds the survivors
)

// RulesOfJDK returns the rules of a JDK's feature release, such as 17.
func RulesOfJDK(release int) Rules {
	switch {
	case release >= 23:
		return JDK25
	case release >= 21:
		return JDK21
	default:
		return JDK17
	}
}

// beforeJDK23 reports whether each generation decides by itself to collect.
func (r Rules) beforeJDK23() bool { return r >= JDK21 }

// leastTenuredFree is the free space below which older JVMs collect Tenured.
const leastTenuredFree = 10000

// FullFollowsYoung reports whether a successful young collection is followed at
// once by a full one, given Tenured's committed size before and after it.
func (p *Policy) FullFollowsYoung(committedBefore, committed, used int64) bool {
	return p.Flags.Rules.beforeJDK23() && (committed > committedBefore || committed-used < leastTenuredFree)
}

// LogsRefusedYoung reports whether a young collection that was judged unsafe
// still appears in the log, as an empty pause before the full one.
func (p *Policy) LogsRefusedYoung(tight bool) bool { return p.Flags.Rules.beforeJDK23() && !tight }

// IsTight reports whether the heap is tight after a full collection, so that
// small objects use Tenured once eden is full.
func (p *Policy) IsTight(edenUsed, tenuredUsed int64) bool {
	return edenUsed > 0 && (!p.Flags.Rules.beforeJDK23() || !p.PromotionIsSafe(edenUsed, tenuredUsed))
}

// AllocatesInSurvivor reports whether a tight heap also fills a survivor space.
func (p *Policy) AllocatesInSurvivor() bool { return p.Flags.Rules.beforeJDK23() }

// SampleFullCollection is [Policy.SamplePromotion] for a full collection.
func (p *Policy) SampleFullCollection(bytes int64) {
	if !p.Flags.Rules.beforeJDK23() {
		p.SamplePromotion(bytes)
	}
}

// UndoGrowth returns Tenured's committed size once [Policy.ResizeTenured] has
// given resized. Older JVMs return at once what the young collection just before
// had added, as far as MinHeapFreeRatio allows.
func (p *Policy) UndoGrowth(used, beforeYoung, resized int64) int64 {
	excess := resized - max(beforeYoung, p.tenuredSizeFor(used, min(p.Flags.MinHeapFreeRatio, 99)))
	if !p.Flags.Rules.beforeJDK23() || excess < p.minDelta() {
		return resized
	}
	return resized - alignDown(excess, pageSize)
}
