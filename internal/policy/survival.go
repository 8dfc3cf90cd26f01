package policy

import (
	"math"
	"math/bits"
)

// Ages are counted in bytes allocated, and grouped in bands. Band 0 holds the ages up
// to SpaceAlignment, and each later one reaches twice as far, up to HeapLimit.
const bands = 20

func bandEnd(band int) int64 { return SpaceAlignment << band }

func bandStart(band int) int64 { return bandEnd(band) / 2 * int64(min(band, 1)) }

func bandOf(age int64) int {
	return min(bits.Len64(uint64(max(age-1, 0)/SpaceAlignment)), bands-1)
}

// A Survival is what one collection saw of the objects allocated before it. They
// lay in the order of their birth, so it also tells what a smaller eden would have copied.
type Survival struct {
	span int64
	// newest holds the bytes alive up to the end of each band, or of the span.
	newest [bands]int64
}

// MeasureSurvival describes the last span bytes allocated. It asks alive, at rising
// ages, how much of the newest so many bytes is alive.
func MeasureSurvival(span int64, alive func(age int64) int64) Survival {
	s := Survival{span: span}
	last := bandOf(span)
	for band := 0; band <= last && span > 0; band++ {
		s.newest[band] = alive(min(bandEnd(band), span))
	}
	// An object counts where it starts, so a large one overfills that band. The
	// excess lay in the younger ones.
	for band := last; band > 0; band-- {
		s.newest[band-1] = max(s.newest[band-1], s.newest[band]-(min(bandEnd(band), span)-bandStart(band)))
	}
	return s
}

// Total returns the bytes of the whole span that are alive.
func (s *Survival) Total() int64 { return s.newest[bandOf(s.span)] }

const (
	// newsWeight is the weight of the latest collection in an estimate. At a half, two
	// collections are enough to notice a new phase, and one odd one is not believed.
	newsWeight = 0.5
	// negligibleRate is a survival rate too low to tell anything of the older bands.
	negligibleRate = 0.001
)

// A curve is what the program is expected to keep of each band of ages.
type curve struct {
	rate [bands]float64
	// before holds the bytes that survive in all younger bands.
	before [bands]float64
}

// learn blends in the bands that s has seen. Older bands keep their proportion to the
// oldest of those, but cannot do better: one that was never seen is taken to do as well.
// What it held for ages past upToDate is replaced outright.
func (c *curve) learn(s *Survival, upToDate int64) {
	last, scale := bandOf(s.span), 1.0
	var younger int64
	for band := range c.rate {
		old := c.rate[band]
		if band <= last {
			seen, width := min(bandEnd(band), s.span)-bandStart(band), bandEnd(band)-bandStart(band)
			rate, weight := float64(s.newest[band]-younger)/float64(seen), 1.0
			if younger = s.newest[band]; bandStart(band) < upToDate {
				weight = newsWeight
			}
			// A sliver of a band says little: for the rest, the band before speaks.
			share := min(2*float64(seen)/float64(width), 1)
			guess := (old+negligibleRate)*scale - negligibleRate
			c.rate[band] = mix(guess, mix(old, rate, weight), share)
			scale = (c.rate[band] + negligibleRate) / (old + negligibleRate)
		} else {
			c.rate[band] = min((old+negligibleRate)*scale-negligibleRate, c.rate[band-1])
		}
		if c.rate[band] = min(max(c.rate[band], 0), 1); band > 0 {
			c.before[band] = c.survivors(bandEnd(band - 1))
		}
	}
}

// survivors returns how much of a full eden of this size is expected to be alive.
func (c *curve) survivors(eden int64) float64 {
	band := bandOf(eden)
	return c.before[band] + c.rate[band]*float64(eden-bandStart(band))
}

// lasting returns how much of those survivors would live through a second collection too.
// The rate cannot really rise with age. It seems to at eden's oldest end when a dead object
// in tenured keeps its young children, which keeping survivors would prevent.
func (c *curve) lasting(eden int64) float64 {
	band := bandOf(eden)
	rate := min(c.rate[max(band-1, 0)], c.rate[band], c.rate[bandOf(2*eden)])
	return min(rate*float64(eden), c.survivors(eden))
}

// mix moves an estimate towards news. One that fades becomes 0 before it is subnormal, and slow.
func mix(from, to, share float64) float64 {
	if x := from + (to-from)*share; math.Abs(x) > 1e-12 {
		return x
	}
	return 0
}
