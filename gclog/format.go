package gclog

import (
	"cmp"
	"runtime"
	"strings"
)

// cardSize is the span of Tenured that one card table entry covers.
const cardSize = 512

// A formatter words the events of one heap, in HotSpot's order of lines.
type formatter struct {
	lines
	fullCount int // the full collections so far, which gc,heap prints at debug
}

// format replaces the formatter's lines with those of e.
func (f *formatter) format(e *Event) {
	f.reset()
	switch e.Kind {
	case Init:
		f.startup(e)
	case Young, Full:
		f.pause(e)
		f.stop(e)
	case Stall:
		if f.under(tagsSafepoint, levelWarning) {
			f.add(e.Message)
		}
	case Exit:
		if f.under(tagsExit, levelInfo) {
			f.add("Heap")
			f.spaces(e.After, e.Layout)
		}
	case Warning:
		if f.under(tagsErgo, levelWarning) {
			f.add(strings.TrimRight(e.Message, "\r\n"))
		}
	}
}

func (f *formatter) stop(e *Event) {
	if f.id = noID; e.Stop.Total == 0 || !f.under(tagsSafepoint, levelInfo) {
		return
	}
	operation := "GenCollectForAllocation"
	if e.Cause == CauseExplicit {
		operation = "GenCollectFull"
	}
	f.add(`Safepoint "`).text(operation).text(`", Time since last: `).number(e.Stop.SinceLast.Nanoseconds()).
		text(" ns, Reaching safepoint: ").number(e.Stop.Reaching.Nanoseconds()).
		text(" ns, At safepoint: ").number((e.Stop.Total - e.Stop.Reaching).Nanoseconds()).
		text(" ns, Total: ").number(e.Stop.Total.Nanoseconds()).text(" ns")
}

func (f *formatter) startup(e *Event) {
	if f.under(tagsHeap, levelDebug) {
		f.add("Minimum heap ").number(e.MinHeap).text("  Initial heap ").number(e.InitialHeap).
			text("  Maximum heap ").number(e.MaxHeap)
	}
	if f.under(tagsInit, levelInfo) {
		f.add("CardTable entry size: ").number(cardSize)
	}
	if f.under(tagsGC, levelInfo) {
		f.add("Using Serial")
		if e.SelfTuning {
			if f.add("Policy: self-tuning"); e.PauseGoal != 0 {
				f.text(", pause goal ").number(e.PauseGoal.Milliseconds()).text("ms")
			}
		}
	}
	if f.under(tagsCoops, levelInfo) {
		// In HotSpot's words: a reference counts 8-byte units from the heap's base.
		f.add("Heap address: ").address(min(e.Layout.Eden, cmp.Or(e.Layout.Tenured, e.Layout.Eden))).text(", size: ").number(e.MaxHeap >> 20).
			text(" MB, Compressed Oops mode: Non-zero based, Oop shift amount: 3")
	}
	if !f.under(tagsInit, levelInfo) {
		return
	}
	f.add("Version: serialgc ").text(moduleVersion()).text(" (").text(runtime.Version()).text(")")
	cpus := runtime.NumCPU()
	f.add("CPUs: ").count(cpus).text(" total, ").count(min(cpus, runtime.GOMAXPROCS(0))).text(" available")
	if e.Memory > 0 {
		f.add("Memory: ").scaled(e.Memory, toThreeDigits)
	}
	if e.HugePages {
		f.add("Large Page Support: Enabled (Transparent)")
	} else {
		f.add("Large Page Support: Disabled")
	}
	f.add("Heap Min Capacity: ").scaled(e.MinHeap, exactly)
	f.add("Heap Initial Capacity: ").scaled(e.InitialHeap, exactly)
	f.add("Heap Max Capacity: ").scaled(e.MaxHeap, exactly)
}

func (f *formatter) pause(e *Event) {
	f.id = e.ID
	if f.under(tagsStart, levelInfo) {
		f.title(e)
	}
	f.snapshot("before", e.ID, e.Before, cmp.Or(e.LayoutBefore, e.Layout))
	f.phases(e.Phases)

	f.offset = e.Pause
	switch {
	case e.Kind == Full:
		f.fullCount++
	case !e.PromotionFailed:
		f.tenuring(e)
	case f.under(tagsPromotion, levelInfo):
		f.add("Promotion failed")
	}
	if f.under(tagsHeap, levelInfo) {
		f.add("DefNew: ").change(e.Before.Young(), e.After.Young()).
			text(" Eden: ").change(e.Before.Eden, e.After.Eden).
			text(" From: ").change(e.Before.From, e.After.From)
		f.add("Tenured: ").change(e.Before.Tenured, e.After.Tenured)
	}
	f.plan(e)
	f.snapshot("after", e.ID+1, e.After, e.Layout)
	if f.under(tagsGC, levelInfo) {
		f.title(e).text(" ").megabytes(e.Before.Used()).text("->").megabytes(e.After.Used()).
			text("(").megabytes(e.After.Capacity()).text(") ").milliseconds(e.Pause)
	}
	if f.under(tagsCPU, levelInfo) {
		f.add("User=").seconds(e.User).text(" Sys=").seconds(e.Sys).text(" Real=").seconds(e.Pause)
	}
}

// plan gives each decision of the self-tuning policy, with its reason.
func (l *lines) plan(e *Event) {
	p, s := &e.Plan, &e.After
	if p.HeapReason == "" || !l.under(tagsErgo, levelInfo) {
		return
	}
	l.add("Heap ").megabytes(s.Capacity() + s.To.Capacity).text(": ").text(p.HeapReason)
	if l.add("Eden ").kilobytes(s.Eden.Capacity); s.Eden.Capacity > 0 {
		l.text(", ").number(int64(100*p.Survival + 0.5)).text("% expected to survive")
	}
	if p.Direct > 0 {
		l.text(", after ").kilobytes(p.Direct).text(" straight into tenured")
	}
	if l.text(": ").text(p.EdenReason); s.Eden.Capacity > 0 {
		l.add("Survivors ").kilobytes(s.To.Capacity).text(", threshold ").count(p.Threshold).text(": ").text(p.SurvivorReason)
	}
	if p.FullReason != "" {
		l.add("Full collection next: ").text(p.FullReason)
	}
}

func (l *lines) title(e *Event) *lines {
	return l.add("Pause ").text(e.Kind.String()).text(" (").text(e.Cause).text(")")
}

func (l *lines) phases(phases []Phase) {
	for i, p := range phases {
		if l.under(tagsPhaseStart, levelInfo) {
			l.add("Phase ").count(i + 1).text(": ").text(p.Name)
		}
		l.offset += p.Duration
		if l.under(tagsPhases, levelInfo) {
			l.add("Phase ").count(i + 1).text(": ").text(p.Name).text(" ").milliseconds(p.Duration)
		}
	}
}

func (l *lines) tenuring(e *Event) {
	if l.under(tagsAge, levelDebug) {
		l.add("Desired survivor size ").number(e.DesiredSurvivor).text(" bytes, new ").threshold(e)
	}
	if !l.under(tagsAge, levelTrace) {
		return
	}
	l.add("Age table with ").threshold(e)
	var total int64
	for age := 1; age < len(e.Ages); age++ {
		if size := e.Ages[age]; size > 0 {
			total += size
			l.add("- age ").rightAligned(int64(age), 3).text(": ").rightAligned(size, 10).
				text(" bytes, ").rightAligned(total, 10).text(" total")
		}
	}
}

func (l *lines) threshold(e *Event) {
	l.text("threshold ").count(e.Threshold).text(" (max threshold ").count(e.MaxThreshold).text(")")
}

// change writes "used(capacity)->used(capacity)".
func (l *lines) change(before, after Space) *lines {
	return l.kilobytes(before.Used).text("(").kilobytes(before.Capacity).text(")->").
		kilobytes(after.Used).text("(").kilobytes(after.Capacity).text(")")
}

func (f *formatter) snapshot(when string, collections int, s Spaces, at Layout) {
	if f.under(tagsHeap, levelDebug) {
		f.add("Heap ").text(when).text(" GC invocations=").count(collections).
			text(" (full ").count(f.fullCount).text("):")
		f.spaces(s, at)
	}
}

// spaces writes each generation with its start, end of committed and end of
// reserved memory, and each space with its start, top and end.
func (l *lines) spaces(s Spaces, at Layout) {
	youngEnd := max(at.From+uint64(s.From.Capacity), at.To+uint64(s.To.Capacity))
	// Tenured lies below the young generation in our heaps, and above it in a JVM's.
	youngLimit, tenuredLimit := at.End, at.Eden
	if at.Tenured > at.Eden {
		youngLimit, tenuredLimit = at.Tenured, at.End
	}
	l.add(" def new generation").totals(s.Young()).addresses(at.Eden, youngEnd, youngLimit)
	l.youngSpace("  eden", s.Eden, at.Eden)
	l.youngSpace("  from", s.From, at.From)
	l.youngSpace("  to  ", s.To, at.To)

	// Tenured's space has one more address, the card boundary at which its block
	// offset table needs the next entry.
	top, end := at.Tenured+uint64(s.Tenured.Used), min(at.Tenured+uint64(s.Tenured.Capacity), tenuredLimit)
	cards := max(1, (s.Tenured.Used+cardSize-1)/cardSize)
	l.add(" tenured generation").totals(s.Tenured).addresses(at.Tenured, end, tenuredLimit)
	l.add("   the").occupancy(s.Tenured).addresses(at.Tenured, top, at.Tenured+uint64(cards*cardSize), end)
}

func (l *lines) youngSpace(name string, s Space, start uint64) {
	l.add(name).occupancy(s).addresses(start, start+uint64(s.Used), start+uint64(s.Capacity))
}

func (l *lines) totals(s Space) *lines {
	return l.text("   total ").kilobytes(s.Capacity).text(", used ").kilobytes(s.Used)
}

func (l *lines) occupancy(s Space) *lines {
	percent := s.Used * 100 / max(s.Capacity, 1)
	return l.text(" space ").kilobytes(s.Capacity).text(", ").rightAligned(percent, 3).text("% used")
}
