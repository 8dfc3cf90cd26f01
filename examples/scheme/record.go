package main

import (
	"slices"
	"strconv"

	"github.com/serialgc/serialgc"
)

// A layout is the heap's type for the records of one name and number of fields.
// Types last as long as the heap, so definitions share them. To keep two such
// definitions apart, each makes a RecordType of its own, which its records point to.
type layout struct {
	*serialgc.DynamicType
	descriptor serialgc.DynamicField[value]
	fields     []serialgc.DynamicField[value]
}

type layoutKey struct {
	name   string
	fields int
}

// A RecordType is what define-record-type binds to the type's name.
type RecordType struct {
	serialgc.Type[RecordType]
	Layout serialgc.Field[RecordType, int32] // an index into the machine's layouts
}

type recordArray = serialgc.Array[serialgc.Ref[serialgc.Object]]

var (
	recordTypes  = serialgc.Define[RecordType]()
	recordArrays = serialgc.DefineRefArray[serialgc.Object]()
)

func (vm *machine) layoutNumber(name string, n int) (int32, error) {
	if number, ok := vm.layoutNumbers[layoutKey{name, n}]; ok {
		return number, nil
	}
	members := make([]serialgc.Member, 1+n)
	for i := range members {
		members[i] = serialgc.MemberOf[value](strconv.Itoa(i))
	}
	t, err := vm.m.Heap().DefineType(name, members...)
	if err != nil {
		return 0, err
	}
	return vm.addLayout(t), nil
}

// addLayout numbers a type whose members are named 0, 1 and so on.
func (vm *machine) addLayout(t *serialgc.DynamicType) int32 {
	var members []serialgc.DynamicField[value]
	for {
		member, err := serialgc.FieldOf[value](t, strconv.Itoa(len(members)))
		if err != nil {
			break
		}
		members = append(members, member)
	}
	number := int32(len(vm.layouts))
	vm.layouts = append(vm.layouts, &layout{t, members[0], members[1:]})
	vm.layoutNumbers[layoutKey{t.Name(), len(members) - 1}] = number
	return number
}

// sampleLayouts returns a blank record of each layout, by which adoptLayouts finds the
// types in an image: their names are not unique. It may collect.
func (vm *machine) sampleLayouts() serialgc.Ref[recordArray] {
	m := vm.m
	samples := serialgc.Keep(m, recordArrays.New(m, len(vm.layouts)))
	for i, l := range vm.layouts {
		recordArrays.SetIn(m, samples, i, l.New(m))
	}
	return samples.Pop(m)
}

func (vm *machine) adoptLayouts(samples serialgc.Ref[recordArray]) {
	for i := range recordArrays.Len(vm.m, samples) {
		vm.addLayout(serialgc.TypeOf(vm.m, recordArrays.Get(vm.m, samples, i)))
	}
}

// layout returns that of the record type in argument 0.
func (c call) layout() *layout {
	return c.layouts[recordTypes.Layout.Get(c.m, recordTypes.Cast(c.m, c.arg(0).Ref()))]
}

// record says whether argument 1 is of the record type in argument 0.
func (c call) record() (*layout, serialgc.Ref[serialgc.Object], bool) {
	l := c.layout()
	r, ok := l.As(c.m, c.arg(1).Ref())
	return l, r, ok && serialgc.SameValue(c.m, l.descriptor.Get(c.m, r), c.arg(0))
}

// field takes the arguments (type record index accessor-name).
func (c call) field() (serialgc.DynamicField[value], serialgc.Ref[serialgc.Object]) {
	l, r, ok := c.record()
	if !ok {
		c.fail(c.excerpt(c.arg(3), styleDisplay)+": expected a record of type "+l.Name()+", not", c.arg(1))
	}
	return l.fields[c.integer(2)], r
}

func recordPrimitives() []primitive {
	return []primitive{
		{"%record-type", 2, 2, func(c call) value {
			number, err := c.layoutNumber(c.nameOf(c.symbol(0)), int(c.integer(1)))
			if err != nil {
				c.fail("define-record-type: " + err.Error())
			}
			t := recordTypes.New(c.m)
			recordTypes.Layout.Set(c.m, t, number)
			return t.Value()
		}},
		{"%record", 1, many, func(c call) value {
			l := c.layout()
			r := l.New(c.m)
			l.descriptor.Set(c.m, r, c.arg(0))
			for i, field := range l.fields {
				field.Set(c.m, r, c.arg(1+i))
			}
			return r.Value()
		}},
		{"%record?", 2, 2, func(c call) value { _, _, ok := c.record(); return boolean(ok) }},
		{"%record-ref", 4, 4, func(c call) value { field, r := c.field(); return field.Get(c.m, r) }},
		{"%record-set!", 5, 5, func(c call) value { field, r := c.field(); field.Set(c.m, r, c.arg(4)); return unspecified }},
	}
}

func (z *analyzer) recordNames(x []value) []value {
	names := []value{x[0], z.list(x[1], 1)[0], x[2]}
	for _, field := range x[3:] {
		names = append(names, z.list(field, 1)[1:]...)
	}
	return names
}

func (z *analyzer) defineRecordType(_ value, x []value) node {
	recordType, fields := &variable{}, x[3:]
	steps := sequence{z.define(z.name(x[0]), func() node { return recordType })}
	define := func(name value, parameters []*variable, primitive string, arguments ...node) {
		body := libraryCall(primitive, append([]node{recordType}, arguments...)...)
		steps = append(steps, z.define(z.name(name), func() node { return &lambda{parameters: parameters, body: body} }))
	}
	record, content := &variable{}, &variable{}
	define(x[2], []*variable{record}, "%record?", record)

	var names []string
	for i, field := range fields {
		parts, index := z.list(field, 1), z.literal(fixnum(i))
		z.require(len(parts) <= 3 && !slices.Contains(names, z.name(parts[0])), field)
		names = append(names, z.name(parts[0]))
		if len(parts) > 1 {
			define(parts[1], []*variable{record}, "%record-ref", record, index, z.literal(parts[1]))
		}
		if len(parts) > 2 {
			define(parts[2], []*variable{record, content}, "%record-set!", record, index, z.literal(parts[2]), content)
		}
	}

	constructor := z.list(x[1], 1)
	parameters, contents := z.variables(constructor[1:]), slices.Repeat([]node{z.sequence(nil)}, len(fields))
	for _, v := range parameters {
		z.require(slices.Contains(names, v.name), x[1])
		contents[slices.Index(names, v.name)] = v
	}
	define(constructor[0], parameters, "%record", contents...)
	return let{[]*variable{recordType}, []node{libraryCall("%record-type", z.literal(x[0]), z.literal(fixnum(len(fields))))}, steps}
}
