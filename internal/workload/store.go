package workload

import (
	"fmt"
	"io"

	"github.com/serialgc/serialgc"
)

const (
	storeReaders = 8
	scanLength   = 8
)

// storePhases follow the loading. Each has so many operations for each key, and
// so many writes in a hundred of them.
var storePhases = []struct{ operations, writePercent int }{{2, 50}, {3, 5}, {1, 90}, {2, 20}}

// A storeReader holds a snapshot, and knows the versions that some keys had in it.
type storeReader struct {
	snapshot serialgc.Root[storeState]
	first    int
	versions [scanLength]int32
	until    int
}

// store loads n keys into a log-structured store, and then reads and writes
// them in changing proportions, while readers hold snapshots.
func store(m *serialgc.Mutator, out io.Writer, n int) error {
	var random splitMix
	db := newLogStore(m, max(n/64, 4))
	versions := make([]int32, n) // what the store should say
	var checksum uint64
	check := func(state serialgc.Root[storeState], key int, want int32) error {
		got := db.get(state, key)
		if version, intact := rowVersion(m, got, key); !intact || version != want {
			return fmt.Errorf("key %d is damaged, or not at version %d", key, want)
		}
		checksum = checksum*31 + uint64(want)
		return nil
	}
	for key := range n {
		db.put(key, newRow(m, key, 0))
	}

	var readers [storeReaders]storeReader
	for i := range readers {
		readers[i].snapshot = serialgc.Keep(m, serialgc.Ref[storeState]{})
	}
	now := 0
	for _, phase := range storePhases {
		for range phase.operations * n {
			now++
			if key := random.skewed(n); random.below(100) < phase.writePercent {
				versions[key]++
				db.put(key, newRow(m, key, versions[key]))
			} else if err := check(db.state, key, versions[key]); err != nil {
				return err
			}
			r := &readers[now%storeReaders]
			if now < r.until {
				continue
			}
			for i := 0; r.until > 0 && i < scanLength; i++ {
				if err := check(r.snapshot, (r.first+i)%n, r.versions[i]); err != nil {
					return fmt.Errorf("in a snapshot, %w", err)
				}
			}
			r.snapshot.Set(m, db.state.Get(m))
			r.first, r.until = random.skewed(n), now+random.heavyTailed(1+n/500, n)
			for i := range r.versions {
				r.versions[i] = versions[(r.first+i)%n]
			}
		}
	}
	fmt.Fprintf(out, "keys %d, operations %d, merges %d, checksum %d\n", n, now, db.merges, checksum)
	return nil
}

// newRow returns a version of a key's value: words that count up from a hash of the key.
func newRow(m *serialgc.Mutator, key int, version int32) rowRef {
	random := splitMix(key)<<32 + splitMix(version)
	length := random.heavyTailed(3, 256)
	r := rowWords.New(m, length)
	for i := range length {
		rowWords.Set(m, r, i, storeKey(key)+int64(version)+int64(i))
	}
	return r
}

func rowVersion(m *serialgc.Mutator, r rowRef, key int) (version int32, intact bool) {
	if r.IsNil() {
		return 0, false
	}
	first, last := rowWords.Get(m, r, 0), rowWords.Len(m, r)-1
	return int32(first - storeKey(key)), rowWords.Get(m, r, last) == first+int64(last)
}
