package snapfile

import (
	"cmp"
	"runtime"
	"sync"
	"unsafe"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/mem"
	"github.com/serialgc/serialgc/internal/object"
)

// objects is the contents of an image, and a bit for each address at which one is known to start.
type objects struct {
	object.Memory
	*matches
	top    heap.Addr
	starts []uint64
}

func objectsOf(image *heap.Image, types *matches) *objects {
	return &objects{object.Memory{Base: image.Pages.At(0)}, types, image.Top, make([]uint64, image.Top/64+1)}
}

func (o *objects) add(a heap.Addr)      { o.starts[a/64] |= 1 << (a % 64) }
func (o *objects) has(a heap.Addr) bool { return a < o.top && o.starts[a/64]>>(a%64)&1 != 0 }

// measure returns the type of the object at a, whose header is still the file's, and its size
// there. The size is 0 if it is not an object that fits.
func (o *objects) measure(a heap.Addr) (t *match, words uint64) {
	if t = o.stored[o.Header(a).Type()]; t == nil {
		return nil, 0
	}
	if words = t.storedWords; words == 0 && a+1 < o.top && *o.Length(a) <= object.MaxLength {
		words = t.Header.ArrayWords(uint64(*o.Length(a)))
	}
	if a.Plus(words) > o.top {
		return nil, 0
	}
	return t, words
}

func notAnObject(a heap.Addr) error { return damaged("there is no object at word %d", a) }

// leastShare is the fewest words that are worth a goroutine.
const leastShare = 1 << 18

// checkAll checks the references on all processors, since it waits on memory.
func (o *objects) checkAll() error {
	failures := make([]error, min(runtime.GOMAXPROCS(0), int(o.top/leastShare)+1))
	share := o.top/heap.Addr(len(failures)) + 1
	var all sync.WaitGroup
	for i := range failures {
		all.Go(func() {
			failures[i] = (&checker{objects: o}).check(heap.Addr(i)*share, min(heap.Addr(i+1)*share, o.top))
		})
	}
	all.Wait()
	return cmp.Or(failures...)
}

// near is the distance, in words, within which a target is taken to be in the cache.
const near = 512

// A checker gathers far references, so that the cache misses on their targets overlap.
type checker struct {
	*objects
	count   int
	targets [256]uint32
	rules   [256]*rule
	wrong   bool
}

// check looks at the objects that start from a to end.
func (c *checker) check(a, end heap.Addr) error {
	for a < end && !c.has(a) {
		a++
	}
	isPlain := map[*match]bool{}
	for a < end && !c.wrong {
		t := c.own[c.Header(a).Type()]
		words := t.Words
		if words != 0 {
			for i := range t.slots {
				c.gather(a.Slot()+t.slots[i].slot, &t.slots[i])
			}
		} else {
			var in, last object.Slot
			for words, in, last = t.Header.ArrayShape(a, uint64(*c.Length(a))); in < last; in += t.Header.Stride() {
				c.gather(in, &t.slots[0])
			}
		}
		if t.mayBeVector && !isPlain[t] && !c.isSoundVector(a) {
			if object.SettleVector(t.Key, false) {
				return damaged("a %s is longer than its array", t.Name)
			}
			isPlain[t] = true
		}
		a = a.Plus(words)
	}
	if c.settle(); c.wrong {
		return damaged("a reference leads to no object of the type that its field holds")
	}
	return nil
}

func (c *checker) gather(in object.Slot, r *rule) {
	target := c.Load(in)
	if r.isWide && c.Load(in+1) != 0 {
		c.wrong = c.wrong || !r.isValue
		return
	}
	if target < heap.Origin || target >= c.top {
		c.wrong = c.wrong || target != 0
		return
	}
	if target-in.Addr()+near < 2*near {
		c.wrong = c.wrong || !c.allows(r, target)
		return
	}
	c.targets[c.count], c.rules[c.count] = uint32(target), r
	if c.count++; c.count == len(c.targets) {
		c.settle()
	}
}

func (c *checker) settle() {
	targets := c.targets[:c.count]
	c.count = 0
	var bitmapWords [len(c.targets)]uint32
	for i, target := range targets {
		bitmapWords[i] = target / 64
	}
	mem.Prefetch(unsafe.Pointer(&c.starts[0]), bitmapWords[:len(targets)], 0)
	mem.Prefetch(c.Base, targets, 0)
	for i, target := range targets {
		c.wrong = c.wrong || !c.allows(c.rules[i], heap.Addr(target))
	}
}

// allows takes a target that lies within the image.
func (c *checker) allows(r *rule, target heap.Addr) bool {
	return c.has(target) && c.Header(target).Type()-r.least <= r.most-r.least
}

// isSoundVector leaves the array's type to its rule.
func (c *checker) isSoundVector(a heap.Addr) bool {
	array, count := c.Load(a.Slot()+2), c.Load(a.Slot()+3)
	return count == 0 || c.has(array) && array+1 < c.top && count <= heap.Addr(*c.Length(array))
}
