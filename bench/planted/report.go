package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// report runs the checker on each mutant that went stale, and prints the score, the misses, and
// the findings in the unchanged code.
func report(ctx context.Context, subjects []*subject, mutants []*mutant, l *ledger, out io.Writer) error {
	baselines, err := baselinesOf(subjects)
	if err != nil {
		return err
	}
	var missed []*mutant
	for _, m := range mutants {
		if l.verdicts[m].Outcome != stale {
			continue
		}
		found, err := baselines[m.subject].finds(m)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return fmt.Errorf("%s: %w", m.place(), err)
		}
		if !found {
			missed = append(missed, m)
		}
	}
	printScore(out, subjects, mutants, missed, l)
	slices.SortStableFunc(missed, func(a, b *mutant) int { return cmp.Or(cmp.Compare(a.path(), b.path()), cmp.Compare(a.at, b.at)) })
	for _, m := range missed {
		fmt.Fprintf(out, "\nMissed: %s: %s (verdict %s)\n%s", m.place(), m.kind, m.key, m.diff())
	}
	printBaselines(out, subjects, baselines)
	return nil
}

func printScore(out io.Writer, subjects []*subject, mutants, missed []*mutant, l *ledger) {
	score := harness.NewTable(table.Row{"Package", "Kind", "Planted", "Stale", "Found", "Share"}, 2)
	row := func(dir string, k kind, includes func(*mutant) bool) {
		var planted, wentStale, found int
		for _, m := range mutants {
			if o := l.verdicts[m].Outcome; includes(m) && l.has(m) && o != illTyped {
				if planted++; o == stale {
					if wentStale++; !slices.Contains(missed, m) {
						found++
					}
				}
			}
		}
		share := harness.Absent
		if wentStale > 0 {
			share = fmt.Sprintf("%.1f %%", 100*float64(found)/float64(wentStale))
		}
		score.AppendRow(table.Row{dir, k, planted, wentStale, found, share})
	}
	for _, s := range subjects {
		for _, k := range kinds {
			row(s.dir, k, func(m *mutant) bool { return m.subject == s && m.kind == k })
		}
	}
	row("all", "", func(*mutant) bool { return true })
	fmt.Fprintln(out, score.RenderMarkdown())

	count := map[outcome]int{}
	for _, m := range mutants {
		count[l.verdicts[m].Outcome]++
	}
	fmt.Fprintf(out, "\nOf %d candidates, %d did not compile, %d went stale, %d passed the tests, %d failed otherwise, %d timed out and %d have not been run.\n",
		len(mutants), count[illTyped], count[stale], count[passed], count[failed], count[timedOut], count[""])
}

func printBaselines(out io.Writer, subjects []*subject, baselines map[*subject]baseline) {
	sizes := harness.NewTable(table.Row{"Unchanged package", "Lines", "Findings"}, 1)
	var lines int
	var all []finding
	for _, s := range subjects {
		b, own := baselines[s], 0
		for _, file := range s.Syntax {
			own += s.Fset.File(file.Pos()).LineCount()
		}
		for _, f := range b.locate(b.Diagnostics) {
			f.Filename = s.dir + "/" + filepath.Base(f.Filename)
			all = append(all, f)
		}
		lines += own
		sizes.AppendRow(table.Row{s.dir, own, len(b.Diagnostics)})
	}
	sizes.AppendRow(table.Row{"all", lines, len(all)})
	fmt.Fprintf(out, "\n%s\n\n", sizes.RenderMarkdown())
	for _, f := range all {
		fmt.Fprintln(out, f)
	}
}

func (m *mutant) place() string {
	return fmt.Sprintf("%s/%s:%d", m.subject.dir, filepath.Base(m.path()), m.subject.Fset.Position(m.at).Line)
}

// diff returns the lines that the mistake changes.
func (m *mutant) diff() string {
	before, after := strings.Split(string(m.subject.text[m.path()]), "\n"), strings.Split(m.text(), "\n")
	var removed, added strings.Builder
	for i := range min(len(before), len(after)) {
		if before[i] != after[i] {
			fmt.Fprintf(&removed, "  -%4d %s\n", i+1, strings.TrimSpace(before[i]))
			fmt.Fprintf(&added, "  +%4d %s\n", i+1, strings.TrimSpace(after[i]))
		}
	}
	return removed.String() + added.String()
}
