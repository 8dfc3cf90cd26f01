package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

const shortMark, exceededMark, countsMark = "†", "‡", "§"

var ratioHeadings = table.Row{"Young vs HotSpot", "Full vs HotSpot", "Wall vs HotSpot", "Wall vs Go"}

func (r *report) markdown() string {
	return strings.Join([]string{r.cellTable(), r.meanTable(), r.targetTable(), r.notes()}, "\n\n") + "\n"
}

func (r *report) cellTable() string {
	t := harness.NewTable(slices.Concat(
		table.Row{"Workload", "Heap", "Fit", "Live/heap MB", "Young: n, ms", "Full: n, ms", "Wall ms"},
		ratioHeadings, table.Row{"Young/limit", "Full/limit"}), 3)
	for _, w := range r.Workloads {
		name := w.Name
		if holds, measured := countsMatch(w); measured && !holds {
			name += " " + countsMark
		}
		row := table.Row{name, w.Heap, w.Fit, fmt.Sprintf("%d/%d", w.LiveBytes/megabyte, w.HeapBytes/megabyte)}
		if ours := w.ours(); ours.racing() {
			pauses := func(count, total figure) string {
				return fmt.Sprintf("%.0f, %.1f", ours.median(count), ours.median(total))
			}
			row = append(row, pauses(youngCount, youngPause), pauses(fullCount, fullPause), fmt.Sprintf("%.0f", ours.median(wallTime)))
		} else {
			row = append(row, harness.Absent, harness.Absent, ours.Failure)
		}
		t.AppendRow(append(row,
			ratioText(w.YoungVsHotSpot), ratioText(w.FullVsHotSpot),
			cmp.Or(w.failureOf(hotSpotTeam), ratioText(w.WallVsHotSpot)), cmp.Or(w.failureOf(goTeam), ratioText(w.WallVsGo)),
			overLimitText(w.YoungOverLimit), overLimitText(w.FullOverLimit)))
	}
	return t.RenderMarkdown()
}

// failureOf says why none of a team finished, or nothing if one did.
func (c cell) failureOf(t team) string {
	i := slices.IndexFunc(c.Entries, func(e entry) bool { return e.Team == t && !e.Dropped })
	if i < 0 || best(c.Entries, t, wallTime) != nil {
		return ""
	}
	return c.Entries[i].Name + ": " + string(c.Entries[i].Failure)
}

func ratioText(r *ratio) string {
	switch {
	case r == nil:
		return harness.Absent
	case r.Short:
		return shortMark + r.Text("x")
	case r.PeerExceeded:
		return exceededMark + r.Text("x")
	}
	return r.Text("x")
}

func overLimitText(times float64) string {
	if times == 0 {
		return harness.Absent
	}
	return fmt.Sprintf("%.1fx", times)
}

func (r *report) meanTable() string {
	t := harness.NewTable(append(table.Row{"Geometric mean"}, ratioHeadings...), 1)
	appendRow := func(title string, means comparisons[*ratio]) {
		row := table.Row{title}
		for _, mean := range means.list() {
			row = append(row, ratioText(mean))
		}
		t.AppendRow(row)
	}
	for _, heap := range heapClasses {
		if means, ok := r.MeansByHeap[heap]; ok {
			appendRow(string(heap), means)
		}
	}
	appendRow("all", r.Means)
	appendRow("all but "+countsMark, geometricMeans(slices.DeleteFunc(slices.Clone(r.Workloads), func(cell result) bool {
		holds, measured := countsMatch(cell)
		return measured && !holds
	})))
	return t.RenderMarkdown()
}

func (r *report) targetTable() string {
	header := table.Row{"Target", "Goal", "Measured", "Verdict"}
	t := harness.NewTable(header, len(header))
	for _, target := range r.Targets {
		if target.Met == nil {
			t.AppendRow(table.Row{target.Name, target.Goal, harness.Absent, "not measured"})
		} else {
			t.AppendRow(table.Row{target.Name, target.Goal, target.Measured, harness.Verdict(*target.Met)})
		}
	}
	return t.RenderMarkdown()
}

func (r *report) notes() string {
	notes := []string{
		"Counts and times are serialgc's medians. A ratio is the best peer's time over ours, as the median of the rounds (lowest to highest).",
		fmt.Sprintf("A pause that one side never had, or that totals under %d ms on both, gives no ratio. Nor does a run that is out of memory or of time.", shortestPause),
		fmt.Sprintf("%s Both sides took under %d s, so the ratio counts towards no mean or target.", shortMark, longRunMillis/1000),
		countsMark + " HotSpot's collection counts differ from ours, so the pause ratios compare unlike work. They count towards the targets.",
		fmt.Sprintf("Go has the faster of its defaults and its limit, among those whose first run stays within %g × heap + %d MB of RSS. "+
			"It has the limit if neither does, and in large heaps. %s It took more memory than that.", rssPerHeap, rssExtraMB, exceededMark),
		fmt.Sprintf("A pause's physical limit is the time to copy its bytes plus the time to read them once, in order, at the machine's best speed over warm memory "+
			"of about the heap's size. The bytes are from serialgc's log: survivors plus promoted for a young pause, and all that is left after a full one. "+
			"Within %gx of that limit, a pause meets its worst-case target.", nearLimit),
	}
	// Cells that were kept may come from other builds or machines, which then all show.
	var setups, speeds []string
	for _, w := range r.Workloads {
		setups = appendNew(setups, fmt.Sprintf("Rounds: %d. %s", w.Rounds, w.Machine))
		for _, e := range w.Entries {
			if e.About != "" {
				setups = appendNew(setups, e.Name+": "+e.About)
			}
		}
		b := w.Bandwidth
		speeds = appendNew(speeds, fmt.Sprintf("%.1f and %.1f over %d MB", b.Copy/1e9, b.Read/1e9, b.SpanMB))
	}
	notes = append(append(notes, "GB/s copied and read: "+strings.Join(speeds, "; ")), setups...)
	for _, peer := range r.Missing {
		notes = append(notes, "Missing: `"+strings.Join(strings.Fields(strings.ReplaceAll(peer, "`", "'")), " ")+"`")
	}
	if r.Remaining > 0 {
		notes = append(notes, fmt.Sprint("Cells not yet measured: ", r.Remaining))
	}
	return "- " + strings.Join(notes, "\n- ")
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}
