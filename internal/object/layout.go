package object

import (
	"math/bits"
	"reflect"
	"slices"
)

// MaxLocalFields bounds a local type, so that its shape fits a length field.
const MaxLocalFields = 4096

// A Field is how one member of a struct, or the element of an array, is stored.
type Field struct {
	Size  uint64 // 1, 2, 4 or 8 bytes
	IsRef bool   // it is a slot
}

// A Member is a Field with what the program knows of it.
type Member struct {
	Field
	Name   string
	Kind   reflect.Kind // of a scalar
	Offset uint64       // in bytes
	// Holds is the key of a scalar's type, or of what a Ref refers to. GoType is that type, unless
	// the member has come from a file.
	Holds  string
	GoType reflect.Type
}

var (
	// RefField is the Field of every reference.
	RefField = Field{Size: SlotSize, IsRef: true}
	// ValueField is the Field of a word that may or may not be a reference.
	ValueField = Field{Size: WordSize, IsRef: true}
)

// FieldsOf returns how the members are stored.
func FieldsOf(members []Member) []Field {
	fields := make([]Field, len(members))
	for i, m := range members {
		fields[i] = m.Field
	}
	return fields
}

// RegisterArray registers an array type.
func RegisterArray(name string, element Field) (*Type, error) {
	header := Header(bits.TrailingZeros64(element.Size)) << refsShift
	if element.IsRef {
		header |= tracedArray << refsShift
	}
	if element == ValueField {
		header |= wide
	}
	return register(&Type{Name: name, Header: header})
}

// RegisterWeak registers a type of weak object.
func RegisterWeak(name string, soft, tracedValue bool) (*Type, error) {
	header := Header(formWeak << refsShift)
	if soft {
		header = formSoft << refsShift
	}
	if tracedValue {
		header |= wide
	}
	return register(&Type{Name: name, Header: header, Words: WeakWords})
}

// RegisterStruct lays out and registers a struct type, and returns each field's
// offset in bytes.
func RegisterStruct(name string, fields []Field) (*Type, []uint64, error) {
	t, offsets := layOut(name, fields, WordSize)
	t, err := register(t)
	return t, offsets, err
}

// layOut places fields from the given size on. Slots come first, then scalars by
// size with no gaps between them, and last the whole words: as small as the JVM
// packs them. One value makes all the slots wide.
func layOut(name string, fields []Field, size uint64) (*Type, []uint64) {
	t, offsets := &Type{Name: name}, make([]uint64, len(fields))
	slots := RefField
	if slices.Contains(fields, ValueField) {
		slots, t.Header = ValueField, wide
	}
	for _, class := range [...]Field{slots, {Size: 4}, {Size: 2}, {Size: 1}, {Size: 8}} {
		for i, field := range fields {
			if field.IsRef {
				field = slots
			}
			if field != class {
				continue
			}
			offsets[i] = (size + field.Size - 1) &^ (field.Size - 1)
			size = offsets[i] + field.Size
			if field.IsRef {
				t.slots += Slot(field.Size / SlotSize)
			}
		}
	}
	if t.Words = (size + WordSize - 1) / WordSize; t.Words <= MaxSmallWords && t.slots <= MaxSmallSlots {
		t.Header |= Header(t.Words) | Header(t.slots)<<refsShift
	} else {
		t.Header |= formLargeStruct << refsShift
	}
	return t, offsets
}
