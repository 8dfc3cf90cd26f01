package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

const speedRounds = 7

// longRun has about 10,000 collections in the smallest young generation there is.
var (
	longRun        = program{name: "long-log", pkg: serialgcPackage, args: strings.Fields("run cache 1550000")}
	longRunSetting = setting{baseName, "-Xms300m -Xmx300m -Xmn192k"}
)

func (l *lab) speed(ctx context.Context) error {
	f, err := l.run(ctx, longRun, longRunSetting, 1)
	if err != nil {
		return err
	}
	serialgc, err := l.tuner(ctx)
	if err != nil {
		return err
	}
	log := filepath.Join(l.data, baseLog(longRun))
	t := harness.NewTable(table.Row{"Command", "Goal", "Verdict", "Seconds"}, 3)
	for _, timed := range []struct {
		command, flags string
		goal           float64
	}{
		{"predict", "-Xms300m -Xmx300m", 0.2},
		{"predict", longRunSetting.flags, 0.2}, // as many collections to replay as to read
		{"tune", "", 2},
	} {
		var seconds []float64
		for range speedRounds {
			start := time.Now()
			if _, err := harness.RunTool(ctx, serialgc, append([]string{timed.command, log}, strings.Fields(timed.flags)...)...); err != nil {
				return err
			}
			seconds = append(seconds, time.Since(start).Seconds())
		}
		t.AppendRow(table.Row{
			"`" + strings.TrimSpace(timed.command+" LOG "+timed.flags) + "`", fmt.Sprint(timed.goal, " s"),
			harness.Verdict(harness.Median(seconds) <= timed.goal), spread(seconds),
		})
	}
	_, err = fmt.Fprintf(l.out, "On a log of %.0f collections, as the median of %d runs (lowest to highest).\n\n%s\n",
		f.Young+f.Full, speedRounds, t.RenderMarkdown())
	return err
}
