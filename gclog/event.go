// Package gclog describes what a heap does as plain [Event] values, and writes
// them as HotSpot's unified log, selected by -Xlog options.
//
// The wording is that of the Serial collector in JDK 17 and 21, which most log
// tools read. Nothing is written to an output that no option names.
//
// # Receiving events
//
// A heap writes its own log, given a flag such as -Xlog:gc. To see its events in
// code, subscribe to them:
//
//	cancel := heap.Subscribe(func(e gclog.Event) {
//		if e.Kind == gclog.Full {
//			fmt.Println(e.Pause, e.After.Used())
//		}
//	})
//	defer cancel()
//
// [github.com/serialgc/serialgc/gclog/parse] reads the same events from a log.
//
// # Writing a log
//
// [Open] makes a [Writer] from -Xlog options, [Check] tests them without opening
// a file, and [Help] describes them.
package gclog

import (
	"strconv"
	"time"
)

// A Kind says what an [Event] reports.
type Kind uint8

// The kinds of event.
const (
	Init    Kind = iota // the heap was created
	Young               // a minor collection
	Full                // a collection of both generations
	Exit                // the heap was closed
	Warning             // something needs the user's attention
	Stall               // mutators are keeping a collection waiting
)

var kindNames = [...]string{"Init", "Young", "Full", "Exit", "Warning", "Stall"}

// String returns the name of the kind's constant.
func (k Kind) String() string {
	if int(k) < len(kindNames) {
		return kindNames[k]
	}
	return "Kind(" + strconv.Itoa(int(k)) + ")"
}

// The causes of a collection, spelled as log tools expect them.
const (
	CauseAllocation   = "Allocation Failure" // an object did not fit
	CauseExplicit     = "System.gc()"        // the program asked
	CauseOutside      = "Outside Resources"  // handles, cleaners or charges hold much outside the heap
	CauseCharge       = "Charged Bytes"      // it is the first charge, or the charges leave no room
	CauseSnapshot     = "Snapshot"           // the program is taking one
	CauseScavengeALot = "ScavengeAlot"       // the stress mode of that name
	CauseFullGCALot   = "FullGCAlot"         // likewise
)

// A Space is the occupancy and the committed size of one space, in bytes.
type Space struct{ Used, Capacity int64 }

// Spaces is the state of a heap at one moment. From is the survivor space in
// use, and To the one kept for the next minor collection.
type Spaces struct{ Eden, From, To, Tenured Space }

// Young returns the young generation as the log totals it: Eden plus From.
func (s Spaces) Young() Space {
	return Space{s.Eden.Used + s.From.Used, s.Eden.Capacity + s.From.Capacity}
}

// Used returns the bytes in use as the log totals them, which leaves out To.
func (s Spaces) Used() int64 { return s.Young().Used + s.Tenured.Used }

// Capacity returns the bytes that objects can fill, which leaves out To.
func (s Spaces) Capacity() int64 { return s.Young().Capacity + s.Tenured.Capacity }

// A Phase is one step of a full collection. Phases run back to back from the
// start of the pause.
type Phase struct {
	Name     string
	Duration time.Duration
}

// A Layout holds the start address of each space, and the end of the heap's
// reservation.
type Layout struct{ Eden, From, To, Tenured, End uint64 }

// Facts is a set of the things that a log may leave out.
type Facts uint8

// The things that a log may leave out. Their fields are then zero, except as said.
const (
	FactUptime Facts = 1 << iota
	FactTime
	// FactGenerations is the split into young and tenured. Without it, the totals
	// are in Tenured, so that [Spaces.Used] and [Spaces.Capacity] hold.
	FactGenerations
	// FactSurvivors is the split into eden and survivors. Without it, the young
	// generation is in Eden, so that [Spaces.Young] holds.
	FactSurvivors
	FactCPU
	FactThreshold // with MaxThreshold and DesiredSurvivor
	FactAges
)

// Has says whether the event has all of the given facts.
func (e *Event) Has(facts Facts) bool { return e.Missing&facts == 0 }

// A Stop is one stopping of all mutators, for one collection or several.
type Stop struct {
	SinceLast time.Duration // from the end of the stop before to the request for this one
	Reaching  time.Duration // from the request until the last mutator stopped
	Total     time.Duration // from the request until they could go on
}

// A Plan is what the self-tuning policy decided in a collection, for the time until the
// next, beyond the sizes of the spaces.
type Plan struct {
	// Direct is how many bytes are to be allocated in Tenured before Eden is used.
	Direct    int64
	Threshold int
	// Survival is the share of Eden that is expected to be alive when it fills.
	Survival float64
	// The reasons for the sizes, in words. FullReason is empty unless the next
	// collection is to be a full one.
	HeapReason, EdenReason, SurvivorReason, FullReason string
}

// An Event is one thing that a heap did. Sizes are bytes. Fields that do not
// apply to its Kind are zero.
type Event struct {
	Kind  Kind
	ID    int    // counts Young and Full together, from 0
	Cause string // Young and Full

	Time   time.Time     // when it began
	Uptime time.Duration // the same moment, from the heap's creation

	// Young and Full: elapsed time, and CPU time in user and kernel mode.
	Pause, User, Sys time.Duration

	// Init and Exit fill After only. After follows any resizing.
	Before, After Spaces

	// Layout goes with After, and LayoutBefore with Before: survivors swap and
	// resize in a pause. A zero LayoutBefore means that no space moved.
	Layout, LayoutBefore Layout

	// Young. The tenuring figures are not logged when promotion failed.
	PromotionFailed         bool
	Threshold, MaxThreshold int       // the age of promotion from now on, and its limit
	DesiredSurvivor         int64     // the survivor occupancy that Threshold aims at
	Ages                    [32]int64 // surviving bytes by age; Ages[0] is unused

	// Full.
	Phases []Phase

	// Young and Full, under the self-tuning policy. It is not read back from a log.
	Plan Plan

	// Young and Full, in the last collection of its stop.
	Stop Stop

	// Init. Memory is the machine's, or zero when unknown.
	MinHeap, InitialHeap, MaxHeap, Memory int64
	HugePages                             bool
	// Init. SelfTuning is false for the classic policy and for a JVM. A log that has lost its
	// header may show it on a pause instead. PauseGoal is MaxGCPauseMillis, or zero.
	SelfTuning bool
	PauseGoal  time.Duration

	// Init, when read from a log: "serialgc ..." or the JVM's version, and its flags,
	// as far as the log tells.
	Version, Flags string

	// Missing marks what an event that was read from a log lacks. A heap's own
	// events lack nothing.
	Missing Facts

	// Warning and Stall. It may have several lines.
	Message string
}
