// Package promheap exports a heap's figures to Prometheus: the use and size of each
// space, the bytes allocated and promoted, and a histogram of pauses.
//
// Register one [NewCollector] for each heap. Its name becomes the label "heap":
//
//	prometheus.MustRegister(promheap.NewCollector(heap, "rules"))
package promheap

import (
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
)

type collector struct {
	heap                                        *serialgc.Heap
	used, committed, limit, allocated, promoted *prometheus.Desc
	pauses                                      *prometheus.HistogramVec
}

// NewCollector returns a collector for h, whose metrics all have the label heap=name.
// Its histogram counts the pauses from now on.
func NewCollector(h *serialgc.Heap, name string) prometheus.Collector {
	labels := prometheus.Labels{"heap": name}
	describe := func(metric, help string, variable ...string) *prometheus.Desc {
		return prometheus.NewDesc("serialgc_"+metric, help, variable, labels)
	}
	c := &collector{
		heap:      h,
		used:      describe("used_bytes", "Bytes in use in a space, garbage included.", "space"),
		committed: describe("committed_bytes", "Present size of a space.", "space"),
		limit:     describe("max_bytes", "Limit on the size of the heap."),
		allocated: describe("allocated_bytes_total", "Bytes allocated."),
		promoted:  describe("promoted_bytes_total", "Bytes that young collections have moved to tenured."),
		pauses: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "serialgc_pause_seconds", Help: "Pauses for collections.", ConstLabels: labels,
			Buckets: prometheus.ExponentialBuckets(10e-6, 4, 11), // to 10 s
		}, []string{"kind"}),
	}
	observers := map[gclog.Kind]prometheus.Observer{}
	for _, kind := range []gclog.Kind{gclog.Young, gclog.Full} {
		observers[kind] = c.pauses.WithLabelValues(strings.ToLower(kind.String()))
	}
	h.Subscribe(func(e gclog.Event) {
		if o := observers[e.Kind]; o != nil {
			o.Observe(e.Pause.Seconds())
		}
	})
	return c
}

func (c *collector) Describe(descriptions chan<- *prometheus.Desc) {
	prometheus.DescribeByCollect(c, descriptions)
}

func (c *collector) Collect(metrics chan<- prometheus.Metric) {
	send := func(d *prometheus.Desc, kind prometheus.ValueType, value int64, labels ...string) {
		// A name that is not UTF-8 makes d invalid, which Register then reports.
		metric, err := prometheus.NewConstMetric(d, kind, float64(value), labels...)
		if err != nil {
			metric = prometheus.NewInvalidMetric(d, err)
		}
		metrics <- metric
	}
	s := c.heap.Stats()
	for name, space := range map[string]gclog.Space{"eden": s.Eden, "survivor": s.From, "tenured": s.Tenured} {
		send(c.used, prometheus.GaugeValue, space.Used, name)
		send(c.committed, prometheus.GaugeValue, space.Capacity, name)
	}
	send(c.limit, prometheus.GaugeValue, s.MaxHeap)
	send(c.allocated, prometheus.CounterValue, s.Allocated)
	send(c.promoted, prometheus.CounterValue, s.Promoted)
	c.pauses.Collect(metrics)
}
