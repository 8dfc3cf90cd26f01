package serialgc

import (
	"errors"
	"math"
	"slices"

	"github.com/serialgc/serialgc/internal/heap"
)

// An AllocationSite is a Go call stack that allocates, with estimates from sampling.
// Objects made in reserved room are charged to the call of Reserve.
type AllocationSite struct {
	// Stack is for [runtime.CallersFrames]. It has at most 32 frames, and begins with
	// a few of this library's.
	Stack []uintptr
	// Promoted is all that has reached Tenured, by whichever way.
	Allocated, Live, Promoted Count
}

// AllocationSites returns the samples taken under [Config.SampleAllocations]. It stops
// the world. It may collect. The package profile writes the samples for pprof.
func (h *Heap) AllocationSites() (sites []AllocationSite, err error) {
	if !h.core.Flags().SampleAllocations {
		return nil, errors.New("serialgc: this heap takes no samples; set SampleAllocations (-XX:+SampleAllocations)")
	}
	count := func(t heap.Tally) Count { return Count{int64(math.Round(t.Objects)), int64(math.Round(t.Bytes))} }
	err = h.Do(func(m *Mutator) error {
		m.core.Inspect(0, func(in heap.Inspection, _ heap.Addr) {
			for _, s := range in.Sites() {
				stack := slices.DeleteFunc(s.Stack[:], func(pc uintptr) bool { return pc == 0 })
				sites = append(sites, AllocationSite{stack, count(s.Allocated), count(s.Live), count(s.Promoted)})
			}
		})
		return nil
	})
	return sites, err
}
