package serialgc_test

import (
	"math"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
	"github.com/serialgc/serialgc/gclog"
)

var valueArray = serialgc.DefineValueArray()

type Cell struct {
	serialgc.Type[Cell]
	Value serialgc.ValueField[Cell]
}

var cell = serialgc.Define[Cell]()

// kindsOf names all that v claims to be.
func kindsOf(v serialgc.Value) (kinds string) {
	_, isInt := v.Int()
	_, isFloat := v.Float()
	_, isConst := v.Const()
	for i, is := range []bool{v.IsNil(), v.IsRef(), !v.Ref().IsNil(), v.IsInt(), isInt, isFloat, isConst} {
		if is {
			kinds += []string{"nil", "r", "ef", "i", "nt", "float", "const"}[i]
		}
	}
	return kinds
}

func TestValueKeepsItsKindAndBitsAtTheEdges(t *testing.T) {
	equal(t, "kind", kindsOf(serialgc.Value{}), "nil")
	equal(t, "kind", kindsOf(nodeRef{}.Value()), "nil")
	for _, n := range []int64{0, 1, -1, 1 << 32, 1 << 47, -1 << 47, serialgc.MinValueInt, serialgc.MaxValueInt} {
		got, _ := serialgc.IntValue(n).Int()
		equal(t, "integer", got, n)
		equal(t, "fits", serialgc.FitsValue(n), true)
		equal(t, "kind", kindsOf(serialgc.IntValue(n)), "int")
	}
	for _, n := range []int64{serialgc.MinValueInt - 1, serialgc.MaxValueInt + 1, math.MinInt64, math.MaxInt64} {
		equal(t, "fits", serialgc.FitsValue(n), false)
		wantPanic(t, func() { serialgc.IntValue(n) }, "FitsValue")
	}
	for _, size := range []float64{0, math.SmallestNonzeroFloat64, 1, math.MaxFloat64, math.Inf(1)} {
		for _, f := range []float64{size, -size} {
			got, _ := serialgc.FloatValue(f).Float()
			equal(t, "bits", math.Float64bits(got), math.Float64bits(f))
			equal(t, "kind", kindsOf(serialgc.FloatValue(f)), "float")
		}
	}
	for _, bits := range []uint64{0x7ff0<<48 + 1, 0xfff0<<48 + 1, 0xfff4 << 48, 0xfff4<<48 + 600, math.MaxUint64} {
		v := serialgc.FloatValue(math.Float64frombits(bits))
		got, _ := v.Float()
		equal(t, "is NaN", math.IsNaN(got), true)
		equal(t, "kind", kindsOf(v), "float")
	}
	for _, c := range []uint32{0, 1, math.MaxUint32} {
		v := serialgc.ConstValue(c)
		got, _ := v.Const()
		equal(t, "constant", got, c)
		equal(t, "Is", v.Is(c) && !v.Is(c+1) && !serialgc.IntValue(int64(c)).Is(c), true)
		equal(t, "kind", kindsOf(v), "const")
	}
}

func TestSameValueComparesKindAndBits(t *testing.T) {
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		m.Reserve(2 * node.Size())
		distinct := append(lookalikes(0), node.Take(m).Value(), node.Take(m).Value(), serialgc.Value{}, serialgc.IntValue(1),
			serialgc.FloatValue(1), serialgc.FloatValue(math.Copysign(0, -1)), serialgc.FloatValue(math.NaN()))
		equal(t, "kind", kindsOf(distinct[3]), "ref")
		for i, a := range distinct {
			for j, b := range distinct {
				equal(t, "same", serialgc.SameValue(m, a, b), i == j)
			}
		}
	})
}

// lookalikes returns an integer, a float and a constant with the given low half.
func lookalikes(low uint32) []serialgc.Value {
	return []serialgc.Value{serialgc.IntValue(int64(low)), serialgc.FloatValue(math.Float64frombits(uint64(low))), serialgc.ConstValue(low)}
}

// A place holds n Values.
type place struct {
	get func(i int) serialgc.Value
	set func(i int, v serialgc.Value)
}

var places = map[string]func(m *mutator, n int) place{
	"fields": func(m *mutator, n int) place {
		cells := make([]serialgc.Root[Cell], n)
		for i := range cells {
			cells[i] = serialgc.Keep(m, cell.New(m))
		}
		return place{
			func(i int) serialgc.Value { return cell.Value.Get(m, cells[i].Get(m)) },
			func(i int, v serialgc.Value) { cell.Value.SetIn(m, cells[i], v) },
		}
	},
	"array": func(m *mutator, n int) place {
		a := serialgc.Keep(m, valueArray.New(m, n))
		return place{
			func(i int) serialgc.Value { return valueArray.Get(m, a.Get(m), i) },
			func(i int, v serialgc.Value) { valueArray.Set(m, a.Get(m), i, v) },
		}
	},
	"array by Copy": func(m *mutator, n int) place {
		a, spare := serialgc.Keep(m, valueArray.New(m, n)), serialgc.Keep(m, valueArray.New(m, 1))
		return place{
			func(i int) serialgc.Value { return valueArray.ArrayType.Get(m, a.Get(m), i) },
			func(i int, v serialgc.Value) {
				valueArray.SetIn(m, spare, 0, v)
				valueArray.Copy(m, a.Get(m), i, spare.Get(m), 0, 1)
			},
		}
	},
	"list": func(m *mutator, n int) place {
		lists := collections.DefineList[serialgc.Value]()
		l := serialgc.Keep(m, lists.New(m))
		for range n {
			lists.AppendIn(m, l, serialgc.Value{})
		}
		return place{
			func(i int) serialgc.Value { return lists.Get(m, l.Get(m), i) },
			func(i int, v serialgc.Value) { lists.SetIn(m, l, i, v) },
		}
	},
	"map": func(m *mutator, _ int) place {
		maps := collections.DefineMap[serialgc.Value, serialgc.Value]()
		table := serialgc.Keep(m, maps.New(m))
		key := func(i int) serialgc.Value { return lookalikes(uint32(i / 3 * 97))[i%3] }
		return place{
			func(i int) serialgc.Value { v, _ := maps.GetIn(m, table, key(i)); return v },
			func(i int, v serialgc.Value) { maps.PutIn(m, table, key(i), v) },
		}
	},
	"ephemerons": func(m *mutator, n int) place {
		typ := serialgc.DefineEphemeron[Node, serialgc.Value]()
		key, all := serialgc.Keep(m, node.New(m)), make([]serialgc.Root[serialgc.Ephemeron[Node, serialgc.Value]], n)
		for i := range all {
			all[i] = serialgc.Keep(m, typ.New(m, key.Get(m), serialgc.Value{}))
		}
		return place{
			func(i int) serialgc.Value { return typ.Value(m, all[i].Get(m)) },
			func(i int, v serialgc.Value) { typ.SetValue(m, all[i].Get(m), v) },
		}
	},
	"roots": func(m *mutator, n int) place {
		roots := make([]serialgc.ValueRoot, n)
		for i := range roots {
			roots[i] = serialgc.KeepValue(m, serialgc.Value{})
		}
		return place{
			func(i int) serialgc.Value { return roots[i].Get(m) },
			func(i int, v serialgc.Value) { roots[i].Set(m, v) },
		}
	},
	"stack": func(m *mutator, n int) place {
		s := serialgc.NewStack(m, n)
		return place{s.Get, s.Set}
	},
}

func TestCollectionsMoveReferencesInValuesAndChangeNothingElse(t *testing.T) {
	// The numbers' low halves are spread over all the addresses of the heap.
	const n, stride = 4000, 4 * mb / 8 / 4000
	number := func(i int) serialgc.Value { return lookalikes(uint32(i * stride))[i%4] }
	for name, newPlace := range places {
		t.Run(name, func(t *testing.T) {
			inHeap(t, "-Xms4m -Xmx4m -Xmn2m -XX:SurvivorRatio=2 -XX:MarkSweepDeadRatio=0", func(_ *serialgc.Heap, m *mutator) {
				p := newPlace(m, n)
				for round, collect := range []func(){m.CollectYoung, m.CollectFull, m.CollectYoung, m.CollectFull} {
					for i := range n {
						if makeGarbage(m, node.Size()); i%4 == 3 {
							p.set(i, newNode(m, int64(round+i)).Value())
						} else {
							p.set(i, number(i))
						}
					}
					collect()
					succeed(t, m.Verify())
					for i := range n {
						if i%4 == 3 {
							equal(t, "node", node.Value.Get(m, node.Cast(m, p.get(i).Ref())), int64(round+i))
						} else {
							equal(t, "the number is unchanged", serialgc.SameValue(m, p.get(i), number(i)), true)
						}
					}
				}
			})
		})
	}
}

func TestOnlyAValueThatIsAReferenceGoesStale(t *testing.T) {
	for name, newPlace := range places {
		t.Run(name, func(t *testing.T) {
			inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
				p := newPlace(m, 1)
				p.set(0, serialgc.IntValue(7))
				number, stale := p.get(0), node.New(m).Value()
				m.Safepoint()
				p.set(0, number)
				wantPanic(t, func() { p.set(0, stale) }, "stale")
				equal(t, "unchanged", serialgc.SameValue(m, p.get(0), number), true)
			})
		})
	}
}

func TestLengthPastTheLimitFailsWithoutCollecting(t *testing.T) {
	inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
		for _, length := range []int{serialgc.MaxLength + 1, 1 << 32, 1 << 40, 1 << 61, math.MaxInt} {
			for _, allocate := range []func(){
				func() { byteArray.New(m, length) }, func() { valueArray.New(m, length) },
				func() { serialgc.NewStack(m, length) }, func() { serialgc.NewStack(m, 0).Resize(length) },
			} {
				wantError(t, try(m, allocate), serialgc.ErrOutOfMemory, "limit")
			}
		}
		wantError(t, try(m, func() { m.Reserve(serialgc.Strings.Size(1 << 40)) }), serialgc.ErrOutOfMemory)
		equal(t, "collections", collectionCounts(h), "0 young, 0 full")
	})
}

func TestLoopThatMakesOnlyGarbageNeverRunsOutOfMemory(t *testing.T) {
	for _, flags := range []string{smallest, smallest + " -XX:+AlwaysTenure", smallest + " -XX:PretenureSizeThreshold=16"} {
		inHeap(t, flags, func(_ *serialgc.Heap, m *mutator) {
			for i := range 60_000 {
				softNode.New(m, node.New(m))
				nodeEphemeron.New(m, node.New(m), nodeRef{})
				intHandle.New(m, &i)
				valueArray.New(m, i%50)
			}
		})
	}
}

func TestDisabledMutatorMakesNoRootsAndNoObjects(t *testing.T) {
	inHeap(t, smallest, func(h *serialgc.Heap, m *mutator) {
		typ := defineType(t, h, "Record")
		m.Blocking(func() {
			for _, use := range []func(){
				func() { serialgc.KeepValue(m, serialgc.IntValue(1)) }, func() { serialgc.NewStack(m, 1) },
				func() { typ.New(m) }, func() { weakNode.New(m, nodeRef{}) }, func() { intHandle.New(m, nil) },
				func() { nodeEphemeron.New(m, nodeRef{}, nodeRef{}) }, func() { new(serialgc.Mutex).Lock(m) }, m.AwaitCleaners,
			} {
				wantPanic(t, use, "inside Blocking")
			}
		})
	})
}

// Objects that are reached through a slot are copied by other code than roots.
func TestCopyingASmallObjectLeavesItsNumbersAlone(t *testing.T) {
	underBothPolicies(t, "-Xmx20m", func(t *testing.T, h *serialgc.Heap, m *mutator) {
		// The constants run over the addresses of the cells themselves.
		const n = 1000
		var eden int
		cancel := h.Subscribe(func(e gclog.Event) { eden = int(e.Layout.Eden-e.Layout.Tenured+64*kb) / 8 })
		m.CollectYoung()
		cancel()
		cells := serialgc.Keep(m, anyArray.New(m, n))
		for i := range n {
			c := cell.New(m)
			cell.Value.Set(m, c, serialgc.ConstValue(uint32(eden+2*i)))
			anyArray.SetIn(m, cells, i, c.Any())
		}
		m.CollectYoung()
		for i := range n {
			c := cell.Cast(m, anyArray.Get(m, cells.Get(m), i))
			equal(t, "the constant is unchanged", cell.Value.Get(m, c).Is(uint32(eden+2*i)), true)
		}
	})
}
