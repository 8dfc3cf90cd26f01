package heap

import (
	"unsafe"

	"github.com/serialgc/serialgc/internal/object"
)

// A packer copies breadth first, with the parcel as its queue. It writes nothing to
// the heap, where other mutators go on running, and follows the references in its
// own copies, so even a data race leaves the parcel well formed.
//
// A weak object whose key has no copy waits on the key, and is woken if that gets
// one. Each is thus handled at most twice, in whatever order they are met.
type packer struct {
	Parcel
	m        *Mutator
	announce bool
	// The keys of copies and waiting are addresses in the heap. Their values, and
	// woken, are addresses in the parcel.
	copies  copyTable
	waiting map[Addr][]Addr
	woken   []Addr
}

// Pack copies what root reaches. It is not a safepoint. If announce is set, it
// tells the race detector what it reads.
func (m *Mutator) Pack(root Addr, announce bool) Parcel {
	if root == 0 {
		return Parcel{}
	}
	p := packer{m: m, announce: announce, copies: copyTable{pages: map[Addr]*copyPage{}}, waiting: map[Addr][]Addr{}}
	p.words, p.types = make([]object.Header, parcelRoot), map[object.TypeID]*object.Type{}
	p.copyOf(root)
	for next := parcelRoot; next < Addr(len(p.words)); {
		next = next.Plus(p.visit(next))
		for len(p.woken) > 0 {
			last := len(p.woken) - 1
			a := p.woken[last]
			p.woken = p.woken[:last]
			p.scan(a)
		}
	}
	for _, waiters := range p.waiting {
		for _, a := range waiters {
			*p.memory().Weak(a) = object.Weak{}
		}
	}
	return p.Parcel
}

// copyOf returns the copy of an object in the heap, and makes it if there is none.
func (p *packer) copyOf(original Addr) Addr {
	entry := p.copies.entry(original)
	if *entry != 0 {
		return Addr(*entry)
	}
	a := Addr(len(p.words))
	words, _, _ := p.m.Shape(original)
	if p.announce && words > 1 {
		p.m.RaceRead(unsafe.Pointer(p.m.Header(original+1)), uintptr(words-1)*object.WordSize)
	}
	p.words = append(p.words, p.m.Words(original, words)...)
	p.words[a] = p.words[a].Newborn()
	*entry = uint32(a)
	if waiters, ok := p.waiting[original]; ok {
		p.woken = append(p.woken, waiters...)
		delete(p.waiting, original)
	}
	return a
}

// visit deals with a copy whose turn has come, and returns its size.
func (p *packer) visit(a Addr) (words uint64) {
	header, h := p.words[a], p.m.Heap
	switch id := header.Type(); {
	case id.IsLocal():
		p.types[id] = h.Types.Lookup(id)
	case object.Lookup(id).IsHandle:
		p.handles = append(p.handles, attachment[any]{a, h.HandleValue(*p.memory().Length(a))})
	case header.IsWeak() && !header.IsSoft():
		// Those with a nil key wait too, in vain.
		if key := Addr(p.memory().Weak(a).Key); *p.copies.entry(key) == 0 {
			p.waiting[key] = append(p.waiting[key], a)
			return object.WeakWords
		}
	}
	return p.scan(a)
}

// scan points the slots of a copy at copies, and returns its size.
func (p *packer) scan(a Addr) (words uint64) {
	header := p.words[a]
	words, first, last := p.memory().Shape(a)
	for s := first; s < last; s += header.Stride() {
		if target := p.memory().Target(header, s); target != 0 {
			target = p.copyOf(target) // before memory is asked for, since words may move
			p.memory().Store(s, target)
		}
	}
	return words
}

// A copyTable says where each object's copy is. It has pages only where the graph
// lies, so its size owes nothing to the heap's, and neighbours share one look-up.
type copyTable struct {
	pages    map[Addr]*copyPage
	last     *copyPage
	lastPage Addr
}

// copyPageWords is small, since in a scattered graph each object has a page to itself.
const copyPageWords = 32

type copyPage [copyPageWords]uint32

// entry returns the place for the address of a's copy, which is nil until it is set.
func (t *copyTable) entry(a Addr) *uint32 {
	if page := a / copyPageWords; t.last == nil || page != t.lastPage {
		if t.last, t.lastPage = t.pages[page], page; t.last == nil {
			t.last = new(copyPage)
			t.pages[page] = t.last
		}
	}
	return &t.last[a%copyPageWords]
}
