package parse

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/serialgc/serialgc/gclog"
)

// A member is a file of a rotated set.
type member struct {
	path, set string
	stat      os.FileInfo
	index     int  // the number in its name
	active    bool // it is the one being written, and so the newest

	first  gclog.Event // its first pause, or failing that its last event
	begins bool        // a run begins with it
}

func newMember(path string) (m member, err error) {
	if m.path, m.set = path, path; path == "-" {
		return m, nil
	}
	if m.stat, err = os.Stat(path); err != nil {
		return m, fmt.Errorf("%w; name a GC log, or - for standard input", err)
	}
	if m.stat.IsDir() {
		return m, fmt.Errorf("%s is a directory; name the log files in it, as in %s", path, filepath.Join(path, "gc.log*"))
	}
	if !m.stat.Mode().IsRegular() { // a pipe can be read only once, so it cannot be sorted
		return m, nil
	}
	name, current := strings.CutSuffix(strings.TrimSuffix(filepath.Clean(path), ".gz"), ".current")
	suffix := filepath.Ext(name)
	// Longer numbers are process ids and dates, which tell different logs apart.
	const longestSuffix = len(".999")
	index, err := strconv.Atoi(strings.TrimPrefix(suffix, "."))
	if err != nil || len(suffix) > longestSuffix {
		m.set, m.active = name, true
	} else {
		m.set, m.active, m.index = strings.TrimSuffix(name, suffix), current, index
	}
	return m, nil
}

// peek reads up to the first pause. Errors are left for the real reading to report.
func (m *member) peek() {
	l := newLog(m.path)
	l.paths, m.first.Missing = []string{m.path}, allFacts
	defer func() { _ = l.Close() }() // it was only read
	for m.first.Kind != gclog.Young && m.first.Kind != gclog.Full {
		e, err := l.Next()
		if err != nil {
			return
		}
		m.first = *e
		m.begins = l.parser.run.named && !l.parser.continued
	}
}

// sortSet puts the oldest file first. Their numbers do not tell, for they go
// round in a ring, and times of modification seldom survive copying. So the
// contents decide, unless they hold several runs and no dates.
func sortSet(set []member) {
	for i := range set {
		set[i].peek()
	}
	by := func(compare func(a, b *member) int) {
		slices.SortFunc(set, func(a, b member) int {
			return cmp.Or(falseFirst(a.active, b.active), compare(&a, &b), cmp.Compare(a.index, b.index), cmp.Compare(a.path, b.path))
		})
	}
	isEmpty := func(m member) bool { return m.first.Missing == allFacts }
	if !slices.ContainsFunc(set, func(m member) bool { return !isEmpty(m) && !m.first.Has(gclog.FactTime) }) {
		by(func(a, b *member) int { return a.first.Time.Compare(b.first.Time) })
		return
	}

	progress := func(a, b *member) int {
		return cmp.Or(cmp.Compare(a.first.Uptime, b.first.Uptime), cmp.Compare(a.first.ID, b.first.ID))
	}
	by(progress)
	for i := 1; i < len(set); i++ {
		m := &set[i]
		restarts := m.begins && !m.active
		goesBack := !m.begins && m.first.Kind != gclog.Exit && !isEmpty(*m) && progress(&set[i-1], m) >= 0
		if restarts || goesBack {
			by(func(a, b *member) int { return a.stat.ModTime().Compare(b.stat.ModTime()) })
			return
		}
	}
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
