package workload

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/serialgc/serialgc"
)

const (
	mutatorsFixedMB = 1024
	mutatorsScratch = 8
	workers         = 4
	chainLength     = 4
)

func prepareMutators(argument string) (Program, error) {
	l, err := parseLoad(argument, mutatorsFixedMB)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, m *serialgc.Mutator, out io.Writer) error { return mutators(ctx, m, out, l) }, nil
}

// mutators runs four goroutines in one heap. Each replaces at random the short
// lists in a table of its own.
func mutators(ctx context.Context, m *serialgc.Mutator, out io.Writer, l load) error {
	var reports [workers]string
	var errs [workers]error
	heap := m.Heap()
	m.Blocking(func() {
		var group, building sync.WaitGroup
		building.Add(workers)
		for id := range workers {
			group.Go(func() {
				built := sync.OnceFunc(building.Done)
				defer built() // a worker that fails must not hold up the others
				meet := func() { built(); building.Wait() }
				errs[id] = heap.DoContext(ctx, func(m *serialgc.Mutator) (err error) {
					reports[id], err = replaceChains(m, id, load{l.live / workers, l.churn / workers}, meet)
					return err
				})
			})
		}
		group.Wait()
	})
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	for _, report := range reports {
		fmt.Fprintln(out, report)
	}
	return nil
}

// replaceChains waits in meet until every table is built, so that all are alive at once.
func replaceChains(m *serialgc.Mutator, worker int, l load, meet func()) (string, error) {
	n := int(l.live / (slotBytes + chainLength*recordBytes))
	chains := newTable[sealedRecord](m, n, l.live)
	for place := range n {
		chains.set(m, place, newChain(m, int64(place), chainLength))
	}
	m.Blocking(meet)

	random := splitMix(worker)
	var checksum uint64
	steps := l.churn / (chainLength*recordBytes + mutatorsScratch*scratchBytes)
	for step := range steps {
		place := random.below(n)
		checksum += scratch(m, step+int64(place), mutatorsScratch)
		chains.set(m, place, newChain(m, record.ID.Get(m, chains.get(m, place))+nextVersion, chainLength))
	}

	var versions int64
	for place := range n {
		m.Safepoint()
		for r := chains.get(m, place); !r.IsNil(); r = record.Next.Get(m, r) {
			if !isIntact(m, r, place) {
				return "", fmt.Errorf("list %d of worker %d is damaged", place, worker)
			}
			versions += record.ID.Get(m, r) / nextVersion
		}
	}
	if versions != steps*chainLength {
		return "", fmt.Errorf("worker %d found %d new records, want %d", worker, versions, steps*chainLength)
	}
	return fmt.Sprintf("worker %d: lists %d, replacements %d, checksum %d", worker, n, steps, checksum), nil
}
