package heap

import (
	"errors"
	"fmt"
	"slices"

	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/object"
)

// ErrCorrupt matches the errors of Verify.
var ErrCorrupt = errors.New("serialgc: the heap is corrupt")

// Verify stops the world and checks every invariant of the package.
func (m *Mutator) Verify() (err error) {
	m.stopWorld(func() { err = m.Heap.verify() })
	return err
}

// A verifier shares no state with the collections, and trusts no word of the
// heap before it has checked it.
type verifier struct {
	*Heap
	// objects holds the addresses at which one starts.
	objects *addrSet
}

func (h *Heap) verify() error {
	v := verifier{Heap: h}
	for _, check := range []func() error{v.checkSpaces, v.findObjects, v.checkRoots, v.checkAttachments, v.checkSlots, v.checkMarks} {
		if err := check(); err != nil {
			return fmt.Errorf("%w: %w", ErrCorrupt, err)
		}
	}
	return nil
}

func (v *verifier) checkSpaces() error {
	low, high := v.from, v.to
	if low.bottom > high.bottom {
		low, high = high, low
	}
	last := origin
	for _, s := range []space{v.base, v.tenured, {v.boundary, v.boundary, v.boundary}, v.eden, low, high} {
		if s.bottom < last || s.top < s.bottom || s.end < s.top || s.end > v.limit {
			return fmt.Errorf("the space %+v is out of order", s)
		}
		last = s.end
	}
	return nil
}

func (v *verifier) findObjects() error {
	v.objects = newAddrSet(&v.arena)
	for _, s := range v.allSpaces() {
		for a := s.bottom; a < s.top; {
			words, err := v.checkObject(a, s)
			if err != nil {
				return fmt.Errorf("the object at %#x, with header %#x, %w", a, *v.memory.Header(a), err)
			}
			if !v.memory.Header(a).IsFiller() {
				v.objects.add(a)
			}
			a = a.Plus(words)
		}
	}
	return nil
}

func (v *verifier) checkObject(a Addr, in *space) (words uint64, err error) {
	header := *v.memory.Header(a)
	want := object.Filler(0)
	if t := v.Types.Lookup(header.Type()); t != nil {
		want = t.Header
	}
	switch {
	case header.Visited():
		return 0, errors.New("is still forwarded")
	case header.Pristine() != want:
		return 0, errors.New("does not match any type")
	case in == &v.eden && header.Age() != 0:
		return 0, errors.New("has an age in eden")
	case header.SmallWords() == 0 && header.IsArray() && a+1 == in.top:
		return 0, errors.New("has no length")
	}
	if words, _, _ = v.memory.Shape(a); words == 0 || a.Plus(words) > in.top {
		return 0, fmt.Errorf("has a size of %d words, which does not fit its space", words)
	}
	if weak := v.memory.Weak(a); header.IsWeak() && (weak.Next != 0 || weak.Link != 0) {
		return 0, errors.New("is still on a list of weak objects")
	}
	starts := v.starts
	if in == &v.base {
		starts = v.baseStarts
	}
	if !v.isYoung(a) {
		for next := a - a%card.Words + card.Words; next <= a.Plus(words); next += card.Words {
			if !starts.Leads(next, a) {
				return 0, fmt.Errorf("is not where the starts table leads from %#x", next)
			}
		}
	}
	return words, nil
}

func (v *verifier) checkRoots() (err error) {
	v.visitRoots(func(a Addr) Addr {
		if !v.objects.has(a) {
			err = fmt.Errorf("a root holds %#x, where no object starts", a)
		}
		return a
	})
	return err
}

func (v *verifier) checkAttachments() error {
	a := &v.attached
	return errors.Join(a.handles.check(v), a.cleaners.check(v), a.charges.check(v), a.samples.check(v), v.checkHandles())
}

func (l *attachments[T]) check(v *verifier) error {
	for i, a := range slices.Concat(l.young, l.tenured) {
		if !v.objects.has(a.holder) || v.isYoung(a.holder) != (i < len(l.young)) {
			return fmt.Errorf("something is attached to %#x, where no object of its generation starts", a.holder)
		}
	}
	return nil
}

func (v *verifier) checkHandles() error {
	for a := range v.attached.handles.all {
		if v.objects.has(a.holder) && *v.memory.Length(a.holder) != a.item {
			return fmt.Errorf("the handle at %#x does not lead to its value", a.holder)
		}
	}
	return nil
}

func (v *verifier) checkSlots() error {
	for _, s := range v.allSpaces() {
		for a := s.bottom; a < s.top; {
			words, first, last := v.memory.Shape(a)
			header := *v.memory.Header(a)
			for in := first; in < last; in += header.Stride() {
				problem := ""
				switch target := v.memory.Target(header, in); {
				case target == 0:
				case !v.objects.has(target):
					problem = fmt.Sprintf("holds %#x, where no object starts", target)
				case !v.isYoung(a) && v.isYoung(target) && !v.cards.IsDirty(in.Addr()):
					problem = "points into the young generation from a clean card"
				case s == &v.base && !s.contains(target) && !v.cards.IsDirty(in.Addr()) && !v.isNotedAsChanged(in.Addr()):
					problem = "points out of the base from a card that has not changed"
				}
				if problem != "" {
					return fmt.Errorf("reference %d of the %s at %#x %s", in-first, v.Types.Lookup(header.Type()).Name, a, problem)
				}
			}
			a = a.Plus(words)
		}
	}
	return nil
}

func (v *verifier) checkMarks() error {
	for _, s := range v.spaces() {
		if a := v.marks.nextSet(s.bottom, s.top); a < s.top {
			return fmt.Errorf("the word at %#x is still marked", a)
		}
	}
	return nil
}
