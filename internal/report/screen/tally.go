package screen

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/report"
)

const waitingNote = "no pause yet; waiting for lines from -Xlog:gc*"

// A tally sums up the pauses read of the latest run.
type tally struct {
	young, full    int
	total, longest time.Duration
	lastID, missed int
	exited         bool
	policy         report.Policy
}

func isPause(e *gclog.Event) bool { return e.Kind == gclog.Young || e.Kind == gclog.Full }

func (t *tally) pauses() int { return t.young + t.full }

func (t *tally) add(e *gclog.Event) {
	switch e.Kind {
	case gclog.Init:
		*t = tally{}
	case gclog.Exit:
		t.exited = true
	case gclog.Young, gclog.Full:
		// A JVM may give two numbers to a young pause that turns into a full one.
		if gap := e.ID - t.lastID - 1; t.pauses() > 0 && gap > 1 {
			t.missed += gap
		}
		if e.Kind == gclog.Young {
			t.young++
		} else {
			t.full++
		}
		t.lastID, t.total, t.longest = e.ID, t.total+e.Pause, max(t.longest, e.Pause)
	}
	t.policy.Learn(e)
}

func missedNote(n int) string {
	return fmt.Sprintf("%d pauses are missing; if the log rotates fast, raise its filesize", n)
}

func unreadNote(n int) string {
	return fmt.Sprintf("GC lines not understood: %d; serialgc summary shows them", n)
}

func pauseLine(e *gclog.Event) string {
	when := ""
	switch {
	case e.Has(gclog.FactUptime):
		when = fmt.Sprintf("%.3fs", e.Uptime.Seconds())
	case e.Has(gclog.FactTime):
		when = e.Time.Format(time.TimeOnly)
	}
	cause := report.Printable(e.Cause)
	if e.PromotionFailed {
		cause = "promotion failed"
	}
	return fmt.Sprintf("%10s %-9s %-5s %10s %8s -> %-8s %s",
		when, fmt.Sprintf("GC(%d)", e.ID), e.Kind, milliseconds(e.Pause), size(e.Before.Used()), size(e.After.Used()), cause)
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.3fms", d.Seconds()*1000) }

func size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }
