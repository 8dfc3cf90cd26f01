package flags

import (
	"slices"

	"github.com/serialgc/serialgc/internal/policy"
)

// A Set holds the flags that were given. Their order no longer matters: Parse
// has settled which override which. The zero Set gives the default heap.
type Set struct {
	Log      []string // -Xlog options, without the "-Xlog:"; not checked here
	Warnings []string

	Args       []string // the flags that Parse read, with those of files and the variable in place
	PassedOver []string // the arguments of a pasted line that do not concern the heap
	Caveats    []string // warnings about heap flags of a pasted line that act otherwise on a JVM

	given []setting // at most one for each flag
}

type setting struct {
	flag  *Flag
	value value
}

// The three flags that override one another.
var (
	maxTenuringThreshold = lookup("MaxTenuringThreshold")
	alwaysTenure         = lookup("AlwaysTenure")
	neverTenure          = lookup("NeverTenure")
)

func (s *Set) get(f *Flag) (v value, given bool) {
	for _, g := range s.given {
		if g.flag == f {
			return g.value, true
		}
	}
	return value{}, false
}

func (s *Set) isOn(f *Flag) bool {
	v, _ := s.get(f)
	return v == on
}

func (s *Set) remove(flags ...*Flag) {
	s.given = slices.DeleteFunc(s.given, func(g setting) bool { return slices.Contains(flags, g.flag) })
}

// override gives f a value as a later flag on a command line does.
func (s *Set) override(f *Flag, v value) {
	switch {
	case f == maxTenuringThreshold, v == on && (f == alwaysTenure || f == neverTenure):
		s.remove(maxTenuringThreshold, alwaysTenure, neverTenure)
	// Switching either off leaves behind the threshold that it had set.
	case f == alwaysTenure && s.isOn(f):
		s.override(maxTenuringThreshold, value{whole: 0})
	case f == neverTenure && s.isOn(f):
		s.override(maxTenuringThreshold, value{whole: policy.MaxAge})
	default:
		s.remove(f)
	}
	s.given = append(s.given, setting{f, v})
}
