package main

import (
	"slices"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

var (
	numberList = collections.DefineList[int64]()
	nodeList   = collections.DefineList[nodeRef]()
)

// shifts is how many elements a pass inserts or removes in the middle of a list.
const shifts = 16

func listOperations(m *serialgc.Mutator, n int) []operation {
	return slices.Concat(numberListOperations(m, n), nodeListOperations(m, n))
}

func numberListOperations(m *serialgc.Mutator, n int) []operation {
	list, slice, order := serialgc.Keep(m, numberList.New(m)), []int64(nil), shuffled(n)
	fill := func() {
		numberList.Clear(m, list.Get(m))
		slice = slice[:0]
		for i := range int64(n) {
			numberList.AppendIn(m, list, i)
			slice = append(slice, i)
		}
	}
	fill()
	return []operation{
		{"List[int64].Get, in order", n, nil, func() (sum int) {
			l := list.Get(m)
			for i := range n {
				sum += int(numberList.Get(m, l, i))
			}
			return sum
		}, func() (sum int) {
			s := slice
			for i := range n {
				sum += int(s[i])
			}
			return sum
		}},
		{"List[int64].Get, shuffled", n, nil, func() (sum int) {
			l := list.Get(m)
			for _, i := range order {
				sum += int(numberList.Get(m, l, i))
			}
			return sum
		}, func() (sum int) {
			s := slice
			for _, i := range order {
				sum += int(s[i])
			}
			return sum
		}},
		{"List[int64].Set, in order", n, nil, func() (sum int) {
			l := list.Get(m)
			for i := range n {
				numberList.Set(m, l, i, int64(i))
			}
			return int(numberList.Get(m, l, n-1))
		}, func() (sum int) {
			s := slice
			for i := range n {
				s[i] = int64(i)
			}
			return int(s[n-1])
		}},
		{"List[int64].Set, shuffled", n, nil, func() (sum int) {
			l := list.Get(m)
			for _, i := range order {
				numberList.Set(m, l, i, int64(i))
			}
			return int(numberList.Get(m, l, n-1))
		}, func() (sum int) {
			s := slice
			for _, i := range order {
				s[i] = int64(i)
			}
			return int(s[n-1])
		}},
		{"List[int64].Len", n, nil, func() (sum int) {
			l := list.Get(m)
			for _, i := range order {
				sum += i ^ numberList.Len(m, l)
			}
			return sum
		}, func() (sum int) {
			s := slice
			for _, i := range order {
				sum += i ^ len(s)
			}
			return sum
		}},
		{"List[int64].Cap", n, nil, func() (sum int) {
			l := list.Get(m)
			for _, i := range order {
				sum += count(i < numberList.Cap(m, l))
			}
			return sum
		}, func() (sum int) {
			s := slice
			for _, i := range order {
				sum += count(i < cap(s))
			}
			return sum
		}},
		{"List[int64].All", n, nil, func() (sum int) {
			for _, e := range numberList.All(m, list) {
				sum += int(e)
			}
			return sum
		}, func() (sum int) {
			for _, e := range slice {
				sum += int(e)
			}
			return sum
		}},
		{"List[int64].Backward", n, nil, func() (sum int) {
			for _, e := range numberList.Backward(m, list) {
				sum += int(e)
			}
			return sum
		}, func() (sum int) {
			for _, e := range slices.Backward(slice) {
				sum += int(e)
			}
			return sum
		}},
		{"List[int64].Append, growing", n, nil, func() (sum int) {
			l := serialgc.Keep(m, numberList.New(m))
			for i := range int64(n) {
				numberList.AppendIn(m, l, i)
			}
			return int(numberList.Get(m, l.Pop(m), n-1))
		}, func() (sum int) {
			var s []int64
			for i := range int64(n) {
				s = append(s, i)
			}
			return int(s[n-1])
		}},
		{"List[int64].Grow, then Append", n, nil, func() (sum int) {
			l := serialgc.Keep(m, numberList.New(m))
			numberList.Grow(m, l.Get(m), n)
			for i := range int64(n) {
				numberList.AppendIn(m, l, i)
			}
			return int(numberList.Get(m, l.Pop(m), n-1))
		}, func() (sum int) {
			s := slices.Grow([]int64(nil), n)
			for i := range int64(n) {
				s = append(s, i)
			}
			return int(s[n-1])
		}},
		{"List[int64].Append, after Clear", n, nil, func() int {
			numberList.Clear(m, list.Get(m))
			for i := range int64(n) {
				numberList.AppendIn(m, list, i)
			}
			return int(numberList.Get(m, list.Get(m), n-1))
		}, func() int {
			s := slice[:0]
			for i := range int64(n) {
				s = append(s, i)
			}
			return int(s[n-1])
		}},
		{"List[int64].Pop", n, fill, func() (sum int) {
			l := list.Get(m)
			for range n {
				sum += int(numberList.Pop(m, l))
			}
			return sum
		}, func() (sum int) {
			s := slice
			for range n {
				sum += int(s[len(s)-1])
				s = s[:len(s)-1]
			}
			return sum
		}},
		{"List[int64].Insert", shifts, fill, func() (sum int) {
			for i := range int64(shifts) {
				numberList.InsertIn(m, list, n/2, i)
			}
			return int(numberList.Get(m, list.Get(m), n-1))
		}, func() (sum int) {
			for i := range int64(shifts) {
				slice = slices.Insert(slice, n/2, i)
			}
			return int(slice[n-1])
		}},
		{"List[int64].Remove", shifts, fill, func() (sum int) {
			for range shifts {
				sum += int(numberList.Remove(m, list.Get(m), n/2))
			}
			return sum
		}, func() (sum int) {
			for range shifts {
				sum += int(slice[n/2])
				slice = slices.Delete(slice, n/2, n/2+1)
			}
			return sum
		}},
	}
}

func nodeListOperations(m *serialgc.Mutator, n int) []operation {
	objects, goObjects := newNodes(m, n)
	refs, pointers := serialgc.Keep(m, nodeList.New(m)), []*goNode(nil)
	fill := func() {
		nodeList.Clear(m, refs.Get(m))
		for i := range n {
			nodeList.AppendIn(m, refs, nodeArray.Get(m, objects.Get(m), i))
		}
		pointers = append(pointers[:0], goObjects...)
	}
	fill()
	m.CollectFull()
	return []operation{
		{"List[Ref].Get, and a field", n, nil, func() (sum int) {
			l := refs.Get(m)
			for i := range n {
				sum += nodes.Value.Get(m, nodeList.Get(m, l, i))
			}
			return sum
		}, func() (sum int) {
			s := pointers
			for i := range n {
				sum += s[i].value
			}
			return sum
		}},
		{"List[Ref].All, and a field", n, nil, func() (sum int) {
			for _, o := range nodeList.All(m, refs) {
				sum += nodes.Value.Get(m, o)
			}
			return sum
		}, func() (sum int) {
			for _, o := range pointers {
				sum += o.value
			}
			return sum
		}},
		{"List[Ref].Set", n, nil, func() (sum int) {
			l, o := refs.Get(m), nodeArray.Get(m, objects.Get(m), 1)
			for i := range n {
				nodeList.Set(m, l, i, o)
			}
			return nodes.Value.Get(m, nodeList.Get(m, l, n-1))
		}, func() (sum int) {
			s, o := pointers, goObjects[1]
			for i := range n {
				s[i] = o
			}
			return s[n-1].value
		}},
		{"List[Ref].Append, growing", n, nil, func() (sum int) {
			l := serialgc.Keep(m, nodeList.New(m))
			for i := range n {
				nodeList.AppendIn(m, l, nodeArray.Get(m, objects.Get(m), i))
			}
			return nodeList.Len(m, l.Pop(m))
		}, func() (sum int) {
			var s []*goNode
			for i := range n {
				s = append(s, goObjects[i])
			}
			return len(s)
		}},
		{"List[Ref].Pop, and a field", n, fill, func() (sum int) {
			l := refs.Get(m)
			for range n {
				sum += nodes.Value.Get(m, nodeList.Pop(m, l))
			}
			return sum
		}, func() (sum int) {
			s := pointers
			for range n {
				last := len(s) - 1
				sum += s[last].value
				s[last], s = nil, s[:last]
			}
			return sum
		}},
		{"List[Ref].Insert", shifts, fill, func() (sum int) {
			for i := range shifts {
				nodeList.InsertIn(m, refs, n/2, nodeArray.Get(m, objects.Get(m), i))
			}
			return nodes.Value.Get(m, nodeList.Get(m, refs.Get(m), n-1))
		}, func() (sum int) {
			for i := range shifts {
				pointers = slices.Insert(pointers, n/2, goObjects[i])
			}
			return pointers[n-1].value
		}},
		{"List[Ref].Remove", shifts, fill, func() (sum int) {
			for range shifts {
				sum += nodes.Value.Get(m, nodeList.Remove(m, refs.Get(m), n/2))
			}
			return sum
		}, func() (sum int) {
			for range shifts {
				sum += pointers[n/2].value
				pointers = slices.Delete(pointers, n/2, n/2+1)
			}
			return sum
		}},
		{"List[Ref].Truncate, by four", n / 4, fill, func() int {
			l := refs.Get(m)
			for length := n - 4; length >= 0; length -= 4 {
				nodeList.Truncate(m, l, length)
			}
			return nodeList.Len(m, l)
		}, func() int {
			s := pointers
			for length := n - 4; length >= 0; length -= 4 {
				s = slices.Delete(s, length, len(s))
			}
			return len(s)
		}},
		{"List[Ref].Clear", 1, fill, func() (sum int) {
			nodeList.Clear(m, refs.Get(m))
			return nodeList.Len(m, refs.Get(m))
		}, func() (sum int) {
			pointers = slices.Delete(pointers, 0, len(pointers))
			return len(pointers)
		}},
	}
}
