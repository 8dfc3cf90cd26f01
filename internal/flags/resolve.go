package flags

import (
	"errors"
	"fmt"
	"slices"

	"github.com/serialgc/serialgc/internal/policy"
)

// Resolved is everything that a heap needs to know from its flags.
type Resolved struct {
	Flags    policy.Flags
	Geometry policy.Geometry
	Log      []string // -Xlog options, without the "-Xlog:"
	Warnings []string
}

var policyFields = Bind[policy.Flags]()

// Resolve applies the defaults, checks the flags against each other and lays
// out the heap. It calls ram only if a size depends on the machine's memory.
func (s *Set) Resolve(ram func() int64) (Resolved, error) {
	s = s.clone()
	s.settlePolicy()
	f := policy.Defaults()
	policyFields.Write(&f, s)
	if err := s.checkTenuring(&f); err != nil {
		return Resolved{}, err
	}
	// A minimum of 100 counts as 99, so that some of Tenured may be in use.
	if min(f.MinHeapFreeRatio, 99) > f.MaxHeapFreeRatio {
		return Resolved{}, fmt.Errorf("MinHeapFreeRatio is %d, above the %d of MaxHeapFreeRatio; lower the first or raise the second",
			f.MinHeapFreeRatio, f.MaxHeapFreeRatio)
	}
	s.applyPolicy(&f)
	var memory int64
	if f.MaxRAM == 0 && (f.MaxHeapSize == 0 || f.InitialHeapSize == 0) {
		memory = ram()
	}
	geometry, warnings, err := policy.Sizes(f, memory)
	if err != nil {
		return Resolved{}, err
	}
	return Resolved{Flags: f, Geometry: geometry, Log: slices.Clone(s.Log), Warnings: slices.Concat(s.Warnings, warnings)}, nil
}

// checkTenuring refuses contradictions. All but the last can come only from a
// struct, whose fields have no order to settle them.
func (s *Set) checkTenuring(f *policy.Flags) error {
	_, thresholdGiven := s.get(maxTenuringThreshold)
	_, alwaysGiven := s.get(alwaysTenure)
	switch {
	case f.AlwaysTenure && f.NeverTenure:
		return errors.New("AlwaysTenure contradicts NeverTenure; set only one")
	case f.NeverTenure && thresholdGiven:
		return errors.New("NeverTenure contradicts MaxTenuringThreshold; set only one")
	case f.AlwaysTenure && thresholdGiven && f.MaxTenuringThreshold != 0:
		return errors.New("AlwaysTenure contradicts a MaxTenuringThreshold above 0; set only one")
	case alwaysGiven && !f.AlwaysTenure && f.MaxTenuringThreshold == 0:
		return errors.New("-XX:-AlwaysTenure contradicts the MaxTenuringThreshold of 0 that an earlier flag set; use -XX:MaxTenuringThreshold=15 in its place")
	}
	return nil
}
