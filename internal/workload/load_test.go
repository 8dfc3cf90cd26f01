package workload

import (
	"context"
	"io"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
)

var loadedPrograms = map[string]func(*serialgc.Mutator, io.Writer, load) error{
	"sparse":  sparse,
	"queue":   queue,
	"strings": mixedStrings,
	"linked":  linked,
	"json":    jsonWindow,
	"weak":    weakTable,
	"mutators": func(m *serialgc.Mutator, out io.Writer, l load) error {
		return mutators(context.Background(), m, out, l)
	},
}

func TestLoadsKeepAndAllocateWhatTheySay(t *testing.T) {
	const live, total = 6 * megabyte, (3*6 + 10) * megabyte
	for name := range loadedPrograms {
		program, err := prepare(name, "6,10")
		must(t, err)
		config, err := serialgc.ParseFlags("-Xms10m", "-Xmx10m", "-XX:MarkSweepDeadRatio=0", "-XX:+FullGCALot", "-XX:FullGCALotInterval=20000")
		must(t, err)
		heap, err := serialgc.New(config)
		must(t, err)
		var peak int64
		heap.Subscribe(func(e gclog.Event) {
			if e.Kind == gclog.Full {
				peak = max(peak, e.After.Used())
			}
		})
		must(t, heap.Do(func(m *serialgc.Mutator) error { return program(t.Context(), m, io.Discard) }))
		must(t, heap.Close())
		near := func(got, want int64) bool { return max(got-want, want-got) <= want/20 }
		allocated := heap.Stats().Allocated
		if !near(peak, live) || !near(allocated, total) {
			t.Errorf("%s kept %d bytes and allocated %d, want %d and %d to within 5 %%", name, peak, allocated, live, total)
		}
	}
}
