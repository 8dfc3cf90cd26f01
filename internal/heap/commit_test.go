package heap

import (
	"errors"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/mem"
	"github.com/serialgc/serialgc/internal/object"
)

var errRefused = errors.New("refused by the test")

// A ledger is a mutator whose roots are arrays, each filled with its own index.
type ledger struct {
	*Mutator
	t     *testing.T
	array object.Header
}

// add keeps n more arrays, and returns the error with which that ended early.
func (l ledger) add(n int, words uint64) (err error) {
	defer func() { err = l.Catch(Handler{}, recover(), err) }()
	for range n {
		a := l.Allocate(l.array, words, uint32(words-2))
		elements := l.Words(a+2, words-2)
		for i := range elements {
			elements[i] = object.Header(len(l.Roots))
		}
		l.Roots = append(l.Roots, Root{Addr: a})
	}
	return nil
}

// check requires a sound heap with all its data, and no error but the refusal.
func (l ledger) check(err error) {
	l.t.Helper()
	if err != nil && !errors.Is(err, errRefused) {
		l.t.Fatalf("the error does not name its cause: %v", err)
	}
	mustVerify(l.t, l.Mutator)
	for i, root := range l.Roots {
		for _, element := range l.Words(root.Addr+2, uint64(*l.Length(root.Addr))) {
			if element != object.Header(i) {
				l.t.Fatalf("array %d holds %#x", i, element)
			}
		}
	}
}

// withLedger runs f in a heap that may grow from 2 to 32 MB, unless New fails.
func withLedger(t *testing.T, selfTuning bool, f func(ledger)) {
	array, err := object.RegisterArray("words", object.Field{Size: object.WordSize})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { commit = (*mem.Region).Commit })
	h, err := New(optionsOf(t, selfTuning, 2<<20, 32<<20))
	if errors.Is(err, errRefused) {
		return
	} else if err != nil {
		t.Fatal(err)
	}
	l := ledger{enter(t, h), t, array.Header}
	f(l)
	l.Leave()
	closeHeap(t, h)
}

func closeHeap(t *testing.T, h *Heap) {
	if err := h.Close(func() error { return nil }); err != nil {
		t.Error(err)
	}
}

// growCloneAndShrink commits for promotion, for a large object, after a full
// collection, for the young generation, for a clone, and again after shrinking.
func growCloneAndShrink(l ledger) {
	l.check(l.add(1500, 300))
	l.check(l.add(1, 1<<19))
	clone, err := l.Clone(deaf{})
	if l.check(err); err == nil {
		m := enter(l.t, clone)
		m.Roots = append(m.Roots, l.Roots...)
		ledger{m, l.t, l.array}.check(nil)
		m.Leave()
		closeHeap(l.t, clone)
	}
	for range 3 {
		l.Roots = l.Roots[:min(len(l.Roots), 100)]
		for range 5 {
			l.Collect(gclog.Full)
		}
		l.check(l.add(1500, 300))
		l.check(l.add(1, 1<<19))
	}
}

func TestEachCommitMayBeRefusedInTurn(t *testing.T) {
	once, fromThenOn := func(call, n int) bool { return call == n }, func(call, n int) bool { return call >= n }
	for name, tc := range map[string]struct {
		selfTuning bool
		refuses    func(call, n int) bool
	}{
		"classic, once": {false, once}, "classic, from then on": {false, fromThenOn},
		"self-tuning, once": {true, once}, "self-tuning, from then on": {true, fromThenOn},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() {
				t.Skip("this runs a task of 12 MB for each of its commits")
			}
			n := 0
			for calls := 0; calls >= n; {
				calls, n = 0, n+1
				commit = func(r *mem.Region, start, end uint64) error {
					if calls++; tc.refuses(calls, n) {
						return errRefused
					}
					return r.Commit(start, end)
				}
				withLedger(t, tc.selfTuning, func(l ledger) {
					growCloneAndShrink(l)
					commit = (*mem.Region).Commit
					if err := l.add(1, 1<<19); err != nil {
						t.Fatalf("commit %d was refused, and the heap grows no more: %v", n, err)
					}
					l.check(nil)
				})
			}
			t.Logf("refused each of %d commits", n-1)
			if n < 10 {
				t.Error("the task commits too seldom")
			}
		})
	}
}

func TestHeapTakesWhatTheSystemGrantsInFewSteps(t *testing.T) {
	withLedger(t, true, func(l ledger) {
		granted := l.Heap.offset(origin.Plus(wordsIn(30 << 20)))
		commit = func(r *mem.Region, start, end uint64) error {
			if end > granted {
				return errRefused
			}
			return r.Commit(start, end)
		}
		l.check(l.add(20_000, 300))
		if totals, now, _ := l.Heap.Stats(); now.Used() < 29<<20 || totals.FullCollections > 15 {
			t.Errorf("%d bytes were in use after %d full collections", now.Used(), totals.FullCollections)
		}
	})
}

func refuseAll(*mem.Region, uint64, uint64) error { return errRefused }

func TestAnOldRefusalIsNotBlamedForRunningOut(t *testing.T) {
	check := func(l ledger) {
		commit = refuseAll
		if err := l.add(1, 1<<19); !errors.Is(err, ErrOutOfMemory) || !errors.Is(err, errRefused) {
			t.Errorf("while commits are refused: got the error %v", err)
		}
		commit = (*mem.Region).Commit
		if err := l.add(1, 1<<23); !errors.Is(err, ErrOutOfMemory) || errors.Is(err, errRefused) {
			t.Errorf("for an object larger than the heap: got the error %v", err)
		}
	}
	withLedger(t, false, check)
	withLedger(t, true, check)
}

func TestRefusalOfANewHeapNamesTheCure(t *testing.T) {
	withLedger(t, true, func(l ledger) {
		commit = refuseAll
		if _, err := l.Clone(deaf{}); !errors.Is(err, errRefused) || !strings.Contains(err.Error(), "-Xms") {
			t.Errorf("got the error %v", err)
		}
	})
}
