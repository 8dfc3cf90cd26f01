package main

import (
	"io"

	"github.com/serialgc/serialgc"
)

// A console is the world outside a machine.
type console struct {
	in          io.Reader
	out, errors io.Writer
}

// consolePorts is the number of standard ports. Each has its register's index.
const consolePorts = regErrors + 1

// newConsole makes the standard ports, for attachConsole to open. It may collect.
func (vm *machine) newConsole() {
	m := vm.m
	vm.console = serialgc.Keep(m, vectors.New(m, consolePorts))
	for i := range consolePorts {
		vectors.SetIn(m, vm.console, i, ports.New(m).Value())
	}
}

// attachConsole opens the standard ports on world and makes them current. They are
// the same objects after an image is loaded, so a variable that holds one stays good.
// It may collect.
func (vm *machine) attachConsole(world console) {
	m := vm.m
	vm.stdout = outputStream(world.out)
	stderr := outputStream(world.errors)
	stderr.eager = true
	vm.stack.Restore(regInput, vm.console.Get(m), 0, consolePorts)
	attach := func(register int, mode portMode, s *stream) {
		vm.attach(serialgc.Keep(m, port{vm, register}.ref()), mode|portText, s)
	}
	scope := m.Open()
	attach(regInput, portInput, &stream{in: world.in})
	attach(regOutput, portOutput, vm.stdout)
	attach(regErrors, portOutput, stderr)
	scope.Close()
}

// detachConsole drops the standard ports' streams, and any input not yet read.
func (vm *machine) detachConsole() {
	m := vm.m
	for i := range consolePorts {
		p := ports.Cast(m, vectors.Get(m, vm.console.Get(m), i).Ref())
		ports.Stream.Set(m, p, streamRef{})
		ports.Buffer.Set(m, p, serialgc.Ref[serialgc.Array[byte]]{})
		ports.Start.Set(m, p, 0)
		ports.End.Set(m, p, 0)
		ports.Newlines.Set(m, p, 0)
	}
}
