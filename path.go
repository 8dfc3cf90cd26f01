package serialgc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// A Step is one object on a [Path].
type Step struct {
	// Via is how the object is held: by a kind of root for the first step, and after
	// that by a field, such as ".Next", or an element, such as "[3]".
	Via  string
	Type string
}

// A Path is a chain of references from a root to an object: the reason
// that it is alive. It is empty if there is none.
type Path []Step

// PathTo returns what keeps r alive. It stops the world. It may collect.
func PathTo[T any](m *Mutator, r Ref[T]) Path {
	m.at(r.r, object.HashOffset)
	return m.findPath(r.r.addr, "")
}

// PathToType is [PathTo] for the object nearest a root that has the named type, as
// a [Histogram] spells it. It may collect.
func (m *Mutator) PathToType(name string) Path { return m.findPath(0, name) }

func (m *Mutator) findPath(subject heap.Addr, typeName string) (path Path) {
	m.mayCollect()
	m.core.Inspect(subject, func(in heap.Inspection, subject heap.Addr) {
		var edges []heap.Edge
		var wanted heap.Addr
		in.Trace(func(e heap.Edge) bool {
			edges = append(edges, e)
			if e.Target == subject || subject == 0 && in.TypeOf(e.Target).Name == typeName {
				wanted = e.Target
			}
			return wanted == 0
		})
		// A holder was reached before what it holds, so one pass back finds them all.
		for _, e := range slices.Backward(edges) {
			if e.Target == wanted {
				path, wanted = append(path, Step{describeEdge(in, e), in.TypeOf(e.Target).Name}), e.Holder
			}
		}
	})
	slices.Reverse(path)
	return path
}

func describeEdge(in heap.Inspection, e heap.Edge) string {
	if e.Holder == 0 && e.Root == heap.GlobalKind {
		return "global " + in.GlobalName(e.Target)
	}
	if e.Holder == 0 {
		return [...]string{heap.PersistentKind: "persistent root", heap.StackKind: "stack", heap.ScopedKind: "scoped root"}[e.Root]
	}
	members := in.TypeOf(e.Holder).Members
	offset := uint64(e.Slot-e.Holder.Slot()) * object.SlotSize
	if i := slices.IndexFunc(members, func(m object.Member) bool { return m.Offset == offset }); i >= 0 {
		return "." + members[i].Name
	}
	_, first, _ := in.Shape(e.Holder)
	return fmt.Sprintf("[%d]", (e.Slot-first)/in.Header(e.Holder).Stride())
}

// String gives a line for each step, and one for each run of equal steps.
func (p Path) String() string {
	if len(p) == 0 {
		return "not reachable from any root\n"
	}
	var text strings.Builder
	for len(p) > 0 {
		run := 1
		for run < len(p) && p[run] == p[0] {
			run++
		}
		fmt.Fprintf(&text, "%s -> %s", printable(p[0].Via), printable(p[0].Type))
		if run > 1 {
			fmt.Fprintf(&text, " (%d times)", run)
		}
		text.WriteByte('\n')
		p = p[run:]
	}
	return text.String()
}
