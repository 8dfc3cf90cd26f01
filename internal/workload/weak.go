package workload

import (
	"fmt"
	"io"

	"github.com/serialgc/serialgc"
)

const (
	weakFixedMB = 384
	weakScratch = 4
	weakBytes   = 32
)

var weakRecords = serialgc.DefineWeak[sealedRecord]()

// weakTable replaces and looks up weak references at random. The records at even
// places are also held strongly, and only they count towards the result.
func weakTable(m *serialgc.Mutator, out io.Writer, l load) error {
	held := int(l.live / (2*(slotBytes+weakBytes) + slotBytes + recordBytes))
	n := 2 * held
	weak, strong := newTable[serialgc.Weak[sealedRecord]](m, n, l.live), newTable[sealedRecord](m, held, l.live)
	put := func(place int, version int64) {
		r := newChain(m, int64(place)+version*nextVersion, 1)
		if place%2 == 0 {
			strong.set(m, place/2, r)
		}
		weak.set(m, place, weakRecords.New(m, r))
	}
	var checksum uint64
	lookUp := func(place int) error {
		r := weakRecords.Get(m, weak.get(m, place))
		if place%2 == 0 {
			if !serialgc.Same(m, r, strong.get(m, place/2)) {
				return fmt.Errorf("weak reference %d lost a record that is held", place)
			}
			checksum += uint64(record.ID.Get(m, r))
		}
		if !r.IsNil() && !isIntact(m, r, place) {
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
		checksum += scratch(m, step, weakScratch)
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
	fmt.Fprintf(out, "references %d, replacements %d, checksum %d\n", n, steps, checksum)
	return nil
}
