package serialgc

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"unsafe"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/machine"
	"github.com/serialgc/serialgc/internal/policy"
)

// A Heap holds objects outside Go's heap. Its methods may be called from any
// goroutine.
//
// Close it when it is done with. One that is dropped instead is released only when
// Go's collector, which does not know its size, gets to it, and runs no cleaners.
type Heap struct {
	core     *heap.Heap
	audience *audience
}

// New reserves a heap's address space and opens its logs.
func New(c Config) (*Heap, error) { return newAbove(0, nil, c) }

// newAbove makes a heap whose spaces begin above some unused bytes, or above an image.
func newAbove(base int64, image *heap.Image, c Config) (*Heap, error) {
	// A default limit takes a quarter of the free address space, and leaves the rest to Go,
	// to clones and to other heaps.
	if free, limited := machine.FreeAddressSpace(); limited && c.MaxHeapSize == 0 {
		c.ErgoHeapSizeLimit = min(cmp.Or(c.ErgoHeapSizeLimit, policy.HeapLimit), max(free/4, policy.SmallestHeap))
	}
	r, err := c.resolve()
	if err != nil {
		return nil, err
	}
	stdout := io.Writer(os.Stdout)
	if c.LogWriter != nil {
		stdout = c.LogWriter
	}
	// The memory comes first, so that a heap that is refused touches no log file.
	a := &audience{log: new(gclog.Writer), logger: c.Logger}
	core, err := heap.New(heap.Options{Flags: r.Flags, Geometry: r.Geometry, Base: base, Image: image, Listener: a, Dump: dumpOnOutOfMemory})
	if err != nil {
		return nil, err
	}
	log, err := gclog.Open(r.Log, stdout, os.Stderr)
	if err != nil {
		return nil, errors.Join(err, core.Discard(a.close))
	}
	a.log = log
	core.Announce(log.WantsCPU())
	for _, warning := range slices.Concat(r.Warnings, log.Warnings()) {
		core.Warn(warning)
	}
	return a.attend(core), nil
}

// attend returns the public side of the heap that reports to a.
func (a *audience) attend(core *heap.Heap) *Heap {
	a.heap = &Heap{core, a}
	return a.heap
}

// Heap returns the heap that m works on.
func (m *Mutator) Heap() *Heap {
	m.checkEnabled()
	return m.core.Heap.Listener().(*audience).heap
}

// Do calls f with a mutator, and returns f's error, or one matching
// [ErrOutOfMemory] or [ErrClosed]. The mutator, its Refs and its scoped roots end
// with the call; [Persist] keeps an object for the next.
//
// Several goroutines may be inside Do at once, each with its own mutator. A Do inside another,
// of this heap or any other, runs as if the outer mutator had called [Mutator.Blocking].
// It may collect.
func (h *Heap) Do(f func(*Mutator) error) error {
	core, err := h.core.Enter()
	if err != nil {
		return err
	}
	return mutatorOf(core).run(f)
}

func mutatorOf(core *heap.Mutator) *Mutator { return (*Mutator)(unsafe.Pointer(core)) }

// DoContext is Do for work that ctx may cancel. Once ctx is done, the mutator's next
// safepoint unwinds f, past any [Mutator.Try], and DoContext returns ctx.Err().
// Safepoints are [Mutator.Safepoint], the start of [Mutator.Blocking], collections,
// and every 8 KB of allocation. Every wait ends with ctx too: for entry, for other
// mutators to stop, for a [Mutex], and for cleaners. It may collect.
func (h *Heap) DoContext(ctx context.Context, f func(*Mutator) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	core, err := h.core.EnterContext(ctx)
	if err != nil {
		return err
	}
	return mutatorOf(core).run(f)
}

// Verify checks the whole heap, as [Mutator.Verify] does. It may collect.
func (h *Heap) Verify() error { return h.Do((*Mutator).Verify) }

// Close makes new calls of Do return [ErrClosed], waits for those running, runs
// the cleaners that are left, logs the heap's summary and releases its memory. It
// reports the first error in writing a log, and the first failure of a subscriber
// or cleaner. Closing again does nothing.
//
// Inside one of this heap's own calls of Do, or a cleaner, Close would wait for itself.
// There it does nothing, and returns an error matching [ErrMisuse]. Inside another heap's
// Do, Close waits as [Mutator.Blocking] does. It may collect.
func (h *Heap) Close() error { return h.core.Close(h.audience.close) }
