package main

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/gclog/parse"
)

// rowsShown returns what a terminal shows after text: a carriage return overwrites.
func rowsShown(text string) (rows []string) {
	for line := range strings.SplitSeq(text, "\n") {
		row := ""
		for stroke := range strings.SplitSeq(line, "\r") {
			row = stroke + row[min(len(stroke), len(row)):]
		}
		rows = append(rows, strings.TrimRight(row, " "))
	}
	return rows
}

func TestStatusLineNeverMixesWithResults(t *testing.T) {
	var terminal strings.Builder
	status := &statusLine{terminal: &terminal}
	results := aboveStatus{status, &terminal}
	expect := func(want string) {
		t.Helper()
		if got := strings.Join(rowsShown(terminal.String()), "|"); got != want {
			t.Errorf("the terminal shows %q, want %q", got, want)
		}
	}
	status.draw("a long status")
	status.draw("shorter")
	expect("shorter")
	_, _ = io.WriteString(results, "one")
	status.draw("between halves")
	_, _ = io.WriteString(results, "\n")
	status.draw(strings.Repeat("x", 200))
	expect("one|" + strings.Repeat("x", standardWidth-1))
	status.close()
	status.draw("too late")
	expect("one|")
}

func TestStatusLineIsOnlyForATerminal(t *testing.T) {
	var file strings.Builder
	if newStatusLine(&file).draw("working") || file.Len() > 0 {
		t.Errorf("it drew %q", &file)
	}
}

func TestReadingTellsTheShareRead(t *testing.T) {
	text := strings.Repeat("not a pause\n", 1<<8)
	inDirectoryWith(t, map[string]string{"a.log": text, "gc.log": text, "gc.log.0": text, "gc.log.1": text})
	logs, err := parse.Open([]string{"a.log", "gc.log", "gc.log.0", "gc.log.1", "-"}, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	single, rotated, files := logs[0], logs[1], logs[:2]
	_, _ = rotated.Next() // it reads to the end in search of an event
	requireParts(t, describeReading(files), "#.", "75% of 12 KiB")
	requireParts(t, describeReading(logs), "Reading: 9.0 KiB")
	_, _ = single.Next()
	requireParts(t, describeReading(files), "Analysing")
	if err := errors.Join(single.Close(), rotated.Close()); err != nil {
		t.Error(err)
	}
}
