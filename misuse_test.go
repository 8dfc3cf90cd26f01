package serialgc_test

import (
	"math"
	"testing"

	"github.com/serialgc/serialgc"
)

// samples has one Ref of each sort.
type samples struct {
	node   nodeRef
	nodes  serialgc.Ref[serialgc.Array[nodeRef]]
	ints   serialgc.Ref[serialgc.Array[int64]]
	string serialgc.Ref[serialgc.String]
}

func newSamples(m *mutator) samples {
	m.Reserve(kb)
	return samples{node.Take(m), nodeArray.Take(m, 3), int64Array.Take(m, 3), serialgc.Strings.Take(m, "abc")}
}

// dereferences are the operations that need an object, given one of bad.
func dereferences(m *mutator, bad, good samples) map[string]func() {
	return map[string]func(){
		"Field.Get":          func() { node.Value.Get(m, bad.node) },
		"Field.Set":          func() { node.Value.Set(m, bad.node, 1) },
		"RefField.Get":       func() { node.Next.Get(m, bad.node) },
		"RefField.Set":       func() { node.Next.Set(m, bad.node, good.node) },
		"Len":                func() { nodeArray.Len(m, bad.nodes) },
		"RefArray.Get":       func() { nodeArray.Get(m, bad.nodes, 0) },
		"RefArray.Set":       func() { nodeArray.Set(m, bad.nodes, 0, good.node) },
		"ArrayType.Get":      func() { nodeArray.ArrayType.Get(m, bad.nodes, 0) },
		"ArrayType.Set":      func() { int64Array.ArrayType.Set(m, bad.ints, 0, 1) },
		"Copy to":            func() { nodeArray.Copy(m, bad.nodes, 0, good.nodes, 0, 0) },
		"Copy from":          func() { nodeArray.Copy(m, good.nodes, 0, bad.nodes, 0, 0) },
		"Clear":              func() { nodeArray.Clear(m, bad.nodes, 0, 1) },
		"ScalarArray.Get":    func() { int64Array.Get(m, bad.ints, 0) },
		"ScalarArray.Set":    func() { int64Array.Set(m, bad.ints, 0, 1) },
		"Read":               func() { int64Array.Read(m, bad.ints, 0, nil) },
		"Write":              func() { int64Array.Write(m, bad.ints, 0, nil) },
		"UnsafeSlice":        func() { int64Array.UnsafeSlice(m, bad.ints) },
		"Strings.Get":        func() { serialgc.Strings.Get(m, bad.string) },
		"Strings.At":         func() { serialgc.Strings.At(m, bad.string, 0) },
		"Strings.Compare":    func() { serialgc.Strings.Compare(m, good.string, bad.string) },
		"Strings.Concat":     func() { serialgc.Strings.Concat(m, good.string, bad.string) },
		"Strings.Slice":      func() { serialgc.Strings.Slice(m, bad.string, 0, 0) },
		"Strings.UnsafeView": func() { serialgc.Strings.UnsafeView(m, bad.string) },
	}
}

// usesAsValue are the operations that accept nil.
func usesAsValue(m *mutator, r nodeRef, good samples) map[string]func() {
	element := serialgc.DefineElement[nodeRef]()
	return map[string]func(){
		"RefField.Set":   func() { node.Next.Set(m, good.node, r) },
		"RefField.SetIn": func() { node.Next.SetIn(m, serialgc.Keep(m, good.node), r) },
		"RefArray.Set":   func() { nodeArray.Set(m, good.nodes, 0, r) },
		"ArrayType.Set":  func() { nodeArray.ArrayType.Set(m, good.nodes, 0, r) },
		"Keep":           func() { serialgc.Keep(m, r) },
		"Root.Set":       func() { serialgc.Keep(m, good.node).Set(m, r) },
		"Persist":        func() { serialgc.Persist(m, r) },
		"Persistent.Set": func() { serialgc.Persist(m, good.node).Set(m, r) },
		"Same":           func() { serialgc.Same(m, good.node, r) },
		"Hash":           func() { r.Hash(m) },
		"TypeName":       func() { r.TypeName(m) },
		"Is":             func() { node.Is(m, r.Any()) },
		"As":             func() { node.As(m, r.Any()) },
		"Cast":           func() { node.Cast(m, r.Any()) },
		"Element.Hold":   func() { element.Hold(m, r) },
		"Element.Equal":  func() { element.Equal(m, r, good.node) },
		"Element.Hash":   func() { element.Hash(m, r) },
	}
}

// allPanic requires each operation to panic with the words.
func allPanic(t *testing.T, operations map[string]func(), words ...string) {
	t.Helper()
	for name, f := range operations {
		t.Run(name, func(t *testing.T) { wantPanic(t, f, words...) })
	}
}

// callsThatMayCollect are all such calls, on their fast and slow paths.
func callsThatMayCollect(m *mutator) map[string]func() {
	return map[string]func(){
		"New":               func() { node.New(m) },
		"array New":         func() { byteArray.New(m, 0) },
		"large array New":   func() { byteArray.New(m, 100*kb) },
		"From":              func() { byteArray.From(m, nil) },
		"Strings.New":       func() { serialgc.Strings.New(m, "") },
		"Strings.FromBytes": func() { serialgc.Strings.FromBytes(m, nil) },
		"Reserve":           func() { m.Reserve(0) },
		"large Reserve":     func() { m.Reserve(100 * kb) },
		"Safepoint":         m.Safepoint,
		"Blocking":          func() { m.Blocking(func() {}) },
		"CollectYoung":      m.CollectYoung,
		"CollectFull":       m.CollectFull,
		"Verify":            func() { _ = m.Verify() },
		"running out":       func() { _ = try(m, func() { byteArray.New(m, math.MaxInt) }) },
	}
}

func TestEveryCallThatMayCollectMakesRefsStale(t *testing.T) {
	inHeap(t, roomy+" -XX:+DisableExplicitGC", func(_ *serialgc.Heap, m *mutator) {
		for name, call := range callsThatMayCollect(m) {
			n := node.New(m)
			call()
			t.Run(name, func(t *testing.T) { wantPanic(t, func() { node.Value.Get(m, n) }, "stale") })
		}
	})
}

func TestCallThatIsGivenARefMakesTheCallersStale(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		s := serialgc.Strings.New(m, "abc")
		twice := serialgc.Strings.Concat(m, s, s)
		wantPanic(t, func() { serialgc.Strings.Len(m, s) }, "stale")
		serialgc.Strings.Slice(m, twice, 0, 1)
		wantPanic(t, func() { serialgc.Strings.Len(m, twice) }, "stale")
	})
}

func TestEveryUseOfAStaleRefPanics(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		stale, good := newSamples(m), newSamples(m)
		allPanic(t, dereferences(m, stale, good), "stale reference", "Keep")
		allPanic(t, usesAsValue(m, stale.node, good), "stale reference", "Keep")
	})
}

func TestNilIsAValueButNoObject(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		oldNil := node.Next.Get(m, node.New(m))
		good := newSamples(m)
		allPanic(t, dereferences(m, samples{node: oldNil}, good), "nil reference", "IsNil")
		for name, use := range usesAsValue(m, oldNil, good) {
			equal(t, name+" of nil panics with", panicOf(use), nil)
		}
	})
}

func TestRefIsStaleOutsideItsDo(t *testing.T) {
	h := newHeap(t, smallest)
	var n nodeRef
	isStale := func(m *mutator) { wantPanic(t, func() { node.Value.Get(m, n) }, "stale reference", "Persist") }
	succeed(t, h.Do(func(m *mutator) error {
		n = node.New(m)
		do(t, newHeap(t, smallest), isStale)
		return h.Do(func(other *mutator) error {
			isStale(other)
			return nil
		})
	}))
	do(t, h, isStale)
}

func TestMutatorIsDisabledAfterDoAndInsideBlocking(t *testing.T) {
	refuses := func(t *testing.T, m *mutator, root serialgc.Root[Node], p serialgc.Persistent[Node], n nodeRef) {
		calls := callsThatMayCollect(m)
		calls["Keep"] = func() { serialgc.Keep(m, nodeRef{}) }
		calls["Open"] = func() { m.Open() }
		calls["Persist"] = func() { serialgc.Persist(m, nodeRef{}) }
		calls["Persistent.Get"] = func() { p.Get(m) }
		calls["array Take"] = func() { byteArray.Take(m, 0) }
		allPanic(t, calls, "after its Do returned, or inside Blocking")
		wantPanic(t, func() { node.Take(m) }, "Take")
		wantPanic(t, func() { root.Get(m) }, "dropped", "inside Blocking")
		wantPanic(t, func() { node.Value.Get(m, n) }, "stale")
	}
	h := newHeap(t, smallest)
	var check func(*testing.T)
	succeed(t, h.Do(func(m *mutator) error {
		prepare := func() {
			m.Reserve(kb)
			n := node.Take(m)
			root, p := serialgc.Keep(m, n), serialgc.Persist(m, n)
			check = func(t *testing.T) { refuses(t, m, root, p, n) }
		}
		prepare()
		m.Blocking(func() { t.Run("inside Blocking", check) })
		prepare()
		return nil
	}))
	t.Run("after Do", check)
	succeed(t, h.Verify())
	succeed(t, h.Close())
	t.Run("after Close", check)
}

func TestIndexesAreChecked(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		s := newSamples(m)
		for _, i := range []int{-1, 3, 1 << 32, math.MaxInt, math.MinInt} {
			allPanic(t, map[string]func(){
				"ScalarArray.Get": func() { int64Array.Get(m, s.ints, i) },
				"ScalarArray.Set": func() { int64Array.Set(m, s.ints, i, 1) },
				"RefArray.Get":    func() { nodeArray.Get(m, s.nodes, i) },
				"RefArray.Set":    func() { nodeArray.Set(m, s.nodes, i, s.node) },
				"ArrayType.Get":   func() { int64Array.ArrayType.Get(m, s.ints, i) },
				"ArrayType.Set":   func() { nodeArray.ArrayType.Set(m, s.nodes, i, s.node) },
				"Strings.At":      func() { serialgc.Strings.At(m, s.string, i) },
				"Read":            func() { int64Array.Read(m, s.ints, i, make([]int64, 1)) },
				"Write":           func() { int64Array.Write(m, s.ints, i, make([]int64, 1)) },
				"Copy to":         func() { nodeArray.Copy(m, s.nodes, i, s.nodes, 0, 1) },
				"Copy from":       func() { nodeArray.Copy(m, s.nodes, 0, s.nodes, i, 1) },
				"Copy count":      func() { nodeArray.Copy(m, s.nodes, 1, s.nodes, 1, i) },
				"Clear":           func() { nodeArray.Clear(m, s.nodes, 1, i) },
				"Strings.Slice":   func() { serialgc.Strings.Slice(m, s.string, i, 2) },
			}, "out of range for length 3")
		}
	})
}

func TestCastsAreChecked(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		s := newSamples(m)
		wantPanic(t, func() { empty.Cast(m, s.node.Any()) }, "cannot cast a serialgc_test.Node to a serialgc_test.Empty", "use As")
		wantPanic(t, func() { anyArray.Cast(m, s.nodes.Any()) }, "a []serialgc_test.Node to a []serialgc.Any")
		wantPanic(t, func() { byteArray.Cast(m, s.string.Any()) }, "a serialgc.String to a []uint8")
		wantPanic(t, func() { serialgc.Strings.Cast(m, s.ints.Any()) }, "a []int64 to a serialgc.String")
		if n, ok := node.As(m, s.string.Any()); ok || !n.IsNil() || node.Is(m, anyRef{}) || !serialgc.Strings.Is(m, s.string.Any()) {
			t.Error("As or Is gave the wrong answer")
		}
	})
}

func TestZeroDescriptorsPanic(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		var undefined Node
		var undefinedArray serialgc.ScalarArray[byte]
		const words = "descriptor is a zero value; use the value that Define returned"
		n := newSamples(m).node
		allPanic(t, map[string]func(){
			"Take":         func() { undefined.Take(m) },
			"Size":         func() { undefined.Size() },
			"Field.Get":    func() { undefined.Value.Get(m, n) },
			"Field.Set":    func() { undefined.Value.Set(m, n, 1) },
			"RefField.Get": func() { undefined.Next.Get(m, n) },
			"RefField.Set": func() { undefined.Next.Set(m, n, n) },
			"Cast":         func() { undefined.Cast(m, n.Any()) },
			"array Take":   func() { undefinedArray.Take(m, 1) },
			"Element":      func() { serialgc.Element[int]{}.Hold(m, 1) },
		}, words)
		wantPanic(t, func() { undefined.New(m) }, words)
		wantPanic(t, func() { undefinedArray.New(m, 1) }, words)
	})
}
