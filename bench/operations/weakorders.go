package main

import (
	"sync"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

var weakMap = collections.DefineWeakMap[node, int]()

// Go has no weak map, so the other side is a plain one with pointers for keys.
func weakMapOrderOperations(m *serialgc.Mutator, n int) (ops []operation) {
	objects, goObjects := newNodes(m, 2*n)
	root, table := serialgc.Keep(m, weakMap.New(m)), map[*goNode]int{}
	put := func(numbers []int) int {
		root.Set(m, weakMap.New(m))
		for _, i := range numbers {
			weakMap.PutIn(m, root, nodeArray.Get(m, objects.Get(m), i), i)
		}
		return len(numbers)
	}
	goPut := func(numbers []int) int {
		t := map[*goNode]int{}
		for _, i := range numbers {
			t[goObjects[i]] = i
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
	orders := permutations(n)
	for _, o := range orders {
		ops = append(ops, operation{"Orders: WeakMap.Put, " + o.name, n, nil,
			func() int { return put(o.numbers) }, func() int { return goPut(o.numbers) },
		}, operation{"Orders: WeakMap.Get, " + o.name, n, fill(o.numbers), func() (sum int) {
			r := root.Get(m)
			for _, i := range o.numbers {
				v, _ := weakMap.Get(m, r, nodeArray.Get(m, objects.Get(m), i))
				sum += v
			}
			return sum
		}, func() (sum int) {
			t := table
			for _, i := range o.numbers {
				sum += t[goObjects[i]]
			}
			return sum
		}}, operation{"Orders: WeakMap.Delete, " + o.name, n, fill(o.numbers), func() (sum int) {
			r := root.Get(m)
			for _, i := range o.numbers {
				sum += count(weakMap.Delete(m, r, nodeArray.Get(m, objects.Get(m), i)))
			}
			changed = true
			return sum
		}, func() (sum int) {
			t := table
			for _, i := range o.numbers {
				delete(t, goObjects[i])
			}
			goChanged = true
			return n - len(t)
		}})
	}
	// evict deletes the first batch of keys that a loop yields, and may put as many new
	// ones, until n have gone.
	evict := func(name string, batch int, refill bool) operation {
		return operation{"Orders: WeakMap, " + name, n, fill(orders[0].numbers), func() (sum int) {
			for next := n; next+batch <= 2*n; next += batch {
				left := batch
				for k := range weakMap.All(m, root) {
					sum += count(weakMap.Delete(m, root.Get(m), k))
					if left--; left == 0 {
						break
					}
				}
				for i := next; refill && i < next+batch; i++ {
					weakMap.PutIn(m, root, nodeArray.Get(m, objects.Get(m), i), i)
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
					t[goObjects[i]] = i
				}
			}
			goChanged = true
			return sum
		}}
	}
	return append(ops, operation{"Orders: WeakMap.All", n, fill(orders[0].numbers), func() (sum int) {
		for _, v := range weakMap.All(m, root) {
			sum += v
		}
		return sum
	}, func() (sum int) {
		for _, v := range table {
			sum += v
		}
		return sum
	}}, operation{"Orders: WeakMap.Get, loop order", n, fill(orders[0].numbers), func() (sum int) {
		for k := range weakMap.All(m, root) {
			v, _ := weakMap.Get(m, root.Get(m), k)
			sum += v
		}
		return sum
	}, func() (sum int) {
		t := table
		for k := range t {
			sum += t[k]
		}
		return sum
	}}, operation{"Orders: WeakMap.Put, loop order", n, fill(orders[0].numbers), func() (sum int) {
		for k, v := range weakMap.All(m, root) {
			weakMap.PutIn(m, root, k, v)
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
	}}, operation{"Orders: WeakMap.Put, another's loop order", n, fill(orders[0].numbers), func() (sum int) {
		copied := serialgc.Keep(m, weakMap.New(m))
		for k, v := range weakMap.All(m, root) {
			weakMap.PutIn(m, copied, k, v)
			sum += v
		}
		copied.Pop(m)
		return sum
	}, func() (sum int) {
		copied := map[*goNode]int{}
		for k, v := range table {
			copied[k] = v
			sum += v
		}
		return sum
	}}, evict("delete in loop order", n, false), evict("delete the first until empty", 1, false),
		evict("evict the first and put", 1, true), evict("evict half and refill", n/2, true))
}
