package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/policy"
)

// A testCase is a row of cases.tsv: what the program of a log did under other flags.
type testCase struct {
	log, flags     string
	program, half  string
	truth, base    figures
	liveBytes      float64 // 0 if not given
	heap, baseHeap policy.Geometry
}

// hasRoom says whether tenured's maximum is known to be 1.5 live sets or more.
func (c testCase) hasRoom() bool {
	return c.liveBytes > 0 && float64(c.heap.TenuredMax) >= 1.5*c.liveBytes
}

// machineMemory sizes a heap whose flags do not. It is large, so that such a
// heap does not pass for one within a limit.
const machineMemory = 64 << 30

func geometry(heapFlags string) (policy.Geometry, error) {
	set, err := flags.Parse(strings.Fields(heapFlags))
	if err != nil {
		return policy.Geometry{}, err
	}
	resolved, err := set.Classic().Resolve(func() int64 { return machineMemory })
	return resolved.Geometry, err
}

var requiredColumns = []string{"log", "base_flags", "flags", "young_pauses", "full_pauses", "total_pause_ms", "out_of_memory"}

// readCases returns the rows whose flags differ from the log's, each with the
// figures of the row whose flags do not.
func readCases(path string) ([]testCase, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; run measure first, or name a file with --cases", err)
	}
	reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(text), "\uFEFF")))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(rows) == 0 || slices.ContainsFunc(requiredColumns, func(name string) bool { return !slices.Contains(rows[0], name) }) {
		return nil, fmt.Errorf("%s: the first line must name these columns, with tabs between: %s", path, strings.Join(requiredColumns, ", "))
	}
	var cases []testCase
	bases := map[string]testCase{}
	for i, row := range rows[1:] {
		cells := map[string]string{}
		for column, name := range rows[0] {
			cells[name] = strings.TrimSpace(row[column])
		}
		c, err := newCase(filepath.Dir(path), cells)
		if err != nil {
			return nil, fmt.Errorf("%s, row %d: %w", path, i+1, err)
		}
		if c.flags == cells["base_flags"] {
			bases[c.log] = c
		} else {
			cases = append(cases, c)
		}
	}
	for i, c := range cases {
		base, found := bases[c.log]
		if !found {
			return nil, fmt.Errorf("%s: %s needs a row whose flags are its base_flags", path, c.log)
		}
		cases[i].base, cases[i].baseHeap = base.truth, base.heap
	}
	return cases, nil
}

func newCase(dir string, cells map[string]string) (testCase, error) {
	c := testCase{
		log: cells["log"], flags: cells["flags"], half: cells["half"],
		program: cmp.Or(cells["program"], strings.TrimSuffix(cells["log"], ".log")),
	}
	if !filepath.IsAbs(c.log) {
		c.log = filepath.Join(dir, c.log)
	}
	var errs [6]error
	c.truth.Young, errs[0] = strconv.ParseFloat(cells["young_pauses"], 64)
	c.truth.Full, errs[1] = strconv.ParseFloat(cells["full_pauses"], 64)
	c.truth.TotalMS, errs[2] = strconv.ParseFloat(cells["total_pause_ms"], 64)
	c.truth.OutOfMemory, errs[3] = strconv.ParseBool(cells["out_of_memory"])
	c.liveBytes, errs[4] = strconv.ParseFloat(cmp.Or(cells["live_bytes"], "0"), 64)
	c.heap, errs[5] = geometry(c.flags)
	return c, errors.Join(errs[:]...)
}
