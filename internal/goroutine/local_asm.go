//go:build (amd64 || arm64) && !purego

package goroutine

import (
	"sync"
	"sync/atomic"
)

// descriptor returns the address of the runtime's record of the calling goroutine. The
// runtime never moves or frees a record, and gives it to a new goroutine once its own has ended.
func descriptor() uint64

// A Local holds a variable for each goroutine. Its zero value is ready for use.
//
// It is a hash table, probed linearly and at most half full, that is read without a lock. Cells
// are never removed: there are no more of them than the runtime keeps records.
type Local[T any] struct {
	table atomic.Pointer[table[T]]
	mu    sync.Mutex
	cells int
}

type table[T any] []atomic.Pointer[Cell[T]]

const firstSlots = 64

// Cell returns the calling goroutine's variable.
func (l *Local[T]) Cell() *Cell[T] {
	owner := descriptor()
	if t := l.table.Load(); t != nil {
		for i := home(owner); ; i++ {
			c := (*t)[i&uint64(len(*t)-1)].Load()
			if c == nil {
				break
			}
			if c.owner == owner {
				return c
			}
		}
	}
	return l.add(owner)
}

// IsOwn is a faster way to learn that c, which may be nil, is what Cell would return.
func (c *Cell[T]) IsOwn() bool { return c != nil && c.owner == descriptor() }

// home is Fibonacci hashing, since the records lie at even distances.
func home(owner uint64) uint64 { return owner * 0x9e3779b97f4a7c15 >> 32 }

func (l *Local[T]) add(owner uint64) *Cell[T] {
	l.mu.Lock()
	defer l.mu.Unlock()
	var t table[T]
	if current := l.table.Load(); current != nil {
		t = *current
	}
	if l.cells++; 2*l.cells > len(t) {
		old := t
		t = make(table[T], max(2*len(old), firstSlots))
		for i := range old {
			if c := old[i].Load(); c != nil {
				t.insert(c)
			}
		}
		l.table.Store(new(t))
	}
	c := &Cell[T]{owner: owner, local: l}
	t.insert(c)
	return c
}

func (t table[T]) insert(c *Cell[T]) {
	i, mask := home(c.owner), uint64(len(t)-1)
	for t[i&mask].Load() != nil {
		i++
	}
	t[i&mask].Store(c)
}

func (*Local[T]) changed(*Cell[T], bool) {}
