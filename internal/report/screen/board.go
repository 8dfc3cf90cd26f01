package screen

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"sync"
	"time"

	"charm.land/bubbles/v2/progress"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/report"
)

const (
	recentPauses = 200 // more than a terminal has rows
	gaugeText    = 41  // the columns of a space's row that are not its bar
)

// A board is what watch knows of the latest run. Its size is bounded.
type board struct {
	name string

	mu       sync.Mutex
	run      tally
	recent   []gclog.Event // pauses, oldest first
	tenuring gclog.Event   // the last young pause that gave a threshold
	unread   int
}

func (b *board) add(e *gclog.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.run.add(e)
	switch {
	case e.Kind == gclog.Init:
		b.recent, b.tenuring = nil, gclog.Event{}
	case isPause(e):
		b.recent = append(b.recent[max(len(b.recent)+1-recentPauses, 0):], *e)
		if e.Kind == gclog.Young && !e.PromotionFailed && e.Has(gclog.FactThreshold) {
			b.tenuring = *e
		}
	}
}

func (b *board) setUnread(lines int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.unread = lines
}

func (b *board) draw(w window) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	name, state := report.Printable(b.name), ""
	if b.run.policy.SelfTuning {
		state = "  " + b.run.policy.String()
	}
	if b.run.exited {
		state += "  (the program has exited)"
	}
	if excess := lipgloss.Width(name+state) - w.Width; excess > 0 {
		name = ansi.TruncateLeft(name, excess+1, "…")
	}
	rows := []string{bold.Render(name) + state, b.drawTotals()}
	if b.run.missed > 0 {
		rows = append(rows, alarm.Render(missedNote(b.run.missed)))
	}
	if b.unread > 0 {
		rows = append(rows, alarm.Render(unreadNote(b.unread)))
	}
	if len(b.recent) == 0 {
		return strings.Join(rows, "\n")
	}
	rows = slices.Concat(rows, []string{""}, drawSpaces(&b.recent[len(b.recent)-1], w.Width), []string{""})
	rows = slices.Concat(rows, b.drawAges(w.Width, max((w.Height-len(rows)-4)/2, 1)), []string{"", bold.Render("Recent pauses, newest first")})
	for _, e := range slices.Backward(b.recent[max(len(b.recent)-w.Height, 0):]) {
		if e.Kind == gclog.Full {
			rows = append(rows, alarm.Render(pauseLine(&e)))
		} else {
			rows = append(rows, pauseLine(&e))
		}
	}
	return strings.Join(rows, "\n")
}

func (b *board) drawTotals() string {
	if len(b.recent) == 0 {
		return waitingNote
	}
	text := fmt.Sprintf("%d young, %d full, %v in all, longest %s",
		b.run.young, b.run.full, b.run.total.Round(time.Millisecond/10), milliseconds(b.run.longest))
	// From the start of one pause to the start of another, with the pauses in between.
	last := len(b.recent) - 1
	if span := b.recent[last].Uptime - b.recent[0].Uptime; span > 0 {
		var paused time.Duration
		for _, e := range b.recent[:last] {
			paused += e.Pause
		}
		text += fmt.Sprintf("; lately %.1f%% in GC", min(100*paused.Seconds()/span.Seconds(), 100))
	}
	return text
}

// drawSpaces draws the spaces as finely as the log divides them.
func drawSpaces(e *gclog.Event, width int) []string {
	barWidth := max(width-gaugeText, 4)
	title := bold.Render(fmt.Sprintf("%-*s", barWidth+10, fmt.Sprintf("After GC(%d)", e.ID)))
	rows := []string{title + faint.Render(fmt.Sprintf(" %9s %9s %9s", "before", "after", "size"))}
	add := func(name string, colour color.Color, before, after gclog.Space) {
		rows = append(rows, fmt.Sprintf("%-9s %s %9s %9s %9s",
			name, gauge(after.Used, after.Capacity, barWidth, colour), size(before.Used), size(after.Used), size(after.Capacity)))
	}
	switch {
	case !e.Has(gclog.FactGenerations):
		add("heap", tenuredColour, e.Before.Tenured, e.After.Tenured)
		return append(rows, faint.Render("The spaces are not in this log: add -Xlog:gc*"))
	case !e.Has(gclog.FactSurvivors):
		add("young", edenColour, e.Before.Young(), e.After.Young())
	default:
		add("eden", edenColour, e.Before.Eden, e.After.Eden)
		add("survivor", survivorColour, e.Before.From, e.After.From)
	}
	add("tenured", tenuredColour, e.Before.Tenured, e.After.Tenured)
	return rows
}

// drawAges draws the survivors by age in at most height rows, sharing rows if it must.
func (b *board) drawAges(width, height int) []string {
	e := &b.tenuring
	unknown := faint.Render("The ages are not in this log: add gc+age=trace to -Xlog")
	switch {
	case b.run.young == 0:
		return []string{faint.Render("Ages come with the first young pause")}
	case e.Kind != gclog.Young:
		return []string{unknown}
	}
	rows := []string{bold.Render(fmt.Sprintf("Ages after GC(%d)", e.ID)) + fmt.Sprintf("  threshold %d (max %d)", e.Threshold, e.MaxThreshold)}
	if !b.run.policy.SelfTuning { // which fits the space to the survivors, and not the threshold to the space
		rows[0] += ", aiming at " + size(e.DesiredSurvivor)
	}
	oldest, total := 0, int64(0)
	for age, bytes := range e.Ages {
		if bytes > 0 {
			oldest, total = age, total+bytes
		}
	}
	switch {
	case !e.Has(gclog.FactAges):
		return append(rows, unknown)
	case oldest == 0:
		return append(rows, "The survivor space was left empty")
	}
	perRow := (oldest + height - 1) / height
	for first := 1; first <= oldest; first += perRow {
		last, label := min(first+perRow-1, oldest), fmt.Sprint("age ", first)
		if last > first {
			label += fmt.Sprint("-", last)
		}
		var bytes int64
		for _, n := range e.Ages[first : last+1] {
			bytes += n
		}
		bar := gauge(bytes, max(total, e.After.From.Capacity), max(width-gaugeText, 4), survivorColour)
		rows = append(rows, fmt.Sprintf("%-9s %s %19s", label, bar, size(bytes)))
	}
	return rows
}

func gauge(part, whole int64, width int, colour color.Color) string {
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(),
		progress.WithColors(colour), progress.WithFillCharacters('█', '·'))
	return bar.ViewAs(float64(part) / float64(max(whole, 1)))
}
