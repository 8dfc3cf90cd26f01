package main

import (
	"errors"
	"fmt"

	"github.com/serialgc/serialgc"
)

var (
	errBadOrder = errors.New("bad order")
	errNoBasket = errors.New("no basket costs exactly the budget")
)

// An order asks for a basket that costs Budget, once Prices have replaced the catalogue's.
type order struct {
	Budget int              `json:"budget"`
	Prices map[string]int64 `json:"prices"`
}

// A line is one product of the answer.
type line struct {
	Name  string `json:"name"`
	Price int64  `json:"price"`
}

// A Basket is a list of Count products. Nil is the empty one.
type Basket struct {
	serialgc.Type[Basket]
	Product serialgc.RefField[Basket, Product]
	Rest    serialgc.RefField[Basket, Basket]
	Count   serialgc.Field[Basket, int32]
}

var (
	basket  = serialgc.Define[Basket]()
	baskets = serialgc.DefineRefArray[Basket]()
)

// fill answers an order in a heap made from the catalogue. It may collect.
//
// It neither undoes its changes nor bounds its work: the heap is its own, and the host
// stops it at the limit or the deadline.
func fill(m *serialgc.Mutator, o order) ([]line, error) {
	if o.Budget <= 0 || o.Budget >= serialgc.MaxLength {
		return nil, fmt.Errorf("%w: the budget must be from 1 to %d", errBadOrder, serialgc.MaxLength-1)
	}
	byName := serialgc.Keep(m, indexes.Cast(m, m.Global(indexGlobal)))
	for name, price := range o.Prices {
		p, ok := indexes.GetIn(m, byName, serialgc.Strings.New(m, name))
		if !ok {
			return nil, fmt.Errorf("%w: no product is named %q", errBadOrder, name)
		}
		if price <= 0 {
			return nil, fmt.Errorf("%w: the price of %q must be positive", errBadOrder, name)
		}
		product.Price.Set(m, p, price)
	}
	var lines []line
	for b := smallestBasket(m, byName, o.Budget); !b.IsNil(); b = basket.Rest.Get(m, b) {
		p := basket.Product.Get(m, b)
		lines = append(lines, line{serialgc.Strings.Get(m, product.Name.Get(m, p)), product.Price.Get(m, p)})
	}
	if lines == nil {
		return nil, errNoBasket
	}
	return lines, nil
}

// smallestBasket returns the fewest products that cost budget, or nil if none do. It may collect.
func smallestBasket(m *serialgc.Mutator, byName serialgc.Root[index], budget int) serialgc.Ref[Basket] {
	// best[cost] is the smallest basket of that cost among the products seen so far.
	best := serialgc.Keep(m, baskets.New(m, budget+1))
	for _, next := range indexes.All(m, byName) {
		price, p := product.Price.Get(m, next), serialgc.Keep(m, next)
		for from := range int64(budget) - price + 1 {
			m.Safepoint() // most turns allocate nothing, and would not notice the deadline
			from, to := int(from), int(from+price)
			rest, old := baskets.Get(m, best.Get(m), from), baskets.Get(m, best.Get(m), to)
			n := count(m, rest) + 1
			if (from == 0 || !rest.IsNil()) && (old.IsNil() || n < count(m, old)) {
				b := basket.New(m)
				basket.Product.Set(m, b, p.Get(m))
				basket.Rest.Set(m, b, baskets.Get(m, best.Get(m), from))
				basket.Count.Set(m, b, n)
				baskets.SetIn(m, best, to, b)
			}
		}
		p.Pop(m)
	}
	return baskets.Get(m, best.Pop(m), budget)
}

func count(m *serialgc.Mutator, b serialgc.Ref[Basket]) int32 {
	if b.IsNil() {
		return 0
	}
	return basket.Count.Get(m, b)
}
