package serialgc_test

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

const (
	kb = 1 << 10
	mb = 1 << 20

	// smallest is the heap for tests to which the flags do not matter.
	smallest = "-Xmx2m"
	// roomy has 8 MB of eden, survivors of 1 MB and 10 MB of tenured.
	roomy = "-Xms20m -Xmx20m -Xmn10m"

	selfTuning = "-XX:+UseAdaptiveSizePolicy"
	classic    = "-XX:+UseSerialGC"
)

type (
	mutator = serialgc.Mutator
	anyRef  = serialgc.Ref[serialgc.Any]
	nodeRef = serialgc.Ref[Node]
)

// Empty is the smallest object: a header.
type Empty struct{ serialgc.Type[Empty] }

var (
	empty      = serialgc.Define[Empty]()
	byteArray  = serialgc.DefineScalarArray[byte]()
	int64Array = serialgc.DefineScalarArray[int64]()
	nodeArray  = serialgc.DefineRefArray[Node]()
	anyArray   = serialgc.DefineRefArray[serialgc.Any]()
)

// tester is what *testing.T and *rapid.T have in common.
type tester interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// newHeap makes a heap from flags, and verifies and closes it when the test ends.
func newHeap(t tester, flags string) *serialgc.Heap {
	t.Helper()
	config, err := serialgc.ParseFlags(strings.Fields(flags)...)
	succeed(t, err)
	return newHeapFrom(t, config)
}

func newHeapFrom(t tester, config serialgc.Config) *serialgc.Heap {
	t.Helper()
	h, err := serialgc.New(config)
	succeed(t, err)
	closeAtTheEnd(t, h)
	return h
}

func closeAtTheEnd(t tester, h *serialgc.Heap) {
	t.Cleanup(func() {
		if err := h.Verify(); err != nil && !errors.Is(err, serialgc.ErrClosed) {
			t.Errorf("at the end of the test: %v", err)
		}
		succeed(t, h.Close())
	})
}

// do runs f in h, and verifies the heap while f's roots are still there.
func do(t tester, h *serialgc.Heap, f func(*mutator)) {
	t.Helper()
	succeed(t, h.Do(func(m *mutator) error {
		f(m)
		return m.Verify()
	}))
}

// inHeap runs f in a new heap.
func inHeap(t tester, flags string, f func(*serialgc.Heap, *mutator)) {
	t.Helper()
	h := newHeap(t, flags)
	do(t, h, func(m *mutator) { f(h, m) })
}

// underBothPolicies is inHeap in two subtests.
func underBothPolicies(t *testing.T, flags string, f func(*testing.T, *serialgc.Heap, *mutator)) {
	for name, policy := range map[string]string{"self-tuning": selfTuning, "classic": classic} {
		t.Run(name, func(t *testing.T) {
			inHeap(t, policy+" "+flags, func(h *serialgc.Heap, m *mutator) { f(t, h, m) })
		})
	}
}

func succeed(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

func wantError(t tester, err, want error, words ...string) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
	wantWords(t, err.Error(), words...)
}

func wantWords(t tester, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from: %s", word, text)
		}
	}
}

func equal[T comparable](t tester, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

// wantPanic requires f to panic with an error that has all the words in it.
func wantPanic(t tester, f func(), words ...string) {
	t.Helper()
	value := panicOf(f)
	err, ok := value.(error)
	if !ok {
		t.Fatalf("got the panic %v, want an error with %q", value, words)
	}
	if !errors.Is(err, serialgc.ErrMisuse) && !errors.Is(err, serialgc.ErrCorrupt) && !errors.As(err, new(runtime.Error)) {
		t.Errorf("the panic %q does not match ErrMisuse", err)
	}
	wantWords(t, err.Error(), words...)
}

// try is Try for a function with no error of its own.
func try(m *mutator, f func()) error {
	return m.Try(func() error {
		f()
		return nil
	})
}

func newNode(m *mutator, value int64) nodeRef {
	n := node.New(m)
	node.Value.Set(m, n, value)
	return n
}

// A list is a rooted chain of nodes whose values count down to zero.
type list struct {
	head   serialgc.Root[Node]
	length int64
}

func newList(m *mutator, bytes int) *list {
	l := &list{head: serialgc.Keep(m, nodeRef{})}
	l.grow(m, bytes)
	return l
}

func (l *list) grow(m *mutator, bytes int) {
	for range bytes / node.Size() {
		n := newNode(m, l.length)
		node.Next.Set(m, n, l.head.Get(m))
		l.head.Set(m, n)
		l.length++
	}
}

func (l *list) drop(m *mutator) {
	l.head.Set(m, nodeRef{})
	l.length = 0
}

func (l *list) bytes() int64 { return l.length * int64(node.Size()) }

// check requires that the list is whole and the heap sound.
func (l *list) check(t tester, m *mutator) {
	t.Helper()
	left := l.length
	for n := l.head.Get(m); !n.IsNil(); n = node.Next.Get(m, n) {
		if left--; node.Value.Get(m, n) != left {
			t.Fatalf("node %d of the list holds %d", left, node.Value.Get(m, n))
		}
	}
	equal(t, "nodes missing from the list", left, 0)
	succeed(t, m.Verify())
}

// fillHeap grows a list until memory runs out.
func fillHeap(t tester, m *mutator) *list {
	t.Helper()
	l := newList(m, 0)
	wantError(t, try(m, func() { l.grow(m, 1<<30) }), serialgc.ErrOutOfMemory)
	return l
}

// keepBytes roots an object of exactly the given size.
func keepBytes(m *mutator, size int) serialgc.Root[serialgc.Array[byte]] {
	return serialgc.Keep(m, byteArray.New(m, size-byteArray.Size(0)))
}

func makeGarbage(m *mutator, bytes int) {
	for range bytes / node.Size() {
		newNode(m, -1)
	}
}

func collectionCounts(h *serialgc.Heap) string {
	s := h.Stats()
	return fmt.Sprintf("%d young, %d full", s.YoungCollections, s.FullCollections)
}

// goTool runs the go command and returns all that it prints.
func goTool(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// skipUnderRaceDetector is for long tests whose subject is not concurrency.
func skipUnderRaceDetector(t *testing.T) {
	if underRaceDetector {
		t.Skip("slow under the race detector, and not about concurrency")
	}
}
