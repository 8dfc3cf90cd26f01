package tune

import (
	"math"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
)

// classic replays the policy of a JVM, which a heap of ours can have too.
type classic struct {
	*replay
	tight bool
	fulls int
}

func (c *classic) warmUp(filled float64) {
	c.committed = c.policy.GrowTenured(c.committed, max(int64(c.now.live)-c.committed, 0))
	c.collectFull(c.committed, false)
	c.tenuredUsed = mix(c.tenuredUsed, float64(c.committed), filled)
}

func (c *classic) room() float64 {
	room := c.edenRoom()
	if c.tight {
		room += max(float64(c.committed)-c.tenuredUsed, 0)
		if c.policy.AllocatesInSurvivor() {
			room += max(float64(c.survivor)-max(c.edenUsed-float64(c.eden), 0), 0)
		}
	}
	return room
}

func (c *classic) allocate(bytes float64) {
	inTenured := 0.0
	if c.tight {
		inTenured = min(max(bytes-c.edenRoom(), 0), max(float64(c.committed)-c.tenuredUsed, 0))
	}
	c.fill(bytes, inTenured)
}

func (c *classic) collectForRoom() {
	c.collectYoung()
	least := c.leastRequest()
	stuck := func() bool {
		if c.leftover > 0 && c.room() < least {
			c.committed = c.policy.GrowTenured(c.committed, int64(least))
			c.tight = true
		}
		return c.leftover > 0 && c.room() < least
	}
	if stuck() {
		c.collectFull(c.committed, true)
		c.outOfMemory = c.outOfMemory || stuck()
	}
}

func (c *classic) collect(kind gclog.Kind) {
	if kind == gclog.Young {
		c.collectYoung()
	} else {
		c.collectFull(c.committed, false)
	}
}

func (c *classic) threshold() int { return c.policy.Threshold() }

func (c *classic) steadyUpTo(*mark) (tenuredUsed, clock float64) {
	ceiling := c.policy.Geometry.TenuredMax - c.policy.PaddedPromotion()
	if c.policy.FullFollowsYoung(c.committed, c.committed+1, 0) {
		ceiling = min(ceiling, c.committed)
	}
	return float64(ceiling), math.Inf(1)
}

func (c *classic) skipped(float64, bool) { c.growTenured() }

func (c *classic) collectYoung() {
	committed := c.committed
	if !c.policy.PromotionIsSafe(int64(c.edenUsed+c.inSurvivor), int64(c.tenuredUsed)) {
		if c.policy.LogsRefusedYoung(c.tight) {
			c.young++
		}
		c.collectFull(committed, false)
		return
	}
	work, ages, _, fits := c.pauseForYoung(c.policy.Geometry.TenuredMax)
	if c.afterScavenge(&ages, fits); fits {
		c.tight = false
		c.policy.SamplePromotion(int64(work.promoted))
	}
	if c.notePeak(); !fits || c.policy.FullFollowsYoung(committed, c.committed, int64(c.tenuredUsed)) {
		c.collectFull(committed, false)
	} else if c.inSurvivor == 0 {
		c.followTenured()
	}
}

func (c *classic) afterScavenge(ages *policy.AgeTable, fits bool) {
	if c.growTenured(); fits {
		c.policy.AdaptThreshold(ages, c.survivor)
	}
}

func (c *classic) growTenured() {
	if int64(c.tenuredUsed) > c.committed {
		c.committed = c.policy.GrowTenured(c.committed, int64(c.tenuredUsed)-c.committed)
	}
}

// collectFull takes Tenured's committed size before the young collection that led to it.
func (c *classic) collectFull(beforeYoung int64, lastResort bool) {
	c.fulls++
	tenuredBefore, most := c.tenuredUsed, c.policy.Geometry.TenuredMax
	left, young := c.pauseForFull(c.policy.DeadSpace(c.fulls, c.committed, lastResort))
	if c.policy.Flags.KeepYoungOnFullGC && !lastResort && left <= float64(most) {
		c.tenuredUsed = left - young
		_, ages, fits := c.scavenge(most)
		c.afterScavenge(&ages, fits)
	} else {
		c.compact(left, c.committed) // Tenured does not grow during compaction
	}
	c.touched.tenured = max(c.touched.tenured, tenuredBefore, c.tenuredUsed)
	c.policy.SampleFullCollection(int64(c.tenuredUsed - tenuredBefore))
	inUse := int64(c.tenuredUsed)
	c.committed = c.policy.UndoGrowth(inUse, beforeYoung, c.policy.ResizeTenured(inUse, c.committed))
	if c.inSurvivor == 0 {
		c.followTenured()
	}
	c.tight = c.policy.IsTight(int64(c.edenUsed), inUse)
	c.endFull()
}

func (c *classic) followTenured() {
	if eden, survivor, changed := c.policy.ResizeYoung(c.committed, c.eden+2*c.survivor, int64(c.edenUsed), 1); changed {
		c.eden, c.survivor = eden, survivor
	}
}
