package workload

// splitMix is the splitmix64 generator. Its seeds are fixed, so runs repeat.
type splitMix uint64

// below returns the next random number in [0, n).
func (s *splitMix) below(n int) int {
	*s += 0x9e3779b97f4a7c15
	return reduce(mix(uint64(*s)), n)
}

// mix is splitmix64's output function, which also serves as a hash.
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// reduce maps a hash to [0, n) without dividing. n must fit in 32 bits.
func reduce(hash uint64, n int) int {
	return int((hash >> 32) * uint64(n) >> 32)
}
