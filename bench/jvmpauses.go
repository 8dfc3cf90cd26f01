package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
)

var (
	collectorLine = regexp.MustCompile(`\] Using \w+$`)
	pauseLine     = regexp.MustCompile(`\] GC\(\d+\) Pause (\w+) .* (\d+\.\d+)ms$`)
)

// sumJVMPauses totals the stop-the-world pauses that any of HotSpot's collectors
// logs under -Xlog:gc, where gclog/parse knows only Serial. G1's Remark and
// Cleanup are neither young nor full, and count towards the total alone.
func sumJVMPauses(path string) (_ sample, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	figures, begun := noPauses(), false
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		line := lines.Text()
		begun = begun || collectorLine.MatchString(line)
		if !strings.Contains(line, " Pause ") {
			continue
		}
		match := pauseLine.FindStringSubmatch(line)
		if match == nil {
			return nil, fmt.Errorf("the log has a pause in an unknown form: %q", line)
		}
		millis, err := strconv.ParseFloat(match[2], 64)
		if err != nil {
			return nil, err
		}
		figures.addPause(pauseKinds[match[1]], millis)
	}
	if lines.Err() == nil && !begun { // or an empty log would pass for a run without pauses
		return nil, errors.New("the log names no collector")
	}
	return figures, lines.Err()
}

var pauseKinds = map[string]*pauseKind{"Young": youngKind, "Full": fullKind}
