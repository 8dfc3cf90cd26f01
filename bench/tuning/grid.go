package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

const (
	finalists   = 4
	finalRounds = 3
)

// cost is the total pause, which is without end for a run that never finishes.
func (f figures) cost() float64 {
	if f.OutOfMemory {
		return math.Inf(1)
	}
	return f.TotalMS
}

// A contender is a setting with its cost in each round.
type contender struct {
	setting
	costs []float64
}

// race runs the settings once in each round.
func (l *lab) race(ctx context.Context, p program, settings []setting, rounds int) ([]contender, error) {
	field := make([]contender, len(settings))
	for round := 1; round <= rounds; round++ {
		for _, i := range runOrder(p, round, len(settings)) {
			f, err := l.run(ctx, p, settings[i], round)
			if err != nil {
				return nil, err
			}
			field[i] = contender{settings[i], append(field[i].costs, f.cost())}
		}
	}
	return field, nil
}

// cheapest returns the n settings with the least median cost, the least first.
func cheapest(field []contender, n int) []setting {
	var best []setting
	for _, c := range slices.SortedStableFunc(slices.Values(field), func(a, b contender) int {
		return cmp.Compare(harness.Median(a.costs), harness.Median(b.costs))
	})[:n] {
		best = append(best, c.setting)
	}
	return best
}

// gridWinner runs the grid once, and its best few twice more.
func (l *lab) gridWinner(ctx context.Context, p program) (setting, error) {
	field, err := l.race(ctx, p, p.grid(), 1)
	if err != nil {
		return setting{}, err
	}
	if field, err = l.race(ctx, p, cheapest(field, finalists), finalRounds); err != nil {
		return setting{}, err
	}
	return cheapest(field, 1)[0], nil
}

// grid names the winners without their pauses, which being chosen has flattered.
func (l *lab) grid(ctx context.Context) error {
	t := harness.NewTable(table.Row{"Program", "Best of the grid"}, 2)
	for _, p := range l.programs {
		winner, err := l.gridWinner(ctx, p)
		if err != nil {
			return err
		}
		t.AppendRow(table.Row{p.name, "`" + winner.flags + "`"})
	}
	_, err := fmt.Fprintln(l.out, t.RenderMarkdown())
	return err
}
