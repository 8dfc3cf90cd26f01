// Package heap is the collector: the spaces, allocation, the two collections,
// safepoints and the verifier.
//
// Invariants, whenever no collection is under way:
//
//   - Each space is a gapless run of objects from its bottom to its top, but for
//     the unused parts of the mutators' buffers.
//   - Every root, and every slot of every such object, is nil or the address of
//     one of them.
//   - A tenured slot that holds a young reference is on a dirty card, and the
//     starts table covers tenured.
//   - The mark bitmap is clear.
//
// One mutex guards all of a Heap. Mutators run without it: they touch only their
// own buffer and roots, the objects and the cards. A collection holds it, and
// first waits until no other mutator is running.
package heap

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/object"
	"github.com/serialgc/serialgc/internal/policy"
)

type (
	// Addr is the address of an object, or of a word.
	Addr = object.Addr
	slot = object.Slot
)

// A Listener is told what a heap does. It must not panic.
type Listener interface {
	// Hear takes each event, one at a time and outside the pause. It must not keep the event.
	Hear(*gclog.Event)
	// Stalled takes a warning of a long wait, at any time. If it is an event too, that follows.
	Stalled(message string, isEvent bool)
	// Failed takes a cleaner's error.
	Failed(error)
}

// Options configure a heap.
type Options struct {
	Flags    policy.Flags
	Geometry policy.Geometry
	// Base is the bytes of address space to leave below tenured, a multiple of
	// policy.SpaceAlignment. They are not committed, and do not count against the limit.
	Base int64
	// Image, if any, lies there in place of Base.
	Image    *Image
	Listener Listener
	// Dump serves HeapDumpOnOutOfMemoryError. It returns a note for the error's text.
	Dump func(in Inspection, path string) string
}

// A Heap is one reservation and all that is known about its contents.
type Heap struct {
	// gate is read by every mutator at its safepoints, without the mutex.
	gate  atomic.Uint32
	first *Mutator
	// shadow is what the race detector sees of the objects.
	shadow shadow

	mu sync.Mutex
	// changed is broadcast when a mutator stops while the gate is set, and resumed
	// when the world may run again.
	changed, resumed signal
	mutators         roster
	// waitedInVain is how long the cancelled attempts to stop the world have taken since it last stopped.
	waitedInVain time.Duration
	// buffers counts the mutators that have one.
	buffers  uint64
	released bool
	// lastHoldings is what the program had not released by then.
	lastHoldings Holdings
	// ifDropped releases the memory of a heap that is never closed.
	ifDropped runtime.Cleanup

	arena
	// policy holds the flags and the rules that apply under either sizing.
	policy     policy.Policy
	sizing     sizing
	persistent persistentRoots
	globals    map[string]Addr
	// shared is nil unless the heap has a base.
	shared *sharing
	// These are the persistent roots and stacks that a clone or a tenant began with and still has.
	inheritedRoots  map[RootID]*PersistentRoot
	inheritedStacks map[RootID]*Stack
	stacks          []*Stack
	attached        attached
	handles         handleTable
	cleaning        cleaning
	outside         outside
	// sites is nil unless allocations are sampled.
	sites map[[maxFrames]uintptr]*Site
	// Types are the heap's own. They have a lock of their own.
	Types object.LocalTypes
	// SoftClock is the milliseconds from softEpoch to the end of the last collection.
	// It changes only in a pause, so mutators may read it.
	SoftClock uint64
	softEpoch time.Time
	// annexedAt stands in for the last use of the soft references of a former base, which record none.
	annexedAt uint64
	// clearAllSoft holds for a collection that is the last hope.
	clearAllSoft bool
	// Buffers are cut from tenured while its top is below directEnd.
	directEnd Addr
	// request is the words that the collections under way are to make room for.
	request uint64
	// scavenged is what the last young collection counted.
	scavenged struct {
		ages                 policy.AgeTable
		dirtyCards, cardRuns int64
	}
	// hasPinned holds from a failed promotion until the compaction that follows.
	hasPinned bool
	// thrashing means that the pause under way has passed the GC overhead limit.
	thrashing bool
	// dumped means that the one dump on running out of memory has been tried.
	dumped bool
	// lastFull is when the last full collection ended, the pauses' sum by then, and
	// what it left in use.
	lastFull struct {
		end    time.Time
		paused time.Duration
		used   int64
	}

	listener Listener
	dump     func(in Inspection, path string) string
	// measureCPU fills in the events' CPU times, at two system calls a pause.
	measureCPU bool
	born       time.Time
	totals     Totals
	// stoppedAt is when the pause that is under way began.
	stoppedAt time.Time
	// resumedAt is when the world last began to run.
	resumedAt time.Time
	// events wait here from the pause until the world runs again.
	events []gclog.Event
	// listening keeps the listener's calls apart.
	listening sync.Mutex
	// large holds the objects that a collection has yet to scan piece by piece.
	// They are over 1 KB each, so it stays under 0.5 % of the heap.
	large []uint32
}

// New reserves a heap and commits its initial size.
func New(o Options) (*Heap, error) {
	h := &Heap{policy: policy.New(o.Flags, o.Geometry), listener: o.Listener, dump: o.Dump}
	h.base, h.tenured = emptySpace(origin, 0), emptySpace(origin.Plus(wordsIn(o.Base)), 0)
	if o.Image != nil {
		h.base, h.tenured = space{origin, o.Image.Top, o.Image.Top}, emptySpace(o.Image.End(), 0)
	}
	h.limit = min(h.tenured.bottom.Plus(wordsIn(o.Geometry.MaxHeap)), addressLimit)
	if h.sizing = (&classic{Heap: h}); o.Flags.UseAdaptiveSizePolicy {
		h.sizing = &selfTuning{Heap: h}
	}
	if err := h.sizing.divide(); err != nil {
		return nil, err
	}
	return h.open(o.Image)
}

// open gives memory to a heap that has its policy, limit and partition. The image may be nil.
func (h *Heap) open(image *Image) (*Heap, error) {
	h.born = time.Now()
	if err := h.reserve(); err != nil {
		return nil, err
	}
	h.lastFull.end, h.softEpoch, h.resumedAt = h.born, h.born, h.born
	if h.policy.Flags.SampleAllocations {
		h.sites = map[[maxFrames]uintptr]*Site{}
	}
	if image != nil {
		if err := h.mapBase(image); err != nil {
			return nil, err
		}
		image.users.Add(1)
		h.shared = &sharing{changed: map[Addr]uint8{}, users: image.users}
		h.inherit(&image.Legacy)
	}
	h.openRoster()
	h.releaseIfDropped()
	if image != nil {
		h.watchInherited()
	}
	return h, nil
}
