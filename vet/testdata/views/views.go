package views

import (
	"strings"

	gc "github.com/serialgc/serialgc"
	. "github.com/serialgc/serialgc/vet/testdata/helper"
)

var bytes = gc.DefineScalarArray[byte]()

func slice(m *gc.Mutator, a gc.Ref[gc.Array[byte]]) int {
	view := bytes.UnsafeSlice(m, a)[1:]
	view[0] = 1
	N.New(m)
	n := len(view)
	view[1] = 2 // want: the Unsafe view
	return n
}

func text(m *gc.Mutator, s gc.Ref[gc.String]) bool {
	view := Bytes(m, s)
	copied := strings.Clone(view)
	m.Safepoint()
	return copied == "a" ||
		view == "b" // want: take the view again
}

func asArgument(m *gc.Mutator, s gc.Ref[gc.String]) {
	gc.Strings.New(m, gc.Strings.UnsafeView(m, s)) // want: the Unsafe view gc.Strings.UnsafeView(m, s) is passed to gc.Strings.New
}

func inLoop(m *gc.Mutator, a gc.Ref[gc.Array[byte]]) {
	for _, b := range bytes.UnsafeSlice(m, a) { // want: the Unsafe view
		N.Value.Set(m, N.New(m), int64(b))
	}
}

func inClosure(m *gc.Mutator, a gc.Ref[gc.Array[byte]]) {
	view := bytes.UnsafeSlice(m, a)
	Twice(func() {
		clear(view) // want: the Unsafe view view
		N.New(m)
	})
}

func takenAgain(m *gc.Mutator, a gc.Root[gc.Array[byte]]) {
	view := bytes.UnsafeSlice(m, a.Get(m))
	for range 3 {
		view[0]++
		N.New(m)
		view = bytes.UnsafeSlice(m, a.Get(m))
	}
}

func tail(s string) string { return s[1:] }

func sliced(m *gc.Mutator, s gc.Root[gc.String]) {
	gc.Strings.New(m, tail(strings.TrimSpace(Bytes(m, s.Get(m))))) // want: is passed to
	for _, word := range strings.Fields(Bytes(m, s.Get(m))) {
		gc.Strings.New(m, word) // want: the Unsafe view word
	}
	view := Bytes(m, s.Get(m))
	m.Blocking(func() {
		println(view) // want: the call of m.Blocking
	})
}
