package workload

import (
	"fmt"
	"io"

	"github.com/serialgc/serialgc"
)

const (
	linkedFixedMB = 1024
	segmentLength = 256
)

// linked moves along one long list, and replaces the nodes of about every other
// segment. At the end of the list it checks the whole, and starts again.
func linked(m *serialgc.Mutator, out io.Writer, l load) error {
	n := int(l.live/recordBytes) / segmentLength * segmentLength
	head := serialgc.Keep(m, recordRef{})
	for place := n - 1; place >= -1; place-- { // the node at -1 is never replaced
		m.Reserve(recordBytes)
		head.Set(m, takeRecord(m, int64(place), head.Get(m)))
	}

	var random splitMix
	var checksum uint64
	var replaced, traversals int64
	cursor := serialgc.Keep(m, recordRef{})
	for goal := l.churn / (recordBytes + scratchBytes); replaced < goal; traversals++ {
		cursor.Set(m, head.Get(m))
		for place := 0; place < n && replaced < goal; place += segmentLength {
			if random.below(2) == 0 {
				cursor.Set(m, skipSegment(m, cursor.Get(m)))
				continue
			}
			for range segmentLength {
				checksum += scratch(m, replaced, 1)
				m.Reserve(recordBytes)
				before := cursor.Get(m)
				old := record.Next.Get(m, before)
				node := takeRecord(m, record.ID.Get(m, old)+nextVersion, record.Next.Get(m, old))
				record.Next.Set(m, before, node)
				cursor.Set(m, node)
				replaced++
			}
		}
		if err := traverse(m, head.Get(m), n, replaced); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "nodes %d, replaced %d, traversals %d, checksum %d\n", n, replaced, traversals, checksum)
	return nil
}

func skipSegment(m *serialgc.Mutator, node recordRef) recordRef {
	for range segmentLength {
		node = record.Next.Get(m, node)
	}
	return node
}

func traverse(m *serialgc.Mutator, head recordRef, n int, replaced int64) error {
	var place int
	var versions int64
	for node := record.Next.Get(m, head); !node.IsNil(); node = record.Next.Get(m, node) {
		if !isIntact(m, node, place) {
			return fmt.Errorf("node %d is damaged", place)
		}
		versions += record.ID.Get(m, node) / nextVersion
		place++
	}
	if place != n || versions != replaced {
		return fmt.Errorf("found %d nodes and %d replacements, want %d and %d", place, versions, n, replaced)
	}
	return nil
}
