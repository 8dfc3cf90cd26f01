//go:build race

package heap

import (
	"runtime"
	"testing"
	"unsafe"

	"github.com/serialgc/serialgc/gclog"
)

func TestACollectionForgetsTheShadowOfWhatItMayMove(t *testing.T) {
	m := enterNewHeap(t, 4<<20)
	standIn := func(a Addr) *byte { return &m.standIn(unsafe.Pointer(m.Header(a)))[0] }
	for kind, keepsTenured := range map[gclog.Kind]bool{gclog.Young: true, gclog.Full: false} {
		young, tenured := standIn(m.Heap.eden.bottom), standIn(m.Heap.tenured.bottom)
		m.Collect(kind)
		if standIn(m.Heap.eden.bottom) == young {
			t.Errorf("%v: eden's shadow was kept", kind)
		}
		if kept := standIn(m.Heap.tenured.bottom) == tenured; kept != keepsTenured {
			t.Errorf("%v: tenured's shadow was kept: %v", kind, kept)
		}
	}
}

// The writer is out of Do when the collection runs, so only its store orders it.
func TestAnAtomicStoreStillPublishesAfterItsSlotIsForgotten(t *testing.T) {
	m := enterNewHeap(t, 4<<20)
	slot, before := m.Length(keepArray(t, m, 0)), runtime.RaceErrors()
	writer := &Mutator{Memory: m.Memory, Boundary: m.Boundary, Heap: m.Heap}
	reader := &Mutator{Memory: m.Memory, Boundary: m.Boundary, Heap: m.Heap}
	message, received := 0, make(chan int)
	stored, forgotten := make(chan struct{}), make(chan struct{})
	unseen := func(f func()) { runtime.RaceDisable(); f(); runtime.RaceEnable() }
	go func() {
		message = 7
		writer.RaceStore(slot, 0)
		unseen(func() { stored <- struct{}{} })
	}()
	go func() {
		unseen(func() { <-forgotten })
		reader.RaceLoad(slot)
		received <- message
	}()
	unseen(func() { <-stored })
	m.Heap.shadow.forgetAll()
	unseen(func() { forgotten <- struct{}{} })
	if got, reports := <-received, runtime.RaceErrors()-before; got != 7 || reports != 0 {
		t.Errorf("got %d, and %d reports", got, reports)
	}
}
