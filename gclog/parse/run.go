package parse

import (
	"bytes"
	"math"
	"strings"
	"time"

	"github.com/serialgc/serialgc/gclog"
)

// A run is the life of one JVM or heap.
type run struct {
	open      bool
	init      gclog.Event
	announced bool          // init has been emitted, so a header now begins another run
	early     []gclog.Event // warnings from within the header, which wait for init
	named     bool          // it has had the line that every header has once
	rotated   bool          // JDK 8 began a new file, and will repeat the header

	pauses    int
	lastID    int           // the highest so far
	uptime    time.Duration // of the latest pause
	hasCPU    bool          // likewise
	sinceLast time.Duration // for the next stop, in logs that give it a line of its own
}

// jitter is how far rounding, or threads that log at once, may set uptime back.
const jitter = 10 * time.Millisecond

// enterRun ensures that the open run is one to which the moment can belong.
func (p *parser) enterRun(at moment) {
	if !p.run.open || at.known&gclog.FactUptime != 0 && at.uptime+jitter < p.run.uptime {
		p.beginRun()
	}
}

func (p *parser) beginRun() {
	p.endRun()
	p.runs++
	p.run = run{open: true, init: gclog.Event{Kind: gclog.Init, Missing: allFacts}, lastID: -1}
}

func (p *parser) endRun() {
	p.closePause()
	p.flushWarning()
	if p.run.open {
		p.announce()
	}
}

func (p *parser) announce() {
	if r := &p.run; !r.announced {
		r.announced = true
		p.queue = append(append(p.queue, r.init), r.early...)
	}
}

func (p *parser) emit(e *gclog.Event) {
	p.announce()
	p.queue = append(p.queue, *e)
}

// header returns the event that a line of a header belongs to. Only the lines
// that can come first, and that no program would print, may begin a run.
func (p *parser) header(naming bool) *gclog.Event {
	r := &p.run
	if !r.open || !r.rotated && (!p.inHeader() || naming && r.named) {
		p.beginRun()
	}
	if r.named = r.named || naming; r.init.Missing&clocks == clocks {
		p.now().date(&r.init)
	}
	return &r.init
}

func (p *parser) inHeader() bool { return p.run.open && !p.run.announced && p.pause.state == absent }

func (p *parser) readHeader(text []byte) bool {
	c := cursor{rest: text}
	switch {
	case c.take("Using "):
		name, ok := collectorsByTitle[string(c.rest)]
		if ok {
			p.run.rotated = false
			p.header(true)
			p.identify(name)
		}
		return ok
	case c.take("Policy: self-tuning"):
		e := p.header(false)
		if e.SelfTuning = true; c.take(", pause goal ") {
			e.PauseGoal = time.Duration(min(c.number(), math.MaxInt32)) * time.Millisecond
			c.want("ms")
		}
	case c.take("CardTable entry size: "):
		p.header(false)
	case c.take("Minimum heap "):
		least, initial, most := c.size(), c.spaces().want("Initial heap ").size(), c.spaces().want("Maximum heap ").size()
		if !c.bad {
			e := p.header(false)
			e.MinHeap, e.InitialHeap, e.MaxHeap = least, initial, most
		}
	case c.take("Java HotSpot(TM) "), c.take("OpenJDK "):
		if version := c.past(" JRE ").parenthesized(); !c.bad {
			p.header(true).Version = string(version)
		}
	case c.take("CommandLine flags: -"):
		p.readFlags("-" + string(c.rest))
	case c.take("GC log file created "):
		p.run.rotated, p.continued = p.run.open, true
	default:
		return p.inHeader() && p.readSetting(text)
	}
	return !c.bad
}

func (p *parser) readSetting(text []byte) bool {
	c, e := cursor{rest: text}, &p.run.init
	// A figure in bytes is kept in favour of a later one that is rounded.
	set := func(field *int64, size int64) {
		if !c.bad && *field == 0 {
			*field = size
		}
	}
	switch {
	case c.take("Version: "):
		if c.check(hasSuffix(c.rest, ")") && e.Version == ""); !c.bad {
			e.Version = string(bytes.TrimSuffix(c.rest, []byte(" (release)")))
		}
	case c.take("Memory: "):
		if contains(c.rest, "k page") {
			set(&e.Memory, min(c.past("physical ").size(), maxSize>>10)<<10)
		} else if size := c.size(); len(c.rest) == 0 {
			set(&e.Memory, size)
		}
	case c.take("Heap Min Capacity: "):
		set(&e.MinHeap, c.size())
	case c.take("Heap Initial Capacity: "):
		set(&e.InitialHeap, c.size())
	case c.take("Heap Max Capacity: "):
		set(&e.MaxHeap, c.size())
	case c.take("Heap address: "):
		e.Layout.Eden = c.address()
	case c.take("Large Page Support: "):
		e.HugePages = c.take("Enabled")
	default:
		return false
	}
	return !c.bad
}

func (p *parser) readFlags(flags string) {
	e := p.header(false)
	e.Flags = flags
	for flag := range strings.FieldsSeq(flags) {
		c := cursor{rest: []byte(flag)}
		var field *int64
		switch {
		case c.take("-XX:InitialHeapSize="):
			field = &e.InitialHeap
		case c.take("-XX:MaxHeapSize="):
			field = &e.MaxHeap
		case collectorsByFlag[flag] != "":
			p.identify(collectorsByFlag[flag])
		}
		if size := c.size(); field != nil && !c.bad {
			*field = size
		}
	}
}
