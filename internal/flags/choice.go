package flags

import (
	"fmt"
	"slices"

	"github.com/serialgc/serialgc/internal/policy"
)

// The flags that take part in the choice between the two policies, besides the Classic ones.
var (
	useSerialGC           = lookup("UseSerialGC")
	useAdaptiveSizePolicy = lookup("UseAdaptiveSizePolicy")
	initialRAMPercentage  = lookup("InitialRAMPercentage")
)

// settlePolicy turns UseAdaptiveSizePolicy off if the other flags select the classic
// policy. That flag then speaks for all, even for those that leave no trace in a Config.
func (s *Set) settlePolicy() {
	wish, given := s.get(useAdaptiveSizePolicy)
	classic := slices.IndexFunc(s.given, func(g setting) bool { return g.flag.Classic })
	if classic >= 0 && wish == on {
		s.Warnings = append(s.Warnings, fmt.Sprintf(
			"UseAdaptiveSizePolicy is ignored: %s selects the classic policy; remove that flag to let the heap tune itself", s.given[classic].flag.Name))
	}
	if classic >= 0 || s.isOn(useSerialGC) && !given {
		s.override(useAdaptiveSizePolicy, off)
	}
}

func (s *Set) clone() *Set {
	c := *s
	c.given, c.Warnings = slices.Clone(s.given), slices.Clone(s.Warnings)
	return &c
}

// Classic returns the same flags as a JVM reads them, which has only the classic policy.
func (s *Set) Classic() *Set {
	classic := s.clone()
	classic.override(useAdaptiveSizePolicy, off)
	return classic
}

// applyPolicy gives f the policy of a settled set, and the defaults that go with it.
func (s *Set) applyPolicy(f *policy.Flags) {
	wish, given := s.get(useAdaptiveSizePolicy)
	f.UseAdaptiveSizePolicy = !given || wish == on
	if _, given := s.get(initialRAMPercentage); f.UseAdaptiveSizePolicy && !given {
		f.InitialRAMPercentage = 0 // memory follows the live data, not the machine
	}
	if !f.UseAdaptiveSizePolicy && f.MaxGCPauseMillis != 0 {
		f.MaxGCPauseMillis = 0
		s.Warnings = append(s.Warnings, "MaxGCPauseMillis is ignored: the classic policy, like the JVM's Serial collector, has no pause goal")
	}
}
