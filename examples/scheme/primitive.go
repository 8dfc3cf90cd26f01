package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/serialgc/serialgc"
)

// A primitive is a procedure written in Go. It never calls back into Scheme: those
// that must are in the prelude.
type primitive struct {
	name        string
	least, most int // arguments
	run         func(call) value
}

const many = math.MaxInt

var primitives []primitive

func init() {
	primitives = slices.Concat(controlPrimitives(), errorPrimitives(), recordPrimitives(), listPrimitives(),
		numberPrimitives(), arrayPrimitives(), textPrimitives(), portPrimitives())
	// Some come out of maps, and an image needs the same numbers in every process.
	slices.SortFunc(primitives, func(a, b primitive) int { return strings.Compare(a.name, b.name) })
}

// A call gives a primitive its arguments. They stay in the stack, so after an
// allocation a primitive simply asks for them again.
type call struct {
	*machine
	primitive *primitive
	first, n  int
}

func (vm *machine) callPrimitive(slot, n int) value {
	i, ok := untag(tagPrimitive, vm.stack.Get(slot))
	if !ok {
		vm.fail("not a procedure:", vm.stack.Get(slot))
	}
	p := &primitives[i]
	if n < p.least || n > p.most {
		vm.failArity(p.name, n)
	}
	return p.run(call{vm, p, slot + 1, n})
}

func (c call) has(i int) bool { return i < c.n }

func (c call) arg(i int) value { return c.stack.Get(c.first + i) }

// refuse raises an error in the primitive's name.
func (c call) refuse(reason string, irritants ...value) {
	c.fail(c.primitive.name+": "+reason, irritants...)
}

func (c call) expect(ok bool, what string, v value) {
	if !ok {
		c.refuse("expected "+what+", not", v)
	}
}

// object returns argument i if as, the method of a descriptor, accepts it.
func object[T any](c call, i int, as func(*serialgc.Mutator, serialgc.Ref[serialgc.Any]) (serialgc.Ref[T], bool), what string) serialgc.Ref[T] {
	r, ok := as(c.m, c.arg(i).Ref())
	c.expect(ok, what, c.arg(i))
	return r
}

func (c call) symbol(i int) serialgc.Ref[Symbol] { return object(c, i, symbol.As, "a symbol") }

func (c call) integer(i int) int64 {
	n, ok := c.arg(i).Int()
	c.expect(ok, "an exact integer", c.arg(i))
	return n
}

// between returns argument i, which must be an integer from low to high.
func (c call) between(i, low, high int) int {
	n := c.integer(i)
	if n < int64(low) || n > int64(high) {
		c.refuse(fmt.Sprintf("%d is not in the range from %d to %d", n, low, high))
	}
	return int(n)
}

// bounds returns the optional start and end that begin at argument i.
func (c call) bounds(i, length int) (start, end int) {
	end = length
	if c.has(i) {
		start = c.between(i, 0, length)
	}
	if c.has(i + 1) {
		end = c.between(i+1, start, length)
	}
	return start, end
}

// length returns the length of argument i, which must be a list.
func (c call) length(i int) int {
	n, end := c.span(c.arg(i))
	c.expect(end.Is(constEmpty), "a list", c.arg(i))
	return n
}

func isA(is func(*serialgc.Mutator, serialgc.Ref[serialgc.Any]) bool) func(call) value {
	return func(c call) value { return boolean(is(c.m, c.arg(0).Ref())) }
}

func test(is func(value) bool) func(call) value {
	return func(c call) value { return boolean(is(c.arg(0))) }
}

func hasTag(tag uint32, v value) bool {
	_, ok := untag(tag, v)
	return ok
}
