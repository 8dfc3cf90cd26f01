package parse

import (
	"errors"
	"io"
	"os"
	"slices"
)

// Open returns the logs in the named files, where "-" stands for stdin. The
// files of a rotated set, such as gc.log, gc.log.0 and gc.log.1.gz, become one
// Log whatever their order, and other files one each. A file that is named
// twice is read once. The caller closes each Log.
func Open(paths []string, stdin io.Reader) ([]*Log, error) {
	var names []string
	sets := map[string][]member{}
	for _, path := range paths {
		m, err := newMember(path)
		if err != nil {
			return nil, err
		}
		set := sets[m.set]
		if set == nil {
			names = append(names, m.set)
		}
		if !slices.ContainsFunc(set, func(o member) bool { return o.path == m.path || os.SameFile(o.stat, m.stat) }) {
			sets[m.set] = append(set, m)
		}
	}

	var logs []*Log
	for _, name := range names {
		set := sets[name]
		if set[0].path == "-" {
			if stdin == nil {
				return nil, errors.New("there is no standard input to read; name a file")
			}
			logs = append(logs, NewLog("stdin", stdin))
			continue
		}
		if len(set) == 1 {
			name = set[0].path
		} else {
			sortSet(set)
		}
		l := newLog(name)
		for _, m := range set {
			l.paths, l.size = append(l.paths, m.path), l.size+m.stat.Size()
		}
		if !set[0].stat.Mode().IsRegular() {
			l.size = unknownSize
		}
		logs = append(logs, l)
	}
	return logs, nil
}
