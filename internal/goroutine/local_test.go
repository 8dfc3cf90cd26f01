package goroutine

import (
	"runtime"
	"sync"
	"testing"
)

// deepen makes the goroutine's stack grow, and so move.
func deepen(frames int, f func()) {
	if frames == 0 {
		f()
		return
	}
	deepen(frames-1, f)
}

func TestEachGoroutineHasItsOwnVariable(t *testing.T) {
	const goroutines = 1000
	var local Local[int]
	// The second round's goroutines take over the runtime's records of the first.
	for range 2 {
		var set, done sync.WaitGroup
		set.Add(goroutines)
		for i := range goroutines {
			done.Go(func() {
				if local.Cell().Get() != nil {
					t.Error("a new goroutine's variable is not nil")
				}
				local.Cell().Set(&i)
				set.Done()
				set.Wait()
				deepen(200, func() {
					runtime.Gosched()
					if local.Cell().Get() != &i {
						t.Errorf("goroutine %d has lost its variable", i)
					}
				})
				local.Cell().Set(nil)
			})
		}
		done.Wait()
	}
}
