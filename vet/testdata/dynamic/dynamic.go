package dynamic

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	gc "github.com/serialgc/serialgc"
	. "github.com/serialgc/serialgc/vet/testdata/helper"
)

func Given(m *gc.Mutator, r Ref, f func(*gc.Mutator)) {
	f(m)
	Use(m, r) // want: the call of f
}

func CannotReach(m *gc.Mutator, r Ref, log func(string), w io.Closer) {
	log("a")
	fmt.Println(w.Close())
	Use(m, r)
}

func captured(m *gc.Mutator, r Ref, f func()) {
	f()
	Use(m, r) // want: (f -> serialgc.Type.New)
}

func harmless(m *gc.Mutator, r Ref, f func(*gc.Mutator, Ref) int64) {
	f(m, r)
	Use(m, r)
}

func callers(m *gc.Mutator) {
	captured(m, N.New(m), func() { N.New(m) })
	r := N.New(m)
	harmless(m, r, Use)
	harmless(m, r, N.Value.Get)
}

type Evaluator interface{ Eval(m *gc.Mutator) }

func Interface(m *gc.Mutator, r Ref, e Evaluator) {
	e.Eval(m)
	Use(m, r) // want: e.Eval
}

func implementedElsewhere(m *gc.Mutator, r Ref, s Sink) {
	s.Add(1)
	Use(m, r) // want: helper.Sink.Add
}

type hooks struct{ loud, quiet func() }

func newHooks(m *gc.Mutator) *hooks { return &hooks{loud: m.CollectYoung, quiet: func() {}} }

func throughField(m *gc.Mutator, r Ref, h *hooks) {
	h.quiet()
	Use(m, r)
	h.loud()
	Use(m, r) // want: Mutator.CollectYoung
}

type printed struct{ m *gc.Mutator }

func (p printed) String() string { N.New(p.m); return "" }

func throughFmt(m *gc.Mutator, r Ref) {
	fmt.Println(1, printed{m})
	Use(m, r) // want: printed.String
}

func throughSort(m *gc.Mutator, r Ref, numbers []int) {
	slices.SortFunc(numbers, func(a, b int) int { return a - b })
	Use(m, r)
	slices.SortFunc(numbers, func(a, b int) int { m.Safepoint(); return a - b })
	Use(m, r) // want: Safepoint
}

type written struct{ m *gc.Mutator }

func (p written) Write(b []byte) (int, error) { N.New(p.m); return len(b), nil }

func throughAWrapper(m *gc.Mutator) {
	w := bufio.NewWriter(written{m})
	r := N.New(m)
	_ = w.Flush()
	Use(m, r) // want: written.Write
}

func throughAHook(m *gc.Mutator) {
	bell := NewBell(func() { N.New(m) })
	r := N.New(m)
	bell.Ring()
	Use(m, r) // want: the call of bell.Ring
}

type task struct{ m *gc.Mutator }

func (t task) Run() { N.New(t.m) }

func perform[T interface{ Run() }](t T) { t.Run() }

func throughATypeParameter(m *gc.Mutator, r Ref) {
	perform(task{m})
	Use(m, r) // want: task.Run
}
