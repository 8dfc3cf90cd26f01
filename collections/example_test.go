package collections_test

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

// withHeap runs f on a heap of its own.
func withHeap(f func(m *serialgc.Mutator) error) {
	heap, err := serialgc.New(serialgc.Config{MaxHeapSize: 4 << 20})
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(heap.Do(f), heap.Verify(), heap.Close()); err != nil {
		log.Fatal(err)
	}
}

func ExampleListType() {
	names := collections.DefineList[serialgc.Ref[serialgc.String]]()

	withHeap(func(m *serialgc.Mutator) error {
		list := serialgc.Keep(m, names.New(m))
		names.AppendIn(m, list, serialgc.Strings.New(m, "survivor"))
		names.AppendIn(m, list, serialgc.Strings.New(m, "tenured"))
		names.InsertIn(m, list, 0, serialgc.Strings.New(m, "eden"))
		for i, name := range names.All(m, list) {
			fmt.Println(i, serialgc.Strings.Get(m, name))
		}
		return nil
	})
	// Output:
	// 0 eden
	// 1 survivor
	// 2 tenured
}

func ExampleMapType() {
	counts := collections.DefineMap[serialgc.Ref[serialgc.String], int]()

	withHeap(func(m *serialgc.Mutator) error {
		table := serialgc.Keep(m, counts.New(m))
		for word := range strings.FieldsSeq("to be or not to be") {
			key := serialgc.Strings.New(m, word)
			n, _ := counts.GetIn(m, table, key)
			counts.PutIn(m, table, key, n+1)
		}
		fmt.Println(counts.Len(m, table.Get(m)))
		fmt.Println(counts.GetIn(m, table, serialgc.Strings.New(m, "be")))
		return nil
	})
	// Output:
	// 4
	// 2 true
}

func ExampleMapType_All() {
	squares := collections.DefineMap[int, int]()

	withHeap(func(m *serialgc.Mutator) error {
		table := serialgc.Keep(m, squares.New(m))
		for n := range 100 {
			squares.PutIn(m, table, n, n*n)
		}
		for n, square := range squares.All(m, table) {
			if square >= 50 {
				squares.DeleteIn(m, table, n)
			}
		}
		fmt.Println(squares.Len(m, table.Get(m)))
		return nil
	})
	// Output: 8
}

func ExampleWeakMapType() {
	visits := collections.DefineWeakMap[serialgc.String, int]()

	withHeap(func(m *serialgc.Mutator) error {
		table := serialgc.Keep(m, visits.New(m))
		kept := serialgc.Keep(m, serialgc.Strings.New(m, "kept"))
		visits.PutIn(m, table, kept.Get(m), 1)
		visits.PutIn(m, table, serialgc.Strings.New(m, "dropped"), 2)
		m.CollectFull()
		for key, n := range visits.All(m, table) {
			fmt.Println(serialgc.Strings.Get(m, key), n)
		}
		// An equal string is another object.
		other := serialgc.Strings.New(m, "kept")
		fmt.Println(visits.Get(m, table.Get(m), other))
		return nil
	})
	// Output:
	// kept 1
	// 0 false
}
