package serialgc

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/serialgc/serialgc/internal/object"
)

// Define derives the layout of the objects that T describes, and returns their
// descriptor. T is a struct that embeds [Type] and otherwise has only [Field]s,
// [RefField]s, [ValueField]s and Go arrays of them, all owned by T:
//
//	type Node struct {
//		serialgc.Type[Node]
//		Next  serialgc.RefField[Node, Node]
//		Value serialgc.Field[Node, int64]
//	}
//
//	var node = serialgc.Define[Node]()
//
// A descriptor works with every heap, and calling Define again gives the same.
// For any other T, Define panics with an error matching [ErrLayout]. So it does past
// the 16,382 types that a program can define with Define and its like.
func Define[T interface{ describes(*T) }]() T {
	return once(func() (descriptor T) {
		l := layout{owner: reflect.TypeFor[T]()}
		if l.owner.Kind() != reflect.Struct {
			panic(fmt.Errorf("%w: %v is not a struct; give Define the struct that embeds Type", ErrLayout, l.owner))
		}
		var self *Type[T]
		for field := range l.owner.Fields() {
			at := unsafe.Add(unsafe.Pointer(&descriptor), field.Offset)
			switch {
			case field.Anonymous && field.Type == reflect.TypeFor[Type[T]]():
				self = (*Type[T])(at)
			case field.Name == "_": // a file knows each field by a name of its own
				l.add(fmt.Sprint("_#", len(l.members)), field.Type, at)
			default:
				l.add(field.Name, field.Type, at)
			}
		}
		t, offsets, err := object.RegisterStruct(l.owner.String(), object.FieldsOf(l.members))
		mustRegister(t, err)
		for i, offset := range offsets {
			*l.offsets[i], l.members[i].Offset = offset, offset
		}
		object.Publish(t, l.owner, l.members...)
		self.header, self.notWords = t.Header, ^uint32(t.Words)
		return descriptor
	})
}

func (Type[T]) describes(*T) {}

func mustRegister(t *object.Type, err error) *object.Type {
	if err != nil {
		panic(fmt.Errorf("%w: %w", ErrLayout, err))
	}
	return t
}

// defined maps a descriptor's Go type to a function that returns it.
var defined sync.Map

// once returns the process's one descriptor of type D. Safety rests on this: a
// Ref[T] says nothing of its object's layout but T.
func once[D any](derive func() D) D {
	get, ok := defined.Load(reflect.TypeFor[D]())
	if !ok {
		get, _ = defined.LoadOrStore(reflect.TypeFor[D](), sync.OnceValue(derive))
	}
	return get.(func() D)()
}

// A member is a pointer to one of this package's field descriptors.
type member interface {
	describe() (owner reflect.Type, field object.Member, offset *uint64)
}

func (f *Field[O, S]) describe() (owner reflect.Type, field object.Member, offset *uint64) {
	return reflect.TypeFor[O](), DefineElement[S]().member(), &f.offset
}

func (f *RefField[O, T]) describe() (owner reflect.Type, field object.Member, offset *uint64) {
	return reflect.TypeFor[O](), refMember[T](), &f.offset
}

func (f *ValueField[O]) describe() (owner reflect.Type, field object.Member, offset *uint64) {
	return reflect.TypeFor[O](), object.Member{Field: object.ValueField}, &f.offset
}

// A layout gathers a struct's fields, and where each wants to be told its offset.
type layout struct {
	owner   reflect.Type
	members []object.Member
	offsets []*uint64
}

func (l *layout) add(name string, t reflect.Type, at unsafe.Pointer) {
	if t.Kind() == reflect.Array {
		for i := range t.Len() {
			l.add(fmt.Sprintf("%s[%d]", name, i), t.Elem(), unsafe.Add(at, uintptr(i)*t.Elem().Size()))
		}
		return
	}
	// A struct that embeds a descriptor has its methods too, but not its path.
	m, ok := reflect.TypeAssert[member](reflect.NewAt(t, at))
	if !ok || t.PkgPath() != reflect.TypeFor[Any]().PkgPath() {
		panic(fmt.Errorf("%w: %v.%s is a %v; no Go value or pointer can be stored in the heap, "+
			"so make it a Field (for a number or bool) or a RefField (for an object, array or String)", ErrLayout, l.owner, name, t))
	}
	owner, field, offset := m.describe()
	if owner != l.owner {
		panic(fmt.Errorf("%w: %v.%s is a field of %v; its first type argument must be %[2]v", ErrLayout, l.owner, name, owner))
	}
	field.Name = name
	l.members, l.offsets = append(l.members, field), append(l.offsets, offset)
}
