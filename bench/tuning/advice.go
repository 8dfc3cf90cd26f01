package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

const (
	adviceRounds = 9
	tuneRuns     = "12"
)

// A recommendation is what "serialgc tune --json" prints.
type recommendation struct {
	Flags []string `json:"flags"`
}

// A trial sets one program's recommendations against its base and its grid's winner.
type trial struct {
	program                      string
	base, fromLog, fromRuns, top contender
}

func (l *lab) advice(ctx context.Context) error {
	serialgc, err := l.tuner(ctx)
	if err != nil {
		return err
	}
	executable, err := os.ReadFile(serialgc)
	if err != nil {
		return err
	}
	// Runs are named for the tuner's build, so that a new one is judged afresh.
	prefix := fmt.Sprintf("advice-%.4x-", sha256.Sum256(executable))
	var trials []trial
	for _, p := range l.programs {
		t, err := l.try(ctx, p, serialgc, prefix)
		if err != nil {
			return err
		}
		trials = append(trials, t)
	}
	_, err = fmt.Fprintf(l.out, "Ratios of total pause, as the median of %d rounds (lowest to highest).\n\n%s\n\n%s\n\n%s\n",
		adviceRounds, ratioTable(trials), flagTable(trials), adviceVerdicts(trials))
	return err
}

func (l *lab) try(ctx context.Context, p program, serialgc, prefix string) (trial, error) {
	if _, err := l.run(ctx, p, p.base(), 1); err != nil {
		return trial{}, err
	}
	top, err := l.gridWinner(ctx, p)
	if err != nil {
		return trial{}, err
	}
	cmd := exec.CommandContext(ctx, serialgc, "tune", "--json", filepath.Join(l.data, baseLog(p)), "-XX:+UseSerialGC")
	cmd.Env = harness.CleanEnvironment()
	fromLog, err := l.consult(p, prefix+"log", cmd)
	if err != nil {
		return trial{}, err
	}
	if cmd, err = l.command(ctx, p, p.base().flags, serialgc, "tune", "--json", "--runs", tuneRuns, "--"); err != nil {
		return trial{}, err
	}
	fromRuns, err := l.consult(p, prefix+"runs", cmd)
	if err != nil {
		return trial{}, err
	}
	field, err := l.race(ctx, p, []setting{{prefix + baseName, p.base().flags}, fromLog, fromRuns, {prefix + "grid", top.flags}}, adviceRounds)
	if err != nil {
		return trial{}, err
	}
	return trial{p.name, field[0], field[1], field[2], field[3]}, nil
}

// consult returns the setting that a tune command recommends, and asks only once.
func (l *lab) consult(p program, name string, tune *exec.Cmd) (setting, error) {
	path := filepath.Join(l.data, p.name, name+".json")
	var r recommendation
	found, err := harness.Load(path, &r)
	if err != nil {
		return setting{}, err
	}
	if !found {
		if err := l.budget.Spend(); err != nil {
			return setting{}, err
		}
		if err := ask(tune, &r); err != nil {
			return setting{}, err
		}
	}
	s := setting{name, strings.Join(r.Flags, " ")}
	heap, err := geometry(s.flags)
	if err != nil {
		return s, fmt.Errorf("%v recommends %q: %w", tune, s.flags, err)
	}
	if limit := p.heapMB(baseHeap); heap.MaxHeap > int64(limit)*megabyte {
		return s, fmt.Errorf("%v recommends %q, which does not keep to -Xmx%dm", tune, s.flags, limit)
	}
	return s, harness.Store(path, r)
}

// over returns c's cost over the other's in each round.
func (c contender) over(other contender) []float64 {
	var ratios []float64
	for round, cost := range c.costs {
		ratios = append(ratios, cost/other.costs[round])
	}
	return ratios
}

func spread(values []float64) string {
	return fmt.Sprintf("%.2f (%.2f-%.2f)", harness.Median(values), slices.Min(values), slices.Max(values))
}

func ratioTable(trials []trial) string {
	t := harness.NewTable(table.Row{"Program", "Base ms", "tune LOG / base", "tune COMMAND / base", "Grid / base", "tune COMMAND / grid"}, 1)
	for _, x := range trials {
		t.AppendRow(table.Row{
			x.program, fmt.Sprintf("%.0f", harness.Median(x.base.costs)),
			spread(x.fromLog.over(x.base)), spread(x.fromRuns.over(x.base)), spread(x.top.over(x.base)), spread(x.fromRuns.over(x.top)),
		})
	}
	return t.RenderMarkdown()
}

func flagTable(trials []trial) string {
	t := harness.NewTable(table.Row{"Program", "tune LOG", "tune COMMAND", "Grid"}, 4)
	for _, x := range trials {
		t.AppendRow(table.Row{x.program, "`" + x.fromLog.flags + "`", "`" + x.fromRuns.flags + "`", "`" + x.top.flags + "`"})
	}
	return t.RenderMarkdown()
}

func adviceVerdicts(trials []trial) string {
	t := harness.NewTable(table.Row{"Figure", "Goal", "Verdict", "Programs"}, 3)
	judge := func(name, goal string, needed int, limit float64, ratios func(trial) []float64) {
		within := tally{tries: len(trials)}
		for _, x := range trials {
			if harness.Median(ratios(x)) <= limit {
				within.hits++
			}
		}
		t.AppendRow(table.Row{name, goal, harness.Verdict(within.hits >= needed), within})
	}
	logOverBase := func(x trial) []float64 { return x.fromLog.over(x.base) }
	judge("tune LOG is at most 10 % worse than before", "all", len(trials), 1.1, logOverBase)
	judge("tune LOG is 20 % better", "a third", (len(trials)+2)/3, 0.8, logOverBase)
	judge("tune COMMAND is within 10 % of the grid's best", "all", len(trials), 1.1, func(x trial) []float64 { return x.fromRuns.over(x.top) })
	return t.RenderMarkdown()
}
