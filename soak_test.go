package serialgc_test

import (
	"flag"
	"testing"
	"time"
)

var (
	soakOperations  = flag.Int64("soak.operations", 0, "run the soak until it has made this many calls of the library")
	soakCollections = flag.Int64("soak.collections", 0, "run the soak until it has made this many collections")
	soakSeed        = flag.Uint64("soak.seed", 1, "the seed of the soak's first round; each later round takes the next")
)

// The soak plays the model's rounds until it has reached both of its sizes:
//
//	go test -run Soak -v -timeout 0 -soak.operations=1000000000 -soak.collections=1000000 .
//
// A seed fixes a round's flags and its streams of choices, but not how its mutators
// interleave or when a soft reference expires, so a failure may take several tries.
func TestHeapMirrorsItsModelThroughASoak(t *testing.T) {
	if *soakOperations <= 0 && *soakCollections <= 0 {
		t.Skip("give -soak.operations or -soak.collections to run the soak")
	}
	var total tally
	seed, start := *soakSeed, time.Now()
	report := func() {
		t.Logf("%d rounds, %d steps, at least %d operations, %d collections (%d young, %d full), %d comparisons, in %v",
			seed-*soakSeed, total.steps, total.calls, total.young+total.full, total.young, total.full, total.comparisons, time.Since(start).Round(time.Second))
	}
	defer report()
	for total.calls < *soakOperations || total.young+total.full < *soakCollections {
		c, s := seeded(seed), smallScale
		switch c.choose("scale", 20) {
		case 0:
			s = largeScale
		case 1, 2, 3:
			s = tinyScale
		}
		flags := drawHeapFlags(c, s, oneOf(c, "policy", selfTuning, classic))
		if err := failureOf(func() { total.add(playRound(c, s, flags)) }); err != nil {
			t.Fatalf("%v\nwith the flags %s\nrepeat with: go test -run Soak -count=100 -failfast -soak.operations=1 -soak.seed=%d .", err, flags, seed)
		}
		if seed++; seed%500 == 0 {
			report()
		}
	}
}
