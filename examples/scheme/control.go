package main

import (
	"slices"
	"time"

	"github.com/serialgc/serialgc"
)

// valuesToList may collect.
func (vm *machine) valuesToList(v value) value {
	if results, ok := multiple.As(vm.m, v.Ref()); ok {
		return multiple.List.Get(vm.m, results)
	}
	return vm.cons(v, empty)
}

func controlPrimitives() []primitive {
	same := func(c call) value { return boolean(serialgc.SameValue(c.m, c.arg(0), c.arg(1))) }
	return []primitive{
		{"eq?", 2, 2, same},
		{"eqv?", 2, 2, same},
		{"equal?", 2, 2, func(c call) value { return boolean(c.equal(c.arg(0), c.arg(1))) }},
		{"not", 1, 1, test(func(v value) bool { return v.Is(constFalse) })},
		{"boolean?", 1, 1, test(func(v value) bool { return v.Is(constFalse) || v.Is(constTrue) })},
		{"procedure?", 1, 1, func(c call) value {
			return boolean(closure.Is(c.m, c.arg(0).Ref()) || hasTag(tagPrimitive, c.arg(0)))
		}},
		{"values", 0, many, func(c call) value {
			if c.n == 1 {
				return c.arg(0)
			}
			results := serialgc.Keep(c.m, multiple.New(c.m))
			multiple.List.SetIn(c.m, results, c.listOfSlots(c.first, c.n))
			return results.Pop(c.m).Value()
		}},
		{"%values->list", 1, 1, func(c call) value { return c.valuesToList(c.arg(0)) }},
		{"%accepts?", 2, 2, func(c call) value { return boolean(c.codeOf(c.arg(0)).accepts(int(c.integer(1)))) }},
		{"%register", 1, 1, func(c call) value { return c.stack.Get(int(c.integer(0))) }},
		{"%set-register!", 2, 2, func(c call) value { c.stack.Set(int(c.integer(0)), c.arg(1)); return unspecified }},
		{"%bound-symbols", 0, 0, func(c call) value { return c.symbols.bound.Get(c.m) }},
		{"%standard?", 1, 1, func(c call) value {
			return boolean(!symbol.Library.Get(c.m, c.symbol(0)).IsNil() && !symbol.Global.Get(c.m, c.symbol(0)).IsNil())
		}},
		{"%alias!", 2, 2, func(c call) value {
			c.bind(c.symbol(0), false, symbol.Library.Get(c.m, c.symbol(1)))
			return unspecified
		}},
		{"features", 0, 0, func(c call) value {
			list := serialgc.KeepValue(c.m, empty)
			for _, name := range slices.Backward(features) {
				c.push(list, c.intern(name).Value())
			}
			return list.Pop(c.m)
		}},
		{"current-second", 0, 0, func(call) value { return serialgc.FloatValue(float64(time.Now().UnixMicro()) / 1e6) }},
		{"current-jiffy", 0, 0, func(c call) value { return serialgc.IntValue(time.Since(c.started).Microseconds()) }},
		{"jiffies-per-second", 0, 0, func(call) value { return fixnum(1e6) }},
	}
}
