package vet

import (
	"go/types"
	"strconv"
	"strings"
)

// A leaf is a Ref or a Value inside a Go value. Its path has a step for each field, as in ".key",
// and "[]" for all the elements of an array, slice or map. A pointer adds no step.
type leaf struct {
	path string
	// indirect means that it lies behind a pointer, slice or map.
	indirect bool
	// pointers counts the pointers on the way.
	pointers int
	// generic means that it is of a type parameter, and so need not be a reference at all.
	generic bool
}

const elements = "[]"

func within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// A shape is what a type holds.
type shape struct {
	leaves  []leaf
	mutator bool
}

// A shape's limits keep the work small, however the types point to each other.
const (
	maxLeaves = 128
	maxParts  = 4000
)

type shapes struct {
	isClient func(*types.Package) bool
	known    map[types.Type]*shape
}

func newShapes(isClient func(*types.Package) bool) *shapes {
	return &shapes{isClient, map[types.Type]*shape{}}
}

func (s *shapes) leaves(t types.Type) []leaf     { return s.shapeOf(t).leaves }
func (s *shapes) holdsMutator(t types.Type) bool { return s.shapeOf(t).mutator }

// mentionsHeap says whether a function of this type is given a mutator or a reference, or returns one.
func (s *shapes) mentionsHeap(f *types.Signature) bool {
	return s.holdsMutator(f.Params()) || len(s.leaves(f.Params()))+len(s.leaves(f.Results())) > 0
}

// A part is a type within another.
type part struct {
	leaf
	t types.Type
	// outer is the nearest named type around it.
	outer *part
}

func (p *part) isRecursive() bool {
	for outer := p.outer; outer != nil; outer = outer.outer {
		if outer.t == p.t {
			return true
		}
	}
	return false
}

// shapeOf searches breadth first, so that its limits cut off the farthest leaves.
func (s *shapes) shapeOf(t types.Type) *shape {
	if s.known[t] == nil {
		s.known[t] = new(shape)
		parts := []part{{t: types.Unalias(t)}}
		for i := 0; i < len(parts) && i < maxParts; i++ {
			parts = append(parts, s.open(s.known[t], parts[i])...)
		}
	}
	return s.known[t]
}

// open adds a part to a shape, or returns its own parts.
func (s *shapes) open(found *shape, at part) (inner []part) {
	step := func(t types.Type, path string, indirect bool) {
		inner = append(inner, part{leaf{at.path + path, at.indirect || indirect, at.pointers, false}, types.Unalias(t), at.outer})
	}
	switch t := at.t.(type) {
	case *types.TypeParam:
		// Only a type parameter that takes any type can be a Ref.
		if at.generic = true; t.Constraint().Underlying().(*types.Interface).Empty() {
			found.add(at.leaf)
		}
	case *types.Named:
		switch {
		case isReference(t):
			found.add(at.leaf)
		case inLibrary(t.Obj()):
			found.mutator = found.mutator || isMutator(t)
		case (t.TypeArgs().Len() > 0 || t.Obj().Pkg() != nil && s.isClient(t.Obj().Pkg())) && !at.isRecursive():
			at.outer = new(at)
			step(t.Underlying(), "", false)
		}
	case *types.Struct:
		for field := range t.Fields() {
			step(field.Type(), "."+field.Name(), false)
		}
	case *types.Tuple:
		for i := range t.Len() {
			step(t.At(i).Type(), tuplePath(i), false)
		}
	case *types.Array:
		if t.Len() > 0 {
			step(t.Elem(), elements, false)
		}
	case *types.Pointer:
		at.pointers++
		step(t.Elem(), "", true)
	case *types.Slice:
		step(t.Elem(), elements, true)
	case *types.Map:
		step(t.Elem(), elements, true)
	}
	return inner
}

func (s *shape) add(l leaf) {
	if len(s.leaves) < maxLeaves {
		s.leaves = append(s.leaves, l)
	}
}

func tuplePath(i int) string { return "." + strconv.Itoa(i) }

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// isShared says whether a copy of a value of this type still leads to the same contents.
func isShared(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map:
		return true
	}
	return false
}

func signatureOf(t types.Type) *types.Signature {
	signature, _ := t.Underlying().(*types.Signature)
	return signature
}
