package main

import "fmt"

const (
	jsonFixedMB = 512
	orderBytes  = 2085
	keptShare   = 4
)

// jsonWindow parses orders. Most are queried and dropped; the others replace the
// oldest in a window, which is queried at random.
func jsonWindow(l load) error {
	n := int(l.live / (slotBytes + orderBytes))
	window := make([]jsonValue, n)
	var writer orderWriter
	var parser jsonParser
	for i := range window {
		window[i] = parser.parse(writer.next())
	}

	var random splitMix
	var checksum int64
	orders := l.churn / orderBytes
	for step := range orders {
		order := parser.parse(writer.next())
		if step%keptShare == 0 {
			window[step/keptShare%int64(n)] = order
			order = window[random.below(n)]
		}
		total, ok := orderTotal(order.(jsonObject))
		if !ok {
			return fmt.Errorf("the order queried at step %d is damaged", step)
		}
		checksum += total
	}
	for i, order := range window {
		if _, ok := orderTotal(order.(jsonObject)); !ok {
			return fmt.Errorf("order %d of the window is damaged", i)
		}
	}
	fmt.Printf("window %d, orders %d, checksum %d\n", n, orders, checksum)
	return nil
}

// orderTotal adds up an order, and says whether it states the same total.
func orderTotal(order jsonObject) (total int64, ok bool) {
	for _, element := range order.member("items").(jsonArray) {
		item := element.(jsonObject)
		total += item.member("count").(int64)
		for _, tag := range item.member("tags").(jsonArray) {
			total += int64(len(tag.(string)))
		}
	}
	return total, total == order.member("total").(int64)
}
