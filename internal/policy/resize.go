package policy

// shrinkPercents is the share of its excess that Tenured gives up in
// consecutive full collections. It starts at nothing, because a program that
// collects between two phases is about to need the room again.
var shrinkPercents = [...]int64{0, 10, 40, 100}

// minDelta is the smallest change to Tenured that is worth a system call.
func (p *Policy) minDelta() int64 {
	return alignUp(min(p.Flags.MinHeapDeltaBytes, HeapLimit), SpaceAlignment)
}

// GrowTenured returns Tenured's committed size after growing for a request
// that does not fit. The result is at most the maximum, so the request may
// still not fit. Tenured's committed size is always a multiple of 4 KB.
func (p *Policy) GrowTenured(committed, request int64) int64 {
	room := p.Geometry.TenuredMax - committed
	growth := alignUp(min(request, room), pageSize)
	if delta := p.minDelta(); delta <= room {
		growth = max(growth, delta)
	}
	return committed + growth
}

// ResizeTenured returns the committed size that moves Tenured's free share
// towards the range of the two free ratios. Call it once after each full
// collection: it counts consecutive shrinks.
func (p *Policy) ResizeTenured(used, committed int64) int64 {
	step := p.shrinkStep
	p.shrinkStep = 0

	if shortfall := p.tenuredSizeFor(used, min(p.Flags.MinHeapFreeRatio, 99)) - committed; shortfall > 0 {
		if shortfall < p.minDelta() {
			return committed
		}
		return p.GrowTenured(committed, shortfall)
	}
	if p.Flags.MaxHeapFreeRatio == 100 {
		return committed
	}
	excess := committed - p.tenuredSizeFor(used, p.Flags.MaxHeapFreeRatio)
	if excess <= 0 {
		return committed
	}
	if p.Flags.ShrinkHeapInSteps {
		excess = excess / 100 * shrinkPercents[step]
		p.shrinkStep = min(step+1, len(shrinkPercents)-1)
	}
	if excess < p.minDelta() {
		return committed
	}
	return committed - alignDown(excess, pageSize)
}

// tenuredSizeFor returns the size at which freePercent of Tenured is free, but
// no less than its initial size.
func (p *Policy) tenuredSizeFor(used int64, freePercent int) int64 {
	return max(p.Geometry.Tenured, int64(float64(used)/(1-float64(freePercent)/100)))
}

// LargestYoung returns the spaces of a fully grown young generation.
func (p *Policy) LargestYoung() (eden, survivor int64) {
	survivor = p.Flags.survivorSize(p.Geometry.YoungMax, p.Geometry.YoungMax)
	return p.Geometry.YoungMax - 2*survivor, survivor
}

// Usable returns the bytes that live objects can fill, under either policy.
func (p *Policy) Usable() int64 {
	if p.Flags.UseAdaptiveSizePolicy {
		return p.Geometry.MaxHeap
	}
	eden, _ := p.LargestYoung()
	return p.Geometry.TenuredMax + eden
}

// ResizeYoung returns the spaces of a young generation that follows Tenured's
// committed size. Call it after a collection that left both survivors empty,
// once Tenured has been resized. If changed is false the spaces stay as they
// are, and both sizes are zero. Otherwise eden is at least edenUsed.
func (p *Policy) ResizeYoung(tenuredCommitted, youngCommitted, edenUsed int64, threads int) (eden, survivor int64, changed bool) {
	f, g := &p.Flags, &p.Geometry
	wanted := tenuredCommitted/int64(f.NewRatio) + min(f.NewSizeThreadIncrease, g.YoungMax)*int64(threads)
	young := clamp(alignUp(wanted, SpaceAlignment), g.Young(), g.YoungMax)
	if young == youngCommitted || young < youngCommitted && edenUsed > 0 {
		return 0, 0, false
	}
	survivor = min(f.survivorSize(young, g.YoungMax), alignedPart(young-edenUsed, 2))
	return young - 2*survivor, survivor, true
}
