// Package serialgctest runs a test under each of the heap's stress modes.
//
// A stale Ref panics in any heap, on a path that runs. Here the panic also names the call
// that made it stale, if that is among the last thousand of its Do that may collect. The modes
// find more: an Unsafe view that is kept too long, an object that only a weak reference
// holds, and code that counts on a collection not coming.
//
// [Run] gives the test a fresh heap for each mode:
//
//	func TestParser(t *testing.T) {
//		serialgctest.Run(t, serialgc.Config{MaxHeapSize: 4 << 20}, func(t *testing.T, heap *serialgc.Heap) {
//			// use the heap
//		})
//	}
//
// [NoLeaks] fails a test that leaves roots, stacks, handles or cleaners behind.
package serialgctest

import (
	"cmp"
	"errors"
	"testing"

	"github.com/serialgc/serialgc"
)

var modes = []struct {
	name   string
	enable func(*serialgc.Config)
}{
	{"Verify", func(c *serialgc.Config) { c.VerifyBeforeGC, c.VerifyAfterGC = true, true }},
	{"ScavengeALot", func(c *serialgc.Config) { c.ScavengeALot = true }},
	{"FullGCALot", func(c *serialgc.Config) { c.FullGCALot = true }},
	{"PromotionFailureALot", func(c *serialgc.Config) {
		c.ScavengeALot, c.PromotionFailureALot = true, true
		// The heap's own default would never fail in a test with few objects.
		c.PromotionFailureALotCount = cmp.Or(c.PromotionFailureALotCount, 2)
	}},
}

// Run calls test in four subtests, each with a new heap that is config with
// ZapUnusedHeapArea, VerifyMutators and one mode added:
//
//	Verify                the heap is verified before and after each collection
//	ScavengeALot          a young collection comes before each allocation
//	FullGCALot            a full collection comes before each allocation
//	PromotionFailureALot  as ScavengeALot, and every fifth fails part of the way
//
// When a subtest ends its heap is verified and closed, unless test has closed it,
// and an error in either fails the subtest.
//
// A collection costs as much as is live, so keep the data to a few thousand
// objects, or raise ScavengeALotInterval and FullGCALotInterval in config.
func Run(t *testing.T, config serialgc.Config, test func(*testing.T, *serialgc.Heap)) {
	t.Helper()
	for _, mode := range modes {
		t.Run(mode.name, func(t *testing.T) {
			stressed := config
			stressed.ZapUnusedHeapArea, stressed.VerifyMutators = true, true
			mode.enable(&stressed)
			test(t, newHeap(t, stressed))
		})
	}
}

func newHeap(t *testing.T, config serialgc.Config) *serialgc.Heap {
	heap, err := serialgc.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := heap.Verify(); err != nil && !errors.Is(err, serialgc.ErrClosed) {
			t.Errorf("verifying the heap after the test: %v", err)
		}
		if err := heap.Close(); err != nil {
			t.Errorf("closing the heap after the test: %v", err)
		}
	})
	return heap
}
