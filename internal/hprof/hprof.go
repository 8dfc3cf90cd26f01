// Package hprof writes the live objects of a stopped heap in HPROF, the format of a
// JVM's heap dumps. Each type becomes a Java class, and each offset an object's ID.
package hprof

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// Conventions are what a dump needs to know of objects, and the collector does not.
type Conventions struct {
	// String is the header of the arrays that are strings.
	String object.Header
	// Number returns what a wide slot holds as a number, or NaN.
	Number func(bits heap.Addr) float64
	// Printable makes the name of a type or a field safe to show.
	Printable func(name string) string
}

// A dumper writes the objects of a stopped heap.
type dumper struct {
	*writer
	in      heap.Inspection
	classes *classes
	isLive  func(heap.Addr) bool
}

// Write traces twice: to learn which types and weak referents are live, and to write.
func Write(w io.Writer, in heap.Inspection, c Conventions) error {
	d := dumper{writer: newWriter(w), in: in, classes: newClasses(c)}
	d.isLive = in.Trace(func(e heap.Edge) bool {
		d.classes.include(in.TypeOf(e.Target))
		return true
	})
	d.putClasses(d.classes.all)
	in.Roots(d.putRoot)
	in.Trace(func(e heap.Edge) bool {
		d.putObject(e.Target)
		return d.err == nil
	})
	return d.finish()
}

func idOf(a heap.Addr) uint64 { return uint64(a) * object.WordSize }

// The format's other kinds of root would each need a Java thread.
func (d *dumper) putRoot(kind heap.RootKind, a heap.Addr) {
	if kind == heap.PersistentKind || kind == heap.GlobalKind {
		d.entry(globalRootEntry, 2*idSize)
		d.put(idSize, idOf(a), 0)
	} else {
		d.entry(unknownRootEntry, idSize)
		d.put(idSize, idOf(a))
	}
}

func (d *dumper) putObject(a heap.Addr) {
	t, start := d.in.TypeOf(a), unsafe.Pointer(d.in.Header(a))
	switch class := d.classes.ofType[t]; {
	case class == d.classes.text:
		d.putString(idOf(a), unsafe.Slice((*byte)(unsafe.Add(start, object.ElementsOffset)), *d.in.Length(a)))
	case isArrayType(t):
		element := t.Members[0]
		kind := javaTypeOf(element)
		element.Offset = (object.ElementsOffset + element.Size - 1) &^ (element.Size - 1)
		for range d.array(idOf(a), kind, class, uint64(*d.in.Length(a))) {
			d.put(kind.size(), d.load(start, element))
			element.Offset += element.Size
		}
	default:
		d.instance(idOf(a), class)
		for _, member := range ownMembers(t) {
			d.put(javaTypeOf(member).size(), d.load(start, member))
			if member.Field == object.ValueField {
				d.put(javaDouble.size(), math.Float64bits(d.classes.Number(*(*heap.Addr)(unsafe.Add(start, member.Offset)))))
			}
		}
		if t.Header.IsWeak() {
			d.put(idSize, d.load(start, t.Members[0]))
		}
	}
}

// load returns a scalar's bits or a reference's ID. That is 0 for a Value that is
// no reference, and for a dead object that a weak one has yet to let go of.
func (d *dumper) load(start unsafe.Pointer, member object.Member) uint64 {
	var word [object.WordSize]byte
	copy(word[:], unsafe.Slice((*byte)(unsafe.Add(start, member.Offset)), member.Size))
	bits := binary.LittleEndian.Uint64(word[:])
	if !member.IsRef {
		return bits
	}
	if target := heap.Addr(bits); target.IsRef() && d.isLive(target) {
		return idOf(target)
	}
	return 0
}

// putString writes a Java string and its array, whose ID is the string's second word.
// ASCII and what is not UTF-8 keep their bytes, as Latin-1; the rest becomes UTF-16.
func (d *dumper) putString(id uint64, text []byte) {
	const latin1Coder, utf16Coder = 0, 1
	arrayID := id + object.WordSize
	d.instance(id, d.classes.text)
	d.put(idSize, arrayID)
	if !slices.ContainsFunc(text, func(b byte) bool { return b >= utf8.RuneSelf }) || !utf8.Valid(text) || len(text) > object.MaxLength/2 {
		d.put(1, latin1Coder)
		for _, b := range text[:d.array(arrayID, javaByte, nil, uint64(len(text)))] {
			d.put(1, uint64(b))
		}
		return
	}
	d.put(1, utf16Coder)
	runes, units := unsafe.String(unsafe.SliceData(text), len(text)), 0
	for _, r := range runes {
		units += utf16.RuneLen(r)
	}
	d.array(arrayID, javaByte, nil, 2*uint64(units))
	for _, r := range runes {
		for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
			d.put(2, uint64(unit))
		}
	}
}
