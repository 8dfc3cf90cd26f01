package page

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
	"github.com/serialgc/serialgc/internal/tune"
)

// A forecast is the predicted total pause for each size of heap and of one part of it: the young
// generation or, under the self-tuning policy, which sizes that itself, the initial heap.
type forecast struct {
	SelfTuning bool      `json:"selfTuning"`
	Heaps      []float64 `json:"heaps"`  // MiB
	Shares     []float64 `json:"shares"` // the part's percent of the heap
	Present    [2]int    `json:"present"`
	Cells      []cell    `json:"cells"`
}

type cell struct {
	At    [2]int     `json:"at"`    // into Heaps and Shares
	Part  int64      `json:"part"`  // KiB
	Pause [3]float64 `json:"pause"` // ms: likely, low and high
	Risk  string     `json:"risk"`  // of running out of memory
}

var (
	heapFactors   = []float64{0.5, 0.75, 1, 1.5, 2, 3, 4}
	youngShares   = []float64{0.1, 0.2, 1.0 / 3, 0.5, 0.65, 0.8}
	initialShares = []float64{0.25, 0.5, 0.75, 1}
)

// A model takes about 1 KB for each event, and a page does without one past this many.
const mostModelled = 100_000

// A history gathers a log for its forecast.
type history struct {
	recorder tune.Recorder
	events   int
}

func (h *history) add(e *gclog.Event) {
	if h.events++; h.events <= mostModelled {
		h.recorder.Add(e)
	} else {
		h.recorder = tune.Recorder{}
	}
}

func (h *history) forecastPanel(name string) panel {
	if h.events > mostModelled {
		return panel{Lack: "The log is too long for this chart. Give report a part of it, or use serialgc predict."}
	}
	p, err := drawForecast(&h.recorder, name)
	if err != nil {
		return panel{Lack: "No prediction can be made: " + strings.TrimPrefix(err.Error(), name+": ") + "."}
	}
	return p
}

func drawForecast(r *tune.Recorder, name string) (panel, error) {
	runs, err := r.Runs(name)
	if err != nil {
		return panel{}, err
	}
	restarted := len(runs) > 1
	if restarted { // the runs may differ in their work, so one stands for them all
		longest := slices.MaxFunc(runs, func(a, b *tune.Run) int { return a.Figures.Young - b.Figures.Young })
		runs = []*tune.Run{longest}
	}
	model, err := tune.NewModel(runs)
	if err != nil {
		return panel{}, err
	}
	present := model.Present()
	g := present.Geometry
	heap, caption := g.MaxHeap, "The frame marks the present setting."
	if g.InitialHeap < g.MaxHeap {
		heap = min(max(present.Figures.PeakCommitted, g.InitialHeap), g.MaxHeap)
		caption = "The frame marks the size to which the logged heap grew; one that starts at that size usually pauses less."
	}
	share, axes := float64(g.YoungMax)/float64(g.MaxHeap), "Heaps of fixed size (-Xms and -Xmx), by the young generation's share (-Xmn). "
	if present.SelfTuning() {
		share, axes = float64(g.InitialHeap)/float64(heap), "Self-tuning heaps by their limit (-Xmx), and the share of it that they start with (-Xms). "
	}
	f, caption := forecastAround(model, heap, share), axes+caption
	if len(f.Cells) == 0 {
		return panel{}, fmt.Errorf("no heap near %s suits the log's other flags", policy.FormatSize(heap))
	}
	caption += " OOM: memory is likely to run out. A question mark: it may."
	if present.OutOfMemory {
		caption += " The logged run ran out of memory, so every figure is for the work up to that point."
	}
	if restarted {
		caption += " The chart is for the run with the most young collections."
	}
	return panel{Chart: &chart{Kind: "forecast", Forecast: f}, Caption: caption}, nil
}

// forecastAround predicts a grid that includes the given heap and share.
func forecastAround(model *tune.Model, heap int64, share float64) *forecast {
	const heapStep = 2 << 20
	round := func(size float64) int64 { return max(int64(math.Round(size/heapStep)), 1) * heapStep }
	var heaps []int64
	for _, factor := range heapFactors {
		heaps = append(heaps, min(round(factor*float64(heap)), policy.HeapLimit))
	}
	heaps = slices.Compact(heaps)
	present, shares := model.Present(), youngShares
	if present.SelfTuning() {
		shares = initialShares
	}
	shares = slices.DeleteFunc(slices.Clone(shares), func(s float64) bool { return math.Abs(s-share) < 0.05 })
	row, _ := slices.BinarySearch(shares, share)
	shares = slices.Insert(shares, row, share)

	f := &forecast{SelfTuning: present.SelfTuning(), Present: [2]int{slices.Index(heaps, round(float64(heap))), row}}
	for _, s := range shares {
		f.Shares = append(f.Shares, math.Round(100*s))
	}
	for x, size := range heaps {
		f.Heaps = append(f.Heaps, mebibytes(size))
		for y, s := range shares {
			part := int64(math.Round(s*float64(size)/float64(policy.SpaceAlignment))) * policy.SpaceAlignment
			other := present.Settings
			other.MinHeapSize, other.InitialHeapSize, other.MaxHeapSize = size, size, size
			if f.SelfTuning {
				part = round(s * float64(size))
				other.MinHeapSize, other.InitialHeapSize = part, part
			} else {
				other.NewSize, other.MaxNewSize = part, part
			}
			if p, err := model.Predict(other); err == nil { // an impossible heap leaves a gap
				pause := [3]float64{milliseconds(p.Likely.TotalPause), milliseconds(p.Low.TotalPause), milliseconds(p.High.TotalPause)}
				f.Cells = append(f.Cells, cell{[2]int{x, y}, part >> 10, pause, p.OutOfMemory.String()})
			}
		}
	}
	return f
}
