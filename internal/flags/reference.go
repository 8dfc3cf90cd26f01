package flags

import (
	"cmp"
	"strings"
)

// An Entry describes one spelling of a flag to a user.
type Entry struct {
	Name    string `json:"name"`
	Usage   string `json:"usage"`
	Default string `json:"default"` // empty where there is none
	Range   string `json:"range"`
	Meaning string `json:"meaning"`
	Group   string `json:"group"` // the entries of a group are adjacent
}

var roleGroups = [...]string{
	Effective:      "Heap flags",
	Compatible:     "Accepted as on a JVM",
	OtherCollector: "Refused: other collectors",
}

// workingRanges are narrower than Flag.Range, because Set.Resolve checks them
// only once the last setting of every flag is known.
var workingRanges = map[string]string{
	"MaxHeapSize":      "2m to 32g",
	"InitialHeapSize":  "1m to MaxHeapSize, or 0 for the default",
	"MinHeapSize":      "1m to InitialHeapSize, or 0 for the default",
	"NewRatio":         "1 or more",
	"SurvivorRatio":    "1 to MaxHeapSize / 64k",
	"MinHeapFreeRatio": "0 to MaxHeapFreeRatio",
	"MaxHeapFreeRatio": "MinHeapFreeRatio to 100",
}

var logAndFileEntries = []Entry{
	{Name: "-Xlog", Usage: "-Xlog[:<what>[:<output>[:<decorators>[:<options>]]]]", Meaning: "Log collections; -Xlog:help has the details"},
	{Name: "-verbose:gc", Usage: "-verbose:gc", Meaning: "The same as -Xlog:gc"},
	{Name: "-Xloggc", Usage: "-Xloggc:<file>", Meaning: "Deprecated spelling of -Xlog:gc with a file"},
	{Name: "@", Usage: "@<file>", Meaning: "Read more flags from a file"},
	{Name: "VMOptionsFile", Usage: optionsFileFlag + "<file>", Meaning: "Read more flags from a file; may itself stand in an @file"},
}

// Reference lists everything that Parse reads.
func Reference() []Entry {
	var entries []Entry
	for _, s := range shorthands {
		entries = append(entries, s.entry())
	}
	add := func(group string, role Role, classic bool) {
		for _, f := range Table {
			if f.Role == role && f.Classic == classic {
				entries = append(entries, f.entry(group))
			}
		}
	}
	for role, group := range roleGroups {
		if add(group, Role(role), false); Role(role) == Effective {
			add("Flags that select the classic policy", Effective, true)
			for _, e := range logAndFileEntries {
				e.Group = "Logs and files"
				entries = append(entries, e)
			}
		}
	}
	return entries
}

func (f *Flag) entry(group string) Entry {
	e := Entry{Name: f.Name, Usage: f.Usage(), Default: f.Default(), Meaning: f.Meaning, Group: group}
	if f.Role != OtherCollector {
		e.Range = cmp.Or(workingRanges[f.Name], f.Range())
	}
	return e
}

func (s shorthand) entry() Entry {
	f := lookup(s.sets[0])
	e := f.entry("Short spellings")
	e.Name, e.Usage = s.prefix, s.prefix+"<size>"
	e.Meaning = "Sets " + strings.Join(s.sets, " and ")
	if f.Classic {
		e.Meaning += ", and so selects the classic policy"
	}
	if f.Kind != Size {
		e.Usage, e.Range, e.Default = s.prefix+"<fraction>", "0 to 1", e.Default+" percent"
	} else if _, err := s.parse(f, "0"); err != nil && f.Min == 0 {
		e.Range = "1 or more"
	}
	return e
}
