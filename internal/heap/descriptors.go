package heap

import (
	"sync/atomic"

	"github.com/serialgc/serialgc/internal/machine"
)

// A descriptorWatch asks for collections when half of the file descriptors are open and more
// keep being opened. Cleaners that hold no files therefore cause none.
type descriptorWatch struct {
	// These are the fewest that were open since a young collection was last asked for, and a full one.
	youngFloor, fullFloor int64
	// untilProbe counts cleaners down to the next look at the descriptors.
	untilProbe atomic.Int64
	// queueLimit is 0 unless descriptors are scarce, and then how many cleaners may be due.
	queueLimit atomic.Int64
}

const (
	// These are shares of the free descriptors: how many may be opened before a young collection,
	// and before a full one. The rest are for cleaners that each hold a few, and for the queue.
	youngDescriptorShare, fullDescriptorShare = 16, 4
	// maxProbeInterval makes the system calls of a probe cost next to nothing for each cleaner.
	maxProbeInterval = 256
)

// countCleaner follows each new cleaner, since any of them may stand for an open file.
func (w *processWatcher) countCleaner() {
	if w.descriptors.untilProbe.Add(-1) <= 0 {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.probeDescriptors()
	}
}

// probeDescriptors is called with the watcher's mutex held.
func (w *processWatcher) probeDescriptors() {
	d := &w.descriptors
	open, limit := machine.Descriptors()
	d.youngFloor, d.fullFloor = min(d.youngFloor, open), min(d.fullFloor, open)
	step := max((limit-open)/youngDescriptorShare, 1)
	d.untilProbe.Store(min(step, maxProbeInterval))
	if open == 0 {
		storeIfChanged(&d.queueLimit, 0)
		return
	}
	d.queueLimit.Store(min(step, dueLimit))
	if open-d.youngFloor < step {
		return
	}
	// Young collections have had their chance if the count has passed an earlier one's.
	full := d.youngFloor > 0 && open-max(d.fullFloor, limit/2) >= (limit-max(d.fullFloor, limit/2))/fullDescriptorShare
	if d.youngFloor = open; full {
		d.fullFloor = open
	}
	for h := range w.all {
		switch holds := h.outside.holds.Load(); {
		case full && holds&holdsTenured != 0:
			h.ask(wantsFull)
		case holds&holdsYoung != 0:
			h.ask(wantsYoung)
		}
	}
}
