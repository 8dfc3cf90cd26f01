package collections

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

type text = serialgc.Ref[serialgc.String]

var (
	numberList = DefineList[int64]()
	textList   = DefineList[text]()
	numberMap  = DefineMap[int64, int64]()
	textMap    = DefineMap[text, text]()
)

// inHeap runs f on a new heap of 4 MB, which it verifies afterwards. Eden is
// small, so that many operations meet a collection.
func inHeap(t *testing.T, f func(m *serialgc.Mutator, heap *serialgc.Heap)) {
	t.Helper()
	inHeapOf(t, serialgc.Config{MaxHeapSize: 4 << 20, NewSize: 256 << 10, MaxNewSize: 256 << 10}, f)
}

func inHeapOf(t testing.TB, config serialgc.Config, f func(m *serialgc.Mutator, heap *serialgc.Heap)) {
	t.Helper()
	heap, err := serialgc.New(config)
	if err != nil {
		t.Fatal(err)
	}
	err = heap.Do(func(m *serialgc.Mutator) error {
		f(m, heap)
		return m.Verify()
	})
	for _, err := range []error{err, heap.Verify(), heap.Close()} {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// A codec lets one model of ints stand for elements of any type.
type codec[E any] struct {
	encode func(*serialgc.Mutator, int) E
	decode func(*serialgc.Mutator, E) int
}

var textCodec = codec[text]{
	func(m *serialgc.Mutator, n int) text { return serialgc.Strings.New(m, strconv.Itoa(n)) },
	func(m *serialgc.Mutator, s text) int {
		n, err := strconv.Atoi(serialgc.Strings.Get(m, s))
		if err != nil {
			panic(err)
		}
		return n
	},
}

// valueCodec uses every kind of Value, and the same numbers in each kind, so a
// collection that took 1 for 1.0 would confuse two elements.
var valueCodec = codec[serialgc.Value]{
	func(m *serialgc.Mutator, n int) serialgc.Value {
		switch {
		case n == 0:
			return serialgc.Value{}
		case n%4 == 0:
			return serialgc.IntValue(int64(n / 4))
		case n%4 == 1:
			return serialgc.FloatValue(float64(n / 4))
		case n%4 == 2:
			return serialgc.ConstValue(uint32(n / 4))
		}
		return textCodec.encode(m, n).Value()
	},
	func(m *serialgc.Mutator, v serialgc.Value) int {
		if n, ok := v.Int(); ok {
			return 4 * int(n)
		}
		if f, ok := v.Float(); ok {
			return 4*int(f) + 1
		}
		if c, ok := v.Const(); ok {
			return 4*int(c) + 2
		}
		if v.IsNil() {
			return 0
		}
		return textCodec.decode(m, serialgc.Strings.Cast(m, v.Ref()))
	},
}

func numberCodec[N int16 | int64 | float64]() codec[N] {
	return codec[N]{
		func(_ *serialgc.Mutator, n int) N { return N(n) },
		func(_ *serialgc.Mutator, n N) int { return int(n) },
	}
}

// litter makes garbage, and so collections.
func litter(m *serialgc.Mutator) { serialgc.DefineScalarArray[byte]().New(m, 500) }

// requirePanic requires a panic with an error that matches ErrMisuse and says want.
func requirePanic(t *testing.T, want string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		got := recover()
		if err, _ := got.(error); !errors.Is(err, serialgc.ErrMisuse) || !strings.Contains(err.Error(), want) {
			t.Errorf("got the panic %v, want an ErrMisuse with %q", got, want)
		}
	}()
	f()
}
