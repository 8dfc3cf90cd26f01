package policy

import "math"

// A paddedAverage is an exponentially weighted mean and mean deviation. It
// computes in 32-bit floats, as the JVM does, so the two agree to the byte.
type paddedAverage struct {
	samples         int64
	mean, deviation float32
}

// add gives x the weight minWeight percent, or more while samples are few.
func (a *paddedAverage) add(x float32, minWeight int) {
	a.samples++
	weight := float32(max(int64(minWeight), 100/a.samples))
	blend := func(old, latest float32) float32 { return (100-weight)*old/100 + weight*latest/100 }
	a.mean = blend(a.mean, x)
	// A collection that promotes nothing must not raise the estimate.
	if x != 0 {
		a.deviation = blend(a.deviation, max(x-a.mean, a.mean-x))
	}
}

// SamplePromotion records by how much a collection raised Tenured's use; a
// fall counts as zero. Call it after each successful young collection.
func (p *Policy) SamplePromotion(bytes int64) {
	p.promotion.add(float32(max(bytes, 0)), p.Flags.AdaptiveSizePolicyWeight)
}

// PaddedPromotion returns a cautious estimate of what the next young
// collection will promote.
func (p *Policy) PaddedPromotion() int64 {
	// The outer conversion rounds the product, which forbids a fused multiply-add.
	padding := float32(float32(p.Flags.PromotedPadding) * p.promotion.deviation)
	return int64(min(p.promotion.mean+padding, math.MaxInt64/2))
}

// PromotionIsSafe reports whether Tenured, fully grown, is likely to hold what
// a young collection would promote. If not, a full collection runs instead.
func (p *Policy) PromotionIsSafe(youngUsed, tenuredUsed int64) bool {
	return min(p.PaddedPromotion(), youngUsed) <= p.Geometry.TenuredMax-tenuredUsed
}
