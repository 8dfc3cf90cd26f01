package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

type scoreOptions struct {
	cases           string
	verbose, noAges bool
}

// score prints a table for each half. Cases that name no half make a table of their own.
func (l *lab) score(ctx context.Context, opts scoreOptions) error {
	cases, err := readCases(cmp.Or(opts.cases, filepath.Join(l.data, casesName)))
	if err != nil {
		return err
	}
	cases = slices.DeleteFunc(cases, func(c testCase) bool { return !l.chosen.includes(c.half, c.program) })
	if len(cases) == 0 {
		return errors.New("no case to score; run measure first, or choose another --half or --program")
	}
	serialgc, err := l.tuner(ctx)
	if err != nil {
		return err
	}
	var halves []string
	outcomes := map[string][]outcome{}
	for _, c := range cases {
		if outcomes[c.half] == nil {
			halves = append(halves, c.half)
		}
		for _, c.log = range everyRound(c.log) {
			p, err := predict(ctx, serialgc, c, opts.noAges)
			if err != nil {
				return err
			}
			outcomes[c.half] = append(outcomes[c.half], outcome{c, p})
		}
	}
	for _, half := range halves {
		fmt.Fprintf(l.out, "Programs: %s\n\n", cmp.Or(half, "all"))
		if opts.verbose {
			fmt.Fprintf(l.out, "Each figure is the truth, then the estimate and its range. ! marks a miss, and ? a truth outside the range.\n\n%s\n\n",
				caseTable(outcomes[half]))
		}
		fmt.Fprintf(l.out, "%s\n\n", scoreTable(outcomes[half]))
	}
	return nil
}

// everyRound returns a first round's log and those of the later rounds. A user has
// one of them, so each is scored, and none's luck decides the result.
func everyRound(log string) []string {
	logs := []string{log}
	stem, first := strings.CutSuffix(log, ".1.log")
	for first {
		next := fmt.Sprintf("%s.%d.log", stem, len(logs)+1)
		if _, err := os.Stat(next); err != nil {
			break
		}
		logs = append(logs, next)
	}
	return logs
}

func predict(ctx context.Context, serialgc string, c testCase, noAges bool) (p prediction, err error) {
	log := c.log
	if noAges {
		scratch, failure := os.MkdirTemp("", "serialgc-tuning-")
		if failure != nil {
			return p, failure
		}
		defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
		log = filepath.Join(scratch, harness.LogName)
		if err := copyWithoutAges(log, c.log); err != nil {
			return p, err
		}
	}
	cmd := exec.CommandContext(ctx, serialgc, append([]string{"predict", "--json", log, "-XX:+UseSerialGC"}, strings.Fields(c.flags)...)...)
	cmd.Env = harness.CleanEnvironment()
	if err := ask(cmd, &p); err != nil {
		return p, err
	}
	for _, r := range rules {
		if _, found := p.Ranges[r.key]; !found {
			return p, fmt.Errorf("%v gave no range for %s", cmd, r.key)
		}
	}
	return p, nil
}

var ageLine = regexp.MustCompile(`(?m)^.*\[gc,age *\].*\n?`)

func copyWithoutAges(to, from string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, ageLine.ReplaceAll(text, nil), 0o666)
}

func scoreTable(all []outcome) string {
	finishing := where(all, func(o outcome) bool { return !o.truth.OutOfMemory })
	failing := where(all, func(o outcome) bool { return o.truth.OutOfMemory })
	roomy := where(finishing, outcome.hasRoom)

	t := harness.NewTable(table.Row{"Figure", "Goal", "Verdict", "predict", "Scaling by eden"}, 3)
	compare := func(name string, goal int, among []outcome, right func(estimate, truth figures) bool) {
		model := count(among, func(o outcome) bool { return right(o.predicted.figures, o.truth) })
		naive := count(among, func(o outcome) bool { return right(o.naive(), o.truth) })
		t.AppendRow(table.Row{name, fmt.Sprint(goal, " %"), model.reaches(goal), model, naive})
	}
	for _, r := range rules {
		compare(r.name+" within "+r.tolerance, 80, finishing, r.near)
	}
	for _, r := range []rule{youngRule, fullRule} {
		compare(r.name+", where tenured has room", 95, roomy, r.near)
	}

	var together tally
	inRange := func(name string, inside tally) {
		t.AppendRow(table.Row{name + " in range", "90 %", inside.reaches(90), inside, harness.Absent})
	}
	for _, r := range rules {
		inside := count(finishing, func(o outcome) bool { return r.inRange(o.predicted, o.truth) })
		inRange(r.name, inside)
		together = tally{together.hits + inside.hits, together.tries + inside.tries}
	}
	inRange("The three pooled,", together)
	for _, r := range rules {
		result, width := notMeasured, harness.Absent
		var widths []float64
		for _, o := range roomy {
			widths = append(widths, r.halfWidth(o.predicted))
		}
		if len(widths) > 0 {
			median := harness.Median(widths)
			result, width = harness.Verdict(median <= 0.3), fmt.Sprintf("±%.0f %%", 100*median)
		}
		t.AppendRow(table.Row{r.name + "'s median range, where tenured has room", "±30 %", result, width, harness.Absent})
	}

	same := func(estimate, truth figures) bool { return estimate.OutOfMemory == truth.OutOfMemory }
	compare("Out of memory or not", 95, all, same)
	compare("Out of memory foreseen", 100, failing, same)
	warned := count(failing, func(o outcome) bool { return o.predicted.OutOfMemory || o.predicted.Risk != "none" })
	t.AppendRow(table.Row{"Out of memory foreseen or called possible", "100 %", warned.reaches(100), warned, harness.Absent})
	return t.RenderMarkdown()
}

func caseTable(outcomes []outcome) string {
	header := table.Row{"Program", "Flags", "Room", "Out of memory"}
	for _, r := range rules {
		header = append(header, r.name)
	}
	t := harness.NewTable(header, len(header))
	for _, o := range outcomes {
		p := o.predicted
		row := table.Row{o.program, o.flags, markIf(o.hasRoom(), "yes"), fmt.Sprintf("%t: %t (%s)%s",
			o.truth.OutOfMemory, p.OutOfMemory, p.Risk, markIf(p.OutOfMemory != o.truth.OutOfMemory, " !"))}
		for _, r := range rules {
			cell := harness.Absent
			if !o.truth.OutOfMemory {
				cell = fmt.Sprintf("%.0f: %.0f (%.0f-%.0f)%s%s", r.of(o.truth), r.of(p.figures), p.Ranges[r.key][0], p.Ranges[r.key][1],
					markIf(!r.near(p.figures, o.truth), " !"), markIf(!r.inRange(p, o.truth), " ?"))
			}
			row = append(row, cell)
		}
		t.AppendRow(row)
	}
	return t.RenderMarkdown()
}

func markIf(condition bool, mark string) string {
	if condition {
		return mark
	}
	return ""
}
