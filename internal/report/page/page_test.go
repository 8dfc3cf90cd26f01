package page

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/gclog/parse"
	"github.com/serialgc/serialgc/internal/report"
)

const mib = 1 << 20

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func render(t *testing.T, p *Page) []byte {
	t.Helper()
	var html bytes.Buffer
	succeed(t, p.Write(&html))
	return html.Bytes()
}

func pageOf(t *testing.T, texts ...string) *Page {
	t.Helper()
	var logs []*parse.Log
	for i, text := range texts {
		logs = append(logs, parse.NewLog(fmt.Sprint(i, ".log"), strings.NewReader(text)))
	}
	p, err := Read(logs)
	succeed(t, err)
	return p
}

// chartsIn returns the charts of a page in order, as its script would read them.
func chartsIn(t *testing.T, html []byte) (charts []chart) {
	t.Helper()
	for _, match := range regexp.MustCompile(`<script type="application/json">(.*)</script>`).FindAllSubmatch(html, -1) {
		var c chart
		succeed(t, json.Unmarshal(match[1], &c))
		charts = append(charts, c)
	}
	return charts
}

func heights(points []point) (all []float64) {
	for _, p := range points {
		all = append(all, p[1])
	}
	return all
}

// noisyEvent has as many digits as a real one can, and changes every capacity.
func noisyEvent(random *rand.Rand, id int) gclog.Event {
	space := func() gclog.Space {
		return gclog.Space{Used: 10_000*mib + random.Int64N(1000*mib), Capacity: 11_000*mib + random.Int64N(1000*mib)}
	}
	e := gclog.Event{
		Kind: gclog.Young, ID: id, Threshold: 31,
		Uptime: time.Duration(id)*9*time.Second + time.Duration(random.Int64N(1e9)),
		Pause:  time.Second + time.Duration(random.Int64N(1e9)),
		Before: gclog.Spaces{Eden: space(), From: space(), Tenured: space()},
		After:  gclog.Spaces{Eden: space(), From: space(), Tenured: space()},
	}
	if id%10 == 9 {
		e.Kind = gclog.Full
	}
	for age := range e.Ages {
		e.Ages[age] = 100*mib + random.Int64N(100*mib)
	}
	return e
}

func TestAMillionEventsStayUnder2MBAndKeepTheExtremes(t *testing.T) {
	const worst = 4_321_987 * time.Microsecond
	for _, logs := range []int{1, 2, maxLogs} {
		random := rand.New(rand.NewPCG(1, uint64(logs)))
		p := pageOf(t, slices.Repeat([]string{plainLog}, logs)...)
		events := 1_000_000 / logs
		if testing.Short() {
			events /= 16
		}
		for i := range p.recorders {
			p.recorders[i] = newRecorder(bucketsFor(logs))
			for id := range events {
				e := noisyEvent(random, id)
				switch id {
				case 1234:
					e.Pause = worst
				case 1235:
					e.Before.Tenured.Used, e.After.Tenured.Used = 11_500*mib, 7*mib
				}
				p.recorders[i].add(&e)
			}
		}
		html := render(t, p)
		t.Logf("%d logs: %d bytes", logs, len(html))
		if len(html) >= 2_000_000 {
			t.Errorf("%d logs take %d bytes", logs, len(html))
		}
		charts := chartsIn(t, html)
		if got := slices.Max(heights(charts[0].Young)); got != 4321.987 || !bytes.Contains(html, []byte("4321.987 ms: GC(1234)")) {
			t.Errorf("%d logs: the longest pause drawn is %v ms, or it is not named", logs, got)
		}
		if used := heights(charts[5*logs].Used); slices.Min(used) != 7 || slices.Max(used) != 11_500 {
			t.Errorf("%d logs: tenured runs from %v to %v MiB", logs, slices.Min(used), slices.Max(used))
		}
		counted := 0.0
		for _, count := range heights(slices.Concat(charts[logs].Young, charts[logs].Full)) {
			counted += count
		}
		if int(counted) != events {
			t.Errorf("%d logs: the distribution has %v of %d pauses", logs, counted, events)
		}
	}
}

func TestEveryBucketKeepsItsOwnPeak(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 3))
	s := series[peak]{limit: 50}
	var all []peak
	for at := int64(0); len(all) < 5000; at += random.Int64N(1 << random.IntN(20)) {
		all = append(all, peak{at, random.Int64()})
		s.add(at, all[len(all)-1])
	}
	want := map[int64]int64{}
	for _, p := range all {
		want[p.at>>s.shift] = max(want[p.at>>s.shift], p.value)
	}
	if n := len(s.buckets); n != len(want) || n > 50 || n < 25 {
		t.Fatalf("%d buckets for %d occupied stretches", n, len(want))
	}
	for _, b := range s.buckets {
		if b.value.value != want[b.index] {
			t.Errorf("bucket %d keeps %d, not %d", b.index, b.value.value, want[b.index])
		}
	}
}

const plainLog = `[0.010s][info][gc] Using Serial
[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 17M->2M(61M) 3.000ms
[2.000s][info][gc] GC(1) Pause Young (Allocation Failure) 19M->4M(61M) 5.000ms
[3.000s][info][gc] GC(2) Pause Full (System.gc()) 9M->3M(61M) 20.000ms
`

var undecoratedLog = regexp.MustCompile(`\[.*\] `).ReplaceAllString(plainLog, "")

func TestPausesArePlacedByTimeOrElseByNumber(t *testing.T) {
	dated := regexp.MustCompile(`\[(\d\.\d+)s\]`).ReplaceAllString(plainLog, "[2025-01-01T00:00:0$1+0000]")
	for _, tc := range []struct {
		name, log string
		timed     bool
		want      []float64
	}{
		{"uptimes", plainLog, true, []float64{0, 1}},
		{"dates", dated, true, []float64{0, 1}},
		{"two runs", plainLog + plainLog, true, []float64{0, 1, 3, 4}},
		{"no timestamps", undecoratedLog, false, []float64{0, 1}},
	} {
		c := chartsIn(t, render(t, pageOf(t, tc.log)))[0]
		near := func(p point, want float64) bool { return math.Abs(p[0]-c.Axis.Start-want) < 0.03 }
		if c.Axis.Timed != tc.timed || !slices.EqualFunc(c.Young, tc.want, near) {
			t.Errorf("%s: young pauses %v on the axis %+v", tc.name, c.Young, *c.Axis)
		}
	}
}

func TestAChartThatTheLogCannotGiveIsReplacedByItsOption(t *testing.T) {
	options := map[string]string{}
	for _, s := range pageOf(t, plainLog).sections() {
		if p := s.Panels[0]; p.Chart == nil {
			options[s.Title] = p.Option
		}
	}
	if len(options) != 5 || options["Tenured"] != "-Xlog:gc*" || !strings.Contains(options["Ages"], "gc+age=trace") {
		t.Errorf("the missing charts are %q", options)
	}
}

func TestSurvivalFollowsEachAgeAndDoesNotCountPromotionAsDeath(t *testing.T) {
	r := newRecorder(10)
	for _, ages := range [][32]int64{{1: 100}, {1: 100, 2: 50}, {1: 100, 2: 50, 3: 40}, {1: 100, 2: 50, 3: 40}, {}, {1: 100}} {
		e := gclog.Event{Kind: gclog.Young, Threshold: 3, Ages: ages}
		e.Before.Eden.Used = 1000
		if ages[1] == 0 {
			e.Kind = gclog.Full
		}
		r.add(&e)
	}
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
	if got := r.survivalPanel().Chart.Survival; !slices.EqualFunc(got, []float64{10, 5, 4}, near) {
		t.Errorf("the curve is %v", got)
	}
}

func TestTooManyLogsAreRefused(t *testing.T) {
	if _, err := Read(make([]*parse.Log, maxLogs+1)); err == nil || !strings.Contains(err.Error(), "at most 12") {
		t.Errorf("got %v", err)
	}
}

// withText puts text wherever a page shows words that came from a log.
func withText(p *Page, text string) *Page {
	for i, summary := range p.Summaries {
		summary.Name = text
		summary.Notes = []string{text}
		summary.Findings = []report.Finding{{Title: text, Evidence: text, Remedy: text}}
		p.recorders[i].worst.Cause = text
	}
	return p
}
