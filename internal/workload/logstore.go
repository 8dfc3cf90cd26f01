package workload

import (
	"slices"

	"github.com/serialgc/serialgc"
)

type rowRef = serialgc.Ref[serialgc.Array[int64]]

// A memtableNode is part of a search tree that is never changed, only copied in part.
type memtableNode struct {
	serialgc.Type[memtableNode]
	Left, Right serialgc.RefField[memtableNode, memtableNode]
	Row         serialgc.RefField[memtableNode, serialgc.Array[int64]]
	Key         serialgc.Field[memtableNode, int64]
}

// A sortedRun has Length keys in order, with their rows. Its arrays may be longer.
type sortedRun struct {
	serialgc.Type[sortedRun]
	Older  serialgc.RefField[sortedRun, sortedRun]
	Keys   serialgc.RefField[sortedRun, serialgc.Array[int64]]
	Rows   serialgc.RefField[sortedRun, serialgc.Array[rowRef]]
	Length serialgc.Field[sortedRun, int32]
}

// A storeState is immutable, so to hold one is to have a snapshot.
type storeState struct {
	serialgc.Type[storeState]
	Memtable serialgc.RefField[storeState, memtableNode]
	Runs     serialgc.RefField[storeState, sortedRun]
}

var (
	memtable = serialgc.Define[memtableNode]()
	sorted   = serialgc.Define[sortedRun]()
	state    = serialgc.Define[storeState]()
	rowWords = serialgc.DefineScalarArray[int64]()
	rowArray = serialgc.DefineRefArray[serialgc.Array[int64]]()
)

// A logStore is a log-structured merge tree.
type logStore struct {
	m                       *serialgc.Mutator
	state                   serialgc.Root[storeState]
	writes, flushAt, merges int
}

func newLogStore(m *serialgc.Mutator, flushAt int) *logStore {
	return &logStore{m: m, state: serialgc.Keep(m, state.New(m)), flushAt: flushAt}
}

// storeKey scatters the keys, which keeps the memtable shallow without balancing.
func storeKey(key int) int64 { return int64(mix(uint64(key))) }

// get returns a copy of a key's row, or nil.
func (s *logStore) get(from serialgc.Root[storeState], key int) rowRef {
	m := s.m
	found := s.find(from.Get(m), storeKey(key))
	if found.IsNil() {
		return found
	}
	length, original := rowWords.Len(m, found), serialgc.Keep(m, found)
	copied := rowWords.New(m, length)
	rowWords.Copy(m, copied, 0, original.Pop(m), 0, length)
	return copied
}

func (s *logStore) find(in serialgc.Ref[storeState], key int64) rowRef {
	m := s.m
	for node := state.Memtable.Get(m, in); !node.IsNil(); node = s.side(node, key).Get(m, node) {
		if memtable.Key.Get(m, node) == key {
			return memtable.Row.Get(m, node)
		}
	}
	for r := state.Runs.Get(m, in); !r.IsNil(); r = sorted.Older.Get(m, r) {
		if i, found := slices.BinarySearch(s.keys(r), key); found {
			return rowArray.Get(m, sorted.Rows.Get(m, r), i)
		}
	}
	return rowRef{}
}

// keys is good until the next allocation.
func (s *logStore) keys(r serialgc.Ref[sortedRun]) []int64 {
	return rowWords.UnsafeSlice(s.m, sorted.Keys.Get(s.m, r))[:sorted.Length.Get(s.m, r)]
}

// side returns the field of node under which key belongs.
func (s *logStore) side(node serialgc.Ref[memtableNode], key int64) serialgc.RefField[memtableNode, memtableNode] {
	if key < memtable.Key.Get(s.m, node) {
		return memtable.Left
	}
	return memtable.Right
}

func (s *logStore) put(key int, r rowRef) {
	m := s.m
	defer m.Open().Close()
	row, next := serialgc.Keep(m, r), serialgc.Keep(m, state.New(m))
	state.Runs.SetIn(m, next, state.Runs.Get(m, s.state.Get(m)))
	state.Memtable.SetIn(m, next, s.insert(state.Memtable.Get(m, s.state.Get(m)), storeKey(key), row))
	if s.writes++; s.writes%s.flushAt == 0 {
		s.flush(next)
	}
	s.state.Set(m, next.Get(m))
}

// insert returns a tree that shares all but the path to key with the one under from.
func (s *logStore) insert(from serialgc.Ref[memtableNode], key int64, row serialgc.Root[serialgc.Array[int64]]) serialgc.Ref[memtableNode] {
	m := s.m
	old := serialgc.Keep(m, from)
	node := memtable.New(m)
	if from = old.Pop(m); !from.IsNil() {
		memtable.Left.Set(m, node, memtable.Left.Get(m, from))
		memtable.Right.Set(m, node, memtable.Right.Get(m, from))
	}
	if from.IsNil() || memtable.Key.Get(m, from) == key {
		memtable.Key.Set(m, node, key)
		memtable.Row.Set(m, node, row.Get(m))
		return node
	}
	memtable.Key.Set(m, node, memtable.Key.Get(m, from))
	memtable.Row.Set(m, node, memtable.Row.Get(m, from))
	side, copied := s.side(from, key), serialgc.Keep(m, node)
	side.SetIn(m, copied, s.insert(side.Get(m, from), key, row))
	return copied.Pop(m)
}

// flush turns the memtable of a state that nobody has seen into a run, and merges
// that with each older one that is not much longer.
func (s *logStore) flush(next serialgc.Root[storeState]) {
	m := s.m
	newest := s.newRun(s.flushAt)
	s.appendTree(newest, state.Memtable.Get(m, next.Get(m)))
	sorted.Older.Set(m, newest, state.Runs.Get(m, next.Get(m)))
	state.Memtable.SetIn(m, next, serialgc.Ref[memtableNode]{})
	state.Runs.SetIn(m, next, newest)
	for {
		newer := state.Runs.Get(m, next.Get(m))
		older := sorted.Older.Get(m, newer)
		if older.IsNil() || sorted.Length.Get(m, older) > 3*sorted.Length.Get(m, newer) {
			return
		}
		merged := s.newRun(int(sorted.Length.Get(m, newer) + sorted.Length.Get(m, older)))
		s.merge(merged, state.Runs.Get(m, next.Get(m)))
		state.Runs.SetIn(m, next, merged)
	}
}

func (s *logStore) newRun(capacity int) serialgc.Ref[sortedRun] {
	m := s.m
	r := serialgc.Keep(m, sorted.New(m))
	sorted.Keys.SetIn(m, r, rowWords.New(m, capacity))
	sorted.Rows.SetIn(m, r, rowArray.New(m, capacity))
	return r.Pop(m)
}

func (s *logStore) appendRow(to serialgc.Ref[sortedRun], key int64, row rowRef) {
	m := s.m
	length := sorted.Length.Get(m, to)
	rowWords.Set(m, sorted.Keys.Get(m, to), int(length), key)
	rowArray.Set(m, sorted.Rows.Get(m, to), int(length), row)
	sorted.Length.Set(m, to, length+1)
}

func (s *logStore) appendTree(to serialgc.Ref[sortedRun], node serialgc.Ref[memtableNode]) {
	for m := s.m; !node.IsNil(); node = memtable.Right.Get(m, node) {
		s.appendTree(to, memtable.Left.Get(m, node))
		s.appendRow(to, memtable.Key.Get(m, node), memtable.Row.Get(m, node))
	}
}

// merge fills to from newer and the run before it, and drops the rows that newer replaces.
func (s *logStore) merge(to, newer serialgc.Ref[sortedRun]) {
	m := s.m
	s.merges++
	older := sorted.Older.Get(m, newer)
	sorted.Older.Set(m, to, sorted.Older.Get(m, older))
	a, b := s.keys(newer), s.keys(older)
	for i, j := 0, 0; i < len(a) || j < len(b); {
		if i == len(a) || j < len(b) && b[j] < a[i] {
			s.appendRow(to, b[j], rowArray.Get(m, sorted.Rows.Get(m, older), j))
			j++
			continue
		}
		if j < len(b) && b[j] == a[i] {
			j++
		}
		s.appendRow(to, a[i], rowArray.Get(m, sorted.Rows.Get(m, newer), i))
		i++
	}
}
