package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"
)

// A Figure is one measure of a log, in words.
type Figure struct{ Name, Value string }

const noCollections = "unknown: the log has no collections"

// Figures returns the same names in the same order for every log. A value that
// the log cannot give starts with "unknown", and says what would give it.
func (s *Summary) Figures() []Figure {
	f := s.flow
	return []Figure{
		{"Collector", s.collectorText()},
		{"Time measured", s.timed(duration(f.elapsed))},
		{"Young pauses", s.young.text()},
		{"Young percentiles", s.young.percentilesText()},
		{"Full pauses", s.full.text()},
		{"Full percentiles", s.full.percentilesText()},
		{"Pauses by cause", s.causes.text()},
		{"Total pause", duration(s.totalPause())},
		{"Time in GC", s.timed(percent(ratio(f.paused, f.elapsed)))},
		{"Allocation rate", s.timed(rateText(f.allocated, f.elapsed))},
		{"Promotion rate", s.promotionText()},
		{"Largest heap", s.ifCollected(size(s.capacity))},
		{"Live set", s.ifCollected(s.liveText())},
		{"Live set trend", s.ifCollected(s.trendText())},
	}
}

func (s *Summary) collectorText() string {
	text := s.Collector
	if s.version != "" {
		text += ", " + s.version
	}
	// A JVM has no choice of policy.
	if s.Policy.SelfTuning || strings.HasPrefix(s.version, "serialgc") {
		text += ", " + s.Policy.String()
	}
	return text
}

func (s *Summary) ifCollected(value string) string {
	if s.young.count+s.full.count == 0 {
		return noCollections
	}
	return value
}

// timed returns value if the log measures any time.
func (s *Summary) timed(value string) string {
	switch {
	case !s.flow.timed:
		value = "unknown: needs -Xlog:gc*:file=gc.log:uptime (JDK 8: -XX:+PrintGCTimeStamps)"
	case s.flow.elapsed == 0:
		value = "unknown: needs two collections in a row"
	}
	return s.ifCollected(value)
}

func perSecond(bytes int64, elapsed time.Duration) float64 {
	return ratio(bytes, int64(elapsed)) * float64(time.Second)
}

func rateText(bytes int64, elapsed time.Duration) string {
	return size(int64(perSecond(bytes, elapsed))) + "/s"
}

func (s *Summary) promotionText() string {
	switch {
	case !s.flow.split:
		return s.ifCollected("unknown: needs -Xlog:gc* (JDK 8: -XX:+PrintGCDetails)")
	case s.young.count == 0:
		return "unknown: needs a young collection"
	}
	return s.timed(rateText(s.flow.promoted, s.flow.promotionTime))
}

func (s *Summary) liveText() string {
	if s.live.count == 0 {
		return "unknown without a full collection (at most " + size(s.after) + " at the end)"
	}
	return fmt.Sprintf("%s after the last full collection, %s at most", size(s.live.last), size(s.live.peak))
}

func (s *Summary) trendText() string {
	slope, known := s.live.slope()
	if !known {
		return s.timed("unknown: needs three full collections")
	}
	// The change over the time observed, since a rate per hour would magnify a short log's noise.
	change, span := slope*s.live.span().Seconds(), duration(s.live.span())
	switch {
	case math.Abs(change) < 0.05*s.live.trend.y:
		return "level over " + span
	case change < 0:
		return fmt.Sprintf("down %s over %s", size(int64(-change)), span)
	}
	return fmt.Sprintf("up %s over %s", size(int64(change)), span)
}

func (t tally) text() string {
	if t.count == 0 {
		return "0"
	}
	return fmt.Sprintf("%d, taking %s", t.count, duration(t.total))
}

func (p *pauses) percentilesText() string {
	if p.count == 0 {
		return "none"
	}
	return fmt.Sprintf("p50 %s, p90 %s, p99 %s, max %s",
		duration(p.percentile(50)), duration(p.percentile(90)), duration(p.percentile(99)), duration(p.longest))
}

const causeSeparator = "; "

func (c causes) text() string {
	var parts []string
	for _, cause := range c.costliestFirst() {
		parts = append(parts, fmt.Sprintf("%s (%s): %s", cause.kindName(), cause.name, cause.text()))
	}
	return cmp.Or(strings.Join(parts, causeSeparator), "none")
}
