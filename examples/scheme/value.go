package main

import "github.com/serialgc/serialgc"

// A value is any Scheme value. Fixnums, flonums and constants are immediate, and
// the rest are references to the types below. Nil marks a variable with no value.
type value = serialgc.Value

// A constant has a tag in its top byte.
const (
	tagSpecial = iota << 24
	tagChar
	tagPrimitive // an index into primitives
	tagKeyword   // an index into keywords
	tagMask      = 0xff << 24
)

const (
	constFalse = tagSpecial + iota
	constTrue
	constEmpty
	constUnspecified
	constEOF
)

var (
	falseValue  = serialgc.ConstValue(constFalse)
	trueValue   = serialgc.ConstValue(constTrue)
	empty       = serialgc.ConstValue(constEmpty)
	unspecified = serialgc.ConstValue(constUnspecified)
	eof         = serialgc.ConstValue(constEOF)
)

// A Pair is what cons makes.
type Pair struct {
	serialgc.Type[Pair]
	Car, Cdr serialgc.ValueField[Pair]
}

// A Box holds a variable that is assigned, so that copies of a frame share it.
type Box struct {
	serialgc.Type[Box]
	Content serialgc.ValueField[Box]
}

// A Closure is a procedure written in Scheme.
type Closure struct {
	serialgc.Type[Closure]
	Code            serialgc.RefField[Closure, Code]
	Constants, Free serialgc.RefField[Closure, serialgc.Array[value]]
}

// Multiple carries the results of values, when there is not exactly one.
type Multiple struct {
	serialgc.Type[Multiple]
	List serialgc.ValueField[Multiple]
}

var (
	pair     = serialgc.Define[Pair]()
	box      = serialgc.Define[Box]()
	closure  = serialgc.Define[Closure]()
	multiple = serialgc.Define[Multiple]()

	vectors     = serialgc.DefineValueArray()
	texts       = serialgc.DefineScalarArray[rune]() // Scheme's strings, which are mutable
	bytevectors = serialgc.DefineScalarArray[byte]()
)

func boolean(b bool) value {
	if b {
		return serialgc.ConstValue(constTrue)
	}
	return serialgc.ConstValue(constFalse)
}

func fixnum(n int) value { return serialgc.IntValue(int64(n)) }

func tagged(tag uint32, n int) value { return serialgc.ConstValue(tag | uint32(n)) }

func untag(tag uint32, v value) (int, bool) {
	c, ok := v.Const()
	return int(c &^ tagMask), ok && c&tagMask == tag
}

func char(r rune) value { return tagged(tagChar, int(r)) }

// cons may collect. Like every function here that does, it roots its own arguments.
func (vm *machine) cons(car, cdr value) value {
	m := vm.m
	first, rest := serialgc.KeepValue(m, car), serialgc.KeepValue(m, cdr)
	p := pair.New(m)
	pair.Cdr.Set(m, p, rest.Pop(m))
	pair.Car.Set(m, p, first.Pop(m))
	return p.Value()
}

// push conses v onto the list in a root. It may collect, and so may v's expression.
func (vm *machine) push(list serialgc.ValueRoot, v value) {
	list.Set(vm.m, vm.cons(v, list.Get(vm.m)))
}

// uncons takes a pair apart. For anything else it gives v back as the rest.
func (vm *machine) uncons(v value) (first, rest value, ok bool) {
	p, ok := pair.As(vm.m, v.Ref())
	if !ok {
		return value{}, v, false
	}
	return pair.Car.Get(vm.m, p), pair.Cdr.Get(vm.m, p), true
}

// reverseOnto turns a fresh list round in place, and ends it with tail.
func (vm *machine) reverseOnto(list, tail value) value {
	for !list.Is(constEmpty) {
		p := pair.Cast(vm.m, list.Ref())
		list = pair.Cdr.Get(vm.m, p)
		pair.Cdr.Set(vm.m, p, tail)
		tail = p.Value()
	}
	return tail
}

// span counts the pairs along v's cdrs and returns what ends them: nil for a cycle.
func (vm *machine) span(v value) (n int, end value) {
	var landmark value
	for {
		_, rest, ok := vm.uncons(v)
		if !ok {
			return n, v
		}
		if serialgc.SameValue(vm.m, v, landmark) {
			return n, value{}
		}
		if n++; n&(n-1) == 0 {
			landmark = v
		}
		v = rest
	}
}

// newText makes a Scheme string. It may collect.
func (vm *machine) newText(s string) value { return texts.From(vm.m, []rune(s)).Value() }

func (vm *machine) goString(text serialgc.Ref[serialgc.Array[rune]]) string {
	runes := make([]rune, texts.Len(vm.m, text))
	texts.Read(vm.m, text, 0, runes)
	return string(runes)
}
