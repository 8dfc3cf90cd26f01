//go:build (!amd64 && !arm64) || purego

package goroutine

import (
	"bytes"
	"runtime"
	"strconv"
	"sync"
)

// number reads the calling goroutine's number from a stack trace, which begins "goroutine 17 [".
// That takes microseconds.
func number() uint64 {
	var trace [40]byte
	n, err := strconv.ParseUint(string(bytes.Fields(trace[:runtime.Stack(trace[:], false)])[1]), 10, 64)
	if err != nil {
		panic(err)
	}
	return n
}

// A Local holds a variable for each goroutine. Its zero value is ready for use.
//
// A goroutine's number is never used again, so only the cells that are not nil are kept.
type Local[T any] struct{ cells sync.Map }

// Cell returns the calling goroutine's variable.
func (l *Local[T]) Cell() *Cell[T] {
	owner := number()
	if c, found := l.cells.Load(owner); found {
		return c.(*Cell[T])
	}
	return &Cell[T]{owner: owner, local: l}
}

func (l *Local[T]) changed(c *Cell[T], isNil bool) {
	if isNil {
		l.cells.Delete(c.owner)
	} else {
		l.cells.Store(c.owner, c)
	}
}

// IsOwn is a faster way to learn that c is what Cell would return. Here there is none.
func (*Cell[T]) IsOwn() bool { return false }
