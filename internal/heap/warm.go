package heap

import (
	"sync"
	"sync/atomic"
)

// The first touch of a page costs more than copying a page of objects, and in a
// virtual machine far more. So while eden fills, a goroutine has the OS back the
// pages that the program and the next collection are about to use. It changes no
// byte, and it stays within the committed part of each generation.

// warmStep is one huge page. It bounds how long the OS is busy for one call.
const warmStep = 2 << 20 / 8

type warmer struct {
	// The sizing notes here how far each generation is backed, or about to be.
	young, tenured Addr
	busy, cancel   atomic.Bool
	done           sync.WaitGroup
}

// warmAhead starts backing whatever has come due. The caller holds the mutex.
func (h *Heap) warmAhead() {
	w := &h.warmer
	if !h.hugePages || w.busy.Load() {
		return
	}
	ranges := h.sizing.toWarm()
	if ranges == [len(ranges)]space{} {
		return
	}
	h.warm(ranges)
}

func (h *Heap) warm(ranges [3]space) {
	w := &h.warmer
	w.busy.Store(true)
	w.done.Go(func() {
		defer w.busy.Store(false)
		for _, s := range ranges {
			for a := s.top; a < s.end && !w.cancel.Load(); a += warmStep {
				h.populate(a, min(a+warmStep, s.end))
			}
		}
	})
}

// stop waits for the goroutine, so that memory can be given back.
func (w *warmer) stop() {
	w.cancel.Store(true)
	w.done.Wait()
	w.cancel.Store(false)
	w.young, w.tenured = 0, 0
}
