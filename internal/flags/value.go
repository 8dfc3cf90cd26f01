package flags

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/serialgc/serialgc/internal/policy"
)

// A value holds a Decimal in decimal, a Path in text and every other kind in whole.
type value struct {
	whole   int64
	decimal float64
	text    string
}

var on, off = value{whole: 1}, value{}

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
