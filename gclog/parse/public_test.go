package parse_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/gclog/parse"
)

// The published logs are those of other projects, whose licences keep them out of
// this one. Their directory has a table, expected.tsv, with a row for each: file,
// collector, jdk_format, young_pauses, full_pauses and total_pause_ms.
func TestPublishedLogsGiveTheirExpectedFigures(t *testing.T) {
	published := os.Getenv("SERIALGC_PUBLISHED_LOGS")
	if published == "" {
		t.Skip("SERIALGC_PUBLISHED_LOGS names no directory of logs")
	}
	table := contents(t, filepath.Join(published, "expected.tsv"))
	r := csv.NewReader(strings.NewReader(table))
	r.Comma, r.LazyQuotes = '\t', true
	rows, err := r.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		column := func(name string) string { return row[slices.Index(rows[0], name)] }
		t.Run(column("file"), func(t *testing.T) {
			text := contents(t, filepath.Join(published, column("file")))
			l := parse.NewLog("gc.log", strings.NewReader(text))
			events, err := drain(l)
			collector, _, _ := strings.Cut(column("collector"), " (")
			if strings.Contains(column("collector"), "names no collector") {
				collector = "not named in the log"
			}
			if got := l.Info().Collector; got != collector {
				t.Errorf("collector %q, want %q", got, collector)
			}
			if column("young_pauses") == "" {
				if !errors.Is(err, parse.ErrOtherCollector) || !strings.Contains(err.Error(), collector) {
					t.Errorf("got %v, want %s refused by name", err, collector)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			counts, total := map[gclog.Kind]int{}, time.Duration(0)
			for _, e := range events {
				counts[e.Kind]++
				total += e.Pause
			}
			got, want := fmt.Sprint(counts[gclog.Young], counts[gclog.Full]), column("young_pauses")+" "+column("full_pauses")
			rounded, err := time.ParseDuration(column("total_pause_ms") + "ms")
			if err != nil || got != want || (total-rounded).Abs() > time.Microsecond/2 {
				t.Errorf("got %s pauses in %v, want %s in %v (%v)", got, total, want, rounded, err)
			}
			checkResavedCopies(t, text)
			cutOff, unknown := strings.Count(column("jdk_format"), "ends inside a record"), strings.Count(column("jdk_format"), "prototype")
			if info := l.Info(); info.CutOff != cutOff || info.NotUnderstood != unknown {
				t.Errorf("got %+v, want %d cut off and %d not understood", info, cutOff, unknown)
			}
		})
	}
}
