package snapfile

import (
	"cmp"
	"math/rand/v2"
	"unsafe"

	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// An intake makes the objects of a file, laid out as this program's types are, those of an image.
// It can follow the reader: top is how far that has got, and its tables grow with that.
type intake struct {
	objects
	next  heap.Addr
	table []byte
}

func newIntake(image *heap.Image, types *matches) *intake {
	return &intake{objects: objects{Memory: object.Memory{Base: image.Pages.At(0)}, matches: types}, next: heap.Origin}
}

func (o *intake) finish(image *heap.Image) error {
	o.advance(image.Top)
	if o.next != o.top {
		return notAnObject(o.next)
	}
	for name, a := range image.Globals {
		if !o.has(a) {
			return damaged("the global %q leads to no object", name)
		}
	}
	for id, t := range o.own {
		if t != nil && t.isInUse {
			image.InUse = append(image.InUse, object.TypeID(id))
		}
	}
	at, _ := image.StartsAt()
	return cmp.Or(o.checkAll(), image.Pages.WriteAt(o.table, uint64(at)*object.WordSize))
}

// advance finds the objects that end by top, up to any that is unsound, and gives each the header
// of the program's type. It writes only where that differs, so that most pages need not be made writable.
func (o *intake) advance(top heap.Addr) {
	o.top = top
	o.starts = append(o.starts, make([]uint64, int(top/64+1)-len(o.starts))...)
	o.table = append(o.table, make([]byte, int(top/card.Words+1)-len(o.table))...)
	a, starts := o.next, card.Starts{Entries: unsafe.Pointer(&o.table[0])}
	for a < top {
		t, words := o.measure(a)
		if words == 0 || t.Header.SmallWords() == 0 && t.Words != 0 && !o.hasHiddenFields(a, t) {
			break
		}
		if header := o.Header(a); header.Pristine() != t.Header || header.Hash() == 0 {
			*header = t.Header.WithHash(cmp.Or(header.Hash(), rand.Uint32()|1))
		}
		t.isInUse = true
		o.add(a)
		starts.Record(a, words)
		a = a.Plus(words)
	}
	o.next = a
}

func (o *objects) hasHiddenFields(a heap.Addr, t *match) bool {
	if t.Header.IsWeak() {
		return o.Weak(a).Next == 0 && o.Weak(a).Link == 0
	}
	return t.Length == 0 || *o.Length(a) == t.Length
}
