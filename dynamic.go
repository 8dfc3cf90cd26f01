package serialgc

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/serialgc/serialgc/internal/object"
)

const (
	// MaxDynamicTypes is the number of types that each heap can define at run time.
	// They last as long as the heap.
	MaxDynamicTypes = object.MaxLocalTypes
	// MaxDynamicFields is the number of fields that such a type can have.
	MaxDynamicFields = object.MaxLocalFields
)

// Object is the type of every object whose type was defined at run time, as in
// Ref[Object]. Which one it has is checked whenever a field is used.
type Object struct{ _ [0]func() }

// A Member declares a field for [Heap.DefineType].
type Member struct{ stored object.Member }

// MemberOf declares a field that holds an E. It panics with an error matching
// [ErrLayout] unless E is a [Scalar], a [Ref] or a [Value].
func MemberOf[E any](name string) Member {
	stored := DefineElement[E]().member()
	stored.Name = name
	return Member{stored}
}

// A DynamicType describes a kind of object in one heap, and in its later clones and snapshots.
// Each type has one, so they compare with ==.
type DynamicType struct{ t object.Type }

func dynamicTypeOf(t *object.Type) *DynamicType { return (*DynamicType)(unsafe.Pointer(t)) }

// DefineType defines a type at run time: a class or record of an interpreted
// program, say. Each call gives a new type. It may be called inside Do, and does
// not collect. An error matches [ErrLayout].
func (h *Heap) DefineType(name string, members ...Member) (*DynamicType, error) {
	stored, names := make([]object.Member, len(members)), make(map[string]bool, len(members))
	for i, member := range members {
		if member.stored.GoType == nil {
			return nil, fmt.Errorf("%w: member %d of %s is a zero value; make it with MemberOf", ErrLayout, i, name)
		}
		if names[member.stored.Name] {
			return nil, fmt.Errorf("%w: %s has two fields named %q", ErrLayout, name, member.stored.Name)
		}
		stored[i], names[member.stored.Name] = member.stored, true
	}
	t, err := h.core.Types.RegisterStruct(name, stored)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrLayout, err)
	}
	return dynamicTypeOf(t), nil
}

// FindType returns the newest of the heap's run-time types that has the name. It is how a
// program finds those of a snapshot that it has loaded.
func (h *Heap) FindType(name string) (*DynamicType, bool) {
	for _, t := range slices.Backward(h.core.Types.All()) {
		if t.Name == name {
			return dynamicTypeOf(t), true
		}
	}
	return nil, false
}

// TypeOf returns the run-time type of an object.
func TypeOf(m *Mutator, r Ref[Object]) *DynamicType {
	m.at(r.r, object.HashOffset)
	return dynamicTypeOf(m.core.Heap.Types.Lookup(m.core.Header(r.r.addr).Type()))
}

// own returns t once it has checked that m's heap has it.
func (m *Mutator) own(t *object.Type) *object.Type {
	m.checkEnabled()
	if t == nil || t.Header == 0 {
		panic(errUndefined)
	}
	if !m.core.Heap.Types.Has(t) {
		panic(misuse("the type %s belongs to another heap; define it in this one too", t.Name))
	}
	return t
}

// Name returns the name that the type was given.
func (t *DynamicType) Name() string { return t.t.Name }

// Size returns the bytes that one object takes, with its header.
func (t *DynamicType) Size() int { return int(t.t.Words) * object.WordSize }

// New returns a new object whose fields are zero and nil. It may collect.
func (t *DynamicType) New(m *Mutator) Ref[Object] { return Ref[Object]{r: m.allocateType(m.own(&t.t))} }

// Take is New in room that [Mutator.Reserve] has made. It never collects.
func (t *DynamicType) Take(m *Mutator) Ref[Object] {
	return Ref[Object]{r: m.withLength(m.take(templateOf(m.own(&t.t))), &t.t)}
}

func (t *DynamicType) caster(m *Mutator) caster[Object] {
	return caster[Object]{header: m.own(&t.t).Header}
}

// Is says whether r refers to an object of this type. It is false for nil.
func (t *DynamicType) Is(m *Mutator, r Ref[Any]) bool { return t.caster(m).Is(m, r) }

// As returns r and true if it refers to an object of this type, and otherwise
// nil and false.
func (t *DynamicType) As(m *Mutator, r Ref[Any]) (Ref[Object], bool) { return t.caster(m).As(m, r) }

// Cast returns r as an Object. It panics if r is neither nil nor of this type.
func (t *DynamicType) Cast(m *Mutator, r Ref[Any]) Ref[Object] { return t.caster(m).Cast(m, r) }

// A DynamicField describes a field of a [DynamicType] that holds an E.
type DynamicField[E any] struct {
	_      [0]func(*E)
	owner  *object.Type
	offset uint64
}

// FieldOf returns the descriptor of the named field. An error matches [ErrLayout].
func FieldOf[E any](t *DynamicType, name string) (DynamicField[E], error) {
	i := slices.IndexFunc(t.t.Members, func(m object.Member) bool { return m.Name == name })
	if i < 0 {
		return DynamicField[E]{}, fmt.Errorf("%w: %s has no field named %q", ErrLayout, t.Name(), name)
	}
	have, want := t.t.Members[i], DefineElement[E]().member()
	if !have.HoldsSame(want) {
		return DynamicField[E]{}, fmt.Errorf("%w: %s.%s holds a %v, not a %v", ErrLayout, t.Name(), name, have, want)
	}
	return DynamicField[E]{owner: &t.t, offset: t.t.Members[i].Offset}, nil
}

// Get returns the field of o. It panics if o has another type.
func (f DynamicField[E]) Get(m *Mutator, o Ref[Object]) E {
	return loadElement[E](m, m.inObject(o.r, f.owner, f.offset))
}

// Set changes the field of o. It panics if o has another type.
func (f DynamicField[E]) Set(m *Mutator, o Ref[Object], e E) {
	storeElement(m, o.r.addr, m.inObject(o.r, f.owner, f.offset), e)
}

// SetIn is Set for the object in a root. See [RefField.SetIn].
func (f DynamicField[E]) SetIn(m *Mutator, o Root[Object], e E) { f.Set(m, o.Get(m), e) }

func (m *Mutator) inObject(o ref, owner *object.Type, offset uint64) unsafe.Pointer {
	p := m.at(o, offset)
	if m.core.Header(o.addr).Type() != m.own(owner).Header.Type() {
		panic(misuse("a field of %s was used on a %s; use As to test an object's type", owner.Name, m.typeName(o)))
	}
	return p
}
