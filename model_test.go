package serialgc_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/serialgc/serialgc"
)

// Search further with: go test -run Mirror -rapid.seed=N -rapid.checks=10000
func TestHeapMirrorsAGraphOfGoObjects(t *testing.T)           { checkModel(t, classic) }
func TestSelfTuningHeapMirrorsAGraphOfGoObjects(t *testing.T) { checkModel(t, selfTuning) }

func checkModel(t *testing.T, policy string) {
	checks := "400"
	if testing.Short() {
		checks = "100" // rapid runs a fifth of them under -short
	}
	defaultFlags(t, map[string]string{"rapid.seed": "1", "rapid.checks": checks, "rapid.nofailfile": "true"})
	rapid.Check(t, func(t *rapid.T) {
		c := rapidChooser{t}
		s := oneOf(c, "scale", tinyScale, largeScale, smallScale)
		flags := drawHeapFlags(c, s, policy)
		t.Log(flags)
		playRound(c, s, flags)
	})
}

// defaultFlags sets those of the test binary's flags that were not given.
func defaultFlags(t *testing.T, values map[string]string) {
	flag.Visit(func(given *flag.Flag) { delete(values, given.Name) })
	for name, value := range values {
		succeed(t, flag.Set(name, value))
	}
}

// A chooser makes the model's choices: rapid's can be shrunk, and seeded ones are fast.
type chooser interface {
	// choose returns a number from 0 to n-1.
	choose(what string, n int) int
}

type rapidChooser struct{ t *rapid.T }

func (c rapidChooser) choose(what string, n int) int { return rapid.IntRange(0, n-1).Draw(c.t, what) }

type seededChooser struct{ *rand.Rand }

func seeded(seed uint64) seededChooser { return seededChooser{rand.New(rand.NewPCG(seed, 0))} }

func (c seededChooser) choose(_ string, n int) int { return c.IntN(n) }

func oneOf[T any](c chooser, what string, choices ...T) T {
	return choices[c.choose(what, len(choices))]
}

func either(c chooser, what string) bool { return c.choose(what, 2) == 1 }

// A scale trades the size of a round's objects against the number of its collections.
type scale struct {
	steps, cells, churn, garbage int
	// The rest are choices: of an object's size, of the pieces in which to exhaust
	// the heap, of its size, and of the allocations between forced collections.
	words, pieces, megabytes, intervals []int
}

var (
	smallScale = scale{
		steps: 150, cells: 12, churn: 1500, garbage: 30 * kb,
		words: thresholdWords[:4], pieces: []int{1, 8}, megabytes: []int{2}, intervals: []int{23, 101, 307},
	}
	largeScale = scale{
		steps: 40, cells: 3000, churn: 5000, garbage: 2 * mb,
		words: thresholdWords, pieces: []int{1, 16, 512}, megabytes: []int{2, 2, 4, 6, 20}, intervals: []int{997, 5003},
	}
	// tinyScale can afford a collection at every allocation.
	tinyScale = scale{
		steps: 60, cells: 10, churn: 10, garbage: 9 * kb,
		words: thresholdWords[:3], pieces: []int{1, 4}, megabytes: []int{2}, intervals: []int{1, 2, 3},
	}
)

var classicOptions = [][]string{
	{"-XX:NewRatio=1", "-XX:NewRatio=7", "-Xmn192k", "-Xmn1m", "-Xmn1920k", "-XX:NewSize=256k"},
	{"-XX:SurvivorRatio=1", "-XX:SurvivorRatio=3", "-XX:SurvivorRatio=30"},
	{"-XX:MaxTenuringThreshold=1", "-XX:MaxTenuringThreshold=3", "-XX:+AlwaysTenure", "-XX:+NeverTenure"},
	{"-XX:PretenureSizeThreshold=16", "-XX:PretenureSizeThreshold=600", "-XX:PretenureSizeThreshold=20k"},
	{"-XX:MarkSweepDeadRatio=0", "-XX:MarkSweepDeadRatio=50", "-XX:MarkSweepDeadRatio=100"},
	{"-XX:PromotedPadding=0", "-XX:PromotedPadding=0 -XX:AdaptiveSizePolicyWeight=100"},
	{"-XX:+KeepYoungOnFullGC"},
	{"-XX:-ShrinkHeapInSteps", "-XX:-ShrinkHeapInSteps -Xminf0 -Xmaxf0.1 -XX:MinHeapDeltaBytes=0"},
}

func drawHeapFlags(c chooser, s scale, policy string) string {
	size, interval := oneOf(c, "megabytes", s.megabytes...), oneOf(c, "interval", s.intervals...)
	scavenge := fmt.Sprint("-XX:+ScavengeALot -XX:ScavengeALotInterval=", interval)
	full := fmt.Sprint("-XX:+FullGCALot -XX:FullGCALotInterval=", interval)
	const failure = "-XX:+PromotionFailureALot -XX:PromotionFailureALotInterval=%d -XX:PromotionFailureALotCount=%d"
	flags := []string{policy, fmt.Sprintf("-Xmx%dm -Xms%dm", size, oneOf(c, "initial", 2, size))}
	options := [][]string{
		{"-XX:SoftRefLRUPolicyMSPerMB=0"},
		{scavenge, scavenge, scavenge, full, scavenge + " " + full},
		{fmt.Sprintf(failure, 1, 40), fmt.Sprintf(failure, 3, 1), fmt.Sprintf(failure, 5, 2), fmt.Sprintf(failure, 7, 7)},
		{"-XX:+ZapUnusedHeapArea", "-XX:+ZapUnusedHeapArea", "-XX:+ZapUnusedHeapArea -XX:+VerifyBeforeGC", "-XX:+VerifyAfterGC"},
	}
	if policy == classic {
		options = append(options, classicOptions...)
	} else {
		options = append(options, []string{"-XX:MaxGCPauseMillis=1"})
	}
	for _, choices := range options {
		if either(c, "set") {
			flags = append(flags, oneOf(c, "flag", choices...))
		}
	}
	return strings.Join(flags, " ")
}

// A roundTester fails by panicking, which any goroutine can do.
type roundTester struct{ cleanups []func() }

func (*roundTester) Helper()                             {}
func (t *roundTester) Cleanup(f func())                  { t.cleanups = append(t.cleanups, f) }
func (t *roundTester) Errorf(format string, args ...any) { t.Fatalf(format, args...) }
func (*roundTester) Fatalf(format string, args ...any)   { panic(fmt.Errorf(format, args...)) }

// finish runs the cleanups, whose failures must not hide an earlier one.
func (t *roundTester) finish(passed *bool) {
	for _, f := range slices.Backward(t.cleanups) {
		if *passed {
			f()
		} else {
			_ = panicOf(f)
		}
	}
}

// failureOf returns what f panics with, and where.
func failureOf(f func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%v\n%s", value, debug.Stack())
		}
	}()
	f()
	return nil
}

// A tally counts work that was done. Its calls are a lower bound: only the loops
// that allocate, load, store and compare count theirs.
type tally struct{ steps, calls, comparisons, young, full int64 }

func (a *tally) add(b tally) {
	*a = tally{a.steps + b.steps, a.calls + b.calls, a.comparisons + b.comparisons, a.young + b.young, a.full + b.full}
}

// playRound has up to three mutators visit a new heap three times, and may move
// them to a clone between visits. It panics if the heap and a mirror differ.
func playRound(c chooser, s scale, flags string) (total tally) {
	t, passed := &roundTester{}, false
	defer t.finish(&passed)
	models := make([]*model, 1+c.choose("other mutators", 3))
	t.Cleanup(func() { // after the heaps are closed
		for _, w := range models {
			w.checkCleanersRan(w.closing)
			w.checkCleanersRan(w.cleaners)
		}
	})
	h := newHeap(t, flags)
	kinds, shared := slices.Concat(staticKinds, dynamicKinds(t, h)), newCommons(t, h)
	for i := range models {
		own := seeded(uint64(c.choose("seed", 1<<30)))
		models[i] = &model{chooser: own, random: own.Rand, t: t, scale: s, heap: h, heapSize: int(h.Stats().MaxHeap), kinds: kinds, shared: shared}
	}
	models[0].chooser = c
	for visit := range 3 {
		if visit > 0 && c.choose("go on in a clone", 4) == 1 {
			h = cloneOf(t, h)
			shared.moveTo(t, h)
			for _, w := range models {
				w.moveTo(h)
			}
		}
		before := h.Stats()
		visitTogether(t, models)
		after := h.Stats()
		total.add(tally{young: int64(after.YoungCollections - before.YoungCollections), full: int64(after.FullCollections - before.FullCollections)})
		do(t, h, func(m *mutator) { shared.check(t, m) })
		if visit == 0 { // a clone would share the Go values
			checkHandlesLetGo(t, models)
		}
	}
	for _, w := range models {
		total.add(w.tally)
	}
	passed = true
	return total
}

// visitTogether keeps the first model on this goroutine, where rapid can serve it.
func visitTogether(t tester, models []*model) {
	var others sync.WaitGroup
	defer others.Wait()
	failures := make([]error, len(models))
	for i, w := range models[1:] {
		others.Go(func() { failures[i] = failureOf(w.visit) })
	}
	models[0].visit()
	others.Wait()
	succeed(t, errors.Join(failures...))
}

// A model is one goroutine's part of a heap, and its mirror. An operation changes
// the mirror only after its last allocation, so that it may run out of memory.
type model struct {
	chooser
	// random makes the choices that are too many to be worth shrinking.
	random *rand.Rand
	tally

	t        tester
	scale    scale
	heap     *serialgc.Heap
	heapSize int
	kinds    []kind
	shared   *commons

	m                  *mutator
	scoped, persistent []*twinRoot
	stack              *serialgc.Stack
	slots              []twinSlot
	handles            []*twinHandle
	// closing are the cleaners that were left behind in a heap that was cloned.
	cleaners, closing []*twinCleaner
}

// An operation that is listed twice is twice as likely.
var operations = []func(*model){
	(*model).allocate, (*model).link, (*model).walk, (*model).take, (*model).populate, (*model).chain,
	(*model).collectYoung, (*model).collectFull, (*model).root, (*model).unroot, (*model).unroot,
	(*model).concat, (*model).copyElements, (*model).rewrite, (*model).hash,
	(*model).weaken, (*model).changeWeak, (*model).addHandle, (*model).addCleaner, (*model).stopCleaner,
	(*model).changeStack, (*model).changeStack, (*model).changeList, (*model).changeList,
	(*model).changeMap, (*model).changeMap, (*model).changeWeakMap, (*model).changeWeakMap,
	(*model).shareUnderLock, (*model).shareAtomically, (*model).pause,
	(*model).garbage, (*model).churn, (*model).churn, (*model).churn, (*model).exhaust,
}

// visit makes random operations for the length of one Do, which may be cancelled.
func (w *model) visit() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	err := w.heap.DoContext(ctx, func(m *mutator) error {
		w.m, w.scoped = m, nil
		w.keep(anyRef{}, nil)
		w.useStack()
		for range 1 + w.choose("operations", w.scale.steps) {
			w.step(oneOf(w, "operation", operations...))
		}
		w.collectFull()
		if either(w, "cancel") {
			cancel()
			runtime.Gosched() // the news travels on another goroutine
			w.step(oneOf(w, "last operation", (*model).chain, (*model).populate, (*model).take, (*model).weaken, (*model).churn))
			for {
				m.Safepoint()
				runtime.Gosched()
			}
		}
		return nil
	})
	if !errors.Is(err, ctx.Err()) {
		w.t.Fatalf("DoContext returned %v, want %v", err, ctx.Err())
	}
}

func (w *model) step(operation func(*model)) {
	w.steps++
	before := len(w.scoped)
	if err := try(w.m, func() { operation(w) }); err != nil {
		w.scoped = w.scoped[:before] // Try has dropped the rest
		wantError(w.t, err, serialgc.ErrOutOfMemory)
		w.compare()
		w.unroot()
	}
}

func (w *model) moveTo(clone *serialgc.Heap) {
	for _, r := range w.persistent {
		p := rootIn(w.t, clone, r.root.(serialgc.Persistent[serialgc.Any]))
		r.root, r.drop = p, p.Release
	}
	stack, found := w.stack.In(clone)
	equal(w.t, "the stack is in the clone", found, true)
	w.heap, w.stack = clone, stack
	w.closing, w.cleaners = append(w.closing, w.cleaners...), nil
}
