package hprof

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"time"
)

// An HPROF file is a header and then records, each a tag, a time, a 32-bit length and
// a body. Roots, classes and objects are entries in the bodies of segment records,
// and no entry may span two. Numbers are big-endian.

type (
	recordTag byte
	entryTag  byte
	// A javaType is the format's code for the type of a field or an element.
	javaType byte
)

const (
	nameRecord       recordTag = 0x01
	loadClassRecord  recordTag = 0x02
	stackTraceRecord recordTag = 0x05
	segmentRecord    recordTag = 0x1c
	endRecord        recordTag = 0x2c
)

const (
	globalRootEntry  entryTag = 0x01
	classRootEntry   entryTag = 0x05
	classEntry       entryTag = 0x20
	instanceEntry    entryTag = 0x21
	objectArrayEntry entryTag = 0x22
	scalarArrayEntry entryTag = 0x23
	unknownRootEntry entryTag = 0xff
)

const (
	javaObject javaType = 2

	javaBoolean javaType = 3 + iota
	javaChar
	javaFloat
	javaDouble
	javaByte
	javaShort
	javaInt
	javaLong
)

const (
	idSize = 8
	// segmentSize bounds the buffer, and each segment that has more than one entry.
	segmentSize = 256 << 10
	// maxRecordSize is the most that a record's length can say.
	maxRecordSize = math.MaxUint32
	// maxFields is the most that a reader can count in a Java short.
	maxFields = math.MaxInt16
	// emptyTrace is the serial number of the one stack trace, which has no frames.
	emptyTrace = 1
)

func (t javaType) size() uint64 {
	if t == javaObject {
		return idSize
	}
	return 1 << (t % 4)
}

// A writer frames records and entries. After an error it writes nothing more.
type writer struct {
	out    io.Writer
	err    error
	buffer []byte
	// lengthAt is where the buffer has the length of a segment that may still grow, or 0.
	lengthAt int
	names    map[string]uint64
}

func newWriter(out io.Writer) *writer {
	w := &writer{out: out, buffer: []byte("JAVA PROFILE 1.0.2\x00"), names: map[string]uint64{}}
	w.put(4, idSize)
	w.put(8, uint64(time.Now().UnixMilli()))
	w.record(stackTraceRecord, 3*4)
	w.put(4, emptyTrace, 0, 0) // no thread and no frames
	return w
}

// put writes each number in the given count of bytes.
func (w *writer) put(size uint64, numbers ...uint64) {
	if len(w.buffer) >= segmentSize {
		w.flush()
	}
	for _, n := range numbers {
		w.buffer = binary.BigEndian.AppendUint64(w.buffer, n<<(64-8*size))[:len(w.buffer)+int(size)]
	}
}

func (w *writer) flush() {
	if w.err == nil {
		_, w.err = w.out.Write(w.buffer)
	}
	w.buffer, w.lengthAt = w.buffer[:0], 0
}

// record begins a record whose body will take size bytes.
func (w *writer) record(tag recordTag, size uint64) {
	w.put(1, uint64(tag))
	w.put(4, 0, size)
	w.lengthAt = 0
}

// entry begins an entry that will take size bytes after its tag.
func (w *writer) entry(tag entryTag, size uint64) {
	length := func() uint64 { return uint64(binary.BigEndian.Uint32(w.buffer[w.lengthAt:])) }
	if w.lengthAt == 0 || length()+1+size > segmentSize {
		w.record(segmentRecord, 0)
		w.lengthAt = len(w.buffer) - 4
	}
	binary.BigEndian.PutUint32(w.buffer[w.lengthAt:], uint32(length()+1+size))
	w.put(1, uint64(tag))
}

// objectEntry is entry for a class, an instance or an array, with size bytes after
// the ID and the stack trace that they all begin with.
func (w *writer) objectEntry(tag entryTag, id, size uint64) {
	w.entry(tag, idSize+4+size)
	w.put(idSize, id)
	w.put(4, emptyTrace)
}

// name returns the ID of a name, and writes a record for it if it is new.
func (w *writer) name(text string) uint64 {
	if w.names[text] == 0 {
		w.names[text] = uint64(len(w.names)) + 1
		w.record(nameRecord, idSize+uint64(len(text)))
		w.put(idSize, w.names[text])
		w.buffer = append(w.buffer, text...)
	}
	return w.names[text]
}

func (w *writer) finish() error {
	w.record(endRecord, 0)
	w.flush()
	return w.err
}

// A javaClass is a class as a dump describes it.
type javaClass struct {
	id     uint64
	name   string
	super  *javaClass
	fields []javaField
	// constants are static fields.
	constants []javaConstant
}

type javaField struct {
	name string
	kind javaType
}

type javaConstant struct {
	javaField
	value uint64
}

// valuesSize returns the bytes that an instance's fields take in a dump.
func (c *javaClass) valuesSize() (size uint64) {
	for ; c != nil; c = c.super {
		for _, f := range c.fields {
			size += f.kind.size()
		}
	}
	return size
}

// putClasses writes the classes and all their names. Readers want the names before the
// first segment, and the classes before their instances.
func (w *writer) putClasses(classes []*javaClass) {
	for i, c := range classes {
		for _, f := range c.fields {
			w.name(f.name)
		}
		for _, f := range c.constants {
			w.name(f.name)
		}
		name := w.name(c.name)
		w.record(loadClassRecord, 2*(4+idSize))
		w.put(4, uint64(i)+1)
		w.put(idSize, c.id)
		w.put(4, emptyTrace)
		w.put(idSize, name)
	}
	for _, c := range classes {
		w.class(c)
		w.entry(classRootEntry, idSize)
		w.put(idSize, c.id)
	}
}

func (w *writer) class(c *javaClass) {
	if len(c.fields) > maxFields {
		w.err = fmt.Errorf("serialgc: %s has %d fields in a dump, and HPROF allows %d; keep them in an array", c.name, len(c.fields), maxFields)
	}
	size := 6*idSize + 4 + 3*2 + uint64(len(c.constants)+len(c.fields))*(idSize+1)
	for _, f := range c.constants {
		size += f.kind.size()
	}
	var super uint64
	if c.super != nil {
		super = c.super.id
	}
	w.objectEntry(classEntry, c.id, size)
	w.put(idSize, super, 0, 0, 0, 0, 0) // no loader, signers or domain, and two reserved
	w.put(4, c.valuesSize())
	w.put(2, 0, uint64(len(c.constants))) // no constant pool
	for _, f := range c.constants {
		w.field(f.javaField)
		w.put(f.kind.size(), f.value)
	}
	w.put(2, uint64(len(c.fields)))
	for _, f := range c.fields {
		w.field(f)
	}
}

func (w *writer) field(f javaField) {
	w.put(idSize, w.names[f.name])
	w.put(1, uint64(f.kind))
}

// instance begins an instance. Its class's values follow, and then its superclass's.
func (w *writer) instance(id uint64, c *javaClass) {
	size := c.valuesSize()
	w.objectEntry(instanceEntry, id, idSize+4+size)
	w.put(idSize, c.id)
	w.put(4, size)
}

// array begins an array, and returns how many elements must follow: all of them, or
// as many as a record holds. Only an array of objects needs its class.
func (w *writer) array(id uint64, element javaType, class *javaClass, length uint64) uint64 {
	tag, typeSize, typeCode := scalarArrayEntry, uint64(1), uint64(element)
	if element == javaObject {
		tag, typeSize, typeCode = objectArrayEntry, idSize, class.id
	}
	length = min(length, (maxRecordSize-1-idSize-4-4-typeSize)/element.size())
	w.objectEntry(tag, id, 4+typeSize+length*element.size())
	w.put(4, length)
	w.put(typeSize, typeCode)
	return length
}
