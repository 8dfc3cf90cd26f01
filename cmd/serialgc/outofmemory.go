package main

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
)

// explainOutOfMemory adds the heap's sizes to err, and what to try. The argument
// is the name of the one that sets the workload's size.
func explainOutOfMemory(err error, s serialgc.Stats, selfTuning bool, argument string) error {
	advice := "a smaller " + argument
	if _, refused := errors.AsType[syscall.Errno](err); refused {
		advice = "freeing system memory, or " + advice
	} else if s.MaxHeap < policy.HeapLimit {
		advice = fmt.Sprintf("a larger heap, such as -Xmx%dm, or %s", min(2*s.MaxHeap, policy.HeapLimit)>>20, advice)
	}
	use := func(space gclog.Space) string { return roundSize(space.Used) + " used of " + roundSize(space.Capacity) }
	spaces := fmt.Sprintf("eden      %s\n  survivor  %s\n  tenured   %s", use(s.Eden), use(s.From), use(s.Tenured))
	if selfTuning { // whose spaces take whatever they need, so only the whole can lack room
		spaces = "heap      " + use(gclog.Space{Used: s.Used(), Capacity: s.Capacity() + s.To.Capacity})
	}
	return fmt.Errorf(`OutOfMemoryError: %w
  %s
  limit     %s, after %d young and %d full collections
Try %s; -Xlog:gc shows how the heap fills`,
		err, spaces, roundSize(s.MaxHeap), s.YoungCollections, s.FullCollections, advice)
}
