package heap

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"
)

// A Cleaner is a function to call once, after an object has died.
type Cleaner struct {
	run atomic.Pointer[func(*Mutator) error]
	// unspent is the heap's count. It lies apart, so that a cleaner does not keep its heap.
	unspent *atomic.Int64
}

// Stop says whether this call kept the cleaner from running.
func (c *Cleaner) Stop() bool { return c.take() != nil }

func (c *Cleaner) take() *func(*Mutator) error {
	run := c.run.Swap(nil)
	if run != nil {
		c.unspent.Add(-1)
	}
	return run
}

func (c *Cleaner) isSpent() bool { return c.run.Load() == nil }

// cleaning is the state of a heap's cleaners. One goroutine runs them in order, and exists only
// while some are due.
type cleaning struct {
	due     []*Cleaner
	started bool
	// final means that Close has made all cleaners due, and takes no more.
	final bool
	// unspent counts those that have neither begun nor been stopped. It is nil before the first.
	unspent *atomic.Int64

	// queued counts all that have ever become due, and finished those of them that are done with.
	queued, finished atomic.Int64
	// progress is broadcast when finished reaches awaited, or blockedOn is set.
	progress signal
	awaited  atomic.Int64
	// by is the mutator of the cleaner that is running, and blockedOn the Mutex that it waits for.
	by        atomic.Pointer[Mutator]
	blockedOn atomic.Pointer[Mutex]
}

const (
	// dueLimit is the length of the queue from which those who add cleaners wait.
	dueLimit = 1 << 14
	// stoppedSlack is how many more stopped cleaners than others may stay attached.
	stoppedSlack = 1 << 10
)

func (c *cleaning) count() int64 {
	if c.unspent == nil {
		return 0
	}
	return c.unspent.Load()
}

// undue counts the cleaners whose objects have not been found dead.
func (c *cleaning) undue() int64 { return max(c.count()-int64(len(c.due)), 0) }

func (c *cleaning) enqueue(cleaner *Cleaner) {
	if !cleaner.isSpent() {
		c.due = append(c.due, cleaner)
		c.queued.Add(1)
	}
}

// AddCleaner has run called after the object at holder has died, or when the heap is closed.
// It is not a safepoint. Run must not panic.
func (m *Mutator) AddCleaner(holder Addr, run func(*Mutator) error) *Cleaner {
	c := m.Heap.attachCleaner(holder, run)
	m.buffer.addedCleaner = true
	watcher.countCleaner()
	m.hasten()
	return c
}

func (h *Heap) attachCleaner(holder Addr, run func(*Mutator) error) *Cleaner {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.cleaning.unspent == nil {
		h.cleaning.unspent = new(atomic.Int64)
	}
	c := &Cleaner{unspent: h.cleaning.unspent}
	if h.cleaning.final {
		return c
	}
	c.run.Store(&run)
	if all := &h.attached.cleaners; int64(all.count()) > 2*c.unspent.Add(1)+stoppedSlack {
		all.deleteFunc((*Cleaner).isSpent)
	}
	h.attached.cleaners.add(h, holder, c)
	h.noteAttachment(holder)
	return c
}

// startCleaning starts the goroutine if there is work for it. The caller holds the mutex.
func (h *Heap) startCleaning() {
	if c := &h.cleaning; len(c.due) > 0 && !c.started {
		c.started = true
		go h.clean()
	}
}

func (h *Heap) clean() {
	// This also runs if a cleaner ends the goroutine, and then starts another.
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.cleaning.started = false
		h.startCleaning()
	}()
	for c := h.nextCleaner(); c != nil; c = h.nextCleaner() {
		h.runCleaner(c)
	}
}

func (h *Heap) nextCleaner() (c *Cleaner) {
	h.mu.Lock()
	defer h.mu.Unlock()
	due := h.cleaning.due
	if len(due) == 0 {
		h.cleaning.due = nil
		return nil
	}
	c, due[0], h.cleaning.due = due[0], nil, due[1:]
	return c
}

func (h *Heap) runCleaner(cleaner *Cleaner) {
	c := &h.cleaning
	defer func() {
		if finished, awaited := c.finished.Add(1), c.awaited.Load(); awaited != 0 && finished >= awaited {
			c.awaited.Store(0)
			c.progress.broadcast()
		}
	}()
	if run := cleaner.take(); run != nil {
		h.asCleaner(*run)
	}
}

func (h *Heap) asCleaner(run func(*Mutator) error) {
	m, _ := h.enter(context.Background(), 0) // nothing turns it away
	m.cleans = true
	h.cleaning.by.Store(m)
	defer func() {
		// Close does not wait for this mutator, which after Leave may be another goroutine's.
		h.cleaning.by.Store(nil)
		m.cleans = false
		m.Leave()
	}()
	if err := run(m); err != nil {
		m.Block(func() { h.listener.Failed(err) })
	}
}

// await waits until the first n cleaners to have become due have finished, or until moot.
// It is overdue once the same cleaner has run for a whole term of patience.
func (c *cleaning) await(ctx context.Context, n int64, moot func() bool) outcome {
	ready := func() bool {
		// The nearest goal wins. Reaching it wakes every waiter, and the others ask again.
		for awaited := c.awaited.Load(); (awaited == 0 || awaited > n) && !c.awaited.CompareAndSwap(awaited, n); {
			awaited = c.awaited.Load()
		}
		return c.finished.Load() >= n || moot()
	}
	for before := c.finished.Load(); before < n; before = c.finished.Load() {
		result := c.progress.await(ctx, time.After(patience), ready)
		if result != overdue || c.finished.Load() == before {
			return result
		}
	}
	return satisfied
}

func never() bool { return false }

// awaitCleaners waits for those that are due, however long they take, and warns once of one that is stuck.
func (h *Heap) awaitCleaners(ctx context.Context) outcome {
	due := h.cleaning.queued.Load()
	for warned := false; ; warned = true {
		if result := h.cleaning.await(ctx, due, never); result != overdue {
			return result
		}
		if !warned {
			h.warnOfLateCleaner()
		}
	}
}

func (m *Mutator) isInCleaner() bool {
	return m.find(m.Heap, func(m *Mutator) bool { return m.cleans }) != nil
}

// AwaitCleaners blocks until the cleaners that are due have run, unless m is theirs.
func (m *Mutator) AwaitCleaners() {
	result := satisfied
	m.Block(func() {
		if !m.isInCleaner() {
			result = m.Heap.awaitCleaners(m.context)
		}
	})
	if result == cancelled {
		m.cancel()
	}
}

// giveWayToCleaners waits, in the middle of an allocation, until at most the given number of those
// now due are left. The program has not asked to wait, and may hold what a cleaner needs. So
// it gives up if the cleaner waits for its Mutex or is stuck, and returns false.
func (m *Mutator) giveWayToCleaners(left int64) bool {
	h, c := m.Heap, &m.Heap.cleaning
	n := c.queued.Load() - left
	needsOurMutex := func() bool { return c.blockedOn.Load().isHeldBy(m) }
	if c.finished.Load() < n && !m.isInCleaner() && !needsOurMutex() {
		m.Block(func() {
			if c.await(m.context, n, needsOurMutex) == overdue {
				h.warnOfLateCleaner()
			}
		})
		m.checkContext()
	}
	return c.finished.Load() >= n
}

// throttle bounds the queue, by making a mutator that has added cleaners wait for it. Behind a
// cleaner that is stuck, the mutator waits again after each collection that lengthens the queue.
func (m *Mutator) throttle() {
	c, limit := &m.Heap.cleaning, cmp.Or(watcher.descriptors.queueLimit.Load(), dueLimit)
	m.buffer.addedCleaner = false
	if queued := c.queued.Load(); queued-c.finished.Load() > limit && queued != m.buffer.gaveUpAt && !m.giveWayToCleaners(limit/2) {
		m.buffer.gaveUpAt = queued
	}
}

// cleanEverything runs the cleaners that are due, and then all others. No mutator is in use but
// theirs. The caller holds the mutex, which is let go meanwhile.
func (h *Heap) cleanEverything() {
	c := &h.cleaning
	for {
		if c.finished.Load() < c.queued.Load() {
			h.mu.Unlock()
			h.awaitCleaners(context.Background())
			h.mu.Lock()
			continue
		}
		if c.final {
			return
		}
		c.final = true
		for a := range h.attached.cleaners.all {
			c.enqueue(a.item)
		}
		h.attached.cleaners = attachments[*Cleaner]{}
		h.startCleaning()
	}
}
