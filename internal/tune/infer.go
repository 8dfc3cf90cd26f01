package tune

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
)

// A setting is the flags that tuning varies. Zero stands for a size or ratio
// that is left at its default.
type setting struct {
	initialHeap, maxHeap, young int64
	newRatio, survivorRatio     int
	maxThreshold                int
	youngMax                    int64 // if young may grow
}

// fixedHeap returns the setting of a heap that starts at its full size.
func fixedHeap(heap, young int64, survivorRatio, maxThreshold int) setting {
	return setting{initialHeap: heap, maxHeap: heap, young: young, survivorRatio: survivorRatio, maxThreshold: maxThreshold}
}

func (s setting) resolve(rules policy.Rules) policy.Flags {
	f := policy.Defaults()
	f.Rules = rules
	f.InitialHeapSize, f.MinHeapSize, f.MaxHeapSize = s.initialHeap, s.initialHeap, s.maxHeap
	f.NewSize, f.MaxNewSize = s.young, max(s.young, s.youngMax)
	f.NewRatio, f.SurvivorRatio = cmp.Or(s.newRatio, f.NewRatio), cmp.Or(s.survivorRatio, f.SurvivorRatio)
	f.MaxTenuringThreshold = min(s.maxThreshold, policy.MaxAge)
	f.NeverTenure = s.maxThreshold > policy.MaxAge
	return f
}

func (s setting) spell() []string {
	defaults := policy.Defaults()
	flags := []string{"-Xms" + policy.FormatSize(s.initialHeap), "-Xmx" + policy.FormatSize(s.maxHeap)}
	if s.youngMax > s.young {
		flags = append(flags, "-XX:NewSize="+policy.FormatSize(s.young), "-XX:MaxNewSize="+policy.FormatSize(s.youngMax))
	} else if s.young != 0 {
		flags = append(flags, "-Xmn"+policy.FormatSize(s.young))
	}
	if s.newRatio != 0 && s.newRatio != defaults.NewRatio {
		flags = append(flags, "-XX:NewRatio="+strconv.Itoa(s.newRatio))
	}
	if s.survivorRatio != 0 && s.survivorRatio != defaults.SurvivorRatio {
		flags = append(flags, "-XX:SurvivorRatio="+strconv.Itoa(s.survivorRatio))
	}
	switch {
	case s.maxThreshold > policy.MaxAge:
		flags = append(flags, "-XX:+NeverTenure")
	case s.maxThreshold != defaults.MaxTenuringThreshold:
		flags = append(flags, "-XX:MaxTenuringThreshold="+strconv.Itoa(s.maxThreshold))
	}
	return flags
}

// inferFlags finds the plainest flags that give the sizes with which the run began.
func (r *Run) inferFlags(header *gclog.Event, rules policy.Rules) error {
	const heapUnit = 2 << 20
	whole := func(size int64) int64 { return max((size+heapUnit/2)/heapUnit, 1) * heapUnit }
	first := r.steps[0].before
	s := setting{
		initialHeap:  cmp.Or(roundHeap(header.InitialHeap), whole(first.committed())),
		maxHeap:      cmp.Or(roundHeap(header.MaxHeap), whole(r.Figures.PeakCommitted)),
		maxThreshold: r.maxThreshold(header),
	}
	if s.maxHeap > policy.HeapLimit {
		return fmt.Errorf("its heap may grow to %s, and predictions reach %s; log a run with a smaller -Xmx",
			policy.FormatSize(s.maxHeap), policy.FormatSize(policy.HeapLimit))
	}
	if header.MaxHeap == 0 && s.initialHeap < s.maxHeap {
		// Each generation grows within its own share of the maximum.
		for i := range r.steps {
			s.maxHeap = max(s.maxHeap, min(roundHeap(r.steps[i].after.tenured.Capacity*3/2), policy.HeapLimit))
		}
	}
	s.initialHeap = min(s.initialHeap, s.maxHeap)
	young := first.eden.Capacity + 2*first.from.Capacity
	tolerance := int64(0)
	if r.coarse {
		tolerance = young / 12
	}
	// Young follows Tenured as the heap grows, so a late log shows only their ratio.
	start := s
	if r.midway {
		start.initialHeap = min(whole(first.committed()), s.maxHeap)
		tolerance = max(tolerance, young/50)
	}
	sizes := func() policy.Geometry {
		start.young, start.newRatio, start.survivorRatio = s.young, s.newRatio, s.survivorRatio
		g, _, _ := policy.Sizes(start.resolve(rules), 0) // an error leaves sizes that match nothing
		return g
	}
	matches := func() bool { return max(sizes().Young()-young, young-sizes().Young()) <= tolerance }
	if !matches() {
		const highestUsual = 20
		s.newRatio = min(max(int(math.Round(float64(first.tenured.Capacity)/float64(max(young, 1)))), 1), highestUsual)
	}
	if !matches() {
		s.newRatio, s.young = 0, young/policy.SpaceAlignment*policy.SpaceAlignment
		for i := range r.steps {
			if after := &r.steps[i].after; !r.coarse {
				s.youngMax = max(s.youngMax, after.eden.Capacity+2*after.from.Capacity)
			}
		}
	}
	if survivor := first.from.Capacity; tolerance == 0 && sizes().Survivor != survivor ||
		math.Abs(float64(sizes().Survivor-survivor)) > 0.15*float64(survivor) {
		s.survivorRatio = max(int(young/max(survivor, policy.SpaceAlignment))-2, 1)
	}

	r.Flags, r.MaxThreshold, r.settings = s.spell(), s.maxThreshold, s.resolve(rules)
	var err error
	if r.Geometry, _, err = policy.Sizes(r.settings, 0); err != nil {
		return fmt.Errorf("no flags give the sizes that it shows: %w", err)
	}
	return nil
}

func (r *Run) maxThreshold(header *gclog.Event) int {
	promoted, kept := 0, false
	for i := range r.steps {
		s := &r.steps[i]
		if s.scavenged() && s.has(gclog.FactThreshold) {
			return int(s.maxThreshold)
		}
		if kept = kept || s.after.from.Used > 0; s.scavenged() && s.promoted() > 0 {
			promoted++
		}
	}
	if _, rest, given := strings.Cut(header.Flags, "-XX:MaxTenuringThreshold="); given {
		digits, _, _ := strings.Cut(rest, " ")
		if threshold, err := strconv.Atoi(digits); err == nil {
			return min(max(threshold, 0), policy.MaxAge)
		}
	}
	if promoted >= 2 && !kept {
		return 0
	}
	return policy.Defaults().MaxTenuringThreshold
}
