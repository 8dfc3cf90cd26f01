package main

import (
	"fmt"
	"weak"
)

const (
	weakFixedMB = 384
	weakScratch = 4
	weakBytes   = 32
)

// weakTable replaces and looks up weak pointers at random. The records at even
// places are also held strongly, and only they count towards the result.
func weakTable(l load) error {
	held := int(l.live / (2*(slotBytes+weakBytes) + slotBytes + recordBytes))
	n := 2 * held
	pointers, strong := make([]weak.Pointer[record], n), make([]*record, held)
	put := func(place int, version int64) {
		r := newRecord(int64(place)+version*nextVersion, nil)
		if place%2 == 0 {
			strong[place/2] = r
		}
		pointers[place] = weak.Make(r)
	}
	var checksum uint64
	lookUp := func(place int) error {
		r := pointers[place].Value()
		if place%2 == 0 {
			if r != strong[place/2] {
				return fmt.Errorf("weak pointer %d lost a record that is held", place)
			}
			checksum += uint64(r.id)
		}
		if r != nil && !r.isIntact(place) {
			return fmt.Errorf("record %d is damaged", place)
		}
		return nil
	}
	for place := range n {
		put(place, 0)
	}

	var random splitMix
	steps := (l.churn - int64(held)*recordBytes) / (recordBytes + weakBytes + weakScratch*scratchBytes) // less the records that died above
	for step := range steps {
		checksum += scratch(step, weakScratch)
		put(random.below(n), step+1)
		if err := lookUp(random.below(n)); err != nil {
			return err
		}
	}
	for place := range n {
		if err := lookUp(place); err != nil {
			return err
		}
	}
	fmt.Printf("references %d, replacements %d, checksum %d\n", n, steps, checksum)
	return nil
}
