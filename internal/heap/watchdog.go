package heap

import (
	"bytes"
	"fmt"
	"regexp"
	"runtime"
	"runtime/pprof"
	"strings"
	"time"

	"github.com/serialgc/serialgc/gclog"
)

const (
	// patience is how long a wait may last before it is reported.
	patience = 500 * time.Millisecond
	// shownStacks bounds a warning's length.
	shownStacks = 20
	// searchedStacks bounds its cost, since Go stops all goroutines to print their stacks.
	searchedStacks = 50_000
)

func (h *Heap) warnOfLateSafepoint(late []*Mutator) {
	h.reportStall(withStacks(late, "A collection has waited %v for %d of the mutators. "+
		"Call Safepoint in long loops, and put whatever can wait inside Blocking.", patience, len(late)))
}

// warnOfLateDo tells no subscriber, since one that called Close would then wait for itself.
func (h *Heap) warnOfLateDo(late []*Mutator) {
	h.listener.Stalled(withStacks(late, "Close has waited %v for %d of the calls of Do to return.", patience, len(late)), false)
}

func (h *Heap) warnOfLateCleaner() {
	if by := h.cleaning.by.Load(); by != nil {
		h.listener.Stalled(withStacks([]*Mutator{by}, "A cleaner has been waited for and has not returned in %v. "+
			"It must not wait for a goroutine that is allocating, awaiting cleaners or closing the heap.", patience), false)
	}
}

func (h *Heap) warnOfLateUnlock(waiting *Mutator) {
	h.listener.Stalled(withStacks([]*Mutator{waiting}, "A Mutex has been waited for and not unlocked in %v. "+
		"Unlock it with defer, and do not lock it again in an inner Do.", mutexPatience), false)
}

// reportStall does not wait for the listener, which may be what the collection is waiting for.
func (h *Heap) reportStall(message string) {
	free := h.listening.TryLock()
	if free {
		defer h.listening.Unlock()
	}
	if h.listener.Stalled(message, free); free {
		h.tell(&gclog.Event{Kind: gclog.Stall, Message: message})
	}
}

// receivers matches the first argument of each call in a stack trace. One that may be out of
// date has a "?", and does not match.
var receivers = regexp.MustCompile(`\((0x[0-9a-f]+),`)

// withStacks formats a message, and adds the stack traces that have a call on one of the
// mutators. Go leaves out the middle of a deep trace, so if a mutator is not found it adds those too.
func withStacks(mutators []*Mutator, format string, args ...any) string {
	message := fmt.Sprintf(format, args...)
	if n := runtime.NumGoroutine(); n > searchedStacks {
		return fmt.Sprintf("%s\nThere are %d goroutines, which is too many to search for their stacks.", message, n)
	}
	var all bytes.Buffer
	const asInAPanic = 2
	_ = pprof.Lookup("goroutine").WriteTo(&all, asInAPanic) // a Buffer does not fail
	missing := map[string]bool{}
	for _, m := range mutators {
		missing[fmt.Sprintf("%p", m)] = true
	}
	var found, deep [][]byte
	for stack := range bytes.SplitSeq(bytes.TrimSpace(all.Bytes()), []byte("\n\n")) {
		before := len(missing)
		for _, match := range receivers.FindAllSubmatch(stack, -1) {
			delete(missing, string(match[1]))
		}
		if len(missing) < before {
			found = append(found, stack)
		} else if bytes.Contains(stack, []byte(" frames elided...")) {
			deep = append(deep, stack)
		}
		if len(missing) == 0 || len(found) == shownStacks {
			deep = nil
			break
		}
	}
	found = append(found, deep...)
	stacks := string(bytes.Join(found[:min(len(found), shownStacks)], []byte("\n")))
	if strings.Contains(stacks, " [coroutine") {
		message += " With iter.Pull, a call of next or yield waits if the other side calls Do."
	}
	return message + "\n" + stacks
}
