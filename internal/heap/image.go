package heap

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"unsafe"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/mem"
	"github.com/serialgc/serialgc/internal/object"
)

// Origin is the address of an image's first object.
const Origin = origin

// An Image is the base of any number of heaps. Its pages lie as they will in those:
//
//	| unused | objects, from Origin to Top | their starts table |
//
// The objects are a gapless run with no filler. Each has its identity hash already, so that no
// heap need write one.
type Image struct {
	Legacy
	Pages *mem.Image
	Top   Addr
	// InUse has the types that have objects.
	InUse []object.TypeID
	// Cleaned is an object that had a cleaner, or nil.
	Cleaned Addr
	// users counts the heaps that share it, and its owner until Release. It lies apart, so that
	// they do not keep the legacy.
	users *atomic.Int64
}

// MaxImageWords leaves addresses for the starts table, and for a small heap above.
const MaxImageWords = uint64(addressLimit - addressLimit/128)

// NewImage returns an image whose objects and starts table are yet to be written.
func NewImage(words uint64) (_ *Image, err error) {
	if words > MaxImageWords {
		return nil, errors.New("serialgc: a snapshot can hold at most 31.75 GB")
	}
	i := &Image{Top: origin.Plus(words), users: new(atomic.Int64)}
	i.users.Store(1)
	if i.Pages, err = mem.NewImage(uint64(bytesIn(uint64(i.End())))); err != nil {
		return nil, refusal(err)
	}
	return i, nil
}

// StartsAt returns where the starts table begins, and its size in bytes.
func (i *Image) StartsAt() (_ Addr, size uint64) {
	return Addr(alignUp(uint64(i.Top), card.Words)), uint64(i.Top)/card.Words + 1
}

// End returns where a heap's own spaces may begin.
func (i *Image) End() Addr {
	starts, size := i.StartsAt()
	return Addr(alignUp(uint64(starts)+size/object.WordSize+1, grainWords))
}

// Objects returns the objects' bytes.
func (i *Image) Objects() []byte {
	return i.Pages.Bytes(uint64(bytesIn(uint64(origin))), uint64(bytesIn(uint64(i.Top))))
}

// Handle returns an object that is a handle, or nil.
func (i *Image) Handle() Addr {
	for a := range i.handles.all {
		return a.holder
	}
	return 0
}

// Release frees the image. The heaps that share it live on.
func (i *Image) Release() error {
	i.users.Add(-1)
	return i.Pages.Release()
}

// Snapshot stops the world, and returns an image of all that is alive.
func (m *Mutator) Snapshot() (image *Image, err error) {
	h := m.Heap
	m.stopWorld(func() {
		if h.tenured.bottom == origin {
			h.collectFull(gclog.CauseSnapshot, true)
		}
		if h.tenured.bottom == origin && h.used() == h.tenured.used() {
			image, err = h.export()
		} else {
			image, err = h.exportPacked()
		}
	})
	return image, err
}

// exportPacked is for a heap that cannot be packed in place: its base may hold dead objects, or
// the classic policy has left live ones in eden. It packs a copy that nobody else sees.
func (h *Heap) exportPacked() (*Image, error) {
	scratch := h.twin(nil)
	scratch.annexBase()
	scratch.tenured.end = scratch.boundary // so that all is committed, up to the survivors
	if err := scratch.reserve(); err != nil {
		return nil, err
	}
	scratch.considerHugePages()
	scratch.copyArena(&h.arena)
	var legacy Legacy
	h.bequeath(&legacy)
	scratch.inherit(&legacy)
	for a := range h.attached.cleaners.all {
		scratch.attached.cleaners.add(scratch, a.holder, a.item) // nothing runs those that it finds dead
	}
	scoped := new(Stack)
	Inspection{h: h}.Roots(func(kind RootKind, a Addr) {
		if kind == ScopedKind {
			scoped.slots = append(scoped.slots, a)
		}
	})
	scratch.stacks = append(scratch.stacks, scoped)
	scratch.lastFull, scratch.boundary = h.lastFull, scratch.youngEnd()
	scratch.widen(&scratch.tenured, scratch.boundary)
	scratch.markAndCompact(new(gclog.Event), new(compaction), 0)
	scratch.stacks = scratch.stacks[:len(scratch.stacks)-1]
	image, err := scratch.export()
	return image, errors.Join(err, scratch.region.Release())
}

// export copies a heap whose objects all lie in tenured, from origin on, and are all alive.
func (h *Heap) export() (*Image, error) {
	image, err := NewImage(uint64(h.tenured.top - origin))
	if err != nil {
		return nil, err
	}
	image.InUse = h.hashAll()
	h.renumberHandles(h.attached.handles.count())
	h.bequeath(&image.Legacy)
	for a := range h.attached.cleaners.all {
		if !a.item.isSpent() {
			image.Cleaned = a.holder
		}
	}
	starts, size := image.StartsAt()
	objects := unsafe.Slice((*byte)(unsafe.Pointer(h.memory.Header(origin))), h.tenured.used())
	if err := errors.Join(image.Pages.WriteAt(objects, uint64(bytesIn(uint64(origin)))),
		image.Pages.WriteAt(table[byte]{h.starts.Entries}.slice(0, size), uint64(bytesIn(uint64(starts))))); err != nil {
		return nil, errors.Join(refusal(err), image.Release())
	}
	return image, nil
}

// hashAll gives each object in tenured an identity hash if it has none, and returns their types.
func (h *Heap) hashAll() (types []object.TypeID) {
	var inUse [object.TypeIDs]bool
	memory, random := h.memory, rand.NewPCG(rand.Uint64(), rand.Uint64())
	for a := origin; a < h.tenured.top; {
		header := memory.Header(a)
		words := header.SmallWords()
		if words == 0 {
			words, _, _ = memory.Shape(a)
		}
		inUse[header.Type()] = true
		if header.Hash() == 0 {
			*header = header.WithHash(cmp.Or(uint32(random.Uint64()), 1))
		}
		a = a.Plus(words)
	}
	for id, used := range inUse {
		if used {
			types = append(types, object.TypeID(id))
		}
	}
	return types
}
