package main

import (
	"sync"

	"github.com/serialgc/serialgc"
)

func mapOrderOperations(m *serialgc.Mutator, n int) (ops []operation) {
	root, table := serialgc.Keep(m, numberMap.New(m)), map[int64]int{}
	put := func(numbers []int) int {
		root.Set(m, numberMap.New(m))
		for _, i := range numbers {
			numberMap.PutIn(m, root, int64(i), i)
		}
		return len(numbers)
	}
	goPut := func(numbers []int) int {
		t := map[int64]int{}
		for _, i := range numbers {
			t[int64(i)] = i
		}
		table = t
		return len(t)
	}
	// fill refills whichever side the last pass changed, or both before the first.
	changed, goChanged := false, false
	fill := func(numbers []int) func() {
		both := sync.OnceFunc(func() { changed, goChanged = true, true })
		return func() {
			if both(); changed {
				put(numbers)
			}
			if goChanged {
				goPut(numbers)
			}
			changed, goChanged = false, false
		}
	}
	orders := keyOrders(n)
	for _, o := range orders {
		ops = append(ops, operation{"Orders: Map.Put, " + o.name, n, nil,
			func() int { return put(o.numbers) }, func() int { return goPut(o.numbers) },
		}, operation{"Orders: Map.Get, " + o.name, n, fill(o.numbers), func() (sum int) {
			r := root.Get(m)
			for _, i := range o.numbers {
				v, _ := numberMap.Get(m, r, int64(i))
				sum += v
			}
			return sum
		}, func() (sum int) {
			t := table
			for _, i := range o.numbers {
				sum += t[int64(i)]
			}
			return sum
		}}, operation{"Orders: Map.Delete, " + o.name, n, fill(o.numbers), func() (sum int) {
			r := root.Get(m)
			for _, i := range o.numbers {
				sum += count(numberMap.Delete(m, r, int64(i)))
			}
			changed = true
			return sum
		}, func() (sum int) {
			t := table
			for _, i := range o.numbers {
				delete(t, int64(i))
			}
			goChanged = true
			return n - len(t)
		}})
	}
	// evict deletes the first batch of keys that a loop yields, and may put as many new
	// ones, until n have gone.
	evict := func(name string, batch int, refill bool) operation {
		return operation{"Orders: Map, " + name, n, fill(orders[0].numbers), func() (sum int) {
			for next := n; next+batch <= 2*n; next += batch {
				left := batch
				for k := range numberMap.All(m, root) {
					sum += count(numberMap.Delete(m, root.Get(m), k))
					if left--; left == 0 {
						break
					}
				}
				for i := next; refill && i < next+batch; i++ {
					numberMap.PutIn(m, root, int64(i), i)
				}
			}
			changed = true
			return sum
		}, func() (sum int) {
			t := table
			for next := n; next+batch <= 2*n; next += batch {
				left := batch
				for k := range t {
					delete(t, k)
					sum++
					if left--; left == 0 {
						break
					}
				}
				for i := next; refill && i < next+batch; i++ {
					t[int64(i)] = i
				}
			}
			goChanged = true
			return sum
		}}
	}
	return append(ops, operation{"Orders: Map.All", n, fill(orders[0].numbers), func() (sum int) {
		for _, v := range numberMap.All(m, root) {
			sum += v
		}
		return sum
	}, func() (sum int) {
		for _, v := range table {
			sum += v
		}
		return sum
	}}, operation{"Orders: Map.Get, loop order", n, fill(orders[0].numbers), func() (sum int) {
		for k := range numberMap.All(m, root) {
			v, _ := numberMap.Get(m, root.Get(m), k)
			sum += v
		}
		return sum
	}, func() (sum int) {
		t := table
		for k := range t {
			sum += t[k]
		}
		return sum
	}}, operation{"Orders: Map.Put, loop order", n, fill(orders[0].numbers), func() (sum int) {
		for k, v := range numberMap.All(m, root) {
			numberMap.PutIn(m, root, k, v)
			sum += v
		}
		return sum
	}, func() (sum int) {
		t := table
		for k, v := range t {
			t[k] = v
			sum += v
		}
		return sum
	}}, operation{"Orders: Map.Put, another's loop order", n, fill(orders[0].numbers), func() (sum int) {
		copied := serialgc.Keep(m, numberMap.New(m))
		for k, v := range numberMap.All(m, root) {
			numberMap.PutIn(m, copied, k, v)
			sum += v
		}
		copied.Pop(m)
		return sum
	}, func() (sum int) {
		copied := map[int64]int{}
		for k, v := range table {
			copied[k] = v
			sum += v
		}
		return sum
	}}, evict("delete in loop order", n, false), evict("delete the first until empty", 1, false),
		evict("evict the first and put", 1, true), evict("evict half and refill", n/2, true))
}
