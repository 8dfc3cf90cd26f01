package vet

import (
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A summary is what a function's callers need to know of it. Only the exported fields reach
// other packages. A chain is a list of functions, each of which calls the next.
type summary struct {
	// Collects leaves out the functions that it is given, which are in Calls.
	Collects bool
	Chain    []string
	// Throws is a chain by which it may collect even on a path that ends in a panic.
	Throws []string
	// Dynamic means that it calls functions that its package does not know.
	Dynamic bool
	// Needs are the references that must be current at the call.
	Needs []input
	Sets  []outcome
	Calls []invocation
	// Immediate, Stale and Views are paths in the result. Only generic leaves are left Stale.
	Immediate, Stale, Views []string
	// Slices are the parameters, strings or slices, that the result may be a part of.
	Slices []int
	// Returns is the summary of a function in the result.
	Returns *summary

	// Mutators hold the mutators that it uses.
	Mutators []input
	// Waits is a chain that ends in a wait, if it has no mutator of its own to report that for.
	Waits   []string
	waitsAt token.Pos
	// LeavesRoot means that it makes a scoped root and does not drop it, and DropsRoot the reverse.
	LeavesRoot, DropsRoot bool

	// unfinished means that it is on its first visit, in a recursion. Its results then count as immediate.
	unfinished bool
	// foreign means that it cannot name a mutator. Its results are as current as its arguments.
	foreign bool
}

func (*summary) AFact() {}

// An input is something that exists before the call: a part of a parameter or, if outer is set,
// of a global or captured variable.
type input struct {
	Param int
	Path  string
	outer ssa.Value
	// usedAt and name describe a use.
	usedAt token.Pos
	name   string
}

// An outcome is what an input that the function writes to may hold afterwards.
type outcome struct {
	Input                        input
	Same, Current, Stale, IsView bool
}

// An invocation is a call of a function that is an input.
type invocation struct {
	Input input
	Mode  mode
	// Late and Followed mean that the caller itself may collect before it, and after it.
	Late, Followed, Repeats bool
}

// A mode is what becomes of the caller's mutator during a call.
type mode uint8

const (
	enabled   mode = iota
	blocking       // it is suspended by Blocking
	innerDo        // it is suspended, and the function gets one of its own
	elsewhere      // the function runs later, or on another goroutine
)

func (s *summary) equal(other *summary) bool {
	if (s.Returns == nil) != (other.Returns == nil) || s.Returns != nil && !s.Returns.equal(other.Returns) {
		return false
	}
	return s.Collects == other.Collects && s.LeavesRoot == other.LeavesRoot && s.DropsRoot == other.DropsRoot && s.unfinished == other.unfinished &&
		slices.Equal(s.Needs, other.Needs) && slices.Equal(s.Sets, other.Sets) && slices.Equal(s.Calls, other.Calls) &&
		slices.Equal(s.Mutators, other.Mutators) && slices.Equal(s.Slices, other.Slices) && s.Dynamic == other.Dynamic &&
		reflect.DeepEqual([][]string{s.Immediate, s.Stale, s.Views, s.Waits, s.Throws},
			[][]string{other.Immediate, other.Stale, other.Views, other.Waits, other.Throws})
}

// keepChains keeps a recursion from lengthening them at each visit.
func (s *summary) keepChains(old *summary) {
	if s.Collects && old.Collects {
		s.Chain = old.Chain
	}
	if s.Throws != nil && old.Throws != nil {
		s.Throws = old.Throws
	}
	if s.Waits != nil && old.Waits != nil {
		s.Waits, s.waitsAt = old.Waits, old.waitsAt
	}
}

// portable returns a copy that mentions no variable of this package.
func (s *summary) portable() *summary {
	p := *s
	p.Needs, p.Mutators = onlyParams(s.Needs, func(in input) input { return in }), onlyParams(s.Mutators, func(in input) input { return in })
	p.Sets = onlyParams(s.Sets, func(o outcome) input { return o.Input })
	p.Calls = onlyParams(s.Calls, func(i invocation) input { return i.Input })
	p.waitsAt = token.NoPos
	return &p
}

func onlyParams[T any](list []T, inputOf func(T) input) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return inputOf(item).outer != nil })
}

// addInput keeps the first use of each input.
func addInput(list []input, in input) []input {
	if slices.ContainsFunc(list, func(old input) bool { return old.Param == in.Param && old.outer == in.outer && old.Path == in.Path }) {
		return list
	}
	return append(list, in)
}
