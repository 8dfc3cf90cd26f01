package main

import (
	"slices"

	"github.com/serialgc/serialgc"
)

// An order is a sequence of distinct numbers, which are keys or choose them.
type order struct {
	name    string
	numbers []int
}

// permutations returns the orders of the numbers below n.
func permutations(n int) []order {
	ascending := make([]int, n)
	for i := range ascending {
		ascending[i] = i
	}
	descending := slices.Clone(ascending)
	slices.Reverse(descending)
	// Every 1024th number, then those after them, and so on.
	var strided []int
	for first := range 1024 {
		for i := first; i < n; i += 1024 {
			strided = append(strided, i)
		}
	}
	return []order{{"ascending", ascending}, {"descending", descending}, {"random", shuffled(n)}, {"strided", strided}}
}

// keyOrders adds keys that differ only in their high bits.
func keyOrders(n int) []order {
	spaced := make([]int, n)
	for i := range spaced {
		spaced[i] = i << 32
	}
	return append(permutations(n), order{"keys 2^32 apart", spaced})
}

func listOrderOperations(m *serialgc.Mutator, n int) (ops []operation) {
	objects, goObjects := newNodes(m, n)
	list, slice := serialgc.Keep(m, nodeList.New(m)), []*goNode(nil)
	appendAll := func() int {
		list.Set(m, nodeList.New(m))
		for i := range n {
			nodeList.AppendIn(m, list, nodeArray.Get(m, objects.Get(m), i))
		}
		return nodeList.Len(m, list.Get(m))
	}
	goAppendAll := func() int {
		var s []*goNode
		for i := range n {
			s = append(s, goObjects[i])
		}
		slice = s
		return len(s)
	}
	fill := func() {
		if nodeList.Len(m, list.Get(m)) != n {
			appendAll()
		}
		if len(slice) != n {
			goAppendAll()
		}
	}
	ops = append(ops, operation{"Orders: List.Append", n, nil, appendAll, goAppendAll},
		operation{"Orders: List.Pop", n, fill, func() (sum int) {
			l := list.Get(m)
			for range n {
				sum += nodes.Value.Get(m, nodeList.Pop(m, l))
			}
			return sum
		}, func() (sum int) {
			s := slice
			for range n {
				sum += s[len(s)-1].value
				s[len(s)-1], s = nil, s[:len(s)-1]
			}
			slice = s
			return sum
		}})
	for _, o := range permutations(n) {
		ops = append(ops, operation{"Orders: List.Get, " + o.name, n, fill, func() (sum int) {
			l := list.Get(m)
			for _, i := range o.numbers {
				sum += nodes.Value.Get(m, nodeList.Get(m, l, i))
			}
			return sum
		}, func() (sum int) {
			s := slice
			for _, i := range o.numbers {
				sum += s[i].value
			}
			return sum
		}}, operation{"Orders: List.Remove and Insert, " + o.name, shifts, fill, func() (sum int) {
			for _, i := range o.numbers[:shifts] {
				nodeList.InsertIn(m, list, i, nodeList.Remove(m, list.Get(m), i))
			}
			return nodeList.Len(m, list.Get(m))
		}, func() (sum int) {
			for _, i := range o.numbers[:shifts] {
				e := slice[i]
				slice = slices.Insert(slices.Delete(slice, i, i+1), i, e)
			}
			return len(slice)
		}})
	}
	return ops
}
