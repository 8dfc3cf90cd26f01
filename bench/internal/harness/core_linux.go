package harness

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"
)

// OnOneCore calls f so that the programs that it starts see a single processor.
func OnOneCore(f func() error) error {
	done := make(chan error)
	go func() {
		// A child inherits the affinity of the thread that starts it. The thread
		// stays locked, so that it ends with this goroutine and runs no other.
		runtime.LockOSThread()
		if err := keepLastCore(); err != nil {
			done <- fmt.Errorf("setting the CPU affinity: %w", err)
			return
		}
		done <- f()
	}()
	return <-done
}

// keepLastCore avoids the first, which takes most interrupts.
func keepLastCore() error {
	var cores unix.CPUSet
	if err := unix.SchedGetaffinity(0, &cores); err != nil {
		return err
	}
	for core := 0; cores.Count() > 1; core++ {
		cores.Clear(core)
	}
	return unix.SchedSetaffinity(0, &cores)
}
