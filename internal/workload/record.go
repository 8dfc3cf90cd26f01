package workload

import "github.com/serialgc/serialgc"

const (
	slotBytes   = 4
	recordBytes = 32
	// scratchBytes is the mean that scratch allocates for each list.
	scratchBytes = 3 * recordBytes
	// The low half of a record's ID is its place, and the high half counts replacements.
	nextVersion = 1 << 32
	sealFactor  = 0x5851f42d4c957f2d
)

// A sealedRecord's seal follows from its ID, so damage shows.
type sealedRecord struct {
	serialgc.Type[sealedRecord]
	Next     serialgc.RefField[sealedRecord, sealedRecord]
	ID, Seal serialgc.Field[sealedRecord, int64]
}

type recordRef = serialgc.Ref[sealedRecord]

var record = serialgc.Define[sealedRecord]()

func takeRecord(m *serialgc.Mutator, id int64, next recordRef) recordRef {
	r := record.Take(m)
	record.Next.Set(m, r, next)
	record.ID.Set(m, r, id)
	record.Seal.Set(m, r, id*sealFactor)
	return r
}

// newChain returns a list of records that all have the given ID. It may collect.
func newChain(m *serialgc.Mutator, id int64, length int) (head recordRef) {
	m.Reserve(length * recordBytes)
	for range length {
		head = takeRecord(m, id, head)
	}
	return head
}

// isIntact says whether r is an undamaged record of the given place.
func isIntact(m *serialgc.Mutator, r recordRef, place int) bool {
	id := record.ID.Get(m, r)
	return int(int32(id)) == place && record.Seal.Get(m, r) == id*sealFactor
}

// scratch makes a step's temporaries: lists of one to five records, each summed
// and dropped. Their lengths vary so that no compiler keeps them off the heap.
func scratch(m *serialgc.Mutator, step int64, lists int) (sum uint64) {
	for i := range int64(lists) {
		for r := newChain(m, step+i, 1+int((step+i)%5)); !r.IsNil(); r = record.Next.Get(m, r) {
			sum += uint64(record.Seal.Get(m, r))
		}
	}
	return sum
}
