package main

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

// An Image holds what a machine keeps in its roots and in Go's heap, neither of which
// a snapshot's file has.
type Image struct {
	serialgc.Type[Image]
	Symbols                   serialgc.RefField[Image, collections.Map[nameRef, weakSymbol]]
	Bound, Raise, OutOfMemory serialgc.ValueField[Image]
	Codes                     serialgc.RefField[Image, weakCodeArray]
	Layouts                   serialgc.RefField[Image, recordArray]
	Dispatch                  serialgc.RefField[Image, serialgc.Array[opcode]]
	Console                   serialgc.RefField[Image, serialgc.Array[value]]
}

var (
	images       = serialgc.Define[Image]()
	opcodeArrays = serialgc.DefineScalarArray[opcode]()
)

// The heap's named globals. The fingerprint is apart so that any build can read it.
const (
	imageGlobal       = "scheme.image"
	fingerprintGlobal = "scheme.fingerprint"
)

// imageVersion must rise with a change of meaning that fingerprint cannot see, such
// as to the tags, the frames or the port modes.
const imageVersion = 1

// instructionSet is the source that numbers the opcodes and encodes instructions.
//
//go:embed code.go
var instructionSet string

// fingerprint identifies what the numbers in an image stand for.
func fingerprint() string {
	h := sha256.New()
	fmt.Fprintln(h, imageVersion, instructionSet, prelude)
	for _, p := range primitives {
		fmt.Fprintln(h, p.name, p.least, p.most)
	}
	for _, k := range keywords {
		fmt.Fprintln(h, k.name)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// saveImage writes the heap to a file. The machine cannot run afterwards.
func (vm *machine) saveImage(path string) error {
	m := vm.m
	err := m.Try(func() error {
		if err := vm.detach(); err != nil {
			return err
		}
		vm.storeImage()
		return nil
	})
	if err != nil {
		return err
	}
	snapshot, err := m.Heap().Snapshot()
	if err != nil {
		return err
	}
	m.Blocking(func() { err = errors.Join(snapshot.Save(path), snapshot.Close()) })
	return err
}

// detach leaves no handle or cleaner alive, or else names the files that are open.
func (vm *machine) detach() (err error) {
	m := vm.m
	if m.Blocking(func() { err = vm.stdout.flush() }); err != nil {
		return err
	}
	for _, register := range []int{regInput, regOutput, regErrors, regSource, regRaised, regBallast} {
		vm.stack.Set(register, value{})
	}
	// A program that exits may leave these behind.
	vm.bind(vm.intern("%handlers"), true, empty)
	vm.bind(vm.intern("%winds"), true, empty)
	vm.detachConsole()
	m.CollectFull()
	m.AwaitCleaners() // which close the files of dropped ports

	var open []string
	for s := range vm.files.Range {
		open = append(open, s.(*stream).file.Name())
	}
	if len(open) > 0 {
		slices.Sort(open)
		return fmt.Errorf("a file port is still open on %s; close it before the program ends", strings.Join(slices.Compact(open), ", "))
	}
	return nil
}

// storeImage may collect.
func (vm *machine) storeImage() {
	m := vm.m
	vm.codes.store(m)
	image := serialgc.Keep(m, images.New(m))
	images.Layouts.SetIn(m, image, vm.sampleLayouts())
	images.Dispatch.SetIn(m, image, opcodeArrays.From(m, vm.dispatch[:]))
	images.Console.SetIn(m, image, vm.console.Get(m))
	images.Codes.SetIn(m, image, vm.codes.owners.Get(m))
	images.Symbols.SetIn(m, image, vm.symbols.byName.Get(m))
	images.Bound.SetIn(m, image, vm.symbols.bound.Get(m))
	images.Raise.SetIn(m, image, vm.stack.Get(regRaise))
	images.OutOfMemory.SetIn(m, image, vm.stack.Get(regOutOfMemory))
	m.SetGlobal(imageGlobal, image.Pop(m).Any())
	m.SetGlobal(fingerprintGlobal, serialgc.Strings.New(m, fingerprint()).Any())
}

// openImage returns a heap that starts from the file, for resumeMachine.
func openImage(path string, config serialgc.Config) (*serialgc.Heap, error) {
	snapshot, err := serialgc.LoadSnapshot(path)
	if err != nil {
		return nil, fmt.Errorf("cannot load the image: %w", err)
	}
	heap, err := snapshot.New(config)
	if err != nil {
		return nil, errors.Join(err, snapshot.Close())
	}
	err = heap.Do(func(m *serialgc.Mutator) error {
		saved, ok := serialgc.Strings.As(m, m.Global(fingerprintGlobal))
		if !ok {
			return fmt.Errorf("%s is a snapshot but not a Scheme image; make one with --save-image", path)
		}
		if !serialgc.Strings.Equal(m, saved, fingerprint()) {
			return fmt.Errorf("%s was saved by a different build of this interpreter; make it again with --save-image", path)
		}
		return nil
	})
	if err = errors.Join(err, snapshot.Close()); err != nil {
		return nil, errors.Join(err, heap.Close())
	}
	return heap, nil
}

// resumeMachine is newMachine for a heap from openImage.
func resumeMachine(m *serialgc.Mutator, world console) (*machine, error) { //nolint:unparam // it stands in for newMachine
	vm := blankMachine(m)
	image := images.Cast(m, m.Global(imageGlobal))
	vm.symbols.byName = serialgc.Keep(m, images.Symbols.Get(m, image))
	vm.symbols.bound = serialgc.KeepValue(m, images.Bound.Get(m, image))
	vm.codes.owners = serialgc.Keep(m, images.Codes.Get(m, image))
	vm.console = serialgc.Keep(m, images.Console.Get(m, image))
	vm.stack.Set(regRaise, images.Raise.Get(m, image))
	vm.stack.Set(regOutOfMemory, images.OutOfMemory.Get(m, image))
	opcodeArrays.Read(m, images.Dispatch.Get(m, image), 0, vm.dispatch[:])
	vm.adoptLayouts(images.Layouts.Get(m, image))
	vm.codes.rebuild(m)
	m.SetGlobal(imageGlobal, serialgc.Ref[serialgc.Any]{}) // or the next image would keep this one's tables
	vm.attachConsole(world)
	return vm, nil
}
