package heap

import (
	"runtime"
	"slices"
	"sync"

	"github.com/serialgc/serialgc/internal/object"
)

// Under VerifyMutators each mutator keeps a trail of the calls that changed its stamp, so that the
// panic for a stale reference can name the one to blame. The fast paths know nothing of it: such a
// mutator shows them a Limit of 0, and always has a context, so they all take their slow paths.
// Those then do what the fast path would have done below the hidden limit, so collections come
// when they otherwise would.

const (
	// trailLength bounds a trail to about 200 KB.
	trailLength = 1 << 10
	// trailFrames is enough for the library's deepest calls, and a few of the program's.
	trailFrames = 24
)

// A trail is written by its mutator, and read by whoever prints a panic, at any time.
type trail struct {
	mu sync.Mutex
	// first is the mutator's stamp before its Do.
	first uint32
	// calls is a ring, of which count have been written in all.
	calls []trailCall
	count uint64
}

type trailCall struct {
	// outdated is the stamp that was current until the call.
	outdated uint32
	depth    uint32
	stack    [trailFrames]uintptr
}

// NoteStep puts the caller on the trail, if there is one. It has just added StampStep to the stamp.
func (m *Mutator) NoteStep() {
	if m.trail != nil {
		m.trail.note(m.Stamp - StampStep)
	}
}

func (t *trail) note(outdated uint32) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.calls) < trailLength {
		t.calls = append(t.calls, trailCall{})
	}
	call := &t.calls[t.count%trailLength]
	t.count++
	const toTheCaller = 2 // past Callers and note
	call.outdated, call.depth = outdated, uint32(runtime.Callers(toTheCaller, call.stack[:]))
}

// OutdatedBy returns the stack of the call that ended a stamp, or nil if the trail does not have
// it. Any goroutine may ask, at any time.
func (m *Mutator) OutdatedBy(stamp uint32) []uintptr {
	t := m.trail
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range t.calls {
		if call := &t.calls[i]; call.outdated == stamp {
			return slices.Clone(call.stack[:call.depth])
		}
	}
	return nil
}

// HasHad says whether a stamp is among those that the mutator went through on its way to now.
// That is known only from a trail. Any goroutine may ask, at any time.
func (m *Mutator) HasHad(stamp, now uint32) (had, known bool) {
	t := m.trail
	if t == nil {
		return false, false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	// Every step is on the trail, so well below 1<<31 of them the stamp has not come round.
	return stamp-t.first <= now-t.first, t.count < 1<<30
}

// allocateHidden is the fast path of allocation below the hidden limit. It returns 0 if there is no room.
func (m *Mutator) allocateHidden(header object.Header, words uint64, length uint32) Addr {
	a := m.Top
	if a.Plus(words) > m.buffer.hiddenLimit {
		return 0
	}
	m.Top = a.Plus(words)
	m.initialise(a, header, length)
	return a
}

func (m *Mutator) showLimit() {
	m.Limit, m.buffer.limit = m.buffer.hiddenLimit, m.buffer.hiddenLimit
}

func (m *Mutator) hideLimit() {
	m.buffer.hiddenLimit, m.Limit, m.buffer.limit = m.buffer.limit, 0, 0
}
