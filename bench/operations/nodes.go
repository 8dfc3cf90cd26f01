package main

import "github.com/serialgc/serialgc"

type node struct {
	serialgc.Type[node]
	Value serialgc.Field[node, int]
}

type (
	nodeRef = serialgc.Ref[node]
	goNode  struct{ value int }
)

var (
	nodes     = serialgc.Define[node]()
	nodeArray = serialgc.DefineRefArray[node]()
)

// newNodes returns n objects in each heap, numbered from 0.
func newNodes(m *serialgc.Mutator, n int) (serialgc.Root[serialgc.Array[nodeRef]], []*goNode) {
	ours, theirs := serialgc.Keep(m, nodeArray.New(m, n)), make([]*goNode, n)
	for i := range n {
		o := nodes.New(m)
		nodes.Value.Set(m, o, i)
		nodeArray.SetIn(m, ours, i, o)
		theirs[i] = &goNode{i}
	}
	return ours, theirs
}
