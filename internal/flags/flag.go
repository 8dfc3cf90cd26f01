// Package flags reads heap flags as the JVM spells them, checks them, and
// resolves them into the settings and geometry of a heap.
//
// Invariant: a flag's name, kind, range and meaning are written once, in
// [Table]. Parsing, checks and the binding to struct fields derive from it.
//
// As on the JVM, syntax and range are checked as each flag is read, so a later
// good value does not rescue a bad one. Flags are checked against each other
// last, by [Set.Resolve].
package flags

import (
	"fmt"
	"slices"

	"github.com/serialgc/serialgc/internal/policy"
)

// A Kind is the type of a flag's value.
type Kind uint8

const (
	Size    Kind = iota // bytes, in an int64
	Int                 // an int
	Decimal             // a float64
	Bool                // -XX:+Name or -XX:-Name
	Path                // a string that names a file
)

// A Role says what becomes of a flag's value.
type Role uint8

const (
	Effective      Role = iota // reaches the heap, through a field of policy.Flags
	Compatible                 // accepted so that a JVM's command line works; has no field
	OtherCollector             // refused if it ends up on
)

// A Flag is one row of [Table].
type Flag struct {
	Name     string
	Kind     Kind
	Role     Role
	Classic  bool   // only the classic policy has it, so giving it selects that policy
	Min, Max int64  // inclusive; unused for Bool and Path
	Unset    string // the default in words, for a flag whose field defaults to zero
	Meaning  string

	// zeroIsTiny marks a size for which the JVM tells a given 0 from none. A
	// field cannot, so 0 is read as 1 byte, which rounds to the same spaces.
	zeroIsTiny bool
}

// lookup returns the row of this name, or nil.
func lookup(name string) *Flag {
	if i := slices.IndexFunc(Table, func(f *Flag) bool { return f.Name == name }); i >= 0 {
		return Table[i]
	}
	return nil
}

// Default describes the value that f has when it is not given. It is empty
// unless f is Effective.
func (f *Flag) Default() string {
	if f.Unset != "" || f.Role != Effective {
		return f.Unset
	}
	defaults := policy.Defaults()
	return f.format(policyFields.get(&defaults, f))
}

// Range describes the values that f accepts.
func (f *Flag) Range() string {
	switch {
	case f.Kind == Bool:
		return "true or false"
	case f.Kind == Path:
		return "any path"
	case f.Max == anySize:
		return fmt.Sprintf("%d or more", f.Min)
	default:
		return fmt.Sprintf("%d to %d", f.Min, f.Max)
	}
}

// Usage shows how f is written on a command line.
func (f *Flag) Usage() string {
	switch f.Kind {
	case Bool:
		return "-XX:+" + f.Name
	case Size:
		return "-XX:" + f.Name + "=<size>"
	case Path:
		return "-XX:" + f.Name + "=<path>"
	default:
		return "-XX:" + f.Name + "=<number>"
	}
}
