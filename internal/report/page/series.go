package page

// A series reduces a stream of values at rising positions to a bounded number
// of buckets. Buckets are equally wide, and empty ones are not stored. Each
// value has its own until there are too many; then the width doubles.
type series[V interface{ Merge(later V) V }] struct {
	limit   int // at least 1
	shift   int // a bucket is 1<<shift positions wide
	buckets []bucket[V]
}

type bucket[V any] struct {
	index int64
	value V
}

func (s *series[V]) add(position int64, value V) {
	s.put(position>>s.shift, value)
	for len(s.buckets) > s.limit {
		narrow := s.buckets
		s.buckets = s.buckets[:0]
		s.shift++
		for _, b := range narrow {
			s.put(b.index>>1, b.value)
		}
	}
}

func (s *series[V]) put(index int64, value V) {
	if n := len(s.buckets); n > 0 && index <= s.buckets[n-1].index {
		last := &s.buckets[n-1]
		last.value = last.value.Merge(value)
		return
	}
	s.buckets = append(s.buckets, bucket[V]{index, value})
}

// A sample is a reading at a position.
type sample struct{ at, value int64 }

// A peak is the highest of its samples.
type peak sample

func (p peak) Merge(later peak) peak {
	if later.value > p.value {
		return later
	}
	return p
}

// A swing is the highest and the lowest occupancy of a space, in the order in
// which they came, and its largest capacity.
type swing struct {
	first, second sample
	capacity      int64
}

func (s swing) Merge(later swing) swing {
	samples := [...]sample{s.first, s.second, later.first, later.second}
	low, high := 0, 0
	for i, candidate := range samples {
		if candidate.value < samples[low].value {
			low = i
		}
		if candidate.value >= samples[high].value {
			high = i
		}
	}
	return swing{samples[min(low, high)], samples[max(low, high)], max(s.capacity, later.capacity)}
}
