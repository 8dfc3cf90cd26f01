package workload

import (
	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

// An irValue is an instruction in SSA form. A function is known by its last one,
// which gives its result.
type irValue struct {
	serialgc.Type[irValue]
	Previous, A, B serialgc.RefField[irValue, irValue]
	Place          serialgc.Field[irValue, int32]
	Number         serialgc.Field[irValue, int64] // a constant, or the ID of a global
	Op             serialgc.Field[irValue, operator]
}

type (
	irRef   = serialgc.Ref[irValue]
	irTable = serialgc.Root[collections.Map[int64, irRef]]
)

// instructionWords hold an operator, and then a number or the places of two operands.
const instructionWords = 3

var (
	ir        = serialgc.Define[irValue]()
	irMap     = collections.DefineMap[int64, irRef]()
	codeWords = serialgc.DefineScalarArray[int64]()
)

type backEnd struct {
	m         *serialgc.Mutator
	last      serialgc.Root[irValue] // of the function being written
	registers []int64
}

func newBackEnd(m *serialgc.Mutator) *backEnd {
	return &backEnd{m: m, last: serialgc.Keep(m, irRef{})}
}

func (b *backEnd) add(op operator, number int64) irRef {
	m := b.m
	v := ir.New(m)
	ir.Op.Set(m, v, op)
	ir.Number.Set(m, v, number)
	if previous := b.last.Get(m); !previous.IsNil() {
		ir.Previous.Set(m, v, previous)
		ir.Place.Set(m, v, ir.Place.Get(m, previous)+1)
	}
	b.last.Set(m, v)
	return v
}

// addBinary pops the roots of its operands, of which y is the newer.
func (b *backEnd) addBinary(op operator, x, y serialgc.Root[irValue]) irRef {
	v := b.add(op, 0)
	ir.B.Set(b.m, v, y.Pop(b.m))
	ir.A.Set(b.m, v, x.Pop(b.m))
	return v
}

func (b *backEnd) lower(assignments syntaxRef) irRef {
	m := b.m
	defer m.Open().Close()
	b.last.Set(m, irRef{})
	next, locals := serialgc.Keep(m, assignments), serialgc.Keep(m, irMap.New(m))
	for ; !next.Get(m).IsNil(); next.Set(m, syntax.Right.Get(m, next.Get(m))) {
		id := symbol.ID.Get(m, syntax.Symbol.Get(m, next.Get(m)))
		irMap.PutIn(m, locals, id, b.lowerExpression(syntax.Left.Get(m, next.Get(m)), locals))
	}
	return b.last.Get(m)
}

func (b *backEnd) lowerExpression(node syntaxRef, locals irTable) irRef {
	m := b.m
	switch op := syntax.Op.Get(m, node); op {
	case numberOp:
		return b.add(op, int64(syntax.Number.Get(m, node)))
	case nameOp:
		id := symbol.ID.Get(m, syntax.Symbol.Get(m, node))
		if v, found := irMap.GetIn(m, locals, id); found {
			return v
		}
		return b.add(op, id)
	default:
		right := serialgc.Keep(m, syntax.Right.Get(m, node))
		x := serialgc.Keep(m, b.lowerExpression(syntax.Left.Get(m, node), locals))
		v := b.addBinary(op, x, serialgc.Keep(m, b.lowerExpression(right.Get(m), locals)))
		right.Pop(m)
		return v
	}
}

// optimise writes a function anew, with constants folded and without dead code.
func (b *backEnd) optimise(result irRef) irRef {
	m := b.m
	defer m.Open().Close()
	b.last.Set(m, irRef{})
	old, copies := serialgc.Keep(m, result), serialgc.Keep(m, irMap.New(m))
	return b.rewrite(old.Get(m), copies)
}

func (b *backEnd) rewrite(v irRef, copies irTable) irRef {
	m := b.m
	op, place := ir.Op.Get(m, v), int64(ir.Place.Get(m, v))
	if done, found := irMap.GetIn(m, copies, place); found {
		return done
	}
	defer m.Open().Close()
	if op == numberOp || op == nameOp {
		b.add(op, ir.Number.Get(m, v))
	} else {
		second := serialgc.Keep(m, ir.B.Get(m, v))
		x := serialgc.Keep(m, b.rewrite(ir.A.Get(m, v), copies))
		y := serialgc.Keep(m, b.rewrite(second.Get(m), copies))
		if ir.Op.Get(m, x.Get(m)) == numberOp && ir.Op.Get(m, y.Get(m)) == numberOp {
			b.add(numberOp, applyOperator(op, ir.Number.Get(m, x.Get(m)), ir.Number.Get(m, y.Get(m))))
		} else {
			b.addBinary(op, x, y)
		}
	}
	irMap.PutIn(m, copies, place, b.last.Get(m))
	return b.last.Get(m)
}

func (b *backEnd) emit(result irRef) serialgc.Ref[serialgc.Array[int64]] {
	m := b.m
	b.last.Set(m, result)
	code := codeWords.New(m, instructionWords*int(ir.Place.Get(m, result)+1))
	for v := b.last.Get(m); !v.IsNil(); v = ir.Previous.Get(m, v) {
		words := [instructionWords]int64{int64(ir.Op.Get(m, v)), ir.Number.Get(m, v)}
		if x := ir.A.Get(m, v); !x.IsNil() {
			words[1], words[2] = int64(ir.Place.Get(m, x)), int64(ir.Place.Get(m, ir.B.Get(m, v)))
		}
		codeWords.Write(m, code, instructionWords*int(ir.Place.Get(m, v)), words[:])
	}
	return code
}

func (b *backEnd) execute(code serialgc.Ref[serialgc.Array[int64]]) (result int64) {
	b.registers = b.registers[:0]
	for at := 0; at < codeWords.Len(b.m, code); at += instructionWords {
		var words [instructionWords]int64
		codeWords.Read(b.m, code, at, words[:])
		result = words[1]
		if op := operator(words[0]); op != numberOp && op != nameOp {
			result = applyOperator(op, b.registers[words[1]], b.registers[words[2]])
		}
		b.registers = append(b.registers, result)
	}
	return result
}
