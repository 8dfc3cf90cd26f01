package main

import (
	"math"
	"slices"

	"github.com/serialgc/serialgc"
)

// A generator turns one lambda into instructions. A local variable is a slot of the
// frame, and a closure has copies of the outer variables that it uses.
type generator struct {
	*machine
	code      *code
	slots     map[*variable]int32
	free      []*variable
	constants []serialgc.ValueRoot
	names     map[string]int32 // the constants that are symbols
}

// generate returns a closure of f without its free variables, which it appends to
// free. It may collect, and leaves roots for its caller's scope to drop.
func (vm *machine) generate(f *lambda, free *[]*variable) serialgc.ValueRoot {
	g := &generator{
		machine: vm, slots: map[*variable]int32{}, names: map[string]int32{},
		code: &code{name: f.name, required: len(f.parameters), variadic: f.variadic},
	}
	if f.variadic {
		g.code.required--
	}
	if f.self != nil && !f.self.boxed() {
		g.slots[f.self] = 0
	}
	g.declare(f.parameters, 1)
	f.body.generate(g, 1+int32(len(f.parameters)), true)
	if free != nil {
		*free = g.free
	}

	m := vm.m
	result := serialgc.Keep(m, closure.New(m))
	closure.Code.SetIn(m, result, vm.codes.add(m, g.code))
	constants := vectors.New(m, len(g.constants))
	for i, c := range g.constants {
		vectors.Set(m, constants, i, c.Get(m))
	}
	closure.Constants.SetIn(m, result, constants)
	return serialgc.KeepValue(m, result.Pop(m).Value())
}

// outOfLineSlots is the room that any instruction may need from slot a on: a link,
// a procedure and three arguments.
const outOfLineSlots = 5

func (g *generator) emit(in instruction) int {
	g.code.frameSize = max(g.code.frameSize, int(in.a)+outOfLineSlots)
	g.code.instructions = append(g.code.instructions, in)
	return len(g.code.instructions) - 1
}

// finish emits an instruction that gives an expression its value.
func (g *generator) finish(in instruction, tail bool) {
	g.emit(in)
	if tail {
		g.emit(instruction{op: opReturn, a: in.a})
	}
}

func (g *generator) land(jump int) { g.code.instructions[jump].b = int32(len(g.code.instructions)) }

func (g *generator) constant(datum serialgc.ValueRoot) int32 {
	g.constants = append(g.constants, datum)
	return int32(len(g.constants) - 1)
}

func (g *generator) symbol(name string) int32 {
	if _, ok := g.names[name]; !ok {
		g.names[name] = g.constant(serialgc.KeepValue(g.m, g.intern(name).Value()))
	}
	return g.names[name]
}

// declare makes variables of the values in the slots from first on.
func (g *generator) declare(variables []*variable, first int32) {
	for i, v := range variables {
		g.slots[v] = first + int32(i)
		if v.boxed() {
			g.emit(instruction{op: opBox, a: g.slots[v]})
		}
	}
}

// fetch returns the instruction that puts v's value, or its box, in slot a.
func (g *generator) fetch(v *variable, a int32) instruction {
	if slot, ok := g.slots[v]; ok {
		return instruction{op: opMove, a: a, b: slot}
	}
	if !slices.Contains(g.free, v) {
		g.free = append(g.free, v)
	}
	return instruction{op: opFree, a: a, b: int32(slices.Index(g.free, v))}
}

// locate returns a slot that holds v's value or its box: its own, or else a.
func (g *generator) locate(v *variable, a int32) int32 {
	if slot, ok := g.slots[v]; ok {
		return slot
	}
	g.emit(g.fetch(v, a))
	return a
}

// operand returns a slot that holds n's value: a variable's own, or else a.
func (g *generator) operand(n node, a int32) int32 {
	if v, ok := n.(*variable); ok && !v.boxed() {
		return g.locate(v, a)
	}
	n.generate(g, a, false)
	return a
}

func (g *generator) unspecified(a int32, tail bool) {
	g.finish(instruction{op: opImmediate, a: a, b: constUnspecified}, tail)
}

func (n literal) generate(g *generator, a int32, tail bool) {
	datum := n.datum.Get(g.m)
	if c, ok := datum.Const(); ok {
		g.finish(instruction{op: opImmediate, a: a, b: int32(c)}, tail)
	} else if i, ok := datum.Int(); ok && math.MinInt32 <= i && i <= math.MaxInt32 {
		g.finish(instruction{op: opFixnum, a: a, b: int32(i)}, tail)
	} else {
		g.finish(instruction{op: opConstant, a: a, k: g.constant(n.datum)}, tail)
	}
}

func (v *variable) generate(g *generator, a int32, tail bool) {
	switch {
	case v.boxed():
		g.finish(instruction{op: opUnbox, a: a, b: g.locate(v, a), k: g.symbol(v.name)}, tail)
	case tail:
		g.emit(instruction{op: opReturn, a: g.locate(v, a)})
	default:
		g.emit(g.fetch(v, a))
	}
}

func (n global) generate(g *generator, a int32, tail bool) {
	g.finish(instruction{op: opGlobal, library: n.library, a: a, k: g.symbol(n.name)}, tail)
}

func (n assignment) generate(g *generator, a int32, tail bool) {
	n.value.generate(g, a, false)
	if n.target.boxed() {
		g.emit(instruction{op: opSetBox, a: a, b: g.locate(n.target, a+1)})
	} else {
		g.emit(instruction{op: opMove, a: g.slots[n.target], b: a})
	}
	g.unspecified(a, tail)
}

func (n globalAssignment) generate(g *generator, a int32, tail bool) {
	n.value.generate(g, a, false)
	g.emit(instruction{op: opDefine, library: n.target.library, a: a, k: g.symbol(n.target.name)})
	g.unspecified(a, tail)
}

func (n conditional) generate(g *generator, a int32, tail bool) {
	if n.consequent == nil {
		n.test.generate(g, a, false)
		done := g.emit(instruction{op: opJumpIfTrue, a: a})
		n.alternative.generate(g, a, tail)
		g.land(done)
		if tail {
			g.emit(instruction{op: opReturn, a: a})
		}
		return
	}
	otherwise := g.emit(instruction{op: opJumpIfFalse, a: g.operand(n.test, a)})
	n.consequent.generate(g, a, tail)
	if !tail {
		defer g.land(g.emit(instruction{op: opJump}))
	}
	g.land(otherwise)
	n.alternative.generate(g, a, tail)
}

func (n sequence) generate(g *generator, a int32, tail bool) {
	for i, step := range n {
		step.generate(g, a, tail && i == len(n)-1)
	}
}

func (n let) generate(g *generator, a int32, tail bool) {
	for i, init := range n.values {
		init.generate(g, a+int32(i), false)
	}
	g.declare(n.variables, a)
	top := a + int32(len(n.variables))
	n.body.generate(g, top, tail)
	if !tail && top != a {
		g.emit(instruction{op: opMove, a: a, b: top})
	}
}

func (n *lambda) generate(g *generator, a int32, tail bool) {
	var free []*variable
	k := g.constant(g.generate(n, &free))
	if len(free) == 0 {
		g.finish(instruction{op: opConstant, a: a, k: k}, tail)
		return
	}
	for i, v := range free {
		g.emit(g.fetch(v, a+int32(i)))
	}
	g.finish(instruction{op: opClosure, a: a, b: int32(len(free)), k: k}, tail)
}

func (n application) generate(g *generator, a int32, tail bool) {
	if n.inline != opOutOfLine {
		var operands [3]int32
		next := a
		for i, argument := range n.arguments {
			if operands[i] = g.operand(argument, next); operands[i] == next {
				next++
			}
		}
		name := n.procedure.(global)
		g.finish(instruction{n.inline, name.library, a, operands[0], operands[1], operands[2], g.symbol(name.name)}, tail)
		return
	}
	n.procedure.generate(g, a+1, false)
	for i, argument := range n.arguments {
		argument.generate(g, a+2+int32(i), false)
	}
	op := opCall
	if tail {
		op = opTailCall
	}
	g.emit(instruction{op: op, a: a, b: int32(len(n.arguments))})
}
