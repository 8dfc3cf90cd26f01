// Package helper is what the other packages call across a package's boundary.
package helper

import (
	"iter"
	"time"

	gc "github.com/serialgc/serialgc"
)

type Node struct {
	gc.Type[Node]
	Next  gc.RefField[Node, Node]
	Value gc.Field[Node, int64]
}

type Ref = gc.Ref[Node]

var N = gc.Define[Node]()

func Use(m *gc.Mutator, r Ref) int64 { return N.Value.Get(m, r) }

func Intern(m *gc.Mutator, isNew bool) {
	if isNew {
		grow(m)
	}
}

func grow(m *gc.Mutator) { N.New(m) }

func True() gc.Value { return gc.ConstValue(1) }

func Twice(f func()) { f(); f() }

func Wait(m *gc.Mutator, f func()) { m.Blocking(f) }

func Nap() { time.Sleep(time.Second) }

func Bytes(m *gc.Mutator, s gc.Ref[gc.String]) string { return gc.Strings.UnsafeView(m, s) }

func Rooted(m *gc.Mutator) gc.Root[Node] { return gc.Keep(m, N.New(m)) }

// Fresh allocates between turns.
func Fresh(m *gc.Mutator) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for yield(N.New(m)) {
		}
	}
}

type Sink interface{ Add(n int) }

type sink struct{ m *gc.Mutator }

func (s sink) Add(int) { N.New(s.m) }

func NewSink(m *gc.Mutator) Sink { return sink{m} }

// A Cursor holds a mutator and a Ref.
type Cursor struct {
	M  *gc.Mutator
	At Ref
}

func (c *Cursor) Read() int64 { return Use(c.M, c.At) }
func (c *Cursor) Renew()      { c.At = N.New(c.M) }
func (c *Cursor) Spill()      { N.New(c.M) }

type Bell struct{ ring func() }

func NewBell(ring func()) *Bell { return &Bell{ring} }
func (b *Bell) Ring()           { b.ring() }
