// Package goroutine gives each goroutine a variable of its own, which Go does not.
package goroutine

// A Cell is one goroutine's variable, and only that goroutine may use it. It must be nil
// again before the goroutine ends.
//
// A later goroutine may be given the same cell. The runtime orders the two in a way that
// the race detector does not see, so cells are hidden from it.
type Cell[T any] struct {
	owner uint64
	value *T
	local *Local[T]
	// Goroutines run on different processors, and must not share a cache line.
	_ [40]byte
}

// Get returns the variable.
//
//go:norace
func (c *Cell[T]) Get() *T { return c.value }

// Set changes the variable.
//
//go:norace
func (c *Cell[T]) Set(value *T) {
	c.value = value
	c.local.changed(c, value == nil)
}
