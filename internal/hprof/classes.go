package hprof

import (
	"math/bits"
	"reflect"
	"strings"

	"github.com/serialgc/serialgc/internal/object"
)

// firstClassID lies above the ID of every object, which is its offset in bytes.
const firstClassID = 1 << 36

// classes are the Java classes that stand for a heap's types.
type classes struct {
	Conventions
	all    []*javaClass
	ofType map[*object.Type]*javaClass

	object, text, weak, soft, phantom *javaClass
}

// newClasses begins with the classes that viewers look up by name.
func newClasses(conventions Conventions) *classes {
	c := &classes{Conventions: conventions, ofType: map[*object.Type]*javaClass{}}
	c.object = c.add("java/lang/Object", nil)
	c.add("java/lang/Class", c.object)
	c.add("java/lang/ClassLoader", c.object)
	for _, letter := range "ZCFDBSIJ" {
		c.add("["+string(letter), c.object)
	}
	// VisualVM takes the size of a reference from the gap between these two offsets.
	c.add("java/lang/Class$Atomic", c.object).constants = []javaConstant{
		{javaField{"annotationDataOffset", javaLong}, object.WordSize},
		{javaField{"annotationTypeOffset", javaLong}, object.WordSize + object.SlotSize},
	}
	c.text = c.add("java/lang/String", c.object, javaField{"value", javaObject}, javaField{"coder", javaByte})
	// These say that UTF-16 has its high byte first.
	c.add("java/lang/StringUTF16", c.object).constants = []javaConstant{
		{javaField{"HI_BYTE_SHIFT", javaInt}, 8},
		{javaField{"LO_BYTE_SHIFT", javaInt}, 0},
	}
	reference := c.add("java/lang/ref/Reference", c.object, javaField{"referent", javaObject})
	c.weak = c.add("java/lang/ref/WeakReference", reference)
	c.soft = c.add("java/lang/ref/SoftReference", reference)
	c.phantom = c.add("java/lang/ref/PhantomReference", reference)
	c.add("java/lang/ref/FinalReference", reference)
	return c
}

func (c *classes) add(name string, super *javaClass, fields ...javaField) *javaClass {
	class := &javaClass{id: firstClassID + uint64(len(c.all))*object.WordSize, name: name, super: super, fields: fields}
	c.all = append(c.all, class)
	return class
}

// include gives t a class, unless it has one or is an array of scalars.
func (c *classes) include(t *object.Type) {
	switch {
	case c.ofType[t] != nil:
	case t.Header == c.String:
		c.ofType[t] = c.text
	case !isArrayType(t):
		c.ofType[t] = c.add(c.javaName(t.Name), c.superOf(t), c.javaFields(t)...)
	case t.Members[0].IsRef:
		c.ofType[t] = c.add("[L"+c.javaName(strings.TrimPrefix(t.Name, "[]"))+";", c.object)
	}
}

func isArrayType(t *object.Type) bool { return t.Header.SmallWords() == 0 && t.Header.IsArray() }

func (c *classes) superOf(t *object.Type) *javaClass {
	switch {
	case !t.Header.IsWeak():
		return c.object
	case t.Header.IsSoft():
		return c.soft
	case strings.HasPrefix(t.Name, "serialgc.Phantom["):
		return c.phantom
	}
	return c.weak
}

// ownMembers leaves out a weak object's referent, which its class inherits.
func ownMembers(t *object.Type) []object.Member {
	if t.Header.IsWeak() {
		return t.Members[1:]
	}
	return t.Members
}

func (c *classes) javaFields(t *object.Type) (fields []javaField) {
	for _, member := range ownMembers(t) {
		fields = append(fields, javaField{c.Printable(member.Name), javaTypeOf(member)})
		if member.Field == object.ValueField {
			fields = append(fields, javaField{c.Printable(member.Name) + "$number", javaDouble})
		}
	}
	return fields
}

func javaTypeOf(member object.Member) javaType {
	switch {
	case member.IsRef:
		return javaObject
	case member.Kind == reflect.Bool:
		return javaBoolean
	case member.Kind == reflect.Float32:
		return javaFloat
	case member.Kind == reflect.Float64:
		return javaDouble
	}
	return javaByte + javaType(bits.TrailingZeros64(member.Size))
}

var angleBrackets = strings.NewReplacer("[", "<", "]", ">")

// javaName keeps a type from being taken for an array or for one of Java's own classes.
func (c *classes) javaName(name string) string {
	if strings.HasPrefix(name, "java.") || strings.HasPrefix(name, "java/") {
		name = "_" + name
	}
	return angleBrackets.Replace(c.Printable(name))
}
