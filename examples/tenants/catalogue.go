package main

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

// indexGlobal names the root by which a heap finds the products.
const indexGlobal = "products by name"

// A Product is an entry of the catalogue. Its price is positive, and in cents.
type Product struct {
	serialgc.Type[Product]
	Name  serialgc.RefField[Product, serialgc.String]
	Price serialgc.Field[Product, int64]
}

type index = collections.Map[serialgc.Ref[serialgc.String], serialgc.Ref[Product]]

var (
	product = serialgc.Define[Product]()
	indexes = collections.DefineMap[serialgc.Ref[serialgc.String], serialgc.Ref[Product]]()
)

// newCatalogue makes up n products, the same each time, and returns a snapshot of them.
// It stands for whatever is too slow to do for each request.
func newCatalogue(n int) (snapshot *serialgc.Snapshot, err error) {
	heap, err := serialgc.New(serialgc.Config{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, heap.Close()) }() // the snapshot outlives it
	err = heap.Do(func(m *serialgc.Mutator) error {
		byName, random := serialgc.Keep(m, indexes.New(m)), rand.New(rand.NewPCG(1, 1))
		for i := range n {
			p := serialgc.Keep(m, product.New(m))
			product.Name.SetIn(m, p, serialgc.Strings.New(m, fmt.Sprint("product-", i)))
			product.Price.SetIn(m, p, 100+random.Int64N(100_000))
			indexes.PutIn(m, byName, product.Name.Get(m, p.Get(m)), p.Pop(m))
		}
		m.SetGlobal(indexGlobal, byName.Get(m).Any())
		return nil
	})
	if err != nil {
		return nil, err
	}
	return heap.Snapshot()
}
