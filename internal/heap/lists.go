package heap

// keptEntries is the capacity up to which a list that has emptied is not worth shrinking.
const keptEntries = 1 << 10

// shrunk returns list, in less memory if it uses under a quarter of more than kept elements.
func shrunk[T any](list []T, kept int) []T {
	if cap(list) > kept && len(list) < cap(list)/4 {
		return append(make([]T, 0, 2*len(list)), list...)
	}
	return list
}

// withLastAt removes list[i], by moving the last element there.
func withLastAt[T any](list []*T, i int) []*T {
	last := len(list) - 1
	list[i] = list[last]
	list[last] = nil
	return shrunk(list[:last], keptEntries)
}
