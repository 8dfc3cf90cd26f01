//go:build race

package serialgc_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

type Contended struct {
	serialgc.Type[Contended]
	Low, High   serialgc.Field[Contended, int8]
	Left, Right serialgc.RefField[Contended, Node]
	Value       serialgc.ValueField[Contended]
}

var contended = serialgc.Define[Contended]()

// An access is what one of two goroutines does. Each is written on one line, which a
// report must name.
type access func(*mutator)

// unseen runs f, and hides from the race detector the order that f creates.
func unseen(f func()) {
	runtime.RaceDisable()
	defer runtime.RaceEnable()
	f()
}

// oneThenTheOther runs the accesses in turn, in mutators that are both inside Do
// throughout. The detector knows of no order between them but what they make themselves.
func oneThenTheOther(t *testing.T, h *serialgc.Heap, first, second access) {
	var entered, finished sync.WaitGroup
	entered.Add(2)
	finished.Add(2)
	turn := make(chan struct{})
	start := func(f access) func() error {
		return goDo(h, func(m *mutator) error {
			entered.Done()
			entered.Wait()
			f(m)
			unseen(func() { finished.Done(); finished.Wait() })
			return nil
		})
	}
	waitFirst := start(func(m *mutator) { first(m); unseen(func() { turn <- struct{}{} }) })
	waitSecond := start(func(m *mutator) { unseen(func() { <-turn }); second(m) })
	succeed(t, errors.Join(waitFirst(), waitSecond()))
}

// share keeps r, and returns the function by which any mutator reaches it.
func share[T any](m *mutator, r serialgc.Ref[T]) func(*mutator) serialgc.Ref[T] {
	return serialgc.Persist(m, r).Get
}

// accessPairs makes some objects, and returns pairs of accesses to them.
func accessPairs(t *testing.T, m *mutator) (racing, sound map[string][2]access) {
	record, err := m.Heap().DefineType("record", serialgc.MemberOf[int16]("count"), serialgc.MemberOf[nodeRef]("link"))
	succeed(t, err)
	count, err := serialgc.FieldOf[int16](record, "count")
	succeed(t, err)
	link, err := serialgc.FieldOf[nodeRef](record, "link")
	succeed(t, err)
	const long = 20_000 // many pages of the shadow
	var (
		c, ints, null         = contended, serialgc.DefineArray[int64](), nodeRef{}
		o, n, r               = share(m, c.New(m)), share(m, node.New(m)), share(m, record.New(m))
		bytes, spare          = share(m, byteArray.New(m, long)), share(m, byteArray.New(m, long))
		numbers, nodes        = share(m, ints.New(m, 4)), share(m, nodeArray.New(m, 4))
		values, text          = share(m, valueArray.New(m, 4)), share(m, serialgc.Strings.New(m, "text"))
		weak, soft            = share(m, weakNode.New(m, n(m))), share(m, softNode.New(m, n(m)))
		ephemeron             = share(m, nodeEphemeron.New(m, n(m), null))
		stack, lists          = serialgc.NewStack(m, 4), collections.DefineList[int64]()
		list                  = share(m, lists.New(m))
		root                  = serialgc.Persist(m, null)
		setLow         access = func(m *mutator) { c.Low.Set(m, o(m), 1) }
		getLow         access = func(m *mutator) { c.Low.Get(m, o(m)) }
		setLeft        access = func(m *mutator) { c.Left.Set(m, o(m), n(m)) }
		getLeft        access = func(m *mutator) { c.Left.Get(m, o(m)) }
		load           access = func(m *mutator) { c.Left.Load(m, o(m)) }
		store          access = func(m *mutator) { c.Left.Store(m, o(m), n(m)) }
		swap           access = func(m *mutator) { c.Left.CompareAndSwap(m, o(m), null, n(m)) }
		setValue       access = func(m *mutator) { c.Value.Set(m, o(m), serialgc.IntValue(1)) }
		setLast        access = func(m *mutator) { byteArray.Set(m, bytes(m), long-1, 1) }
		getLast        access = func(m *mutator) { byteArray.Get(m, bytes(m), long-1) }
		getSoft        access = func(m *mutator) { softNode.Get(m, soft(m)) }
		hash           access = func(m *mutator) { o(m).Hash(m) }
		readText       access = func(m *mutator) { serialgc.Strings.Get(m, text(m)) }
	)
	lists.Append(m, list(m), 0) // leaves room for another
	racing = map[string][2]access{
		"two writes":       {setLow, setLow},
		"write and read":   {setLow, getLow},
		"read and write":   {getLow, setLow},
		"Field.SetIn":      {getLow, func(m *mutator) { c.Low.SetIn(m, serialgc.Keep(m, o(m)), 1) }},
		"RefField":         {setLeft, getLeft},
		"RefField.SetIn":   {getLeft, func(m *mutator) { c.Left.SetIn(m, serialgc.Keep(m, o(m)), null) }},
		"ValueField":       {setValue, func(m *mutator) { c.Value.Get(m, o(m)) }},
		"dynamic scalar":   {func(m *mutator) { count.Set(m, r(m), 1) }, func(m *mutator) { count.Get(m, r(m)) }},
		"dynamic Ref":      {func(m *mutator) { link.Set(m, r(m), null) }, func(m *mutator) { link.Get(m, r(m)) }},
		"ScalarArray":      {setLast, getLast},
		"ArrayType":        {func(m *mutator) { ints.Set(m, numbers(m), 3, 1) }, func(m *mutator) { ints.Get(m, numbers(m), 3) }},
		"RefArray":         {func(m *mutator) { nodeArray.Set(m, nodes(m), 3, null) }, func(m *mutator) { nodeArray.Get(m, nodes(m), 3) }},
		"ValueArray":       {func(m *mutator) { valueArray.Set(m, values(m), 3, null.Value()) }, func(m *mutator) { valueArray.Get(m, values(m), 3) }},
		"Copy from":        {setLast, func(m *mutator) { byteArray.Copy(m, spare(m), 0, bytes(m), 0, long) }},
		"Copy to":          {getLast, func(m *mutator) { byteArray.Copy(m, bytes(m), 0, spare(m), 0, long) }},
		"Clear":            {getLast, func(m *mutator) { byteArray.Clear(m, bytes(m), 0, long) }},
		"Read":             {func(m *mutator) { ints.Set(m, numbers(m), 3, 1) }, func(m *mutator) { int64Array.Read(m, numbers(m), 0, make([]int64, 4)) }},
		"Write":            {getLast, func(m *mutator) { byteArray.Write(m, bytes(m), 0, make([]byte, long)) }},
		"Weak":             {func(m *mutator) { weakNode.Clear(m, weak(m)) }, func(m *mutator) { weakNode.Get(m, weak(m)) }},
		"Soft":             {getSoft, func(m *mutator) { softNode.Clear(m, soft(m)) }},
		"Ephemeron":        {func(m *mutator) { nodeEphemeron.SetValue(m, ephemeron(m), null) }, func(m *mutator) { nodeEphemeron.Value(m, ephemeron(m)) }},
		"Stack.Save":       {func(m *mutator) { stack.Use(m); stack.Save(values(m), 0, 0, 4) }, func(m *mutator) { valueArray.Get(m, values(m), 3) }},
		"Stack.Restore":    {func(m *mutator) { valueArray.Clear(m, values(m), 3, 1) }, func(m *mutator) { stack.Use(m); stack.Restore(0, values(m), 0, 4) }},
		"List.Append":      {func(m *mutator) { lists.Append(m, list(m), 1) }, func(m *mutator) { lists.Len(m, list(m)) }},
		"List.Pop":         {func(m *mutator) { lists.Len(m, list(m)) }, func(m *mutator) { lists.Pop(m, list(m)) }},
		"Set and Load":     {setLeft, load},
		"Store and Get":    {store, getLeft},
		"Get and swap":     {getLeft, swap},
		"another slot":     {func(m *mutator) { setLow(m); c.Right.Store(m, o(m), null) }, func(m *mutator) { load(m); getLow(m) }},
		"only loads":       {func(m *mutator) { setLow(m); load(m) }, func(m *mutator) { load(m); getLow(m) }},
		"a swap that lost": {func(m *mutator) { setLow(m); c.Left.CompareAndSwap(m, o(m), n(m), null) }, func(m *mutator) { load(m); getLow(m) }},
	}
	sound = map[string][2]access{
		"two readers":           {getLow, getLow},
		"neighbouring bytes":    {setLow, func(m *mutator) { c.High.Set(m, o(m), 1) }},
		"neighbouring slots":    {func(m *mutator) { nodeArray.Set(m, nodes(m), 1, null) }, func(m *mutator) { nodeArray.Set(m, nodes(m), 2, null) }},
		"neighbouring ranges":   {func(m *mutator) { byteArray.Clear(m, bytes(m), 0, long-1) }, setLast},
		"an empty range":        {setLast, func(m *mutator) { byteArray.Clear(m, bytes(m), long-1, 0) }},
		"Soft.Get":              {getSoft, getSoft},
		"Hash":                  {hash, hash},
		"strings":               {readText, readText},
		"length and type":       {func(m *mutator) { byteArray.Clear(m, bytes(m), 0, long) }, func(m *mutator) { byteArray.Len(m, bytes(m)); bytes(m).TypeName(m) }},
		"atomic stores":         {store, swap},
		"Load and Get":          {load, getLeft},
		"published by Store":    {func(m *mutator) { setLow(m); store(m) }, func(m *mutator) { load(m); setLow(m) }},
		"published by a swap":   {func(m *mutator) { setLow(m); swap(m) }, func(m *mutator) { load(m); setLow(m) }},
		"published by a root":   {func(m *mutator) { setLow(m); root.Set(m, n(m)) }, func(m *mutator) { root.Get(m); setLow(m) }},
		"acquired by a failure": {func(m *mutator) { setLow(m); store(m) }, func(m *mutator) { swap(m); setLow(m) }},
	}
	return racing, sound
}

// ages put the objects in each generation before they are accessed.
var ages = map[string]access{"young": func(*mutator) {}, "survivor": (*mutator).CollectYoung, "tenured": (*mutator).CollectFull}

// Each race happens in a second process, which the detector must fail.
func TestRacesOnObjectsAreReportedAtTheProgramsLines(t *testing.T) {
	const chosen = "SERIALGC_TEST_RACE"
	h := newHeap(t, smallest)
	var racing map[string][2]access
	do(t, h, func(m *mutator) { racing, _ = accessPairs(t, m) })
	if name, age, inChild := strings.Cut(os.Getenv(chosen), "/"); inChild {
		do(t, h, ages[age])
		oneThenTheOther(t, h, racing[name][0], racing[name][1])
		return
	}
	only := "-test.run=^" + t.Name() + "$"
	for name, pair := range racing {
		for age := range ages {
			t.Run(name+"/"+age, func(t *testing.T) {
				child := exec.CommandContext(t.Context(), os.Args[0], "-test.timeout=60s", only)
				child.Env = append(os.Environ(), chosen+"="+name+"/"+age, "GORACE=atexit_sleep_ms=0")
				output, _ := child.CombinedOutput()
				equal(t, "reports in "+string(output), strings.Count(string(output), "WARNING: DATA RACE"), 1)
				later, earlier, _ := strings.Cut(string(output), "\nPrevious ")
				wantWords(t, earlier, lineOf(pair[0]))
				wantWords(t, later, lineOf(pair[1]))
			})
		}
	}
}

func TestRaceBetweenCallsOfDoThatHappenNotToOverlapIsReported(t *testing.T) {
	const inChild = "SERIALGC_TEST_RACE"
	if os.Getenv(inChild) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.timeout=60s", "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"=true", "GORACE=atexit_sleep_ms=0")
		output, _ := child.CombinedOutput()
		equal(t, "reports in "+string(output), strings.Count(string(output), "WARNING: DATA RACE"), 1)
		return
	}
	h := newHeap(t, smallest)
	var n func(*mutator) nodeRef
	do(t, h, func(m *mutator) { n = share(m, node.New(m)) })
	var both sync.WaitGroup
	turn := make(chan struct{})
	write := func(m *mutator) error { node.Value.Set(m, n(m), 1); return nil }
	both.Go(func() { _ = h.Do(write); unseen(func() { close(turn) }) })
	both.Go(func() { unseen(func() { <-turn }); _ = h.Do(write) })
	both.Wait()
}

func lineOf(f access) string {
	pc := reflect.ValueOf(f).Pointer()
	file, line := runtime.FuncForPC(pc).FileLine(pc)
	return fmt.Sprintf("%s:%d ", file, line)
}

func TestAccessesThatDoNotRaceAreNotReported(t *testing.T) {
	var names map[string][2]access
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) { _, names = accessPairs(t, m) })
	for name := range names {
		for generation, age := range ages {
			t.Run(name+"/"+generation, func(t *testing.T) {
				h, before := newHeap(t, smallest), runtime.RaceErrors()
				var sound map[string][2]access
				do(t, h, func(m *mutator) { _, sound = accessPairs(t, m); age(m) })
				oneThenTheOther(t, h, sound[name][0], sound[name][1])
				equal(t, "reports", runtime.RaceErrors()-before, 0)
			})
		}
	}
}

func TestObjectsUnderALockAreNotReportedAcrossCollections(t *testing.T) {
	const each = 300
	var (
		goMutex   sync.Mutex
		heapMutex serialgc.Mutex
		token     = make(chan struct{}, 1)
		flag      func(*mutator) nodeRef
	)
	spin := func(m *mutator) {
		for !node.Next.CompareAndSwap(m, flag(m), nodeRef{}, flag(m)) {
			m.Blocking(runtime.Gosched)
		}
	}
	for name, guard := range map[string]struct{ lock, unlock access }{
		"sync.Mutex":     {func(m *mutator) { m.Blocking(goMutex.Lock) }, func(*mutator) { goMutex.Unlock() }},
		"serialgc.Mutex": {heapMutex.Lock, func(*mutator) { heapMutex.Unlock() }},
		"channel":        {func(m *mutator) { m.Blocking(func() { token <- struct{}{} }) }, func(*mutator) { <-token }},
		"atomic field":   {spin, func(m *mutator) { node.Next.Store(m, flag(m), nodeRef{}) }},
	} {
		t.Run(name, func(t *testing.T) {
			h, before := newHeap(t, smallest), runtime.RaceErrors()
			var counter func(*mutator) nodeRef
			do(t, h, func(m *mutator) { flag, counter = share(m, node.New(m)), share(m, node.New(m)) })
			together(t, h, func(m *mutator) {
				for i := range each {
					makeGarbage(m, 200) // at addresses that others had before the last collection
					guard.lock(m)
					next := newNode(m, 1)
					if last := node.Next.Get(m, counter(m)); !last.IsNil() {
						node.Value.Set(m, next, node.Value.Get(m, last)+1)
					}
					node.Next.Set(m, counter(m), next)
					switch i % 100 {
					case 30:
						m.CollectYoung()
					case 60:
						m.CollectFull()
					}
					guard.unlock(m)
				}
			})
			do(t, h, func(m *mutator) { equal(t, "count", node.Value.Get(m, node.Next.Get(m, counter(m))), 4*each) })
			equal(t, "reports", runtime.RaceErrors()-before, 0)
		})
	}
}
