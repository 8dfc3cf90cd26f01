package workload

// heavyTailed returns a number from least to most, with Pareto's distribution:
// one in k is over k times the least.
func (s *splitMix) heavyTailed(least, most int) int {
	const steps = 1 << 20
	return int(min(int64(most), int64(least)*steps/int64(1+s.below(steps))))
}

// skewed returns a number in [0, n), mostly a low one.
func (s *splitMix) skewed(n int) int {
	return s.below(1 + s.below(1+s.below(n)))
}
