package policy

import (
	"cmp"
	"errors"
	"fmt"
)

// The JVM's built-in sizes on 64-bit machines. They are odd because it scales
// round 32-bit figures by 1.3.
const (
	defaultNewSize     = 1363144
	defaultTenuredSize = 5452592
	defaultMaxHeapSize = 130862280
)

const (
	smallestInitialHeap = 1 * mb
	smallestYoung       = 3 * SpaceAlignment // eden and two survivors
)

// A Geometry is the layout that a heap starts with and the bounds it keeps to.
// Under the classic policy YoungMax + TenuredMax = MaxHeap. Under the self-tuning one
// either generation may take all of it.
type Geometry struct {
	Eden, Survivor, Tenured       int64 // initial sizes; there are two survivors
	YoungMax, TenuredMax          int64
	MinHeap, InitialHeap, MaxHeap int64
}

// Young returns the initial size of the young generation.
func (g Geometry) Young() int64 { return g.Eden + 2*g.Survivor }

// Sizes lays out a heap on a machine with ram bytes of memory. The warnings
// describe flags that had to be adjusted.
func Sizes(f Flags, ram int64) (Geometry, []string, error) {
	g, err := f.heapSizes(cmp.Or(f.MaxRAM, ram))
	if err != nil {
		return Geometry{}, nil, err
	}
	if f.UseAdaptiveSizePolicy {
		tuner := NewTuner(&f, g)
		first := tuner.Plan(Usage{Heap: g.InitialHeap}, 0)
		g.Eden, g.Survivor, g.YoungMax, g.TenuredMax = first.Eden, first.Survivor, g.MaxHeap, g.MaxHeap
		g.Tenured = g.InitialHeap - g.Young()
		return g, nil, nil
	}
	if f.NewRatio < 1 {
		return Geometry{}, nil, errors.New("NewRatio is 0, which leaves no room for Tenured; use 1 or more, or size the young generation with -Xmn")
	}
	if limit := g.MaxHeap / SpaceAlignment; int64(f.SurvivorRatio) > limit {
		return Geometry{}, nil, fmt.Errorf("SurvivorRatio %d is too high for a heap of %s; use at most %d",
			f.SurvivorRatio, FormatSize(g.MaxHeap), limit)
	}

	young, youngMax, warnings := f.youngSizes(g.InitialHeap, g.MaxHeap)
	g.YoungMax, g.TenuredMax = youngMax, g.MaxHeap-youngMax
	g.Tenured = g.InitialHeap - young
	if g.Tenured > g.TenuredMax {
		g.Tenured = g.TenuredMax
		young = g.InitialHeap - g.Tenured
		warnings = append(warnings, fmt.Sprintf(
			"Tenured can hold only %s of the initial heap, so the young generation starts at %s; lower MaxNewSize or -Xms to avoid this",
			FormatSize(g.Tenured), FormatSize(young)))
	}
	g.Survivor = f.survivorSize(young, youngMax)
	g.Eden = young - 2*g.Survivor
	return g, warnings, nil
}

// heapSizes fills in the minimum, initial and maximum size of the whole heap.
func (f *Flags) heapSizes(ram int64) (Geometry, error) {
	if err := f.checkGivenHeapSizes(); err != nil {
		return Geometry{}, err
	}
	maximum := f.MaxHeapSize
	if maximum == 0 {
		maximum = max(f.ergonomicMaxHeap(ram), cmp.Or(f.InitialHeapSize, f.MinHeapSize))
		if maximum < SmallestHeap {
			return Geometry{}, fmt.Errorf(
				"MaxRAM, MinRAMPercentage and ErgoHeapSizeLimit allow a heap of only %d bytes, and the smallest is %s; raise them or set -Xmx",
				maximum, FormatSize(SmallestHeap))
		}
	}
	floor := min(min(cmp.Or(f.NewSize, defaultNewSize), maximum)+defaultTenuredSize, maximum)
	initial := cmp.Or(f.InitialHeapSize, clamp(percentOfRAM(ram, f.InitialRAMPercentage), max(floor, f.MinHeapSize), maximum))
	minimum := cmp.Or(f.MinHeapSize, min(floor, initial))
	return Geometry{
		MinHeap:     alignUp(minimum, heapAlignment),
		InitialHeap: alignUp(initial, heapAlignment),
		MaxHeap:     alignUp(maximum, heapAlignment),
	}, nil
}

// checkGivenHeapSizes requires the given sizes to be possible and in order.
func (f *Flags) checkGivenHeapSizes() error {
	type bound struct {
		name           string
		size, smallest int64
	}
	outer := bound{size: HeapLimit}
	for _, b := range [...]bound{
		{"MaxHeapSize (-Xmx)", f.MaxHeapSize, SmallestHeap},
		{"InitialHeapSize (-Xms)", f.InitialHeapSize, smallestInitialHeap},
		{"MinHeapSize", f.MinHeapSize, smallestInitialHeap},
	} {
		switch {
		case b.size == 0:
			continue
		case b.size < b.smallest:
			return fmt.Errorf("%s is too small; use at least %s (a number without k, m or g counts bytes)", b.name, FormatSize(b.smallest))
		case b.size > HeapLimit:
			return fmt.Errorf("%s is %s, beyond the reach of 32-bit references; use at most %s", b.name, FormatSize(b.size), FormatSize(HeapLimit))
		case b.size > outer.size:
			return fmt.Errorf("%s is %s, above the %s of %s; lower the first or raise the second", b.name, FormatSize(b.size), FormatSize(outer.size), outer.name)
		}
		outer = b
	}
	return nil
}

func (f *Flags) ergonomicMaxHeap(ram int64) int64 {
	size := percentOfRAM(ram, f.MinRAMPercentage)
	if size >= defaultMaxHeapSize {
		size = max(defaultMaxHeapSize, percentOfRAM(ram, f.MaxRAMPercentage))
	}
	return min(size, cmp.Or(f.ErgoHeapSizeLimit, HeapLimit))
}

// percentOfRAM never exceeds HeapLimit.
func percentOfRAM(ram int64, percent float64) int64 {
	return int64(min(float64(ram)*percent/100, float64(HeapLimit)))
}

// youngSizes returns the initial and maximum size of the young generation.
// Each leaves Tenured at least SpaceAlignment.
func (f *Flags) youngSizes(initialHeap, maxHeap int64) (initial, maximum int64, warnings []string) {
	newSize := cmp.Or(f.NewSize, defaultNewSize)
	if f.NewSize >= initialHeap {
		newSize = initialHeap - SpaceAlignment
		warnings = append(warnings, fmt.Sprintf("NewSize %s leaves no room for Tenured in an initial heap of %s; using %s",
			FormatSize(f.NewSize), FormatSize(initialHeap), FormatSize(newSize)))
	}
	newSize = max(smallestYoung, alignDown(newSize, SpaceAlignment))

	share := func(heap int64) int64 { return alignedPart(heap, int64(f.NewRatio)+1) }
	switch {
	case f.MaxNewSize == 0:
		maximum = max(share(maxHeap), newSize)
	case f.MaxNewSize >= maxHeap:
		maximum = maxHeap - SpaceAlignment
		warnings = append(warnings, fmt.Sprintf("MaxNewSize %s leaves no room for Tenured in a heap of %s; using %s",
			FormatSize(f.MaxNewSize), FormatSize(maxHeap), FormatSize(maximum)))
	default:
		maximum = max(alignDown(f.MaxNewSize, SpaceAlignment), newSize)
	}

	if wanted := newSize + alignDown(defaultTenuredSize, SpaceAlignment); f.Rules.beforeJDK23() && wanted > maxHeap {
		// Older JVMs share out the lack of room between the generations.
		newSize = max(smallestYoung, alignDown(int64(float64(newSize)*float64(maxHeap)/float64(wanted)), SpaceAlignment))
		if f.MaxNewSize == 0 {
			maximum = max(share(maxHeap), newSize)
		}
	}

	switch fixed := initialHeap == maxHeap; {
	case fixed && f.NewSize != 0:
		return newSize, newSize, warnings
	case fixed:
		return maximum, maximum, warnings
	case f.NewSize != 0:
		return newSize, maximum, warnings
	default:
		return clamp(share(initialHeap), newSize, maximum), maximum, warnings
	}
}

// survivorSize returns the size of each survivor in a young generation of the
// given size. Eden takes the rest. Rounding could make it larger than it is at
// youngMax; the survivors absorb that excess.
func (f *Flags) survivorSize(young, youngMax int64) int64 {
	parts := int64(f.SurvivorRatio) + 2
	survivor := alignedPart(young, parts)
	eden, edenMax := young-2*survivor, youngMax-2*alignedPart(youngMax, parts)
	switch {
	case eden > edenMax && f.Rules == JDK17:
		survivor = (young - edenMax) / 2
	case eden > edenMax:
		survivor += alignUp(eden-edenMax, 2*SpaceAlignment) / 2
	}
	return survivor
}

// alignedPart returns size/parts as a legal, non-empty space size.
func alignedPart(size, parts int64) int64 {
	return max(SpaceAlignment, alignDown(size/parts, SpaceAlignment))
}
