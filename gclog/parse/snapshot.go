package parse

import "github.com/serialgc/serialgc/gclog"

// A picture is the heap as printed space by space, with addresses that give
// each occupancy to the byte.
type picture struct {
	spaces gclog.Spaces
	layout gclog.Layout
	known  bool
}

// A snapshot gathers the lines of a picture.
type snapshot struct {
	picture
	occasion occasion
	seen     int     // how many of eden, from, to and tenured
	before   picture // waits for its pause, which some versions begin only afterwards
}

type occasion uint8

const (
	atExit occasion = iota
	beforePause
	afterPause
)

func (p *parser) readSnapshot(text []byte) bool {
	c, s := cursor{rest: text}, &p.snapshot
	switch {
	case c.take("Heap before GC"), c.take("Heap Before GC"), c.take("{Heap before "):
		s.occasion = beforePause
	case c.take("Heap after GC"), c.take("Heap After GC"), c.take("Heap after gc"):
		s.occasion = afterPause
	case c.take("def new generation "), c.take("DefNew  "):
		if c.spaces().want("total "); !c.bad {
			p.identify(serial)
			// The heap ends with whichever generation lies higher.
			s.layout.End = c.past("[").past(", ").past(", ").address()
		}
	case c.take("tenured generation "), c.take("Tenured  "):
		s.layout.End = max(s.layout.End, c.past("[").past(", ").past(", ").address())
	case c.take("eden "):
		s.readSpace(&c, 0, &s.spaces.Eden, &s.layout.Eden)
	case c.take("from "):
		s.readSpace(&c, 1, &s.spaces.From, &s.layout.From)
	case c.take("to "):
		s.readSpace(&c, 2, &s.spaces.To, &s.layout.To)
	case c.take("the "):
		// Up to JDK 7 the permanent generation follows, in the same words.
		if s.readSpace(&c, 3, &s.spaces.Tenured, &s.layout.Tenured); s.seen == 4 {
			p.usePicture()
		}
	default:
		return false
	}
	return !c.bad
}

// readSpace reads the space that has the given place in a picture.
func (s *snapshot) readSpace(c *cursor, place int, space *gclog.Space, start *uint64) {
	if c.spaces().want("space "); c.bad {
		return
	}
	capacity := c.size()
	bottom, top := c.past("% used [").address(), c.want(",").spaces().address()
	if c.want(",").check(top-bottom <= maxSize); !c.bad && (place == 0 || place == s.seen) {
		*space, *start, s.seen = gclog.Space{Used: int64(top - bottom), Capacity: capacity}, bottom, place+1
	}
}

func (p *parser) usePicture() {
	s := &p.snapshot
	s.known = true
	switch s.occasion {
	case beforePause:
		s.before = s.picture
	case afterPause:
		p.pause.after = s.picture
	case atExit:
		at := p.now()
		p.closePause()
		p.flushWarning()
		p.enterRun(at)
		e := gclog.Event{Kind: gclog.Exit, After: s.spaces, Layout: s.layout}
		e.Missing = allFacts &^ (gclog.FactGenerations | gclog.FactSurvivors)
		at.date(&e)
		p.emit(&e)
	}
	*s = snapshot{before: s.before}
}
