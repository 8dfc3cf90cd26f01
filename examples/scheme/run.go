package main

import "github.com/serialgc/serialgc"

// run calls the procedure in slot bottomFrame with the n arguments after it.
//
// It keeps no reference in a Go variable from one instruction to the next, so any
// instruction may collect. It does not recurse, and allocates nothing in Go's heap.
// Rare cases are in other functions: Go inlines much less into a very large one.
func (vm *machine) run(n int) value {
	m, s := vm.m, vm.stack
	var (
		instructions []instruction
		pc           int
		fp           = bottomFrame
		result       value
	)

call: // The procedure is at fp, and its link is in place.
	if f, ok := closure.As(m, s.Get(fp).Ref()); ok {
		callee := vm.codes.compiled[codes.Number.Get(m, closure.Code.Get(m, f))]
		vm.untilPoll--
		if n != callee.required || callee.variadic || fp+callee.frameSize > s.Len() || vm.untilPoll <= 0 {
			fp = vm.enter(callee, fp, n)
		}
		instructions, pc = callee.instructions, 0
		goto execute
	}
	result = vm.callPrimitive(fp, n)

leave: // The frame at fp returns result.
	if resume, distance := vm.caller(fp); distance != 0 {
		s.Set(fp-1, result)
		fp -= distance
		instructions, pc = vm.codeOf(s.Get(fp)).instructions, resume
	} else if s.Get(regContinuation).IsNil() {
		return result
	} else {
		running, resume := vm.restore(result)
		instructions, pc = running.instructions, resume
	}

execute:
	for {
		in := &instructions[pc]
		pc++
		a, b := fp+int(in.a), fp+int(in.b)
		switch vm.dispatch[in.op] {
		case opImmediate:
			s.Set(a, serialgc.ConstValue(uint32(in.b)))
			continue
		case opFixnum:
			s.SetInt(a, int64(in.b))
			continue
		case opConstant:
			s.Set(a, vm.constant(fp, in))
			continue
		case opMove:
			s.Move(a, b)
			continue
		case opFree:
			s.Set(a, vectors.Get(m, closure.Free.Get(m, closure.Cast(m, s.Get(fp).Ref())), int(in.b)))
			continue
		case opGlobal:
			s.Set(a, vm.global(fp, in))
			continue
		case opDefine:
			vm.bind(symbol.Cast(m, vm.constant(fp, in).Ref()), in.library, s.Get(a))
			continue
		case opBox:
			fresh := box.New(m)
			box.Content.Set(m, fresh, s.Get(a))
			s.Set(a, fresh.Value())
			continue
		case opUnbox:
			content := box.Content.Get(m, box.Cast(m, s.Get(b).Ref()))
			if content.IsNil() {
				vm.fail("variable used before its definition:", vm.constant(fp, in))
			}
			s.Set(a, content)
			continue
		case opSetBox:
			box.Content.Set(m, box.Cast(m, s.Get(b).Ref()), s.Get(a))
			continue
		case opClosure:
			s.Set(a, vm.capture(fp, in))
			continue
		case opJump:
			pc = int(in.b)
			continue
		case opJumpIfFalse:
			if s.Get(a).Is(constFalse) {
				pc = int(in.b)
			}
			continue
		case opJumpIfTrue:
			if !s.Get(a).Is(constFalse) {
				pc = int(in.b)
			}
			continue
		case opCall:
			n = int(in.b)
			if !s.Get(a + 1).IsRef() {
				s.Set(a, vm.callPrimitive(a+1, n))
				continue
			}
			s.SetInt(a, link(pc, a+1-fp))
			fp = a + 1
			goto call
		case opTailCall:
			n = int(in.b)
			for i := range n + 1 {
				s.Move(fp+i, a+1+i)
			}
			goto call
		case opReturn:
			result = s.Get(a)
			goto leave
		case opApply:
			fp, n = vm.spread(fp, b, fp+int(in.c))
			goto call
		case opContinuation:
			vm.spill(fp, int(in.a))
			fp = bottomFrame
			s.Move(fp+int(in.a), regContinuation)
			continue
		case opThrow:
			s.Move(regContinuation, b)
			result, fp = s.Get(fp+int(in.c)), bottomFrame
			goto leave

		case opAdd, opSubtract, opMultiply:
			if r, ok := arithmetic(in.op, s.Get(b), s.Get(fp+int(in.c))); ok {
				s.Set(a, r)
				continue
			}
		case opEqual, opLess, opGreater, opLessOrEqual, opGreaterOrEqual:
			x, xOK := toFloat(s.Get(b))
			if y, yOK := toFloat(s.Get(fp + int(in.c))); xOK && yOK {
				s.Set(a, boolean(holds(in.op, x, y)))
				continue
			}
		case opIsZero:
			if x, ok := toFloat(s.Get(b)); ok {
				s.Set(a, boolean(x == 0))
				continue
			}
		case opIsEq:
			s.Set(a, boolean(serialgc.SameValue(m, s.Get(b), s.Get(fp+int(in.c)))))
			continue
		case opNot:
			s.Set(a, boolean(s.Get(b).Is(constFalse)))
			continue
		case opIsNull:
			s.Set(a, boolean(s.Get(b).Is(constEmpty)))
			continue
		case opIsPair:
			s.Set(a, boolean(pair.Is(m, s.Get(b).Ref())))
			continue
		case opCons:
			p := pair.New(m) // first, so that the operands are read after any collection
			pair.Car.Set(m, p, s.Get(b))
			pair.Cdr.Set(m, p, s.Get(fp+int(in.c)))
			s.Set(a, p.Value())
			continue
		case opCar:
			if p, ok := pair.As(m, s.Get(b).Ref()); ok {
				s.Set(a, pair.Car.Get(m, p))
				continue
			}
		case opCdr:
			if p, ok := pair.As(m, s.Get(b).Ref()); ok {
				s.Set(a, pair.Cdr.Get(m, p))
				continue
			}
		case opVectorRef:
			if v, i, ok := vm.element(b, fp+int(in.c)); ok {
				s.Set(a, vectors.Get(m, v, i))
				continue
			}
		case opVectorSet:
			if v, i, ok := vm.element(b, fp+int(in.c)); ok {
				vectors.Set(m, v, i, s.Get(fp+int(in.d)))
				s.Set(a, unspecified)
				continue
			}
		}

		// An inlined call has met a rare case, or a new definition, and becomes a real one.
		n = vm.outOfLine(fp, in)
		if next := instructions[pc]; next.op == opReturn && next.a == in.a {
			s.Copy(fp, a+1, n+1)
		} else {
			s.SetInt(a, link(pc, a+1-fp))
			fp = a + 1
		}
		goto call
	}
}

func (vm *machine) codeOf(f value) *code {
	return vm.codes.compiled[codes.Number.Get(vm.m, closure.Code.Get(vm.m, closure.Cast(vm.m, f.Ref())))]
}

func (vm *machine) constant(fp int, in *instruction) value {
	m := vm.m
	return vectors.Get(m, closure.Constants.Get(m, closure.Cast(m, vm.stack.Get(fp).Ref())), int(in.k))
}

func (vm *machine) global(fp int, in *instruction) value {
	name := vm.constant(fp, in)
	v := binding(in.library).Get(vm.m, symbol.Cast(vm.m, name.Ref()))
	if v.IsNil() {
		vm.fail("unbound variable:", name)
	}
	return v
}

// capture makes a closure. Reserve may collect and Take does not, so the two
// objects need no roots.
func (vm *machine) capture(fp int, in *instruction) value {
	m, n := vm.m, int(in.b)
	m.Reserve(closure.Size() + vectors.Size(n))
	f, free := closure.Take(m), vectors.Take(m, n)
	for i := range n {
		vectors.Set(m, free, i, vm.stack.Get(fp+int(in.a)+i))
	}
	model := closure.Cast(m, vm.constant(fp, in).Ref())
	closure.Code.Set(m, f, closure.Code.Get(m, model))
	closure.Constants.Set(m, f, closure.Constants.Get(m, model))
	closure.Free.Set(m, f, free)
	return f.Value()
}

// element says whether two slots hold a vector and an index into it.
func (vm *machine) element(vector, index int) (serialgc.Ref[serialgc.Array[value]], int, bool) {
	v, isVector := vectors.As(vm.m, vm.stack.Get(vector).Ref())
	i, isInt := vm.stack.Get(index).Int()
	return v, int(i), isVector && isInt && uint64(i) < uint64(vectors.Len(vm.m, v))
}

// outOfLine lays out an inlined call as opCall would find it, and returns the number
// of arguments.
func (vm *machine) outOfLine(fp int, in *instruction) int {
	s, callee := vm.stack, fp+int(in.a)+1
	operands := [...]value{s.Get(fp + int(in.b)), s.Get(fp + int(in.c)), s.Get(fp + int(in.d))}
	n := inlined[in.op].operands
	s.Set(callee, vm.global(fp, in))
	for i, operand := range operands[:n] {
		s.Set(callee+1+i, operand)
	}
	return n
}
