package workload

import (
	"fmt"
	"io"

	"github.com/serialgc/serialgc"
)

const (
	sparseFixedMB = 2048
	sparseGroup   = 8  // one slot in this many holds a record
	sparseScratch = 64 // lists of temporaries for each store
)

func sparseSlot(place int) int { return place*sparseGroup + int(mix(uint64(place))%sparseGroup) }

// sparse stores a new record now and then into large, mostly empty arrays, so
// that a young collection finds a few dirty cards among many clean ones.
func sparse(m *serialgc.Mutator, out io.Writer, l load) error {
	n := int(l.live / (sparseGroup*slotBytes + recordBytes))
	slots := newTable[sealedRecord](m, n*sparseGroup, l.live)
	for place := range n {
		slots.set(m, sparseSlot(place), newChain(m, int64(place), 1))
	}

	var random splitMix
	var checksum uint64
	stores := l.churn / (recordBytes + sparseScratch*scratchBytes)
	for step := range stores {
		checksum += scratch(m, step, sparseScratch)
		slot := sparseSlot(random.below(n))
		slots.set(m, slot, newChain(m, record.ID.Get(m, slots.get(m, slot))+nextVersion, 1))
	}

	var versions int64
	for place := range n {
		r := slots.get(m, sparseSlot(place))
		if !isIntact(m, r, place) {
			return fmt.Errorf("record %d is damaged", place)
		}
		versions += record.ID.Get(m, r) / nextVersion
	}
	if versions != stores {
		return fmt.Errorf("found %d stores, want %d", versions, stores)
	}
	fmt.Fprintf(out, "records %d, stores %d, checksum %d\n", n, stores, checksum)
	return nil
}
