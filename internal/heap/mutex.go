package heap

import (
	"sync/atomic"
	"time"
	"unsafe"
)

// A Mutex is a lock whose waiters can be cancelled. As with Go's, a goroutine that is running may
// take it before those that are asleep, until one of them has waited for a millisecond.
type Mutex struct {
	// state is 0 if the lock is free, and otherwise names the holder. Its lowest bit says that
	// there may be waiters.
	state atomic.Uintptr
	// starving counts the waiters that have waited long.
	starving atomic.Int32
	queue    atomic.Pointer[mutexQueue]
}

type mutexQueue struct {
	// retry tells a waiter that the lock has been free, and grant gives it the lock.
	retry, grant chan struct{}
	// unlocks counts those that had waiters, and warnedAt is one more than it was at the last warning.
	unlocks, warnedAt atomic.Uint64
}

const (
	contended     = 1
	unknownHolder = 2

	// mutexSpins is about as many looks as fit in the time that falling asleep takes.
	mutexSpins = 300
	starvation = time.Millisecond
	// mutexPatience is longer than other waits have, since a holder may do I/O.
	mutexPatience = 10 * patience

	errNotLocked Misuse = "serialgc: Unlock of a Mutex that is not locked"
)

func (m *Mutator) asHolder() uintptr { return uintptr(unsafe.Pointer(m)) }

// TryLock takes the lock if it is free.
func (x *Mutex) TryLock() bool { return x.state.CompareAndSwap(0, unknownHolder) }

// Lock takes the lock, and lets others collect while it waits. It unwinds if m's context ends first.
func (x *Mutex) Lock(m *Mutator) {
	if !x.state.CompareAndSwap(0, m.asHolder()) {
		x.lockSlow(m)
	}
}

func (x *Mutex) lockSlow(m *Mutator) {
	for range mutexSpins {
		if x.state.Load() == 0 && x.state.CompareAndSwap(0, m.asHolder()) {
			return
		}
	}
	if c := &m.Heap.cleaning; m.cleans {
		c.blockedOn.Store(x)
		defer c.blockedOn.Store(nil)
		c.progress.broadcast()
	}
	var locked bool
	m.Block(func() { locked = x.wait(m) })
	if !locked {
		m.cancel()
	}
}

func (x *Mutex) wait(m *Mutator) (locked bool) {
	if x.queue.Load() == nil {
		x.queue.CompareAndSwap(nil, &mutexQueue{retry: make(chan struct{}, 1), grant: make(chan struct{})})
	}
	queue, holder, start, starving := x.queue.Load(), m.asHolder(), time.Now(), false
	unlocks, alarm := queue.unlocks.Load(), time.NewTicker(mutexPatience)
	defer alarm.Stop()
	defer func() {
		if starving {
			x.starving.Add(-1)
		}
	}()
	for !x.takeOrMark(holder) {
		if !starving && time.Since(start) > starvation {
			starving = true
			x.starving.Add(1)
		}
		select {
		case <-queue.retry:
		case <-queue.grant:
			x.state.Store(holder | contended)
			return true
		case <-alarm.C:
			if queue.unlocks.Load() == unlocks && queue.warnedAt.Swap(unlocks+1) != unlocks+1 {
				m.Heap.warnOfLateUnlock(m)
			}
			unlocks = queue.unlocks.Load()
		case <-doneOf(m.context):
			return false
		}
	}
	return true
}

// takeOrMark takes the lock if it is free. Either way the next Unlock will wake a waiter.
func (x *Mutex) takeOrMark(holder uintptr) (taken bool) {
	for {
		state := x.state.Load()
		if state == 0 && x.state.CompareAndSwap(0, holder|contended) {
			return true
		}
		if state != 0 && x.state.CompareAndSwap(state, state|contended) {
			return false
		}
	}
}

// Unlock gives the lock up.
func (x *Mutex) Unlock() {
	if x.starving.Load() > 0 {
		select {
		case x.queue.Load().grant <- struct{}{}:
			x.queue.Load().unlocks.Add(1)
			return
		default:
		}
	}
	switch state := x.state.Swap(0); {
	case state == 0:
		panic(errNotLocked)
	case state&contended != 0:
		x.queue.Load().unlocks.Add(1)
		select {
		case x.queue.Load().retry <- struct{}{}:
		default:
		}
	}
}

// isHeldBy says whether m, or a mutator outside it, took the lock. X may be nil.
func (x *Mutex) isHeldBy(m *Mutator) bool {
	for ; x != nil && m != nil; m = m.outer {
		if x.state.Load()&^contended == m.asHolder() {
			return true
		}
	}
	return false
}
