package heap

import (
	"errors"
	"runtime"
	"strings"
)

// Running out of memory and cancellation unwind by a panic, which any code in between may
// recover, as fmt does. So the mutator also remembers the error, until a Try or Do has returned it.

// Unwinding is what a mutator knows of the errors that it has thrown in this Do.
type Unwinding struct {
	// Troubled means that there has been one. Until then no panic is recovered.
	Troubled bool
	// pending has not been caught yet. The roots up to the serial thrownAt were made before it.
	pending  *Thrown
	thrownAt uint32
	// caught is the last that a Try returned.
	caught *Thrown
}

// A Thrown is the value of such a panic.
type Thrown struct {
	error
	// mutator is the one whose Try or Do catches this.
	mutator *Mutator
	// passesTry is true of a cancellation.
	passesTry bool
}

func (t *Thrown) Unwrap() error { return t.error }

// Throw unwinds to this mutator's nearest Try or Do.
func (m *Mutator) Throw(e *OutOfMemoryError) { m.throw(&Thrown{error: e, mutator: m}) }

// cancel unwinds to the Do of a mutator whose context is done.
func (m *Mutator) cancel() { m.throw(&Thrown{error: m.context.Err(), mutator: m, passesTry: true}) }

func (m *Mutator) checkContext() {
	if m.context != nil && m.context.Err() != nil {
		m.cancel()
	}
}

func (m *Mutator) throw(t *Thrown) {
	m.Troubled, m.pending, m.thrownAt = true, t, m.Serial
	panic(t)
}

// IsNewestRootAbandoned says whether an error has been thrown past whoever made that root.
func (m *Mutator) IsNewestRootAbandoned() bool {
	return m.pending != nil && int32(m.Roots[len(m.Roots)-1].Serial-m.thrownAt) <= 0
}

// A Handler is a call of Try, or of Do if it is zero.
type Handler struct {
	isTry bool
	roots int
	// earlier was pending when the Try began, as it is for a deferred one.
	earlier *Thrown
}

// BeginTry returns what Catch needs to know of a Try that starts now.
func (m *Mutator) BeginTry() Handler { return Handler{true, len(m.Roots), m.pending} }

// Catch takes what recover returned at the end of a troubled mutator's handler, and the
// handler's result so far, and returns the result. A panic that does not end here goes on.
func (m *Mutator) Catch(h Handler, recovered any, result error) error {
	thrown := m.pending
	if thrown == h.earlier {
		thrown = nil
	}
	switch own, _ := recovered.(*Thrown); {
	case own != nil && own.mutator == m:
		thrown = own
	case recovered == nil:
	case isSwallowedByIterator(recovered) && (thrown != nil || m.caught != nil):
		if thrown == nil {
			thrown = m.caught
		}
	default:
		panic(recovered)
	}
	if thrown == nil || thrown.passesTry && h.isTry && recovered == nil {
		return result
	}
	if thrown.passesTry && h.isTry {
		m.throw(thrown)
	}
	m.pending, m.caught, m.Roots = h.earlier, thrown, m.Roots[:min(h.roots, len(m.Roots))]
	if result == nil || result == error(thrown) { //nolint:errorlint // only the error itself adds nothing
		return thrown.error
	}
	return errors.Join(thrown.error, result)
}

// isSwallowedByIterator recognises Go's panic for an iterator that has recovered from a panic in
// the loop's body, as one does that calls yield inside Try. The error belongs to the loop's handler.
func isSwallowedByIterator(recovered any) bool {
	err, ok := recovered.(runtime.Error)
	return ok && strings.Contains(err.Error(), "loop body panic")
}
