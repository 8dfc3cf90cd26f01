package snapfile

import (
	"errors"
	"unsafe"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// migrate returns the image that the file would have given if this program had written it, but
// for the headers. It releases the old one unless it fails, and then returns that.
func migrate(old *heap.Image, types *matches) (*heap.Image, error) {
	from := objectsOf(old, types)
	var total uint64
	for a := heap.Origin; a < from.top; {
		t, words := from.measure(a)
		if words == 0 {
			return old, notAnObject(a)
		}
		from.add(a)
		a, total = a.Plus(words), total+t.wordsFor(words)
	}
	image, err := heap.NewImage(total)
	if err != nil {
		return old, err
	}
	if err = makeRoom(image); err == nil {
		to := objectsOf(image, types)
		to.moveAll(from)
		image.Globals = old.Globals
		err = to.redirect(from, image.Globals)
	}
	if err != nil {
		return old, errors.Join(err, image.Release())
	}
	return image, old.Release()
}

// wordsFor returns the size in this program of an object that has so many words in the file.
func (t *match) wordsFor(stored uint64) uint64 {
	if t.Words == 0 {
		return stored
	}
	return t.Words
}

func makeRoom(image *heap.Image) error {
	zeros := make([]byte, chunk)
	for at, end := uint64(heap.Origin)*object.WordSize, uint64(image.Top)*object.WordSize; at < end; at += chunk {
		if err := image.Pages.WriteAt(zeros[:min(chunk, end-at)], at); err != nil {
			return err
		}
	}
	return nil
}

func (o *objects) bytesAt(a heap.Addr, offset, size uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(o.Header(a)), offset)), size)
}

// moveAll copies the objects, and leaves each one's new address in its old header.
func (o *objects) moveAll(from *objects) {
	for a, dest := heap.Origin, heap.Origin; a < from.top; {
		t, words := from.measure(a)
		if t.Words == 0 || t.Header.IsWeak() {
			copy(o.Words(dest, words), from.Words(a, words))
		} else {
			*o.Header(dest) = *from.Header(a)
			for _, field := range t.moves {
				copy(o.bytesAt(dest, field.to, field.size), from.bytesAt(a, field.from, field.size))
			}
		}
		if t.Length != 0 {
			*o.Length(dest) = t.Length
		}
		*from.Header(a) = object.ForwardingTo(dest)
		a, dest = a.Plus(words), dest.Plus(t.wordsFor(words))
	}
	for _, t := range o.stored {
		if t != nil {
			t.storedWords = t.Words
		}
	}
}

// redirect gives each reference its object's new address.
func (o *objects) redirect(from *objects, globals map[string]heap.Addr) (err error) {
	forward := func(a heap.Addr) heap.Addr {
		if from.has(a) {
			return from.Header(a).Forwardee()
		}
		if a != 0 {
			err = notAnObject(a)
		}
		return 0
	}
	update := func(t *match, in object.Slot) {
		if target := o.Target(t.Header, in); target != 0 {
			o.Store(in, forward(target))
		}
	}
	for name, a := range globals {
		globals[name] = forward(a)
	}
	for a := heap.Origin; a < o.top && err == nil; {
		t, words := o.measure(a)
		if t.Words == 0 {
			for _, in, last := t.Header.ArrayShape(a, uint64(*o.Length(a))); in < last; in += t.Header.Stride() {
				update(t, in)
			}
		} else {
			for _, r := range t.slots {
				update(t, a.Slot()+r.slot)
			}
		}
		a = a.Plus(words)
	}
	return err
}
