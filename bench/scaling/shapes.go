package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/serialgc/serialgc"
)

const megabyte = 1 << 20

func newHeap(flags string) (*serialgc.Heap, error) {
	config, err := serialgc.ParseFlags(strings.Fields(flags)...)
	if err != nil {
		return nil, err
	}
	return serialgc.New(config)
}

// fixedHeap selects the classic policy, whose spaces keep their sizes and match HotSpot's.
func fixedHeap(megabytes int) string {
	return fmt.Sprintf("-XX:+UseSerialGC -Xms%dm -Xmx%dm", megabytes, megabytes)
}

// A shape builds so many megabytes of data that live as long as the heap.
type shape func(m *serialgc.Mutator, megabytes int)

type treeNode struct {
	serialgc.Type[treeNode]
	Left, Right serialgc.RefField[treeNode, treeNode]
}

var tree = serialgc.Define[treeNode]()

func plantTree(m *serialgc.Mutator, megabytes int) {
	serialgc.Persist(m, balancedTree(m, megabytes*(megabyte/tree.Size())))
}

func balancedTree(m *serialgc.Mutator, nodes int) serialgc.Ref[treeNode] {
	if nodes == 0 {
		return serialgc.Ref[treeNode]{}
	}
	root := serialgc.Keep(m, tree.New(m))
	left := balancedTree(m, nodes/2)
	tree.Left.Set(m, root.Get(m), left)
	right := balancedTree(m, nodes-1-nodes/2)
	tree.Right.Set(m, root.Get(m), right)
	return root.Pop(m)
}

type graphNode struct {
	serialgc.Type[graphNode]
	Edges   [4]serialgc.RefField[graphNode, graphNode]
	Payload serialgc.Field[graphNode, int64]
}

var (
	vertex   = serialgc.Define[graphNode]()
	vertices = serialgc.DefineRefArray[graphNode]()
)

// weaveGraph gives each node of a table four edges to nodes chosen at random.
func weaveGraph(m *serialgc.Mutator, megabytes int) {
	const slotBytes = 4
	n := megabytes * (megabyte / (vertex.Size() + slotBytes))
	root := serialgc.Keep(m, vertices.New(m, n))
	for i := range n {
		node := vertex.New(m)
		vertices.Set(m, root.Get(m), i, node)
	}
	table, random := root.Pop(m), rand.New(rand.NewPCG(1, 2))
	for i := range n {
		for _, edge := range vertex.Edges {
			edge.Set(m, vertices.Get(m, table, i), vertices.Get(m, table, random.IntN(n)))
		}
	}
	serialgc.Persist(m, table)
}
