package workload

import (
	"fmt"
	"io"

	"github.com/serialgc/serialgc"
)

const (
	jsonFixedMB = 512
	orderBytes  = 2085 // the mean size of an order's tree
	keptShare   = 4    // one order in this many enters the window
)

// jsonWindow parses orders. Most are queried and dropped; the others replace the
// oldest in a window, which is queried at random.
func jsonWindow(m *serialgc.Mutator, out io.Writer, l load) error {
	n := int(l.live / (slotBytes + orderBytes))
	window := newTable[serialgc.Any](m, n, l.live)
	var writer orderWriter
	parser := jsonParser{open: serialgc.NewStack(m, jsonStackSlots)}
	defer parser.open.Release()
	for i := range n {
		window.set(m, i, parser.parse(m, writer.next()))
	}

	var random splitMix
	var checksum int64
	orders := l.churn / orderBytes
	for step := range orders {
		order := parser.parse(m, writer.next())
		if step%keptShare == 0 {
			window.set(m, int(step/keptShare%int64(n)), order)
			order = window.get(m, random.below(n))
		}
		total, ok := orderTotal(m, order)
		if !ok {
			return fmt.Errorf("the order queried at step %d is damaged", step)
		}
		checksum += total
	}
	for i := range n {
		if _, ok := orderTotal(m, window.get(m, i)); !ok {
			return fmt.Errorf("order %d of the window is damaged", i)
		}
	}
	fmt.Fprintf(out, "window %d, orders %d, checksum %d\n", n, orders, checksum)
	return nil
}

// orderTotal adds up an order, and says whether it states the same total.
func orderTotal(m *serialgc.Mutator, order jsonValue) (total int64, ok bool) {
	items := jsonArrays.Cast(m, member(m, order, "items"))
	for i := range jsonArrays.Len(m, items) {
		item := jsonArrays.Get(m, items, i)
		total += jsonNumbers.Value.Get(m, jsonNumbers.Cast(m, member(m, item, "count")))
		tags := jsonArrays.Cast(m, member(m, item, "tags"))
		for j := range jsonArrays.Len(m, tags) {
			total += int64(serialgc.Strings.Len(m, serialgc.Strings.Cast(m, jsonArrays.Get(m, tags, j))))
		}
	}
	return total, total == jsonNumbers.Value.Get(m, jsonNumbers.Cast(m, member(m, order, "total")))
}
