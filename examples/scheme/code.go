package main

import "slices"

// A code is a compiled lambda. It holds no heap reference: an instruction names
// one by its index in the closure's Constants.
type code struct {
	name         string
	instructions []instruction
	required     int
	variadic     bool
	frameSize    int
}

// An instruction works on slots of the current frame, and puts its result in slot a.
// For a call, and so for an inlined one, the slots above a hold nothing else of use.
type instruction struct {
	op         opcode
	library    bool  // a top-level variable is the symbol's Library, not its Global
	a, b, c, d int32 // slots, unless the opcode says otherwise
	k          int32 // a constant
}

// A code is stored as a header and then its instructions, each of so many words.
const headerWords, instructionWords = 3, 7

// encode returns all of c but its name.
func (c *code) encode() []int32 {
	bit := map[bool]int32{true: 1}
	encoded := []int32{int32(c.required), bit[c.variadic], int32(c.frameSize)}
	for _, in := range c.instructions {
		encoded = append(encoded, int32(in.op), bit[in.library], in.a, in.b, in.c, in.d, in.k)
	}
	return encoded
}

func decode(name string, encoded []int32) *code {
	c := &code{name: name, required: int(encoded[0]), variadic: encoded[1] != 0, frameSize: int(encoded[2])}
	for w := range slices.Chunk(encoded[headerWords:], instructionWords) {
		c.instructions = append(c.instructions, instruction{opcode(w[0]), w[1] != 0, w[2], w[3], w[4], w[5], w[6]})
	}
	return c
}

type opcode uint8

const (
	opOutOfLine    opcode = iota // an inlined call whose name has been redefined
	opImmediate                  // the constant whose bits are b
	opFixnum                     // the integer b
	opConstant                   // constant k
	opMove                       // slot b
	opFree                       // free variable b
	opGlobal                     // the top-level variable k
	opDefine                     // bind the top-level variable k to slot a
	opBox                        // a new box that holds slot a
	opUnbox                      // what the box in slot b holds; k is its name
	opSetBox                     // put slot a in the box in slot b
	opClosure                    // a copy of closure k, with b free variables from slot a on
	opJump                       // go to instruction b
	opJumpIfFalse                // the same, if slot a is #f
	opJumpIfTrue                 // the same, if it is not
	opCall                       // call slot a+1 with the b arguments that follow it
	opTailCall                   // the same, in place of this frame
	opReturn                     // return slot a
	opApply                      // (%apply procedure list), always as a tail call
	opContinuation               // (%continuation): that of the running procedure
	opThrow                      // (%throw continuation value)

	// These do the common case of a primitive on slots b, c and d, and otherwise call k.
	opAdd
	opSubtract
	opMultiply
	opEqual
	opLess
	opGreater
	opLessOrEqual
	opGreaterOrEqual
	opIsZero
	opIsEq
	opNot
	opIsNull
	opIsPair
	opCons
	opCar
	opCdr
	opVectorRef
	opVectorSet
)

// inlined gives the name and the number of arguments of the calls that compile to
// one instruction.
var inlined = [...]struct {
	name     string
	operands int
}{
	opApply: {"%apply", 2}, opContinuation: {"%continuation", 0}, opThrow: {"%throw", 2},
	opAdd: {"+", 2}, opSubtract: {"-", 2}, opMultiply: {"*", 2},
	opEqual: {"=", 2}, opLess: {"<", 2}, opGreater: {">", 2}, opLessOrEqual: {"<=", 2}, opGreaterOrEqual: {">=", 2},
	opIsZero: {"zero?", 1}, opIsEq: {"eq?", 2}, opNot: {"not", 1}, opIsNull: {"null?", 1}, opIsPair: {"pair?", 1},
	opCons: {"cons", 2}, opCar: {"car", 1}, opCdr: {"cdr", 1},
	opVectorRef: {"vector-ref", 2}, opVectorSet: {"vector-set!", 3},
}
