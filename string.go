package serialgc

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/serialgc/serialgc/internal/object"
)

// String is the type of an immutable sequence of bytes in the heap, as in
// Ref[String]. Like a Go string it need not be UTF-8. For bytes that change, use
// a [ScalarArray] of byte.
type String struct{ _ [0]func() }

// StringType holds the operations on strings. Use it through [Strings].
type StringType struct{}

// Strings makes and reads strings: Strings.New(m, "abc").
var Strings StringType

var stringType = func() arrayTemplate {
	element := DefineElement[byte]().member()
	t := mustRegister(object.RegisterArray("serialgc.String", element.Field))
	object.Publish(t, reflect.TypeFor[String](), element)
	return arrayTemplate{t.Header, 1}
}()

// New returns a copy of s in the heap. It may collect.
func (StringType) New(m *Mutator, s string) Ref[String] {
	return m.fill(m.allocateArray(stringType, len(s)), s)
}

// FromBytes returns a copy of b in the heap. It may collect.
func (t StringType) FromBytes(m *Mutator, b []byte) Ref[String] {
	return t.New(m, unsafe.String(unsafe.SliceData(b), len(b)))
}

// Take is New in room that [Mutator.Reserve] has made. It never collects.
func (StringType) Take(m *Mutator, s string) Ref[String] {
	return m.fill(m.takeArray(stringType, len(s)), s)
}

// Size returns the bytes that a string of the given length takes.
func (StringType) Size(length int) int { return stringType.size(length) }

// Concat returns a new string that is a followed by b. It may collect.
func (StringType) Concat(m *Mutator, a, b Ref[String]) Ref[String] {
	length := m.length(a.r) + m.length(b.r)
	first, second := Keep(m, a), Keep(m, b)
	s := m.allocateArray(stringType, length)
	b, a = second.Pop(m), first.Pop(m)
	bytes := m.bytes(s)
	copy(bytes[copy(bytes, m.text(a.r)):], m.text(b.r))
	return Ref[String]{r: s}
}

// Slice returns a new string that is s[start:end]. It may collect.
func (StringType) Slice(m *Mutator, s Ref[String], start, end int) Ref[String] {
	m.elements(s.r, start, end-start, 1)
	whole := Keep(m, s)
	part := m.allocateArray(stringType, end-start)
	return m.fill(part, m.text(whole.Pop(m).r)[start:end])
}

// Len returns the length of s in bytes.
func (StringType) Len(m *Mutator, s Ref[String]) int { return m.length(s.r) }

// At returns byte i of s.
func (StringType) At(m *Mutator, s Ref[String], i int) byte {
	return *(*byte)(m.index(s.r, i, 1, element))
}

// Get returns a copy of s in Go's heap.
func (StringType) Get(m *Mutator, s Ref[String]) string { return strings.Clone(m.text(s.r)) }

// Append appends the bytes of s to dst.
func (StringType) Append(m *Mutator, dst []byte, s Ref[String]) []byte {
	return append(dst, m.text(s.r)...)
}

// Equal says whether s has the same bytes as the Go string.
func (StringType) Equal(m *Mutator, s Ref[String], text string) bool { return m.text(s.r) == text }

// Compare orders two strings by their bytes, as [strings.Compare] does.
func (StringType) Compare(m *Mutator, a, b Ref[String]) int {
	return strings.Compare(m.text(a.r), m.text(b.r))
}

// UnsafeView returns s in place. The result is good for as long as the Ref is,
// and nothing checks that: later it holds other bytes, or faults.
func (StringType) UnsafeView(m *Mutator, s Ref[String]) string { return m.text(s.r) }

// Is says whether r refers to a string. It is false for nil.
func (StringType) Is(m *Mutator, r Ref[Any]) bool { return m.is(r.r, stringType.header) }

// As returns r and true if it refers to a string, and otherwise nil and false.
func (StringType) As(m *Mutator, r Ref[Any]) (Ref[String], bool) {
	return caster[String]{header: stringType.header}.As(m, r)
}

// Cast returns r as a string. It panics if r is neither nil nor a string.
func (StringType) Cast(m *Mutator, r Ref[Any]) Ref[String] {
	return Ref[String]{r: m.cast(r.r, stringType.header)}
}

func (m *Mutator) fill(s ref, text string) Ref[String] {
	copy(m.bytes(s), text)
	return Ref[String]{r: s}
}

func (m *Mutator) bytes(s ref) []byte {
	length := m.at(s, object.LengthOffset)
	return unsafe.Slice((*byte)(unsafe.Add(length, object.ElementsOffset-object.LengthOffset)), *(*uint32)(length))
}

// text returns a string's bytes in place. They must not outlive the caller.
func (m *Mutator) text(s ref) string {
	b := m.bytes(s)
	return unsafe.String(unsafe.SliceData(b), len(b))
}
