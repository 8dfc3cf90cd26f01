package heap

import (
	"errors"

	"github.com/serialgc/serialgc/gclog"
)

// classic applies HotSpot's policy. The boundary never moves, and each generation grows
// and shrinks at its upper end:
//
//	| tenured | reserved | eden | survivor 0 | survivor 1 | reserved |
type classic struct {
	*Heap
	// tight means that the last collection left objects in eden.
	tight bool
	// cramped means that the last full collection left next to no room.
	cramped bool
}

func (c *classic) divide() error {
	g := &c.policy.Geometry
	if c.boundary = c.limit - Addr(wordsIn(g.YoungMax)); c.boundary <= c.tenured.bottom {
		return errors.New("a young generation this close to 32 GB leaves no address for tenured; make it 64k smaller")
	}
	c.tenured.end, c.eden = min(c.tenured.bottom.Plus(wordsIn(g.Tenured)), c.boundary), emptySpace(c.boundary, g.Eden)
	c.placeSurvivors(c.eden.end, g.Survivor)
	return nil
}

func (c *classic) cloneFor(h *Heap) sizing { return &classic{h, c.tight, c.cramped} }

func (c *classic) annex(int64) {}

func (c *classic) allowsYoung(string) bool {
	return c.policy.PromotionIsSafe(c.eden.used()+c.from.used(), c.tenured.used())
}

func (c *classic) threshold() int { return c.policy.Threshold() }

func (c *classic) growTenured(words uint64) {
	c.resizeTenured(c.policy.GrowTenured(c.tenured.capacity(), bytesIn(words)))
}

func (c *classic) usesTenured(words uint64) bool {
	return c.policy.TriesTenuredFirst(bytesIn(words), c.eden.capacity(), c.tight)
}

func (c *classic) placeOrGrow(pretenured bool) Addr {
	if a := c.place(c.request, pretenured, true); a != 0 {
		return a
	}
	c.growTenured(c.request)
	return c.tenured.take(c.request)
}

func (c *classic) beforeYoung() {}

func (c *classic) afterYoung(e *gclog.Event) {
	if !e.PromotionFailed {
		c.policy.AdaptThreshold(&c.scavenged.ages, c.to.capacity())
		e.Ages, e.DesiredSurvivor = c.scavenged.ages, c.policy.DesiredSurvivor(c.to.capacity())
		e.Threshold, e.MaxThreshold = c.policy.Threshold(), c.policy.MaxThreshold()
		c.tight = false
		c.policy.SamplePromotion(c.tenured.used() - e.Before.Tenured.Used)
	}
	c.followTenured()
}

func (c *classic) compact(e *gclog.Event, lastResort bool) {
	deadSpace := c.policy.DeadSpace(c.totals.FullCollections+1, c.tenured.capacity(), lastResort)
	if (c.cramped || lastResort && c.request > uint64(c.boundary-c.tenured.top)) && c.commitLargestYoung() {
		c.compactIntoLargestEden(e, deadSpace)
	} else {
		c.compactInPlace(e, deadSpace, c.policy.Flags.KeepYoungOnFullGC && !lastResort)
	}
	c.tight = c.policy.IsTight(c.eden.used(), c.tenured.used())
	c.policy.SampleFullCollection(c.tenured.used() - e.Before.Tenured.Used)
	c.resizeTenured(c.policy.ResizeTenured(c.tenured.used(), c.tenured.capacity()))
	c.followTenured()
	c.cramped = c.policy.IsScarce(bytesIn(uint64(c.boundary-c.tenured.top) + c.eden.free()))
}

// compactInPlace leaves the young objects to a scavenge, if keepYoung asks for that and
// they look likely to fit.
func (c *classic) compactInPlace(e *gclog.Event, deadSpace int64, keepYoung bool) {
	pass := compaction{keepYoung: keepYoung}
	if c.markAndCompact(e, &pass, deadSpace); !pass.keepYoung {
		return
	}
	ok := c.to.isEmpty() && c.emptyEden()
	c.endPhase(e, "Copy young survivors")
	if ok {
		c.policy.AdaptThreshold(&c.scavenged.ages, c.to.capacity())
	} else {
		c.markAndCompact(e, &compaction{}, 0)
	}
}

// commitLargestYoung says whether the young generation can now take its largest size, with
// all its objects and the waiting request in eden. HotSpot resizes it only while the
// survivor spaces are empty, and so can run out of memory with a quarter of the heap unused.
func (c *classic) commitLargestYoung() bool {
	eden, _ := c.policy.LargestYoung()
	held := c.eden.used() + c.from.used() + c.to.used()
	return eden > c.eden.capacity() && max(held, bytesIn(c.request)) <= eden && c.moveEnd(c.youngEnd(), c.limit)
}

func (c *classic) compactIntoLargestEden(e *gclog.Event, deadSpace int64) {
	eden, survivor := c.policy.LargestYoung()
	c.widen(&c.eden, c.boundary.Plus(wordsIn(eden)))
	c.markAndCompact(e, &compaction{}, deadSpace)
	c.placeSurvivors(c.eden.end, survivor)
}

// followTenured resizes the young generation, which can be split anew only
// while both survivors are empty. If the OS refuses, nothing changes.
func (c *classic) followTenured() {
	if !c.from.isEmpty() || !c.to.isEmpty() {
		return
	}
	young := bytesIn(uint64(c.youngEnd() - c.boundary))
	eden, survivor, changed := c.policy.ResizeYoung(c.tenured.capacity(), young, c.eden.used(), c.mutators.inUse())
	if changed && c.moveEnd(c.youngEnd(), c.boundary.Plus(wordsIn(eden+2*survivor))) {
		c.eden.end = c.boundary.Plus(wordsIn(eden))
		c.placeSurvivors(c.eden.end, survivor)
	}
}

// resizeTenured sets tenured's committed size. If the OS refuses, nothing changes.
func (c *classic) resizeTenured(bytes int64) {
	if end := min(c.tenured.bottom.Plus(wordsIn(bytes)), c.boundary); c.moveEnd(c.tenured.end, end) {
		c.tenured.end = end
	}
}

func (c *classic) toWarm() (ranges [3]space) {
	// Memory that -Xms has set aside is backed early. Otherwise a program that
	// never fills eden should not pay for it.
	soon := c.eden.capacity() / 2
	if c.policy.Flags.InitialHeapSize != 0 {
		soon /= 16
	}
	if c.eden.used() < soon {
		return ranges
	}
	w := &c.warmer
	young := space{top: max(w.young, c.eden.top), end: c.youngEnd()}
	tenured := space{top: max(w.tenured, c.tenured.top), end: min(c.tenured.top.Plus(wordsIn(c.expectedPromotion())), c.tenured.end)}
	if young.top+warmStep/2 > young.end && tenured.top+warmStep/2 > tenured.end {
		return ranges
	}
	w.young, w.tenured = young.end, max(w.tenured, tenured.end)
	// What a pause will touch comes first. The program works its way up eden
	// meanwhile, so the goroutine takes the upper half.
	return [...]space{{top: max(young.top, c.eden.end), end: young.end}, tenured, {top: (young.top + c.eden.end) / 2, end: c.eden.end}}
}

// expectedPromotion is a generous guess at what the next collection moves to
// tenured. Before the first there is nothing to go on, and memory is spent on
// the guess only if the user has set it aside with -Xms.
func (c *classic) expectedPromotion() int64 {
	if c.totals.YoungCollections+c.totals.FullCollections == 0 && c.policy.Flags.InitialHeapSize != 0 {
		return c.eden.capacity()
	}
	return min(c.policy.PaddedPromotion(), c.eden.capacity()+c.from.capacity())
}
