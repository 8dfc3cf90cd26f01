package main

import (
	_ "embed"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/serialgc/serialgc"
)

//go:embed prelude.scm
var prelude string

// The first slots of the stack are registers. The prelude knows the first three.
const (
	regInput = iota
	regOutput
	regErrors
	regSource       // the port that the program is read from
	regContinuation // the frames in the heap, or nil
	regRaise        // the procedure raise
	regRaised       // what Go code is raising
	regOutOfMemory  // that error object, made while there is room for it
	regBallast      // room for a handler of that error to run in, or nil
	registerCount
)

// A machine is one interpreter. It lasts for one Do, and its roots are its stack,
// its tables and the standard ports.
type machine struct {
	m       *serialgc.Mutator
	stack   *serialgc.Stack
	symbols symbolTable
	codes   codeTable
	console serialgc.Root[serialgc.Array[value]] // the standard ports
	files   sync.Map                             // the set of open files' streams, which cleaners change too
	// dispatch maps each opcode to itself, until a program redefines an inlined name.
	dispatch      [256]opcode
	layouts       []*layout
	layoutNumbers map[layoutKey]int32

	untilPoll      int // calls
	pollsSinceFull int
	line           int // where the top-level form starts
	stdout         *stream
	started        time.Time

	// Scratch space, which holds nothing between uses.
	text    []byte
	pending []comparison
}

func blankMachine(m *serialgc.Mutator) *machine {
	return &machine{m: m, stack: serialgc.NewStack(m, windowSize), layoutNumbers: map[layoutKey]int32{}, started: time.Now()}
}

// newMachine starts an interpreter from the prelude.
func newMachine(m *serialgc.Mutator, world console) (*machine, error) {
	vm := blankMachine(m)
	vm.symbols = symbolTable{byName: serialgc.Keep(m, nameMaps.New(m)), bound: serialgc.KeepValue(m, empty)}
	vm.codes.owners = serialgc.Keep(m, weakCodeArrays.New(m, 0))
	vm.installBuiltins()
	vm.newConsole()
	vm.attachConsole(world)
	vm.stack.Set(regOutOfMemory, vm.newCondition(plainError, vm.newText("out of memory"), empty))
	if err := vm.load("prelude.scm", strings.NewReader(prelude), true); err != nil {
		return nil, err
	}
	vm.stack.Set(regRaise, symbol.Library.Get(m, vm.intern("raise")))
	vm.export()
	return vm, nil
}

func (vm *machine) installBuiltins() {
	for i, p := range primitives {
		vm.bind(vm.intern(p.name), true, tagged(tagPrimitive, i))
	}
	for i, k := range keywords {
		vm.bind(vm.intern(k.name), true, tagged(tagKeyword, i))
	}
	for op, call := range inlined {
		vm.dispatch[op] = opcode(op)
		if call.name != "" {
			s := vm.intern(call.name)
			symbol.Inline.Set(vm.m, s, opcode(op))
			if symbol.Library.Get(vm.m, s).IsNil() {
				vm.bind(s, true, unspecified) // or the symbol could die, and the opcode with it
			}
		}
	}
}

// load runs a program up to its first uncaught error.
func (vm *machine) load(name string, source io.Reader, library bool) error {
	vm.stack.Set(regSource, vm.streamPort(portInput|portText, &stream{in: source}))
	for more := true; more; {
		vm.line = 0
		err := vm.protect(func() value {
			form := vm.readForm()
			if more = !form.Is(constEOF); !more {
				return unspecified
			}
			return vm.eval(form, library)
		}, func(value) {})
		if err != nil && vm.line == 0 {
			return fmt.Errorf("%s: %w", name, err)
		} else if err != nil {
			return fmt.Errorf("%s: in the form at line %d: %w", name, vm.line, err)
		}
	}
	return nil
}

// readForm reads from regSource, and sets vm.line once it has a whole form.
func (vm *machine) readForm() value {
	form, line := port{vm, regSource}.read()
	vm.line = line
	return form
}

// eval runs a top-level form. It may collect.
func (vm *machine) eval(form value, library bool) value {
	scope := vm.m.Open()
	thunk := vm.generate(vm.analyze(form, library), nil).Get(vm.m)
	scope.Close()
	vm.dropFrames()
	vm.stack.Set(bottomFrame, thunk)
	return vm.run(0)
}
