package main

import (
	"errors"
	"fmt"
	"strings"
	"sync"
)

const (
	mutatorsFixedMB = 1024
	mutatorsScratch = 8
	workers         = 4
	chainLength     = 4
)

// mutators runs four goroutines. Each replaces at random the short lists in a slice of its own.
func mutators(l load) error {
	var reports [workers]string
	var errs [workers]error
	var group, building sync.WaitGroup
	building.Add(workers)
	for id := range workers {
		group.Go(func() {
			reports[id], errs[id] = replaceChains(id, load{l.live / workers, l.churn / workers}, &building)
		})
	}
	group.Wait()
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	fmt.Println(strings.Join(reports[:], "\n"))
	return nil
}

func replaceChains(worker int, l load, building *sync.WaitGroup) (string, error) {
	n := int(l.live / (slotBytes + chainLength*recordBytes))
	chains := make([]*record, n)
	for place := range chains {
		chains[place] = newChain(int64(place), chainLength)
	}
	building.Done()
	building.Wait() // so that all are alive at once

	random := splitMix(worker)
	var checksum uint64
	steps := l.churn / (chainLength*recordBytes + mutatorsScratch*scratchBytes)
	for step := range steps {
		place := random.below(n)
		checksum += scratch(step+int64(place), mutatorsScratch)
		chains[place] = newChain(chains[place].id+nextVersion, chainLength)
	}

	var versions int64
	for place, r := range chains {
		for ; r != nil; r = r.next {
			if !r.isIntact(place) {
				return "", fmt.Errorf("list %d of worker %d is damaged", place, worker)
			}
			versions += r.id / nextVersion
		}
	}
	if versions != steps*chainLength {
		return "", fmt.Errorf("worker %d found %d new records, want %d", worker, versions, steps*chainLength)
	}
	return fmt.Sprintf("worker %d: lists %d, replacements %d, checksum %d", worker, n, steps, checksum), nil
}
