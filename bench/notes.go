package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

func checkNotes(checks []check, cells []cell) []string {
	var notes []string
	for _, k := range checks {
		t := k.target(cells)
		notes = append(notes, fmt.Sprintf("%s, %s: %s%s.", t.Name, t.Goal, t.verdict(), markIf(t.Measured != "", ", "+t.Measured)))
	}
	return notes
}

// failureNotes name every run that was out of memory or of time, since a peer
// that another stands in for leaves no gap in the table. Go's losing setting is left out.
func failureNotes(cells []cell) []string {
	places := map[string][]string{}
	for _, c := range cells {
		for _, e := range c.Entries {
			if e.Failure != "" && !e.Dropped {
				who := e.Name + ": " + string(e.Failure)
				places[who] = append(places[who], c.place())
			}
		}
	}
	var notes []string
	for _, who := range slices.Sorted(maps.Keys(places)) {
		notes = append(notes, who+" on "+strings.Join(places[who], ", ")+".")
	}
	return notes
}

var method = []string{
	"Counts and times are serialgc's medians, and RSS is its highest. A ratio of times is the peer's over ours, so above 1 we are ahead. " +
		"One of RSS is ours over the peer's. A row has the median of its rounds, and a mean also has the means of their lowest and highest.",
	fmt.Sprintf("Pause is the total of all stop-the-world pauses, G1's Remark and Cleanup included, and is taken as at least %d ms on both sides. "+
		"A young or full pause that one side never had, or that totals under that on both, gives no ratio.", shortestPause),
	fmt.Sprintf("The best JVM is chosen for each row and figure, among the collectors that finished. In the first round, Parallel and G1 time out at %d times "+
		"the time of the fastest JVM before them plus %v. "+
		"After it, Parallel and G1 stop if both their pause and their wall time are over %g times the best.", hopelessFactor, hopelessExtra, beatenFactor),
	fmt.Sprintf("%s Both sides took under %d s, of which the JVM's start is a large part.", shortMark, longRunMillis/1000),
	fmt.Sprintf("In a given heap, Go has the faster of its defaults and its limit, among those whose first run stays within %g × heap + %d MB of RSS. "+
		"It has the limit if neither does, and in large heaps. %s It took more memory than that.", rssPerHeap, rssExtraMB, exceededMark),
	countsMark + " HotSpot Serial's young or full count differs from the classic policy's, so the ratios compare unlike work.",
	fmt.Sprintf("A pause's physical limit is the time to copy its bytes plus the time to read them once, in order, at the machine's best speed over warm memory "+
		"of about the heap's size. The bytes are from serialgc's log: survivors plus promoted for a young pause, and all that is left after a full one. "+
		"Within %gx of that limit, a young or full pause meets its worst-case goal.", nearLimit),
}

func (r report) notes() []string {
	// Cells that were kept may come from other builds or machines, which then all show.
	var setups, speeds []string
	for _, c := range r.cells {
		setups = appendNew(setups, fmt.Sprintf("Rounds of %s: %d. %s", c.Table, c.Rounds, c.Machine))
		for _, e := range c.Entries {
			if e.About != "" {
				setups = appendNew(setups, e.Name+": "+e.About)
			}
		}
		if b := c.Bandwidth; b.SpanMB > 0 {
			speeds = appendNew(speeds, fmt.Sprintf("%.1f and %.1f over %d MB", b.Copy/1e9, b.Read/1e9, b.SpanMB))
		}
	}
	notes := slices.Concat(method, setups)
	if len(speeds) > 0 {
		notes = append(notes, "GB/s copied and read: "+strings.Join(speeds, "; "))
	}
	for _, peer := range r.missing {
		notes = append(notes, "Missing: `"+strings.Join(strings.Fields(strings.ReplaceAll(peer, "`", "'")), " ")+"`")
	}
	if r.remaining > 0 {
		notes = append(notes, fmt.Sprint("Cells not yet measured: ", r.remaining))
	}
	return notes
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}
