package report

import (
	"encoding/json"
	"io"
	"time"
)

type totalsJSON struct {
	Collector    string  `json:"collector"`
	YoungPauses  int     `json:"young_pauses"`
	FullPauses   int     `json:"full_pauses"`
	TotalPauseMS float64 `json:"total_pause_ms"`
}

// In a logJSON, what the log cannot give is null.
type logJSON struct {
	Name string `json:"name"`
	totalsJSON
	Policy         string           `json:"policy"`
	PauseGoalMS    *float64         `json:"pause_goal_ms"`
	Runs           int              `json:"runs"`
	Young          *percentilesJSON `json:"young"`
	Full           *percentilesJSON `json:"full"`
	Causes         []causeJSON      `json:"causes"`
	ElapsedMS      *float64         `json:"elapsed_ms"`
	GCTimeShare    *float64         `json:"gc_time_share"`
	AllocationRate *float64         `json:"allocated_per_second"`
	PromotionRate  *float64         `json:"promoted_per_second"`
	LargestHeap    *int64           `json:"largest_heap"`
	LiveSet        *int64           `json:"live_set"`
	LiveSetTrend   *float64         `json:"live_set_growth_per_second"`
	NotUnderstood  int              `json:"lines_not_understood"`
	CutOff         int              `json:"records_cut_off"`
	Findings       []Finding        `json:"findings"`
	Notes          []string         `json:"notes"`
}

type percentilesJSON struct {
	Total float64 `json:"total_ms"`
	P50   float64 `json:"p50_ms"`
	P90   float64 `json:"p90_ms"`
	P99   float64 `json:"p99_ms"`
	Max   float64 `json:"max_ms"`
}

type causeJSON struct {
	Kind  string  `json:"kind"`
	Cause string  `json:"cause"`
	Count int     `json:"count"`
	Total float64 `json:"total_ms"`
}

// WriteJSON writes one object, with the totals of all the logs and the details of each.
func WriteJSON(w io.Writer, summaries []*Summary) error {
	result := struct {
		totalsJSON
		Logs []logJSON `json:"logs"`
	}{totalsJSON: totalsOf(summaries...)}
	for _, s := range summaries {
		result.Logs = append(result.Logs, s.json())
	}
	return json.NewEncoder(w).Encode(result)
}

func totalsOf(summaries ...*Summary) totalsJSON {
	var totals totalsJSON
	var paused time.Duration
	for _, s := range summaries {
		if totals.Collector != "Serial" { // any log that names it decides
			totals.Collector = s.Collector
		}
		totals.YoungPauses += s.young.count
		totals.FullPauses += s.full.count
		paused += s.totalPause()
	}
	totals.TotalPauseMS = milliseconds(paused)
	return totals
}

func (s *Summary) json() logJSON {
	f, timed := s.flow, s.flow.elapsed > 0
	causes := []causeJSON{}
	for _, c := range s.causes.costliestFirst() {
		causes = append(causes, causeJSON{c.kindName(), c.name, c.count, milliseconds(c.total)})
	}
	return logJSON{
		Name: s.Name, totalsJSON: totalsOf(s), Runs: s.runs,
		Policy: s.Policy.Name(), PauseGoalMS: optional(milliseconds(s.Policy.PauseGoal), s.Policy.PauseGoal > 0),
		Young: s.young.json(), Full: s.full.json(), Causes: causes,
		ElapsedMS:      optional(milliseconds(f.elapsed), timed),
		GCTimeShare:    optional(ratio(f.paused, f.elapsed), timed),
		AllocationRate: optional(perSecond(f.allocated, f.elapsed), timed),
		PromotionRate:  optional(perSecond(f.promoted, f.promotionTime), f.promotionTime > 0 && s.young.count > 0),
		LargestHeap:    optional(s.capacity, len(causes) > 0),
		LiveSet:        optional(s.live.last, s.live.count > 0),
		LiveSetTrend:   optional(s.live.slope()),
		NotUnderstood:  s.info.NotUnderstood, CutOff: s.info.CutOff,
		Findings: append([]Finding{}, s.Findings...), Notes: append([]string{}, s.Notes...),
	}
}

func (p *pauses) json() *percentilesJSON {
	if p.count == 0 {
		return nil
	}
	return &percentilesJSON{
		milliseconds(p.total), milliseconds(p.percentile(50)), milliseconds(p.percentile(90)),
		milliseconds(p.percentile(99)), milliseconds(p.longest),
	}
}

func optional[T int64 | float64](value T, known bool) *T {
	if !known {
		return nil
	}
	return &value
}
