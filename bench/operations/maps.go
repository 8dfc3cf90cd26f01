package main

import (
	"slices"
	"strconv"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

var (
	numberMap = collections.DefineMap[int64, int]()
	nodeMap   = collections.DefineMap[nodeRef, nodeRef]()
	textMap   = collections.DefineMap[text, int]()
)

// Keys are looked up in another order than they were put.
func mapOperations(m *serialgc.Mutator, n int) []operation {
	defer m.CollectFull()
	return slices.Concat(numberMapOperations(m, n), nodeMapOperations(m, n), textMapOperations(m, n))
}

func numberMapOperations(m *serialgc.Mutator, n int) []operation {
	root, table, order := serialgc.Keep(m, numberMap.New(m)), map[int64]int{}, shuffled(n)
	put := func() int {
		for i := range n {
			numberMap.PutIn(m, root, int64(i), i)
		}
		return numberMap.Len(m, root.Get(m))
	}
	goPut := func() int {
		t := table
		for i := range n {
			t[int64(i)] = i
		}
		return len(t)
	}
	fill := func() { put(); goPut() }
	fill()
	return []operation{
		{"Map[int64, int].Get", n, nil, func() (sum int) {
			r := root.Get(m)
			for _, i := range order {
				v, _ := numberMap.Get(m, r, int64(i))
				sum += v
			}
			return sum
		}, func() (sum int) {
			t := table
			for _, i := range order {
				sum += t[int64(i)]
			}
			return sum
		}},
		{"Map[int64, int].Get, absent", n, nil, func() (sum int) {
			r := root.Get(m)
			for _, i := range order {
				_, ok := numberMap.Get(m, r, int64(n+i))
				sum += count(ok)
			}
			return sum
		}, func() (sum int) {
			t := table
			for _, i := range order {
				_, ok := t[int64(n+i)]
				sum += count(ok)
			}
			return sum
		}},
		{"Map[int64, int].All", n, nil, func() (sum int) {
			for _, v := range numberMap.All(m, root) {
				sum += v
			}
			return sum
		}, func() (sum int) {
			for _, v := range table {
				sum += v
			}
			return sum
		}},
		{"Map[int64, int].Put, present", n, nil, put, goPut},
		{"Map[int64, int].Put, growing", n, nil, func() (sum int) {
			root.Set(m, numberMap.New(m))
			return put()
		}, func() (sum int) {
			table = map[int64]int{}
			return goPut()
		}},
		{"Map[int64, int].Delete", n, fill, func() (sum int) {
			r := root.Get(m)
			for _, i := range order {
				numberMap.Delete(m, r, int64(i))
			}
			return numberMap.Len(m, r)
		}, func() (sum int) {
			t := table
			for _, i := range order {
				delete(t, int64(i))
			}
			return len(t)
		}},
		{"Map[int64, int].Clear", 1, fill, func() (sum int) {
			numberMap.Clear(m, root.Get(m))
			return numberMap.Len(m, root.Get(m))
		}, func() (sum int) {
			clear(table)
			return len(table)
		}},
		{"Map[int64, int].Put, after Clear", n, func() { numberMap.Clear(m, root.Get(m)); clear(table) }, put, goPut},
		{"Map[int64, int].New, and four Puts", n / 4, nil, func() (sum int) {
			for i := range n / 4 {
				r := serialgc.Keep(m, numberMap.New(m))
				for k := range int64(4) {
					numberMap.PutIn(m, r, k, i)
				}
				sum += numberMap.Len(m, r.Pop(m))
			}
			return sum
		}, func() (sum int) {
			for i := range n / 4 {
				t := map[int64]int{}
				for k := range int64(4) {
					t[k] = i
				}
				table = t
				sum += len(t)
			}
			return sum
		}},
	}
}

func nodeMapOperations(m *serialgc.Mutator, n int) []operation {
	objects, goObjects := newNodes(m, 2*n)
	root, table, order := serialgc.Keep(m, nodeMap.New(m)), map[*goNode]*goNode{}, shuffled(n)
	put := func() int {
		for i := range n {
			nodeMap.PutIn(m, root, nodeArray.Get(m, objects.Get(m), i), nodeArray.Get(m, objects.Get(m), i))
		}
		return nodeMap.Len(m, root.Get(m))
	}
	goPut := func() int {
		t := table
		for i := range n {
			t[goObjects[i]] = goObjects[i]
		}
		return len(t)
	}
	fill := func() { put(); goPut() }
	fill()
	return []operation{
		{"Map[Ref, Ref].Get", n, nil, func() (sum int) {
			r, keys := root.Get(m), objects.Get(m)
			for _, i := range order {
				v, _ := nodeMap.Get(m, r, nodeArray.Get(m, keys, i))
				sum += nodes.Value.Get(m, v)
			}
			return sum
		}, func() (sum int) {
			t := table
			for _, i := range order {
				sum += t[goObjects[i]].value
			}
			return sum
		}},
		{"Map[Ref, Ref].Get, absent", n, nil, func() (sum int) {
			r, keys := root.Get(m), objects.Get(m)
			for _, i := range order {
				_, ok := nodeMap.Get(m, r, nodeArray.Get(m, keys, n+i))
				sum += count(ok)
			}
			return sum
		}, func() (sum int) {
			t := table
			for _, i := range order {
				_, ok := t[goObjects[n+i]]
				sum += count(ok)
			}
			return sum
		}},
		{"Map[Ref, Ref].All", n, nil, func() (sum int) {
			for _, v := range nodeMap.All(m, root) {
				sum += nodes.Value.Get(m, v)
			}
			return sum
		}, func() (sum int) {
			for _, v := range table {
				sum += v.value
			}
			return sum
		}},
		{"Map[Ref, Ref].Put, present", n, nil, put, goPut},
		{"Map[Ref, Ref].Put, growing", n, nil, func() (sum int) {
			root.Set(m, nodeMap.New(m))
			return put()
		}, func() (sum int) {
			table = map[*goNode]*goNode{}
			return goPut()
		}},
		{"Map[Ref, Ref].Delete", n, fill, func() (sum int) {
			r, keys := root.Get(m), objects.Get(m)
			for _, i := range order {
				nodeMap.Delete(m, r, nodeArray.Get(m, keys, i))
			}
			return nodeMap.Len(m, r)
		}, func() (sum int) {
			t := table
			for _, i := range order {
				delete(t, goObjects[i])
			}
			return len(t)
		}},
	}
}

func textMapOperations(m *serialgc.Mutator, n int) []operation {
	// The last n are copies of the first n, so that a key which is found must be compared.
	objects, goObjects := newTexts(m, 3*n, func(i int) string { return "word" + strconv.Itoa(i%(2*n)) })
	root, table, order := serialgc.Keep(m, textMap.New(m)), map[string]int{}, shuffled(n)
	put := func() int {
		for i := range n {
			textMap.PutIn(m, root, textArray.Get(m, objects.Get(m), i), i)
		}
		return textMap.Len(m, root.Get(m))
	}
	goPut := func() int {
		t := table
		for i := range n {
			t[goObjects[i]] = i
		}
		return len(t)
	}
	fill := func() { put(); goPut() }
	fill()
	return []operation{
		{"Map[string, int].Get", n, nil, func() (sum int) {
			r, keys := root.Get(m), objects.Get(m)
			for _, i := range order {
				v, _ := textMap.Get(m, r, textArray.Get(m, keys, 2*n+i))
				sum += v
			}
			return sum
		}, func() (sum int) {
			t := table
			for _, i := range order {
				sum += t[goObjects[2*n+i]]
			}
			return sum
		}},
		{"Map[string, int].Get, absent", n, nil, func() (sum int) {
			r, keys := root.Get(m), objects.Get(m)
			for _, i := range order {
				_, ok := textMap.Get(m, r, textArray.Get(m, keys, n+i))
				sum += count(ok)
			}
			return sum
		}, func() (sum int) {
			t := table
			for _, i := range order {
				_, ok := t[goObjects[n+i]]
				sum += count(ok)
			}
			return sum
		}},
		{"Map[string, int].All", n, nil, func() (sum int) {
			for _, v := range textMap.All(m, root) {
				sum += v
			}
			return sum
		}, func() (sum int) {
			for _, v := range table {
				sum += v
			}
			return sum
		}},
		{"Map[string, int].Put, present", n, nil, put, goPut},
		{"Map[string, int].Put, growing", n, nil, func() (sum int) {
			root.Set(m, textMap.New(m))
			return put()
		}, func() (sum int) {
			table = map[string]int{}
			return goPut()
		}},
		{"Map[string, int].Delete", n, fill, func() (sum int) {
			r, keys := root.Get(m), objects.Get(m)
			for _, i := range order {
				textMap.Delete(m, r, textArray.Get(m, keys, 2*n+i))
			}
			return textMap.Len(m, r)
		}, func() (sum int) {
			t := table
			for _, i := range order {
				delete(t, goObjects[2*n+i])
			}
			return len(t)
		}},
	}
}
