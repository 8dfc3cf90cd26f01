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
	if header.SelfTuning {
		// Without a header, the least that the heap ever took stands for its floor.
		if header.InitialHeap == 0 {
			for i := range r.steps {
				s.initialHeap = min(s.initialHeap, whole(r.steps[i].after.committed()))
			}
		}
		return r.adopt(selfTuningHeap(min(s.initialHeap, s.maxHeap), s.maxHeap, int(header.PauseGoal.Milliseconds())), rules)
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
	return r.adopt(s, rules)
}

// adopt makes s the run's own setting.
func (r *Run) adopt(s setting, rules policy.Rules) (err error) {
	r.MaxThreshold, r.Settings = s.maxThreshold, s.resolve(rules)
	r.Flags = r.spell(s)
	if r.Geometry, _, err = policy.Sizes(r.Settings, 0); err != nil {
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
