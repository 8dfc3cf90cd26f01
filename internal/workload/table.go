package workload

import (
	"math/bits"

	"github.com/serialgc/serialgc"
)

// A table is a rooted array of references, in chunks of at most a sixteenth of
// the live data so that a tight heap has room for each.
type table[T any] struct {
	chunk  serialgc.RefArray[T]
	spine  serialgc.RefArray[serialgc.Array[serialgc.Ref[T]]]
	chunks serialgc.Root[serialgc.Array[serialgc.Ref[serialgc.Array[serialgc.Ref[T]]]]]
	shift  uint
}

func newTable[T any](m *serialgc.Mutator, length int, live int64) *table[T] {
	t := &table[T]{
		chunk: serialgc.DefineRefArray[T](),
		spine: serialgc.DefineRefArray[serialgc.Array[serialgc.Ref[T]]](),
		shift: uint(bits.Len64(uint64(live/16/slotBytes)) - 1),
	}
	count := (length-1)>>t.shift + 1
	t.chunks = serialgc.Keep(m, t.spine.New(m, count))
	for i := range count {
		t.spine.SetIn(m, t.chunks, i, t.chunk.New(m, min(1<<t.shift, length-i<<t.shift)))
	}
	return t
}

func (t *table[T]) get(m *serialgc.Mutator, i int) serialgc.Ref[T] {
	return t.chunk.Get(m, t.spine.Get(m, t.chunks.Get(m), i>>t.shift), i&(1<<t.shift-1))
}

func (t *table[T]) set(m *serialgc.Mutator, i int, r serialgc.Ref[T]) {
	t.chunk.Set(m, t.spine.Get(m, t.chunks.Get(m), i>>t.shift), i&(1<<t.shift-1), r)
}
