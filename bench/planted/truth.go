package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// An outcome is what became of a mutant's tests.
type outcome string

const (
	illTyped outcome = "does not compile"
	passed   outcome = "passed"
	failed   outcome = "failed otherwise"
	timedOut outcome = "timed out"
	stale    outcome = "stale"
)

type verdict struct {
	Outcome outcome
	Output  string `json:",omitempty"` // how it begins
}

// A ledger holds the verdicts so far, and keeps each in a file named by its mutant's key.
type ledger struct {
	dir      string
	verdicts map[*mutant]verdict
}

func openLedger(dir string, mutants []*mutant) (*ledger, error) {
	l := &ledger{dir, map[*mutant]verdict{}}
	for _, m := range mutants {
		var v verdict
		if found, err := harness.Load(l.path(m), &v); err != nil {
			return nil, err
		} else if found {
			l.verdicts[m] = v
		}
	}
	return l, os.MkdirAll(dir, 0o755)
}

func (l *ledger) path(m *mutant) string { return filepath.Join(l.dir, m.key+".json") }

func (l *ledger) has(m *mutant) bool { return l.verdicts[m].Outcome != "" }

func (l *ledger) record(m *mutant, v verdict) error {
	l.verdicts[m] = v
	return harness.Store(l.path(m), v)
}

// judge runs the tests of each mutant that has no verdict, in order and one at a time.
func (l *ledger) judge(ctx context.Context, mutants []*mutant, batchSize int, scratch string) error {
	bar := harness.NewProgress(len(mutants))
	built := map[*mutant]*executable{}
	for i, m := range mutants {
		if err := bar.Add(1); err != nil {
			return err
		}
		if built[m] == nil {
			batch, err := l.nextBatch(mutants[i:], batchSize)
			if err != nil {
				return err
			}
			if batch == nil {
				continue
			}
			e, err := buildTests(ctx, batch, scratch)
			if err != nil {
				return err
			}
			for _, member := range batch {
				built[member] = e
			}
		}
		e := built[m]
		v, err := e.run(ctx, slices.Index(e.batch, m)+1)
		if err != nil {
			return err
		}
		if err := l.record(m, v); err != nil {
			return err
		}
		if m == e.batch[len(e.batch)-1] {
			if err := os.RemoveAll(filepath.Dir(e.path)); err != nil {
				return err
			}
		}
	}
	return nil
}

// nextBatch returns the first mutant and the next that can share its executable, or nil if
// the first needs no run. It records those that it finds not to compile.
func (l *ledger) nextBatch(mutants []*mutant, size int) (batch []*mutant, err error) {
	first := mutants[0]
	if !first.canShare() {
		size = 1
	}
	for _, m := range mutants {
		if m != first && (batch == nil || len(batch) == size) {
			break
		}
		if l.has(m) || m != first && (m.subject != first.subject || !m.canShare()) {
			continue
		}
		if _, problem := m.typeCheck(); problem == nil {
			batch = append(batch, m)
		} else if err := l.record(m, verdict{illTyped, problem.Error()}); err != nil {
			return nil, err
		}
	}
	return batch, nil
}
