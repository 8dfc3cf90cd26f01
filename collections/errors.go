package collections

import (
	"fmt"

	"github.com/serialgc/serialgc"
)

// A misuse is what this package panics with when a program breaks one of its rules.
type misuse string

func (e misuse) Error() string { return "collections: " + string(e) }
func (misuse) Unwrap() error   { return serialgc.ErrMisuse }

const (
	errUndefined misuse = "this descriptor is a zero value; use the value that DefineList, DefineMap or DefineWeakMap returned"
	errNilKey    misuse = "nil cannot be a key of a weak map; test it with IsNil before Put"
	errEmpty     misuse = "Pop of an empty list; test its Len first"
	errNaNKey    misuse = "a NaN cannot be a key, because it equals nothing; test for it before Put"
	errRaced     misuse = "this map was spoilt by a data race; guard it with a serialgc.Mutex while any goroutine changes it"
)

// A rangeError is formatted only if it is printed, which keeps the check small.
type rangeError struct {
	what          string
	value, length int
}

func (e rangeError) Error() string {
	return fmt.Sprintf("collections: %s %d is out of range for a list of length %d", e.what, e.value, e.length)
}

func (rangeError) Unwrap() error { return serialgc.ErrMisuse }

// defined returns a descriptor's layout, which only a zero descriptor lacks.
func defined[L any](layout *L) *L {
	if layout == nil {
		panic(errUndefined)
	}
	return layout
}
