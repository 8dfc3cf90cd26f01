package object

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// A TypeID names a Type in headers. Zero is never a type. The lower half of the
// range is the process's, and the upper half is each heap's own.
type TypeID uint16

const (
	fillerType TypeID = 1 + iota
	firstType
	firstLocalType TypeID = 1 << 14

	// MaxTypes is the number of types that a process can register.
	MaxTypes = int(firstLocalType - firstType)
	// MaxLocalTypes is the number of further types that each heap can.
	MaxLocalTypes = 1 << 14
	// TypeIDs is one more than the highest TypeID.
	TypeIDs = 1 << 15
)

// A Type describes objects of one layout. It never changes once registered.
type Type struct {
	// Name is for people, and Key for files. A local type and a handle have no key.
	Name, Key string
	Header    Header // of a new object
	// Words is the size of an object that is not an array, and Length is what it
	// must hold in its length field, or 0 if it has none.
	Words  uint64
	Length uint32
	slots  Slot
	// Members are for showing objects to people, and for files. An array has one, its element, at
	// offset 0.
	Members []Member
	// IsHandle means that the length field is a place in the heap's table of Go values.
	IsHandle bool
}

// registry is shared by all heaps. An entry is written before any object of its
// type exists, so readers need no lock.
var registry struct {
	sync.Mutex
	count int
	types [firstLocalType]*Type
}

// Lookup returns the process's type with the given ID, or nil.
func Lookup(id TypeID) *Type {
	if id >= firstLocalType {
		return nil
	}
	return registry.types[id]
}

func register(t *Type) (*Type, error) {
	registry.Lock()
	defer registry.Unlock()
	if registry.count == MaxTypes {
		return nil, fmt.Errorf("%s is one more than the %d types that a program may define", t.Name, MaxTypes)
	}
	id := firstType + TypeID(registry.count)
	registry.count++
	t.Header |= Header(id) << typeShift
	registry.types[id] = t
	return t, nil
}

// LocalTypes holds the types of one heap. Its zero value is empty.
type LocalTypes struct {
	mu    sync.Mutex
	types atomic.Pointer[[]*Type]
}

// IsLocal says whether the type is a heap's own.
func (id TypeID) IsLocal() bool { return id >= firstLocalType }

// All returns the types in the order of their IDs. They must not be changed.
func (l *LocalTypes) All() []*Type { return l.all() }

func (l *LocalTypes) all() []*Type {
	if types := l.types.Load(); types != nil {
		return *types
	}
	return nil
}

// Has says whether t is one of these types.
func (l *LocalTypes) Has(t *Type) bool {
	types, i := l.all(), int(t.Header.Type()-firstLocalType)
	return i < len(types) && types[i] == t
}

// Lookup returns the heap's or the process's type with the given ID, or nil.
func (l *LocalTypes) Lookup(id TypeID) *Type {
	if types, i := l.all(), int(id-firstLocalType); i < len(types) {
		return types[i]
	}
	return Lookup(id)
}

// Inherit makes an empty l hold the types that parent has now.
func (l *LocalTypes) Inherit(parent *LocalTypes) { l.types.Store(new(slices.Clip(parent.all()))) }

// RegisterStruct is the package's RegisterStruct for this heap alone. The collector
// looks up no local type: one that is not small keeps its shape in the object.
func (l *LocalTypes) RegisterStruct(name string, members []Member) (*Type, error) {
	fields := FieldsOf(members)
	if len(fields) > MaxLocalFields {
		return nil, fmt.Errorf("%s has %d fields, and the limit is %d", name, len(fields), MaxLocalFields)
	}
	t, offsets := layOut(name, fields, WordSize)
	if t.Header.SmallWords() == 0 {
		t, offsets = layOut(name, fields, ElementsOffset)
		t.Header, t.Length = t.Header&wide|formSizedStruct<<refsShift, uint32(t.Words<<16)|uint32(t.slots)
	}
	t.Members = slices.Clone(members)
	for i, offset := range offsets {
		t.Members[i].Offset = offset
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	types := l.all()
	if len(types) == MaxLocalTypes {
		return nil, fmt.Errorf("%s is one more than the %d types that a heap may define", name, MaxLocalTypes)
	}
	t.Header |= Header(firstLocalType+TypeID(len(types))) << typeShift
	l.types.Store(new(append(types, t)))
	return t, nil
}
