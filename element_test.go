package serialgc_test

import (
	"math"
	"slices"
	"testing"

	"github.com/serialgc/serialgc"
)

// checkElements treats two unequal values as generic code would.
func checkElements[E any](t *testing.T, m *mutator, a, b E) {
	t.Helper()
	element, arrays := serialgc.DefineElement[E](), serialgc.DefineArray[E]()
	hash := element.Hash(m, a)
	first, second := element.Hold(m, a), element.Hold(m, b)
	array := serialgc.Keep(m, arrays.New(m, 3))
	arrays.SetIn(m, array, 0, first.Get(m))
	arrays.SetIn(m, array, 1, second.Get(m))
	m.CollectFull()
	stored := array.Pop(m)
	arrays.Copy(m, stored, 1, stored, 0, 2)
	arrays.Clear(m, stored, 0, 1)
	b, a = second.Pop(m), first.Pop(m)
	var zero E
	for i, want := range []E{zero, a, b} {
		equal(t, "the element is equal", element.Equal(m, arrays.Get(m, stored, i), want), true)
	}
	equal(t, "unequal elements are equal", element.Equal(m, a, b), false)
	equal(t, "hash", element.Hash(m, a), hash)
}

func TestGenericCodeHoldsComparesHashesAndCopiesAnyElement(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		checkElements(t, m, true, false)
		checkElements[int16](t, m, 1, 1<<8+1)
		checkElements[uint32](t, m, 1, 1<<16+1)
		checkElements[int64](t, m, 1, 1<<32+1)
		checkElements[float32](t, m, 1.5, 2.5)
		checkElements(t, m, math.Pi, math.E)
		m.Reserve(kb)
		checkElements(t, m, node.Take(m), node.Take(m))
		m.Reserve(kb)
		checkElements(t, m, serialgc.Strings.Take(m, "a"), serialgc.Strings.Take(m, "b"))
	})
}

func TestElementsCompareAsGoValuesDo(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		floats, minusZero := serialgc.DefineElement[float64](), math.Copysign(0, -1)
		equal(t, "NaN equals itself", floats.Equal(m, math.NaN(), math.NaN()), false)
		equal(t, "the zeros are equal", floats.Equal(m, 0, minusZero), true)
		equal(t, "hash of -0", floats.Hash(m, minusZero), floats.Hash(m, 0))

		objects := serialgc.DefineElement[anyRef]()
		m.Reserve(kb)
		a, b := serialgc.Strings.Take(m, "abc").Any(), serialgc.Strings.Take(m, "abc").Any()
		equal(t, "like strings are equal", objects.Equal(m, a, b), true)
		equal(t, "like strings are the same", serialgc.Same(m, a, b), false)
		equal(t, "hash of a like string", objects.Hash(m, b), objects.Hash(m, a))
	})
}

func TestEveryByteOfAStringCountsAsAKey(t *testing.T) {
	inHeap(t, smallest+" -XX:+ZapUnusedHeapArea", func(_ *serialgc.Heap, m *mutator) {
		texts, strings := serialgc.DefineElement[serialgc.Ref[serialgc.String]](), serialgc.Strings
		hashes, keys := map[uint32]bool{}, 0
		for length := range 40 {
			for marked := -1; marked < length; marked++ {
				text := make([]byte, length+1)
				text[length] = 0xff // must not reach the slice's padding
				if marked >= 0 {
					text[marked] = 1
				}
				sliced := serialgc.Keep(m, strings.Slice(m, strings.FromBytes(m, text), 0, length))
				m.CollectYoung()
				m.Reserve(kb)
				s, like := sliced.Pop(m), strings.Take(m, string(text[:length]))
				equal(t, "like strings are equal", texts.Equal(m, s, like), true)
				equal(t, "hash of a like string", texts.Hash(m, s), texts.Hash(m, like))
				equal(t, "it equals zeros", texts.Equal(m, s, strings.Take(m, string(make([]byte, length)))), marked < 0)
				equal(t, "it equals a longer string", texts.Equal(m, s, strings.Take(m, string(text[:length])+"\x00")), false)
				hashes[texts.Hash(m, s)] = true
				keys++
			}
		}
		if len(hashes) < keys-2 {
			t.Errorf("%d strings have %d hashes", keys, len(hashes))
		}
	})
}

func TestVectorRefusesFieldsThatLieElsewhere(t *testing.T) {
	type spaced struct {
		serialgc.Type[spaced]
		Array, Other serialgc.RefField[spaced, serialgc.Array[byte]]
		Count        serialgc.Field[spaced, int32]
	}
	for _, d := range []spaced{serialgc.Define[spaced](), {}} {
		wantPanic(t, func() { serialgc.UnsafeVectorOf(d.Array, d.Count) }, "just these two fields")
		wantPanic(t, func() { serialgc.UnsafeVectorOf(d.Other, d.Count) }, "just these two fields")
	}
}

func TestIdentityHashesDiffer(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		hashes := map[uint32]bool{}
		for range 1000 {
			hashes[empty.New(m).Hash(m)] = true
		}
		if len(hashes) < 990 || hashes[0] || (nodeRef{}).Hash(m) != 0 {
			t.Errorf("1000 objects have %d hashes; only nil may have 0", len(hashes))
		}
	})
}

func TestStringsHoldAnyBytes(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		strings := serialgc.Strings
		for _, text := range []string{"", "a", "naïve", "\x00\xff\x00"} {
			m.Reserve(kb)
			s, greater := strings.Take(m, text), strings.Take(m, text+"\x00")
			equal(t, "length", strings.Len(m, s), len(text))
			equal(t, "view", strings.UnsafeView(m, s), text)
			equal(t, "appended", string(strings.Append(m, []byte(">"), s)), ">"+text)
			equal(t, "first byte", strings.At(m, greater, 0), (text + "\x00")[0])
			equal(t, "order", strings.Compare(m, s, greater), -1)
			equal(t, "a longer string is equal", strings.Equal(m, greater, text), false)
		}
	})
}

func TestWhatIsReadOutlivesTheHeap(t *testing.T) {
	h := newHeap(t, smallest)
	var text string
	numbers := make([]int64, 2)
	do(t, h, func(m *mutator) {
		text = serialgc.Strings.Get(m, serialgc.Strings.New(m, "abc"))
		int64Array.Read(m, int64Array.From(m, []int64{1, 2, 3}), 1, numbers)
	})
	succeed(t, h.Close())
	equal(t, "text", text, "abc")
	equal(t, "the numbers are intact", slices.Equal(numbers, []int64{2, 3}), true)
}
