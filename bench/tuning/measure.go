package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// measure runs every setting once in each round, so that a slow spell of the
// machine touches all alike.
func (l *lab) measure(ctx context.Context, rounds int) (err error) {
	defer func() { err = errors.Join(err, l.writeCases()) }()
	for round := 1; round <= rounds; round++ {
		for _, p := range l.programs {
			settings := p.settings()
			for _, i := range runOrder(p, round, len(settings)) {
				if err := l.runUnlessHopeless(ctx, p, settings[i], round); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// runUnlessHopeless does not repeat a setting whose first run ran out of memory.
func (l *lab) runUnlessHopeless(ctx context.Context, p program, s setting, round int) error {
	first, err := l.run(ctx, p, s, 1)
	if err == nil && !first.OutOfMemory {
		_, err = l.run(ctx, p, s, round)
	}
	return err
}

const (
	casesName = "cases.tsv"
	megabyte  = 1 << 20
)

// writeCases lists all that was measured so far, of any program.
func (l *lab) writeCases() error {
	table := bytes.NewBufferString("log\tbase_flags\tflags\tyoung_pauses\tfull_pauses\ttotal_pause_ms\tout_of_memory\t" +
		"program\thalf\tsetting\tlive_bytes\tlongest_pause_ms\tpeak_committed\n")
	for _, p := range programs {
		for _, s := range p.settings() {
			runs, err := l.recallAll(p, s)
			if err != nil {
				return err
			}
			if len(runs) == 0 {
				continue
			}
			f := medianFigures(runs)
			fmt.Fprintf(table, "%s\t%s\t%s\t%.0f\t%.0f\t%.1f\t%t\t%s\t%s\t%s\t%d\t%.1f\t%.0f\n",
				baseLog(p), p.base().flags, s.flags, f.Young, f.Full, f.TotalMS, f.OutOfMemory,
				p.name, p.half, s.name, p.liveMB*megabyte, f.LongestMS, f.Committed)
		}
	}
	return harness.ReplaceFile(filepath.Join(l.data, casesName), table.Bytes())
}
