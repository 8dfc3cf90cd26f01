package main

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/serialgc/serialgc"
)

const decimalPattern = `(\d+\.?\d*|\.\d+)(e[+-]?\d+)?`

var (
	decimalSyntax = regexp.MustCompile(`^[+-]?` + decimalPattern + `$`)
	complexSyntax = regexp.MustCompile(`^([+-]?` + decimalPattern + `)?[+-](` + decimalPattern + `)?i$`)
	nonFinite     = map[string]float64{"+inf.0": math.Inf(1), "-inf.0": math.Inf(-1), "+nan.0": math.NaN(), "-nan.0": math.NaN()}
	radixPrefixes = map[byte]int{'b': 2, 'o': 8, 'd': 10, 'x': 16}
)

// parseNumber returns #f if text is not a number, and an error if it is one that has
// no representation here.
func parseNumber(text string, radix int) (value, error) {
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return falseValue, nil // ToLower would make ASCII letters of some
	}
	s, exactness, hasRadix := strings.ToLower(text), byte(0), false
	for ; len(s) > 2 && s[0] == '#'; s = s[2:] {
		if r, ok := radixPrefixes[s[1]]; ok && !hasRadix {
			radix, hasRadix = r, true
		} else if exactness == 0 && (s[1] == 'e' || s[1] == 'i') {
			exactness = s[1]
		} else {
			return falseValue, nil
		}
	}
	if radix <= 10 && strings.IndexAny(s, "+-.0123456789") != 0 {
		return falseValue, nil
	}
	top, bottom, isRatio := strings.Cut(s, "/")
	x, exact := parseInteger(top, radix)
	if isRatio {
		y, ok := parseInteger(bottom, radix)
		if !exact || !ok || y == 0 || strings.ContainsAny(bottom, "+-") {
			return falseValue, nil
		}
		if _, fits := toFixnum(max(math.Abs(x), y)); !fits && exactness != 'i' {
			return value{}, fmt.Errorf("cannot represent %s: %s", text, noBignums)
		}
		x /= y
	} else if !exact {
		var ok bool
		if x, ok = nonFinite[s]; !ok && radix == 10 && decimalSyntax.MatchString(s) {
			x, _ = strconv.ParseFloat(s, 64) // past the range it gives an infinity
		} else if !ok && complexSyntax.MatchString(s) {
			return value{}, fmt.Errorf("cannot represent %s: complex numbers are not supported", text)
		} else if !ok {
			return falseValue, nil
		}
	}
	if exactness == 'i' || !exact && exactness != 'e' {
		return serialgc.FloatValue(x), nil
	}
	if x != math.Trunc(x) {
		return value{}, fmt.Errorf("cannot represent %s: rationals are not supported; write an inexact number", text)
	}
	v, fits := toFixnum(x)
	if !fits {
		return value{}, fmt.Errorf("cannot represent %s: %s", text, noBignums)
	}
	return v, nil
}

// parseInteger is exact in the range of fixnums, and close outside it.
func parseInteger(s string, radix int) (x float64, ok bool) {
	digits, negative := strings.CutPrefix(s, "-")
	if !negative {
		digits = strings.TrimPrefix(s, "+")
	}
	for _, r := range digits {
		digit := strings.IndexRune("0123456789abcdefghijklmnopqrstuvwxyz"[:radix], r)
		if digit < 0 {
			return 0, false
		}
		x = x*float64(radix) + float64(digit)
	}
	if negative {
		x = -x
	}
	return x, digits != ""
}

func appendNumber(out []byte, v value, radix int) []byte {
	if n, ok := v.Int(); ok {
		return strconv.AppendInt(out, n, radix)
	}
	switch x, _ := v.Float(); {
	case math.IsNaN(x):
		return append(out, "+nan.0"...)
	case math.IsInf(x, 1):
		return append(out, "+inf.0"...)
	case math.IsInf(x, -1):
		return append(out, "-inf.0"...)
	case x != 0 && (math.Abs(x) < 1e-7 || math.Abs(x) >= 1e21):
		return append(out, strings.NewReplacer("e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(x, 'e', -1, 64))...)
	case isWhole(x):
		return append(strconv.AppendFloat(out, x, 'f', -1, 64), ".0"...)
	default:
		return strconv.AppendFloat(out, x, 'f', -1, 64)
	}
}
