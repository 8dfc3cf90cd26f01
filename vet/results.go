package vet

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

func (f *flow) applySets(s, before *state, c callee, args []ssa.Value, why *cause) {
	for _, set := range c.Sets {
		v := f.valueOf(set.Input, args)
		if v == nil {
			continue
		}
		to := f.placeOf(v).plus(set.Input.Path)
		if set.IsView {
			f.markView(to)
		} else if !slices.ContainsFunc(f.leaves(v.Type()), func(l leaf) bool { return l.path == set.Input.Path }) {
			continue
		}
		now := status{current: set.Current}
		if set.Same {
			now = now.join(*f.status(before, to))
		}
		if set.Stale {
			now.stale = why
		}
		f.assign(s, to, now, isElement(f.placeOf(v)))
	}
}

func (f *flow) takeResult(s *state, result *ssa.Call, c callee) {
	now := status{current: c.summary == nil || !c.unfinished && !c.foreign}
	if c.summary != nil && c.foreign {
		for _, arg := range result.Call.Args {
			for _, l := range f.leaves(arg.Type()) {
				now = now.join(*f.status(s, f.placeOf(arg).plus(l.path)))
			}
			if signatureOf(arg.Type()) != nil {
				// What it has gathered from the function's earlier calls goes stale in its later ones.
				given := f.merged(f.functionsAt(arg))
				now.current = true
				if given.Collects && isShared(result.Type()) {
					now.stale = &cause{site: result, chain: c.chain(given.Chain)}
				}
			}
		}
	}
	f.define(s, result, now)
	if c.summary == nil {
		return
	}
	for _, l := range f.leaves(result.Type()) {
		if slices.ContainsFunc(c.Immediate, func(path string) bool { return within(l.path, path) }) {
			*f.status(s, place{result, l.path}) = status{}
		}
	}
	for _, l := range f.leaves(result.Type()) {
		if slices.ContainsFunc(c.Stale, func(path string) bool { return within(l.path, path) }) {
			*f.status(s, place{result, l.path}) = status{stale: &cause{site: result, chain: c.chain(c.Chain)}}
		}
	}
	for _, i := range c.Slices {
		if !c.bound && i < len(result.Call.Args) && f.isView(f.placeOf(result.Call.Args[i])) {
			f.inheritView(s, place{root: result}, result.Type())
		}
	}
	for _, path := range c.Views {
		f.markView(place{result, path})
		*f.status(s, place{result, path}) = status{current: true}
	}
}

func (f *flow) callBuiltin(s *state, site ssa.CallInstruction, name string) {
	args := site.Common().Args
	for i, arg := range args {
		if name != "len" && name != "cap" && f.isView(f.placeOf(arg)) {
			f.use(s, f.placeOf(arg), f.argumentUse(site, callee{}, i).of(arg, ""))
		}
	}
	addElements := func(to place, from ssa.Value) {
		if slice, ok := from.Type().Underlying().(*types.Slice); ok {
			f.copy(s, to.plus(elements), f.placeOf(from).plus(elements), slice.Elem())
		}
	}
	switch name {
	case "append":
		if result := site.Value(); result != nil {
			f.copy(s, place{root: result}, f.placeOf(args[0]), result.Type())
			addElements(place{root: result}, args[1])
		}
	case "copy":
		addElements(f.placeOf(args[0]), args[1])
	case "clear":
		for _, l := range f.leaves(args[0].Type()) {
			f.assign(s, f.placeOf(args[0]).plus(l.path), status{}, isElement(f.placeOf(args[0])))
		}
	}
}
