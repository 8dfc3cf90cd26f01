package main

import "fmt"

const (
	linkedFixedMB = 1024
	segmentLength = 256
)

// linked replaces about every other segment of one long list, checks it, and starts again.
func linked(l load) error {
	n := int(l.live/recordBytes) / segmentLength * segmentLength
	var head *record
	for place := n - 1; place >= -1; place-- { // the node at -1 is never replaced
		head = newRecord(int64(place), head)
	}

	var random splitMix
	var checksum uint64
	var replaced, traversals int64
	for goal := l.churn / (recordBytes + scratchBytes); replaced < goal; traversals++ {
		cursor := head
		for place := 0; place < n && replaced < goal; place += segmentLength {
			if random.below(2) == 0 {
				for range segmentLength {
					cursor = cursor.next
				}
				continue
			}
			for range segmentLength {
				checksum += scratch(replaced, 1)
				cursor.next = newRecord(cursor.next.id+nextVersion, cursor.next.next)
				cursor = cursor.next
				replaced++
			}
		}
		if err := traverse(head, n, replaced); err != nil {
			return err
		}
	}
	fmt.Printf("nodes %d, replaced %d, traversals %d, checksum %d\n", n, replaced, traversals, checksum)
	return nil
}

func traverse(head *record, n int, replaced int64) error {
	var place int
	var versions int64
	for node := head.next; node != nil; node = node.next {
		if !node.isIntact(place) {
			return fmt.Errorf("node %d is damaged", place)
		}
		versions += node.id / nextVersion
		place++
	}
	if place != n || versions != replaced {
		return fmt.Errorf("found %d nodes and %d replacements, want %d and %d", place, versions, n, replaced)
	}
	return nil
}
