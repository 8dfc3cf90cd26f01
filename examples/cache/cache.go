package main

import (
	"context"
	"errors"
	"hash/maphash"
	"slices"
	"sync/atomic"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
	"github.com/serialgc/serialgc/gclog"
)

const shardCount = 16

var errMissing = errors.New("no document has this key; it may have been evicted")

// An Entry is a document, with the tick of the cache's clock when it was last used.
type Entry struct {
	serialgc.Type[Entry]
	Document serialgc.ValueField[Entry]
	LastUse  serialgc.Field[Entry, int64]
}

type (
	heapKey = serialgc.Ref[serialgc.String]
	table   = collections.Map[heapKey, serialgc.Ref[Entry]]
)

var (
	entry  = serialgc.Define[Entry]()
	tables = collections.DefineMap[heapKey, serialgc.Ref[Entry]]()
)

// A cache may be used by any number of goroutines. Each call is one Do, with no
// I/O in it, and documents are built and read outside the locks.
type cache struct {
	heap   *serialgc.Heap
	seed   maphash.Seed
	shards [shardCount]shard

	clock, evictions atomic.Int64
	crowded          atomic.Bool // a full collection left little room
}

type shard struct {
	// A sync.Mutex would hang: a goroutine waiting for it cannot stop for the
	// collection that its holder needs.
	mu    serialgc.Mutex
	table serialgc.Persistent[table]
}

func newCache(heap *serialgc.Heap) (*cache, error) {
	c := &cache{heap: heap, seed: maphash.MakeSeed()}
	// The less room the live data leaves, the more often a full collection has to move it all.
	// That is slow long before memory runs out.
	comfortable := heap.Stats().MaxHeap * 6 / 10
	heap.Subscribe(func(e gclog.Event) {
		if e.Kind == gclog.Full {
			c.crowded.Store(e.After.Used() > comfortable)
		}
	})
	return c, heap.Do(func(m *serialgc.Mutator) error {
		for i := range c.shards {
			c.shards[i].table = serialgc.Persist(m, tables.New(m))
		}
		return nil
	})
}

func (c *cache) shardOf(key string) *shard { return &c.shards[maphash.String(c.seed, key)%shardCount] }

// locked calls f with the shard's table. It may collect.
func (s *shard) locked(m *serialgc.Mutator, f func(serialgc.Root[table])) {
	s.mu.Lock(m)
	defer s.mu.Unlock() // running out of memory and cancellation both unwind
	t := serialgc.Keep(m, s.table.Get(m))
	f(t)
	t.Pop(m)
}

func (c *cache) put(ctx context.Context, key string, doc document) error {
	return c.do(ctx, func(m *serialgc.Mutator) error {
		e := serialgc.Keep(m, entry.New(m))
		entry.Document.SetIn(m, e, copyIn(m, doc))
		entry.LastUse.SetIn(m, e, c.clock.Add(1))
		c.shardOf(key).locked(m, func(t serialgc.Root[table]) {
			tables.PutIn(m, t, serialgc.Strings.New(m, key), e.Get(m))
		})
		return nil
	})
}

func (c *cache) get(ctx context.Context, key string) (doc document, err error) {
	err = c.do(ctx, func(m *serialgc.Mutator) error {
		var e serialgc.Ref[Entry] // good after locked, since unlocking never collects
		c.shardOf(key).locked(m, func(t serialgc.Root[table]) {
			if e, _ = tables.GetIn(m, t, serialgc.Strings.New(m, key)); !e.IsNil() {
				entry.LastUse.Set(m, e, c.clock.Add(1))
			}
		})
		if e.IsNil() {
			return errMissing
		}
		doc = copyOut(m, entry.Document.Get(m, e))
		return nil
	})
	return doc, err
}

func (c *cache) delete(ctx context.Context, key string) error {
	return c.do(ctx, func(m *serialgc.Mutator) (err error) {
		c.shardOf(key).locked(m, func(t serialgc.Root[table]) {
			if !tables.DeleteIn(m, t, serialgc.Strings.New(m, key)) {
				err = errMissing
			}
		})
		return err
	})
}

func (c *cache) count(ctx context.Context) (n int, err error) {
	err = c.heap.DoContext(ctx, func(m *serialgc.Mutator) error {
		for i := range c.shards {
			c.shards[i].locked(m, func(t serialgc.Root[table]) { n += tables.Len(m, t.Get(m)) })
		}
		return nil
	})
	return n, err
}

// do runs f, evicting and starting it again for as long as it runs out of memory.
func (c *cache) do(ctx context.Context, f func(*serialgc.Mutator) error) error {
	return c.heap.DoContext(ctx, func(m *serialgc.Mutator) error {
		if c.crowded.CompareAndSwap(true, false) {
			c.evict(m)
		}
		// An empty cache gets one more try, as another goroutine may have just emptied it.
		for empty := false; ; empty = !c.evict(m) {
			if err := m.Try(func() error { return f(m) }); empty || !errors.Is(err, serialgc.ErrOutOfMemory) {
				return err
			}
			c.crowded.Store(false)
		}
	})
}

// evict drops the quarter of the entries that were used longest ago, and is false
// if there were none. It allocates nothing in the heap, so it works in a full one.
func (c *cache) evict(m *serialgc.Mutator) bool {
	var ticks []int64
	c.eachEntry(m, func(_ serialgc.Root[table], _ heapKey, lastUse int64) { ticks = append(ticks, lastUse) })
	if len(ticks) == 0 {
		return false
	}
	m.Blocking(func() { slices.Sort(ticks) }) // a long call that cannot poll
	c.eachEntry(m, func(t serialgc.Root[table], key heapKey, lastUse int64) {
		if lastUse <= ticks[len(ticks)/4] {
			tables.DeleteIn(m, t, key)
			c.evictions.Add(1)
		}
	})
	return true
}

func (c *cache) eachEntry(m *serialgc.Mutator, f func(t serialgc.Root[table], key heapKey, lastUse int64)) {
	for i := range c.shards {
		c.shards[i].locked(m, func(t serialgc.Root[table]) {
			for key, e := range tables.All(m, t) {
				f(t, key, entry.LastUse.Get(m, e))
				m.Safepoint()
			}
		})
	}
}
