package heap

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"weak"
)

// The watcher follows two things that all heaps share, Go's heap and the file descriptors, and
// asks the heaps that have handles or cleaners to collect when either runs high. It has no
// goroutine: Go calls it after each of its own collections, and AddCleaner now and then.
var watcher processWatcher

type processWatcher struct {
	mu    sync.Mutex
	heaps map[weak.Pointer[Heap]]*watch
	armed bool
	// goLive is what Go's last collection found live.
	goLive int64

	descriptors descriptorWatch
}

// A watch has the least that was live in Go's heap since a heap was last asked for a young
// collection, and for a full one.
type watch struct {
	youngFloor, fullFloor int64
	// triedYoung means that a young collection has had its chance to undo the growth.
	triedYoung bool
}

func (w *processWatcher) add(h *Heap) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.armed {
		w.heaps, w.goLive = map[weak.Pointer[Heap]]*watch{}, goLiveBytes()
		w.arm()
	}
	w.heaps[weak.Make(h)] = &watch{youngFloor: w.goLive, fullFloor: w.goLive}
}

func (w *processWatcher) remove(h *Heap) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.heaps, weak.Make(h))
}

// arm makes an object for Go's next collection to find dead. It holds a pointer, since Go
// packs tiny objects without any together.
func (w *processWatcher) arm() {
	w.armed = true
	runtime.AddCleanup(new(*byte), (*processWatcher).afterGoCycle, w)
}

func goLiveBytes() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// all yields the heaps that have not been dropped. The caller holds the mutex.
func (w *processWatcher) all(yield func(*Heap, *watch) bool) {
	for pointer, state := range w.heaps {
		if h := pointer.Value(); h == nil {
			delete(w.heaps, pointer)
		} else if !yield(h, state) {
			return
		}
	}
}

func (w *processWatcher) afterGoCycle() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.goLive = goLiveBytes()
	for h, state := range w.all {
		state.follow(h, w.goLive)
	}
	w.probeDescriptors()
	if w.armed = false; len(w.heaps) > 0 {
		w.arm()
	} else {
		w.heaps = nil
	}
}

func (w *processWatcher) remeasure(h *Heap) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if state := w.heaps[weak.Make(h)]; state != nil {
		state.follow(h, goLiveBytes())
	}
}

// follow asks for a collection if Go's live heap has grown by half.
func (s *watch) follow(h *Heap, live int64) {
	o := &h.outside
	s.youngFloor, s.fullFloor = min(s.youngFloor, live), min(s.fullFloor, live)
	if measuring := o.measuring.Load(); measuring != notMeasuring {
		if measuring == awaitingCollection {
			h.ask(wantsYoung)
		}
		return
	}
	holds := o.holds.Load()
	young := holds&holdsYoung != 0 && live-s.youngFloor >= max(loadStep, s.youngFloor/2)
	full := holds&holdsTenured != 0 && live-s.fullFloor >= max(loadStep, s.fullFloor/2, o.used.Load()/fullShare)
	switch {
	case full && (s.triedYoung || holds&holdsYoung == 0):
		s.youngFloor, s.fullFloor, s.triedYoung = live, live, false
		o.measuring.Store(awaitingCollection)
		h.ask(wantsFull)
	case full || young:
		s.youngFloor, s.triedYoung = live, true
		o.measuring.Store(awaitingCollection)
		h.ask(wantsYoung)
	default:
		s.triedYoung = false
	}
}

// ask has the heap collect at its next safepoint, or at once if no mutator is running.
func (h *Heap) ask(wants uint32) {
	h.gate.Or(wants)
	go h.collectIfIdle()
}
