package serialgc

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"
)

// A staleError is formatted only if it is printed, which keeps the check small. That may be much
// later and on any goroutine, so it has its own copy of the mutator's stamp.
type staleError struct {
	m   *Mutator
	ref ref
	now uint32
}

// recentStamps is how far behind its mutator's a stamp is still taken to be that mutator's own: two
// million calls. Stamps start at random, so one foreign Ref in a thousand is as near by chance.
const recentStamps = 1 << 22

const (
	cureByRoot = "hold it in a root (Keep) across such calls, and Get it again afterwards. " +
		"Go evaluates arguments in order, so a later one that allocates makes an earlier one stale; " +
		"SetIn and the other ...In methods take a root and read it last"
	cureByPersist = "use Persist to carry an object to another Do of the same heap"
)

func (e staleError) Error() string {
	return "serialgc: stale reference: " + e.cause() + describeCall(e.m.core.OutdatedBy(e.ref.stamp))
}

func (staleError) Unwrap() error { return ErrMisuse }

func (e staleError) cause() string {
	switch own, known := e.m.core.HasHad(e.ref.stamp, e.now); {
	case e.now&1 == 0:
		return "no Ref is good with this mutator now: " + disabledCause
	case known && own:
		return "it was obtained before a call that may collect; " + cureByRoot
	case known:
		return "it comes from another mutator or heap, and each Do has its own mutator; " + cureByPersist
	case e.now-e.ref.stamp <= recentStamps:
		return "it was most likely obtained before a call that may collect, or in an earlier Do (see Persist); " + cureByRoot
	}
	return "it comes from another mutator or heap, or else from before a million or more calls that may collect; " +
		cureByPersist + ", and a root (Keep) to hold it across such calls"
}

// shownCallers is how many of the program's frames describeCall gives.
const shownCallers = 4

// describeCall names the library function in which a stack begins, and the lines that led to it.
// It returns "" unless the stack reaches the program.
func describeCall(stack []uintptr) string {
	var called string
	frames := runtime.CallersFrames(stack)
	frame, _ := frames.Next()
	for ; isLibraryFunction(frame.Function); frame, _ = frames.Next() {
		called = frame.Function
	}
	if frame.Function == "" {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\nIt was made stale by %s, called from", shortName(called))
	for shown := 0; shown < shownCallers && frame.Function != "" && frame.Function != "runtime.goexit"; shown++ {
		fmt.Fprintf(&text, "\n\t%s:%d (%s)", frame.File, frame.Line, shortName(frame.Function))
		frame, _ = frames.Next()
	}
	return text.String()
}

func isLibraryFunction(name string) bool {
	rest, ours := strings.CutPrefix(name, reflect.TypeFor[Mutator]().PkgPath())
	return ours && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "/internal/heap.") || strings.HasPrefix(rest, "/collections."))
}

// shortName spells a function as documentation does: "serialgc.Mutator.Reserve".
func shortName(function string) string {
	return strings.NewReplacer("[...]", "", "(*", "", ")", "").Replace(path.Base(function))
}
