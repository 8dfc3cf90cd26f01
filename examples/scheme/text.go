package main

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

func (c call) rune(i int) rune { return c.toRune(c.arg(i)) }

// string returns the string in argument 0.
func (c call) string() string { return c.goString(textKind.arg(c, 0)) }

// substring returns the string in argument 0, within the bounds from argument i on.
func (c call) substring(i int) string {
	text := textKind.arg(c, 0)
	start, end := c.bounds(i, texts.Len(c.m, text))
	runes := make([]rune, end-start)
	texts.Read(c.m, text, start, runes)
	return string(runes)
}

// bytes returns a copy of the bytevector in argument 0, within the bounds from argument i on.
func (c call) bytes(i int) []byte {
	a := byteKind.arg(c, 0)
	start, end := c.bounds(i, bytevectors.Len(c.m, a))
	result := make([]byte, end-start)
	bytevectors.Read(c.m, a, start, result)
	return result
}

// foldCase is Unicode's simple case folding.
func foldCase(r rune) rune {
	switch {
	case r == 'İ' || r == 'ı': // they fold to i only in Turkic languages
		return r
	case unicode.Is(unicode.Cherokee, r): // its capitals were encoded first
		return unicode.ToUpper(r)
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

// characterProperties are Unicode's, which take in more than the general categories do.
var characterProperties = map[string][]*unicode.RangeTable{
	"alphabetic": {unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Uppercase, unicode.Other_Lowercase},
	"upper-case": {unicode.Lu, unicode.Other_Uppercase},
	"lower-case": {unicode.Ll, unicode.Other_Lowercase},
	"numeric":    {unicode.Nd},
	"whitespace": {unicode.White_Space},
}

func textPrimitives() []primitive {
	result := []primitive{
		{"symbol?", 1, 1, isA(symbol.Is)},
		{"symbol->string", 1, 1, func(c call) value { return c.newText(c.nameOf(c.symbol(0))) }},
		{"string->symbol", 1, 1, func(c call) value { return c.intern(c.string()).Value() }},
		{"string->utf8", 1, 3, func(c call) value { return bytevectors.From(c.m, []byte(c.substring(1))).Value() }},
		{"utf8->string", 1, 3, func(c call) value {
			encoded := c.bytes(1)
			c.expect(utf8.Valid(encoded), "UTF-8", c.arg(0))
			return c.newText(string(encoded))
		}},
		{"char?", 1, 1, test(func(v value) bool { return hasTag(tagChar, v) })},
		{"char->integer", 1, 1, func(c call) value { return fixnum(int(c.rune(0))) }},
		{"integer->char", 1, 1, func(c call) value {
			r := rune(c.between(0, 0, unicode.MaxRune))
			c.expect(utf8.ValidRune(r), "a Unicode scalar value", c.arg(0))
			return char(r)
		}},
		{"digit-value", 1, 1, func(c call) value {
			r, zero := c.rune(0), c.rune(0)
			if !unicode.IsDigit(r) {
				return falseValue
			}
			for unicode.IsDigit(zero - 1) { // Unicode's digits come in runs from 0 to 9
				zero--
			}
			return fixnum(int(r-zero) % 10)
		}},
	}
	for name, tables := range characterProperties {
		result = append(result, primitive{"char-" + name + "?", 1, 1, func(c call) value { return boolean(unicode.In(c.rune(0), tables...)) }})
	}
	for name, to := range map[string]func(rune) rune{"upcase": unicode.ToUpper, "downcase": unicode.ToLower, "foldcase": foldCase} {
		result = append(result,
			primitive{"char-" + name, 1, 1, func(c call) value { return char(to(c.rune(0))) }},
			primitive{"string-" + name, 1, 1, func(c call) value { return c.newText(strings.Map(to, c.string())) }})
	}
	for infix, key := range map[string]func(rune) rune{"": func(r rune) rune { return r }, "-ci": foldCase} {
		result = append(result, orderings("char"+infix, "?", func(c call, i int) (float64, float64) {
			return float64(key(c.rune(i))), float64(key(c.rune(i + 1)))
		})...)
		result = append(result, orderings("string"+infix, "?", func(c call, i int) (float64, float64) {
			return float64(c.compareTexts(i, key)), 0
		})...)
	}
	return result
}

// compareTexts orders arguments i and i+1 by the keys of their characters.
func (c call) compareTexts(i int, key func(rune) rune) int {
	a, b := textKind.arg(c, i), textKind.arg(c, i+1)
	for j := range min(texts.Len(c.m, a), texts.Len(c.m, b)) {
		if order := cmp.Compare(key(texts.Get(c.m, a, j)), key(texts.Get(c.m, b, j))); order != 0 {
			return order
		}
	}
	return cmp.Compare(texts.Len(c.m, a), texts.Len(c.m, b))
}
