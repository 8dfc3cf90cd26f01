package page

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/gclog"
)

func TestForecastIsCentredOnTheLoggedRun(t *testing.T) {
	text, err := os.ReadFile("testdata/jdk25-steady.log")
	succeed(t, err)
	p := pageOf(t, string(text))
	charts := chartsIn(t, render(t, p))
	f := charts[len(charts)-1].Forecast
	if f == nil || len(f.Cells) != len(f.Heaps)*len(f.Shares) {
		t.Fatalf("the grid is %+v", f)
	}
	logged := 0.0
	for _, pause := range append(heights(charts[0].Young), heights(charts[0].Full)...) {
		logged += pause
	}
	pauseAt := func(x, y int) [3]float64 { return f.Cells[x*len(f.Shares)+y].Pause }
	present := pauseAt(f.Present[0], f.Present[1])
	if logged < present[1] || logged > present[2] {
		t.Errorf("the log paused for %v ms, and its cell says %v", logged, present)
	}
	if roomy := pauseAt(len(f.Heaps)-1, f.Present[1]); roomy[0] >= present[0] {
		t.Errorf("four times the heap gives %v, against %v", roomy, present)
	}
}

func TestForecastGivesWayToANoteWithoutAModel(t *testing.T) {
	stressed := strings.ReplaceAll(plainLog, "Allocation Failure", "ScavengeAlot")
	if html := string(render(t, pageOf(t, stressed))); !strings.Contains(html, "No prediction can be made: ") || strings.Contains(html, `"kind":"forecast"`) {
		t.Error("a stress mode's log has a forecast, or no note")
	}
}

func TestAHugeLogIsNotKeptForAForecast(t *testing.T) {
	var h history
	h.add(&gclog.Event{Kind: gclog.Init})
	for id := range mostModelled {
		h.add(&gclog.Event{Kind: gclog.Young, ID: id})
	}
	if p := h.forecastPanel("gc.log"); !strings.Contains(p.Lack, "too long") || !reflect.ValueOf(h.recorder).IsZero() {
		t.Errorf("the events are kept, or the panel is %+v", p)
	}
}

func TestForecastOfARunThatRanOutOfMemorySaysSo(t *testing.T) {
	var log strings.Builder
	for i := range 16 {
		fmt.Fprintf(&log, "[%d.000s][info][gc] GC(%d) Pause Full (Allocation Failure) 61M->%dM(61M) 50.000ms\n", i+1, i, min(30+3*i, 61))
	}
	html := string(render(t, pageOf(t, log.String())))
	if !strings.Contains(html, "work up to that point") || !strings.Contains(html, `"risk":"likely"`) {
		t.Error("the chart has no such caption, or no cell that runs out of memory")
	}
}

func TestASelfTuningLogIsForecastByItsOwnFlags(t *testing.T) {
	text, err := os.ReadFile("../../../gclog/parse/testdata/serialgc/self-tuning.log")
	succeed(t, err)
	html := render(t, pageOf(t, string(text)))
	charts := chartsIn(t, html)
	f := charts[len(charts)-1].Forecast
	if f == nil || !f.SelfTuning || len(f.Cells) != len(f.Heaps)*len(f.Shares) || f.Shares[len(f.Shares)-1] != 100 {
		t.Fatalf("the grid is %+v", f)
	}
	if page := string(html); !strings.Contains(page, "Self-tuning heaps by their limit") || !strings.Contains(page, "give no curve") {
		t.Error("the page does not say how the policy differs")
	}
}
