package parse

import (
	"bytes"
	"math"
	"slices"
	"time"

	"github.com/serialgc/serialgc/gclog"
)

// Up to JDK 12 or so, a full collection GC(n+1) can run within the young pause
// GC(n), which ends last and includes it. The two make one full pause. A nesting
// says whether such an outer pause is still to end.
type nesting uint8

const (
	settled  nesting = iota
	possible         // the log begins here, so it cannot tell
	expected
)

// asides begin messages that tell of nothing that an event holds. They matter
// in logs that have no tags to tell them by.
var asides = []string{
	"Metaspace", "class space", "Expanding ", "Shrinking ", "Cleaned string and symbol table",
	"Eden ", "Survivors ", "Full collection next: ", // the self-tuning policy's reasons
}

// readNumbered reads a message that begins with "GC(n)", and reports whether text does.
func (p *parser) readNumbered(text []byte) bool {
	c := cursor{rest: text}
	if !c.take("GC(") {
		return false
	}
	id := c.number()
	if c.want(")").check(id < math.MaxInt32); c.bad {
		return false
	}
	if !p.readPauseLine(int(id), c.spaces().rest) {
		p.notUnderstood()
	}
	return true
}

// readPauseLine reports whether text was understood, or can safely be left out.
func (p *parser) readPauseLine(id int, text []byte) bool {
	c := cursor{rest: text}
	switch {
	case c.take("Pause Young "):
		return p.readTitle(id, gclog.Young, &c)
	case c.take("Pause Full "):
		return p.readTitle(id, gclog.Full, &c)
	case c.take("DefNew: "):
		p.identify(serial)
		q := p.pauseOf(id)
		if q.young = c.change(); c.take(" Eden: ") {
			if eden, from := c.change(), c.want(" From: ").change(); !c.bad {
				q.eden, q.from = eden, from
			}
		}
	case c.take("Tenured: "):
		if !c.atDigit() {
			return !p.matters(true)
		}
		p.pauseOf(id).tenured = c.change()
	case c.take("User="):
		p.pauseOf(id).readCPU(&c, "s Sys=")
	case c.take("Phase "):
		if c.number(); !c.take(": ") { // a phase of reference processing
			return !p.matters(true)
		}
		p.readPhase(p.pauseOf(id), &c)
	case c.take("Age table"):
		p.pauseOf(id).Missing &^= gclog.FactAges
	case hasPrefix(text, "Desired "), hasPrefix(text, "- age "), hasPrefix(text, "Promotion failed"):
		p.pauseOf(id)
		return p.readDetail(text)
	case c.take("Heap ") && c.atDigit():
		// Only the self-tuning policy explains a size, so this names it where the header is lost.
		if c.number(); c.take("M: ") {
			p.pauseOf(id).SelfTuning = true
			p.run.init.SelfTuning = true
		}
	default:
		return p.readSnapshot(text) || p.givesAway(text) || !p.matters(true) ||
			slices.ContainsFunc(asides, func(s string) bool { return hasPrefix(text, s) })
	}
	return !c.bad
}

// pauseOf returns the pause that a line with this id belongs to.
func (p *parser) pauseOf(id int) *pause {
	q := &p.pause
	if q.state != absent && !q.legacy && (id == q.ID || id == q.innerID || q.outer != settled && id == q.innerID-1) {
		return q
	}
	return p.openNumbered(id)
}

func (p *parser) openNumbered(id int) *pause {
	if p.run.open && id <= p.run.lastID {
		p.beginRun()
	}
	q := p.openPause(p.now())
	q.ID, q.innerID = id, id
	switch last := p.run.lastID; {
	case id == last+2 && (last >= 0 || p.run.named):
		q.outer = expected
	case id != last+1:
		q.outer = possible
	}
	p.run.lastID = id
	return q
}

// readTitle reads the line that starts a pause, or the one that ends it, which
// goes on with sizes and a duration.
func (p *parser) readTitle(id int, kind gclog.Kind, c *cursor) bool {
	rest := c.rest
	cause := c.parenthesized()
	if c.bad || string(cause) != gclog.CauseAllocation && (p.givesAway(rest) || p.givesAway(cause)) {
		return !c.bad
	}
	q := &p.pause
	if len(c.rest) == 0 {
		if kind == gclog.Full && q.state == begun && !q.legacy && q.Kind == gclog.Young && id == q.ID+1 {
			q.Kind, q.innerID, q.outer, p.run.lastID = kind, id, expected, id
			return true
		}
		q = p.openNumbered(id)
		q.Kind, q.Cause, q.started = kind, p.intern(cause), true
		if kind == gclog.Young {
			q.outer = settled
		}
		return true
	}

	total, d := c.spaces().change(), c.spaces().duration(time.Millisecond)
	if c.want("ms"); c.bad {
		return false
	}
	q = p.pauseOf(id)
	encloses := kind == gclog.Young && q.Kind == gclog.Full && q.outer != settled && id == q.innerID-1
	switch {
	case encloses:
		q.ID, q.outer = id, settled
	case q.state != begun:
		q = p.openNumbered(id)
		fallthrough
	default:
		if q.Kind = kind; kind == gclog.Young {
			q.outer = settled
		}
	}
	if q.Cause, q.total = p.intern(cause), total; !q.started {
		p.now().earlierBy(d).date(&q.Event)
	}
	p.endPause(d)
	return true
}

// readPhase reads "Name 1.5ms". The line for its start lacks the duration.
func (p *parser) readPhase(q *pause, c *cursor) {
	i := bytes.LastIndexByte(c.rest, ' ')
	if i < 0 || !hasSuffix(c.rest, "ms") {
		return
	}
	name := c.rest[:i]
	c.rest = c.rest[i+1:]
	d := c.duration(time.Millisecond)
	if c.want("ms").check(len(q.Phases) < maxPhases && len(name) <= maxSampleLength); !c.bad {
		q.Phases = append(q.Phases, gclog.Phase{Name: p.intern(name), Duration: d})
	}
}
