package main

import (
	"io"
	"strings"
	"testing"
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
	inDirectoryWith(t, map[string]string{"big.log": strings.Repeat("not a pause\n", 1<<10)})
	var r reading
	logs, err := r.open([]string{"big.log"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = logs[0].Next() // it reads to the end in search of an event
	requireParts(t, r.describe(), "Analysing")
	r.done.Store(3 << 10)
	requireParts(t, r.describe(), "#.", "25% of 12 KiB")
	if err := r.close(); err != nil {
		t.Error(err)
	}
}
