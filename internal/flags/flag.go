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
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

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
	Min, Max int64  // inclusive; unused for Bool and Path
	Unset    string // the default in words, for a flag whose field defaults to zero
	Meaning  string

	// zeroIsTiny marks a size for which the JVM tells a given 0 from none. A
	// field cannot, so 0 is read as 1 byte, which rounds to the same spaces.
	zeroIsTiny bool
}

// A value holds a Decimal in decimal, a Path in text and every other kind in whole.
type value struct {
	whole   int64
	decimal float64
	text    string
}

var on, off = value{whole: 1}, value{}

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

func (f *Flag) format(v value) string {
	switch f.Kind {
	case Bool:
		return strconv.FormatBool(v == on)
	case Size:
		return policy.FormatSize(v.whole)
	case Path:
		return v.text
	case Decimal:
		return strconv.FormatFloat(v.decimal, 'g', -1, 64)
	default:
		return strconv.FormatInt(v.whole, 10)
	}
}

func (f *Flag) checkRange(v value) error {
	inRange := f.Min <= v.whole && v.whole <= f.Max
	if f.Kind == Decimal {
		inRange = float64(f.Min) <= v.decimal && v.decimal <= float64(f.Max) // false for NaN
	}
	if inRange || f.Kind == Bool {
		return nil
	}
	return fmt.Errorf("%s is %s; use %s", f.Name, f.format(v), f.Range())
}

// parse reads the text of a value and checks its range.
func (f *Flag) parse(text string) (v value, err error) {
	if f.Kind == Path {
		return value{text: text}, nil
	}
	if f.Kind == Decimal {
		v.decimal, err = parseDecimal(text)
	} else {
		v.whole, err = policy.ParseSize(text)
	}
	switch {
	case errors.Is(err, strconv.ErrRange):
		return v, fmt.Errorf("%s is too large; use a smaller number", f.Name)
	case err == nil:
		if f.zeroIsTiny && v.whole == 0 {
			v.whole = 1
		}
		return v, f.checkRange(v)
	case f.Kind == Size:
		return v, fmt.Errorf("%s takes a whole number of bytes with at most one of k, m, g or t after it, such as 1536m", f.Name)
	case f.Kind == Decimal:
		return v, fmt.Errorf("%s takes a plain number from %s, such as 12.5", f.Name, f.Range())
	default:
		return v, fmt.Errorf("%s takes a whole number from %s", f.Name, f.Range())
	}
}

func (f *Flag) parseNonZero(text string) (value, error) {
	if n, err := policy.ParseSize(text); err == nil && n == 0 {
		return value{}, fmt.Errorf("%s is 0; give a size such as 16m, or leave the flag out", f.Name)
	}
	return f.parse(text)
}

// parseFraction reads a percentage written as a fraction of one. Like the JVM
// it truncates.
func (f *Flag) parseFraction(text string) (value, error) {
	fraction, err := parseDecimal(text)
	if percent := math.Trunc(fraction * 100); err == nil && float64(f.Min) <= percent && percent <= float64(f.Max) {
		return value{whole: int64(percent)}, nil
	}
	return value{}, fmt.Errorf("this spelling of %s takes a fraction from 0 to 1, such as 0.4", f.Name)
}

func parseDecimal(text string) (float64, error) {
	// Go's syntax allows 1_0; the JVM's does not.
	if strings.Contains(text, "_") {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseFloat(text, 64)
}
