package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

const shortMark, exceededMark, countsMark = "†", "‡", "§"

func (r report) markdown() string {
	var parts []string
	for _, name := range tableNames {
		cells := r.table(name)
		if len(cells) == 0 {
			continue
		}
		for i, v := range contests[name].views {
			parts = append(parts, "### "+v.title, v.meanTable(cells), v.rowTable(cells))
			if i == 0 {
				parts = append(parts, bullets(slices.Concat(checkNotes(contests[name].checks, cells), failureNotes(cells))))
			}
		}
	}
	return strings.Join(append(parts, "### Notes", bullets(r.notes())), "\n\n") + "\n"
}

func bullets(lines []string) string { return "- " + strings.Join(lines, "\n- ") }

// newTable pads nothing, since the tables are wide and are meant for the docs.
func newTable(header table.Row, textColumns int) table.Writer {
	t := harness.NewTable(header, textColumns)
	t.Style().Markdown.PadContent = false
	return t
}

// A subset is some of the rows, whose mean is shown beside that of all.
type subset struct {
	heading string
	of      func(comparison) []cell
}

func (v view) subsets(cells []cell) []subset {
	var subsets []subset
	for _, heap := range heapClasses {
		if some := inHeap(cells, heap); 0 < len(some) && len(some) < len(cells) {
			subsets = append(subsets, subset{fmt.Sprintf("In %s heaps", heap), func(comparison) []cell { return some }})
		}
	}
	if slices.ContainsFunc(v.goals, goal.includesJVMStart) {
		subsets = append(subsets, subset{"Without " + shortMark, func(k comparison) []cell {
			return where(cells, func(c cell) bool {
				r := k.ratio(c)
				return k.includesJVMStart() && r != nil && !r.Short
			})
		}})
	}
	if v.ours == classicTeam {
		alike := slices.DeleteFunc(slices.Clone(cells), countsDiffer)
		subsets = append(subsets, subset{"Without " + countsMark, func(comparison) []cell { return alike }})
	}
	return subsets
}

func (v view) meanTable(cells []cell) string {
	subsets := v.subsets(cells)
	header := table.Row{"Ratio", "Geometric mean", "Rows", "Median row", "Worst row"}
	for _, s := range subsets {
		header = append(header, s.heading+" (rows)")
	}
	hasGoals := slices.ContainsFunc(v.goals, func(g goal) bool { return g.ofMean > 0 })
	if hasGoals {
		header = append(header, "Goals")
	}
	t := newTable(header, 1)
	for _, g := range v.goals {
		row := table.Row{g.name, harness.Absent, fmt.Sprint("0 of ", len(cells)), harness.Absent, harness.Absent}
		if m := g.mean(cells); m != nil {
			row = table.Row{
				g.name, m.Text(""), fmt.Sprintf("%d of %d", m.Rows, len(cells)),
				fmt.Sprintf("%.2f", m.MedianRow), fmt.Sprintf("%.2f, %s", m.WorstRow, m.WorstAt),
			}
		}
		for _, s := range subsets {
			text := harness.Absent
			if m := g.mean(s.of(g.comparison)); m != nil {
				text = fmt.Sprintf("%.2f (%d)", m.Median, m.Rows)
			}
			row = append(row, text)
		}
		if hasGoals {
			row = append(row, verdicts(g.targets(cells)))
		}
		t.AppendRow(row)
	}
	return t.RenderMarkdown()
}

func verdicts(targets []target) string {
	var texts []string
	for _, t := range targets {
		texts = append(texts, t.Goal+" "+t.verdict())
	}
	return strings.Join(texts, "; ")
}

func (v view) rowTable(cells []cell) string {
	header := table.Row{"Workload", "Heap", "Live" + markIf(cells[0].HeapBytes > 0, "/heap") + " MB"}
	for _, figures := range v.figures {
		header = append(header, figures.heading)
	}
	for _, g := range v.goals {
		header = append(header, g.name)
	}
	t := newTable(header, 2)
	for _, c := range cells {
		row := table.Row{c.Name, c.Heap, fmt.Sprint(c.LiveBytes/megabyte) + markIf(c.HeapBytes > 0, fmt.Sprint("/", c.HeapBytes/megabyte))}
		for _, figures := range v.figures {
			if ours := c.finisher(v.ours); ours != nil {
				row = append(row, figures.text(c, ours))
			} else {
				row = append(row, c.failureOf(v.ours))
			}
		}
		for _, g := range v.goals {
			row = append(row, g.text(c))
		}
		t.AppendRow(row)
	}
	return t.RenderMarkdown()
}

// text gives a cell's ratio, with the peer if that was the best of several.
func (k comparison) text(c cell) string {
	r := k.ratio(c)
	if r == nil {
		return c.failureOf(k.peers...)
	}
	return fmt.Sprintf("%s%s%.2f%s", markIf(r.Short, shortMark), markIf(r.PeerExceeded, exceededMark), r.Median,
		markIf(len(k.peers) > 1, " "+collectors[r.team]))
}

// failureOf says why none of the teams finished, if that is so.
func (c cell) failureOf(teams ...team) string {
	i := slices.IndexFunc(c.Entries, func(e entry) bool { return slices.Contains(teams, e.Team) && !e.Dropped })
	if i < 0 || c.finisher(teams...) != nil {
		return harness.Absent
	}
	return string(c.Entries[i].Failure)
}

func markIf(condition bool, mark string) string {
	if condition {
		return mark
	}
	return ""
}
