package main

const (
	slotBytes   = 4
	recordBytes = 32
	// scratchBytes is the mean that scratch allocates for each list.
	scratchBytes = 3 * recordBytes
	// The low half of a record's id is its place, and the high half counts replacements.
	nextVersion = 1 << 32
	sealFactor  = 0x5851f42d4c957f2d
)

// A record's seal follows from its id, so damage shows.
type record struct {
	next     *record
	id, seal int64
}

func newRecord(id int64, next *record) *record { return &record{next, id, id * sealFactor} }

func newChain(id int64, length int) (head *record) {
	for range length {
		head = newRecord(id, head)
	}
	return head
}

func (r *record) isIntact(place int) bool {
	return int(int32(r.id)) == place && r.seal == r.id*sealFactor
}

// scratch makes a step's temporaries: lists of one to five records, each summed and dropped.
func scratch(step int64, lists int) (sum uint64) {
	for i := range int64(lists) {
		for r := newChain(step+i, 1+int((step+i)%5)); r != nil; r = r.next {
			sum += uint64(r.seal)
		}
	}
	return sum
}
