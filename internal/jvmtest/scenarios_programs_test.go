package jvmtest

import (
	"testing"

	"github.com/serialgc/serialgc"
)

const steadyRounds, steadyHoldK, steadyChurnK = 19, 8, 8192

// scenarios are the programs that wrote the sample logs. Sizes are in KB.
var scenarios = map[string]func(*stage){
	"short": func(s *stage) { s.churn(20000); s.CollectFull() },
	"steady": func(s *stage) {
		for range steadyRounds {
			s.hold(1, steadyHoldK)
			s.churn(steadyChurnK)
		}
	},
	"overflow":  func(s *stage) { s.churn(8192); s.hold(30, 100); s.churn(16384); s.hold(6, 100); s.churn(24576) },
	"promofail": func(s *stage) { s.hold(1, 8500); s.dropFrom(0); s.hold(60, 100); s.churn(16384) },
	"unsafe": func(s *stage) {
		for range 8 {
			s.dropFrom(0)
			s.hold(40, 100)
			s.churn(4096)
		}
	},
	"grow": func(s *stage) {
		for range 3 {
			for range 100 {
				s.hold(1, 100)
				s.churn(100)
			}
			s.CollectFull()
		}
	},
	"shrink": func(s *stage) {
		s.hold(400, 100)
		s.CollectFull()
		s.dropFrom(20)
		for range 6 {
			s.CollectFull()
		}
	},
	"large":     func(s *stage) { s.hold(1, 9000); s.hold(2, 6000); s.hold(1, 20000); s.churn(100) },
	"pretenure": func(s *stage) { s.hold(3, 2048); s.hold(3, 512); s.churn(8192); s.hold(3, 2048) },
	"oom":       func(s *stage) { s.hold(stageSlots, 100) },
	"huge":      func(s *stage) { s.hold(1, 100000) },
	"soft": func(s *stage) {
		for range 300 {
			//serialgc:ignore the scenario keeps these objects to its end
			serialgc.Keep(s.Mutator, stageSoft.New(s.Mutator, s.array(100<<10)))
		}
	},
	"dead": func(s *stage) {
		s.hold(100, 100)
		s.CollectFull()
		for i := range 6 {
			s.drop(i)
			s.CollectFull()
		}
	},
}

// jvmOverheads are the bytes that a JVM allocates beside a scenario's own.
// The package's doc says how they are read.
type jvmOverheads struct{ live, garbage, wastePerBuffer int }

const jvmBuffersPerEden = 50

func readJVMOverheads(t *testing.T, eden int) jvmOverheads {
	t.Helper()
	live := sampleLog(t, "oom-huge").pauses[0].survivorBytes
	garbage := map[int]int{}
	for _, name := range []string{"shrink", "oom-huge", "shrink-trace", "large", "dead-ratio"} {
		first := sampleLog(t, name).pauses[0]
		garbage[first.edenCapacityK<<10] = first.freedK << 10
	}
	if garbage[eden] == 0 {
		t.Fatalf("no log shows the JVM's start-up garbage in an eden of %d bytes", eden)
	}

	steady := sampleLog(t, "steady")
	waste := steady.edenAtExit - live - garbage[steady.pauses[0].edenCapacityK<<10] - steadyRounds*(steadyHoldK+steadyChurnK)<<10
	for _, p := range steady.pauses {
		waste += p.edenUsedK << 10
	}
	return jvmOverheads{live, garbage[eden], waste / (len(steady.pauses) * jvmBuffersPerEden) &^ 7}
}

type startUpObject struct {
	serialgc.Type[startUpObject]
	Next    serialgc.RefField[startUpObject, startUpObject]
	Payload [3]serialgc.Field[startUpObject, int64]
}

const (
	stageSlots = 1024
	// jvmSlotArray is the size of the Object[] that has those slots in Java.
	jvmSlotArray = 16 + 4*stageSlots
)

var (
	startUpObjects = serialgc.Define[startUpObject]()
	stageSoft      = serialgc.DefineSoft[serialgc.Array[byte]]()
	stageBytes     = serialgc.DefineScalarArray[byte]()
)

// A stage is the state of a running scenario.
type stage struct {
	*serialgc.Mutator
	heap *serialgc.Heap
	jvm  jvmOverheads

	held     [stageSlots]serialgc.Root[serialgc.Array[byte]]
	numHeld  int
	latest   serialgc.Root[serialgc.Array[byte]]
	buffered int64 // bytes churned since the JVM would have begun a buffer
}

// newStage leaves the heap as a JVM has it on entering main. Roots are copied
// in order, so their order is that of the JVM's breadth-first copy.
func newStage(h *serialgc.Heap, m *serialgc.Mutator, jvm jvmOverheads) *stage {
	s := &stage{Mutator: m, heap: h, jvm: jvm}
	serialgc.Keep(m, s.array(jvmSlotArray))
	for i := range s.held {
		s.held[i] = serialgc.Keep(m, serialgc.Ref[serialgc.Array[byte]]{})
	}
	s.latest = serialgc.Keep(m, serialgc.Ref[serialgc.Array[byte]]{})
	chain := serialgc.Keep(m, serialgc.Ref[startUpObject]{})
	for range (jvm.live - jvmSlotArray) / startUpObjects.Size() {
		link := startUpObjects.New(m)
		startUpObjects.Next.Set(m, link, chain.Get(m))
		chain.Set(m, link)
	}
	s.array(jvm.garbage)
	return s
}

// array allocates an array that takes size bytes with its header.
func (s *stage) array(size int) serialgc.Ref[serialgc.Array[byte]] {
	return stageBytes.New(s.Mutator, size-stageBytes.Size(0))
}

// churn allocates arrays of 1 KB, each of which lives until the next.
func (s *stage) churn(count int) {
	for range count {
		s.latest.Set(s.Mutator, s.array(1<<10))
		if s.buffered += 1 << 10; s.buffered >= s.heap.Stats().Eden.Capacity/jvmBuffersPerEden {
			s.array(s.jvm.wastePerBuffer)
			s.buffered = 0
		}
	}
}

// hold allocates arrays that live until they are dropped.
func (s *stage) hold(count, sizeK int) {
	for range count {
		s.held[s.numHeld].Set(s.Mutator, s.array(sizeK<<10))
		s.numHeld++
	}
}

func (s *stage) dropFrom(first int) {
	for ; s.numHeld > first; s.numHeld-- {
		s.drop(s.numHeld - 1)
	}
}

func (s *stage) drop(i int) { s.held[i].Set(s.Mutator, serialgc.Ref[serialgc.Array[byte]]{}) }
