package serialgc_test

import (
	"runtime"
	"strconv"
	"sync/atomic"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

var textsByNumber = collections.DefineMap[int64, serialgc.Ref[serialgc.String]]()

// The commons are what all the mutators of a round change.
type commons struct {
	lock   serialgc.Mutex
	texts  serialgc.Persistent[collections.Map[int64, serialgc.Ref[serialgc.String]]]
	mirror map[int64]string

	// The Next of pile and of latest are atomic. Each is a chain whose values count
	// down to 1, and piled is the length of the first whenever no mutator is at work.
	pile, latest serialgc.Persistent[Node]
	piled        atomic.Int64
}

func newCommons(t tester, h *serialgc.Heap) *commons {
	c := &commons{mirror: map[int64]string{}}
	do(t, h, func(m *mutator) {
		c.texts = serialgc.Persist(m, textsByNumber.New(m))
		c.pile = serialgc.Persist(m, node.New(m))
		c.latest = serialgc.Persist(m, node.New(m))
	})
	return c
}

func (c *commons) moveTo(t tester, clone *serialgc.Heap) {
	c.texts, c.pile, c.latest = rootIn(t, clone, c.texts), rootIn(t, clone, c.pile), rootIn(t, clone, c.latest)
}

// check is for when no mutator is at work.
func (c *commons) check(t tester, m *mutator) {
	c.checkTexts(t, m)
	equal(t, "nodes on the pile", countDown(t, m, node.Next.Load(m, c.pile.Get(m))), c.piled.Load())
}

func (c *commons) checkTexts(t tester, m *mutator) {
	equal(t, "shared texts", textsByNumber.Len(m, c.texts.Get(m)), len(c.mirror))
	for key, want := range c.mirror {
		got, ok := textsByNumber.Get(m, c.texts.Get(m), key)
		equal(t, "a shared text is unchanged", ok && serialgc.Strings.Equal(m, got, want), true)
	}
}

// countDown checks a chain and returns its length.
func countDown(t tester, m *mutator, head nodeRef) (length int64) {
	if !head.IsNil() {
		length = node.Value.Get(m, head)
	}
	left := length
	for n := head; !n.IsNil(); n, left = node.Next.Get(m, n), left-1 {
		equal(t, "a shared node's value", node.Value.Get(m, n), left)
	}
	equal(t, "nodes missing from a shared chain", left, 0)
	return length
}

func (w *model) shareUnderLock() {
	c, key, text := w.shared, int64(w.choose("key", 24)), strconv.Itoa(w.random.Int())
	if !either(w, "try the lock") || !c.lock.TryLock() {
		c.lock.Lock(w.m)
	}
	defer c.lock.Unlock()
	w.m.Blocking(runtime.Gosched) // so that others have to wait
	c.checkTexts(w.t, w.m)
	if w.choose("delete", 4) == 3 {
		textsByNumber.Delete(w.m, c.texts.Get(w.m), key)
		delete(c.mirror, key)
		return
	}
	s := serialgc.Strings.New(w.m, text)
	textsByNumber.Put(w.m, c.texts.Get(w.m), key, s)
	c.mirror[key] = text
}

func (w *model) shareAtomically() {
	c, m := w.shared, w.m
	for range 1 + w.choose("pushes", 8) {
		for n, pushed := node.New(m), false; !pushed; {
			top := node.Next.Load(m, c.pile.Get(m))
			node.Value.Set(m, n, 1+countDown(w.t, m, top))
			node.Next.Set(m, n, top)
			pushed = node.Next.CompareAndSwap(m, c.pile.Get(m), top, n)
		}
		c.piled.Add(1)
	}
	countDown(w.t, m, node.Next.Load(m, c.latest.Get(m)))
	if w.choose("take the pile", 4) == 3 {
		taken := node.Next.Load(m, c.pile.Get(m))
		for !node.Next.CompareAndSwap(m, c.pile.Get(m), taken, nodeRef{}) {
			taken = node.Next.Load(m, c.pile.Get(m))
		}
		c.piled.Add(-countDown(w.t, m, taken))
		node.Next.Store(m, c.latest.Get(m), taken)
	}
}
