// Package fastpaths uses each operation that must be inlined into its caller.
package fastpaths

import (
	gc "github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

type Node struct {
	gc.Type[Node]
	Next  gc.RefField[Node, Node]
	Value gc.Field[Node, int64]
}

type Cell struct {
	gc.Type[Cell]
	Value gc.ValueField[Cell]
}

type (
	ref       = gc.Ref[Node]
	root      = gc.Root[Node]
	intsRef   = gc.Ref[gc.Array[int32]]
	nodesRef  = gc.Ref[gc.Array[ref]]
	value     = gc.Value
	valuesRef = gc.Ref[gc.Array[value]]
)

var (
	node   = gc.Define[Node]()
	ints   = gc.DefineScalarArray[int32]()
	nodes  = gc.DefineRefArray[Node]()
	cell   = gc.Define[Cell]()
	values = gc.DefineValueArray()
)

func New(m *gc.Mutator) ref                           { return node.New(m) }
func Reserve(m *gc.Mutator)                           { m.Reserve(2 * node.Size()) }
func Take(m *gc.Mutator) ref                          { return node.Take(m) }
func FieldGet(m *gc.Mutator, n ref) int64             { return node.Value.Get(m, n) }
func FieldSet(m *gc.Mutator, n ref, v int64)          { node.Value.Set(m, n, v) }
func FieldSetIn(m *gc.Mutator, r root, v int64)       { node.Value.SetIn(m, r, v) }
func RefFieldGet(m *gc.Mutator, n ref) ref            { return node.Next.Get(m, n) }
func RefFieldSet(m *gc.Mutator, n, v ref)             { node.Next.Set(m, n, v) }
func RefFieldSetIn(m *gc.Mutator, r root, v ref)      { node.Next.SetIn(m, r, v) }
func Keep(m *gc.Mutator, n ref) root                  { return gc.Keep(m, n) }
func RootGet(m *gc.Mutator, r root) ref               { return r.Get(m) }
func RootSet(m *gc.Mutator, r root, v ref)            { r.Set(m, v) }
func Pop(m *gc.Mutator, r root) ref                   { return r.Pop(m) }
func OpenAndClose(m *gc.Mutator)                      { m.Open().Close() }
func Same(m *gc.Mutator, a, b ref) bool               { return a.IsNil() || gc.Same(m, a, b) }
func Len(m *gc.Mutator, a intsRef) int                { return ints.Len(m, a) }
func ScalarGet(m *gc.Mutator, a intsRef, i int) int32 { return ints.Get(m, a, i) }
func ScalarSet(m *gc.Mutator, a intsRef, i int)       { ints.Set(m, a, i, 1) }
func RefGet(m *gc.Mutator, a nodesRef, i int) ref     { return nodes.Get(m, a, i) }
func RefSet(m *gc.Mutator, a nodesRef, i int, v ref)  { nodes.Set(m, a, i, v) }

func Cast(m *gc.Mutator, r gc.Ref[gc.Any]) ref { return node.Cast(m, r) }

func Safepoint(m *gc.Mutator) { m.Safepoint() }

func IntValue(n int64) (value, bool)           { return gc.IntValue(n), gc.FitsValue(n + 1) }
func FloatValue(f float64) value               { return gc.FloatValue(f) }
func ConstValue(c uint32) value                { return gc.ConstValue(c) }
func RefValue(n ref) value                     { return n.Value() }
func ValueKind(v value) bool                   { return v.IsNil() || v.IsRef() || v.IsInt() || v.Is(1) }
func ValueInt(v value) (int64, bool)           { return v.Int() }
func ValueFloat(v value) (float64, bool)       { return v.Float() }
func ValueConst(v value) (uint32, bool)        { return v.Const() }
func ValueRef(v value) gc.Ref[gc.Any]          { return v.Ref() }
func SameValue(m *gc.Mutator, a, b value) bool { return gc.SameValue(m, a, b) }

func ValueFieldGet(m *gc.Mutator, c gc.Ref[Cell]) value       { return cell.Value.Get(m, c) }
func ValueFieldSet(m *gc.Mutator, c gc.Ref[Cell], v value)    { cell.Value.Set(m, c, v) }
func ValueFieldSetIn(m *gc.Mutator, c gc.Root[Cell], v value) { cell.Value.SetIn(m, c, v) }
func ValueGet(m *gc.Mutator, a valuesRef, i int) value        { return values.Get(m, a, i) }
func ValueSet(m *gc.Mutator, a valuesRef, i int, v value)     { values.Set(m, a, i, v) }
func KeepValue(m *gc.Mutator, v value) gc.ValueRoot           { return gc.KeepValue(m, v) }
func ValueRootGet(m *gc.Mutator, r gc.ValueRoot) value        { return r.Get(m) }
func ValueRootSet(m *gc.Mutator, r gc.ValueRoot, v value)     { r.Set(m, v) }
func ValuePop(m *gc.Mutator, r gc.ValueRoot) value            { return r.Pop(m) }

func StackGet(s *gc.Stack, i int) value       { return s.Get(i) }
func StackSet(s *gc.Stack, i int, v value)    { s.Set(i, v) }
func StackMove(s *gc.Stack, to, from int)     { s.Move(to, from) }
func StackSetInt(s *gc.Stack, i int, n int64) { s.SetInt(i, n) }

type (
	intList   = collections.List[int64]
	nodeList  = collections.List[ref]
	valueList = collections.List[value]
)

var (
	intLists   = collections.DefineList[int64]()
	nodeLists  = collections.DefineList[ref]()
	valueLists = collections.DefineList[value]()
	anyNodes   = gc.DefineArray[ref]()
	handles    = gc.DefineHandle[*int]()
)

func GenericGet(m *gc.Mutator, a nodesRef) ref                { return anyNodes.Get(m, a, 0) }
func GenericSet(m *gc.Mutator, a nodesRef, v ref)             { anyNodes.Set(m, a, 0, v) }
func UnsafeSlice(m *gc.Mutator, a intsRef) []int32            { return ints.UnsafeSlice(m, a) }
func HandleGet(m *gc.Mutator, h gc.Ref[gc.Handle[*int]]) *int { return handles.Get(m, h) }
func StringLen(m *gc.Mutator, s gc.Ref[gc.String]) int        { return gc.Strings.Len(m, s) }
func StringAt(m *gc.Mutator, s gc.Ref[gc.String], i int) byte { return gc.Strings.At(m, s, i) }

func ListLen(m *gc.Mutator, l gc.Ref[intList]) int            { return intLists.Len(m, l) + intLists.Cap(m, l) }
func ListGet(m *gc.Mutator, l gc.Ref[intList], i int) int64   { return intLists.Get(m, l, i) }
func ListSet(m *gc.Mutator, l gc.Ref[intList], i int)         { intLists.Set(m, l, i, 1) }
func ListGetRef(m *gc.Mutator, l gc.Ref[nodeList], i int) ref { return nodeLists.Get(m, l, i) }
func ListSetRef(m *gc.Mutator, l gc.Root[nodeList], v ref)    { nodeLists.SetIn(m, l, 0, v) }
func ListAppend(m *gc.Mutator, l gc.Root[valueList], v value) { valueLists.AppendIn(m, l, v) }
func ListPop(m *gc.Mutator, l gc.Ref[valueList]) value        { return valueLists.Pop(m, l) }

func ListLoops(m *gc.Mutator, l gc.Root[intList]) (sum int64) {
	for _, e := range intLists.All(m, l) {
		sum += e
	}
	for _, e := range intLists.Backward(m, l) {
		sum ^= e
	}
	return sum
}
