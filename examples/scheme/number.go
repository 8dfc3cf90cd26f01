package main

import (
	"math"

	"github.com/serialgc/serialgc"
)

const noBignums = "exact integers run from -2^50 to 2^50-1, as bignums are not supported; use inexact numbers"

// toFloat converts any number. A fixnum has fewer bits than a float, so nothing is lost.
func toFloat(v value) (float64, bool) {
	if n, ok := v.Int(); ok {
		return float64(n), true
	}
	return v.Float()
}

// arithmetic adds, subtracts or multiplies. It fails on overflow, or if given something else.
func arithmetic(op opcode, a, b value) (value, bool) {
	x, xOK := toFloat(a)
	y, yOK := toFloat(b)
	switch op {
	case opAdd:
		x += y
	case opSubtract:
		x -= y
	default:
		x *= y
	}
	if a.IsInt() && b.IsInt() {
		return toFixnum(x) // floats are exact well past the range of fixnums
	}
	return serialgc.FloatValue(x), xOK && yOK
}

func toFixnum(whole float64) (value, bool) {
	if serialgc.MinValueInt <= whole && whole <= serialgc.MaxValueInt {
		return serialgc.IntValue(int64(whole)), true
	}
	return value{}, false
}

func holds(op opcode, x, y float64) bool {
	switch op {
	case opEqual:
		return x == y
	case opLess:
		return x < y
	case opGreater:
		return x > y
	case opLessOrEqual:
		return x <= y
	}
	return x >= y
}

// orderings makes =, <, >, <= and >= for a type. Keys gives two numbers that are
// ordered as arguments i and i+1 are.
func orderings(prefix, suffix string, keys func(c call, i int) (x, y float64)) (result []primitive) {
	for op := opEqual; op <= opGreaterOrEqual; op++ {
		result = append(result, primitive{prefix + inlined[op].name + suffix, 2, many, func(c call) value {
			all := true
			for i := range c.n - 1 {
				x, y := keys(c, i)
				all = all && holds(op, x, y)
			}
			return boolean(all)
		}})
	}
	return result
}

func (c call) number(i int) float64 {
	x, ok := toFloat(c.arg(i))
	c.expect(ok, "a number", c.arg(i))
	return x
}

func isWhole(x float64) bool { return x == math.Trunc(x) && isFinite(x) }

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func (c call) whole(i int) float64 {
	x := c.number(i)
	c.expect(isWhole(x), "an integer", c.arg(i))
	return x
}

func (c call) allExact() bool {
	for i := range c.n {
		if !c.arg(i).IsInt() {
			return false
		}
	}
	return true
}

func (c call) exact(x float64) value {
	v, ok := toFixnum(x)
	if !ok {
		c.refuse("integer overflow: " + noBignums)
	}
	return v
}

// result returns x as an exact integer if it is whole and all the arguments are exact.
func (c call) result(x float64) value {
	if c.allExact() && x == math.Trunc(x) {
		return c.exact(x)
	}
	return serialgc.FloatValue(x)
}

// accumulate makes +, - or *.
func accumulate(op opcode, identity int) func(call) value {
	return func(c call) value {
		if c.n == 0 {
			return fixnum(identity)
		}
		if x := c.number(0); c.n == 1 && op == opSubtract {
			return c.result(-x)
		}
		total := c.arg(0)
		for i := 1; i < c.n; i++ {
			c.number(i)
			var ok bool
			if total, ok = arithmetic(op, total, c.arg(i)); !ok {
				c.refuse("integer overflow: " + noBignums)
			}
		}
		return total
	}
}

// divide gives an inexact number where the exact one would be a fraction.
func divide(c call) value {
	x, exact, first := 1.0, c.allExact(), 0
	if c.n > 1 {
		x, first = c.number(0), 1
	}
	for i := first; i < c.n; i++ {
		y := c.number(i)
		if y == 0 && c.arg(i).IsInt() {
			c.refuse("division by zero")
		}
		x /= y
		exact = exact && isWhole(x)
	}
	if exact {
		return c.exact(x)
	}
	return serialgc.FloatValue(x)
}

// division makes a procedure that returns a part of an integer division.
func division(floored, wantQuotient bool) func(call) value {
	return func(c call) value {
		x, y := c.whole(0), c.whole(1)
		if y == 0 {
			c.refuse("division by zero")
		}
		var remainder float64
		if c.allExact() {
			remainder = float64(int64(x) % int64(y))
		} else {
			remainder = math.Mod(x, y)
		}
		if floored && remainder != 0 && (remainder < 0) != (y < 0) {
			remainder += y
		}
		if wantQuotient {
			return c.result(math.Round((x - remainder) / y))
		}
		return c.result(remainder)
	}
}

func extreme(pick func(x, y float64) float64) func(call) value {
	return func(c call) value {
		x := c.number(0)
		for i := 1; i < c.n; i++ {
			x = pick(x, c.number(i))
		}
		return c.result(x)
	}
}

// real refuses a result that is NaN only because the true one is complex.
func (c call) real(x float64) float64 {
	if math.IsNaN(x) && isFinite(c.number(0)) && isFinite(c.number(c.n-1)) {
		c.refuse("complex numbers are not supported, and no real result exists for", c.arg(0))
	}
	return x
}

func numberPrimitives() []primitive {
	isNumber := func(is func(float64) bool) func(call) value {
		return test(func(v value) bool { x, ok := toFloat(v); return ok && is(x) })
	}
	always := func(float64) bool { return true }
	result := append(orderings("", "", func(c call, i int) (float64, float64) { return c.number(i), c.number(i + 1) }), []primitive{
		{"number?", 1, 1, isNumber(always)},
		{"complex?", 1, 1, isNumber(always)},
		{"real?", 1, 1, isNumber(always)},
		{"rational?", 1, 1, isNumber(isFinite)},
		{"integer?", 1, 1, isNumber(isWhole)},
		{"exact-integer?", 1, 1, test(value.IsInt)},
		{"exact?", 1, 1, func(c call) value { c.number(0); return boolean(c.allExact()) }},
		{"inexact?", 1, 1, func(c call) value { c.number(0); return boolean(!c.allExact()) }},
		{"odd?", 1, 1, func(c call) value { return boolean(!isWhole(c.whole(0) / 2)) }},
		{"even?", 1, 1, func(c call) value { return boolean(isWhole(c.whole(0) / 2)) }},
		{"+", 0, many, accumulate(opAdd, 0)},
		{"-", 1, many, accumulate(opSubtract, 0)},
		{"*", 0, many, accumulate(opMultiply, 1)},
		{"/", 1, many, divide},
		{"quotient", 2, 2, division(false, true)},
		{"remainder", 2, 2, division(false, false)},
		{"floor-quotient", 2, 2, division(true, true)},
		{"modulo", 2, 2, division(true, false)},
		{"min", 1, many, extreme(math.Min)},
		{"max", 1, many, extreme(math.Max)},
		{"inexact", 1, 1, func(c call) value { return serialgc.FloatValue(c.number(0)) }},
		{"exact", 1, 1, func(c call) value {
			if !isWhole(c.number(0)) {
				c.refuse("rationals are not supported, so there is no exact form of", c.arg(0))
			}
			return c.exact(c.number(0))
		}},
		{"expt", 2, 2, func(c call) value {
			x, y := c.number(0), c.number(1)
			if c.allExact() && y < 0 && x == 0 {
				c.refuse("division by zero")
			}
			power := c.real(math.Pow(x, y))
			if power == 0 && x != 0 { // too small for a float, but not an exact 0
				return serialgc.FloatValue(power)
			}
			return c.result(power)
		}},
		{"log", 1, 2, func(c call) value {
			x := math.Log(c.number(0))
			if c.has(1) {
				x /= math.Log(c.number(1))
			}
			return serialgc.FloatValue(c.real(x))
		}},
		{"atan", 1, 2, func(c call) value {
			if c.has(1) {
				return serialgc.FloatValue(math.Atan2(c.number(0), c.number(1)))
			}
			return serialgc.FloatValue(math.Atan(c.number(0)))
		}},
		{"number->string", 1, 2, func(c call) value {
			c.number(0)
			radix := c.radix()
			c.expect(radix == 10 || c.arg(0).IsInt(), "an exact integer in this radix", c.arg(0))
			return c.newText(string(appendNumber(nil, c.arg(0), radix)))
		}},
		{"string->number", 1, 2, func(c call) value {
			v, err := parseNumber(c.string(), c.radix())
			if err != nil {
				return falseValue // as R7RS has it for a number that cannot be represented
			}
			return v
		}},
	}...)
	for name, is := range map[string]func(float64) bool{
		"zero?": func(x float64) bool { return x == 0 }, "nan?": math.IsNaN,
		"positive?": func(x float64) bool { return x > 0 }, "finite?": isFinite,
		"negative?": func(x float64) bool { return x < 0 }, "infinite?": func(x float64) bool { return math.IsInf(x, 0) },
	} {
		result = append(result, primitive{name, 1, 1, func(c call) value { return boolean(is(c.number(0))) }})
	}
	for name, f := range map[string]func(float64) float64{
		"abs": math.Abs, "floor": math.Floor, "ceiling": math.Ceil, "truncate": math.Trunc, "round": math.RoundToEven, "sqrt": math.Sqrt,
	} {
		result = append(result, primitive{name, 1, 1, func(c call) value { return c.result(c.real(f(c.number(0)))) }})
	}
	for name, f := range map[string]func(float64) float64{
		"exp": math.Exp, "sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos,
	} {
		result = append(result, primitive{name, 1, 1, func(c call) value { return serialgc.FloatValue(c.real(f(c.number(0)))) }})
	}
	return result
}

func (c call) radix() int {
	if c.has(1) {
		return c.between(1, 2, 36)
	}
	return 10
}
