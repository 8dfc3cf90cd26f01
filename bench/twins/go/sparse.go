package main

import "fmt"

const (
	sparseFixedMB = 2048
	sparseGroup   = 8
	sparseScratch = 64
)

func sparseSlot(place int) int { return place*sparseGroup + int(mix(uint64(place))%sparseGroup) }

// sparse stores a new record now and then into a large, mostly empty slice.
func sparse(l load) error {
	n := int(l.live / (sparseGroup*slotBytes + recordBytes))
	slots := make([]*record, n*sparseGroup)
	for place := range n {
		slots[sparseSlot(place)] = newRecord(int64(place), nil)
	}

	var random splitMix
	var checksum uint64
	stores := l.churn / (recordBytes + sparseScratch*scratchBytes)
	for step := range stores {
		checksum += scratch(step, sparseScratch)
		slot := sparseSlot(random.below(n))
		slots[slot] = newRecord(slots[slot].id+nextVersion, nil)
	}

	var versions int64
	for place := range n {
		r := slots[sparseSlot(place)]
		if !r.isIntact(place) {
			return fmt.Errorf("record %d is damaged", place)
		}
		versions += r.id / nextVersion
	}
	if versions != stores {
		return fmt.Errorf("found %d stores, want %d", versions, stores)
	}
	fmt.Printf("records %d, stores %d, checksum %d\n", n, stores, checksum)
	return nil
}
