package main

import "github.com/serialgc/serialgc"

// A Code stands in the heap for a code, which is Go data so that it stays put while
// it runs. A handle would do that too, but an image cannot hold one.
type Code struct {
	serialgc.Type[Code]
	Number serialgc.Field[Code, int32] // its place in the codeTable
	// These are nil until the code is saved in an image.
	Name  serialgc.RefField[Code, serialgc.String]
	Words serialgc.RefField[Code, serialgc.Array[int32]]
}

type weakCodeArray = serialgc.Array[serialgc.Ref[serialgc.Weak[Code]]]

var (
	codes          = serialgc.Define[Code]()
	weakCodes      = serialgc.DefineWeak[Code]()
	weakCodeArrays = serialgc.DefineRefArray[serialgc.Weak[Code]]()
	words          = serialgc.DefineScalarArray[int32]()
)

// A codeTable numbers the compiled lambdas. A number is used again once the last
// closure that could run its code has died.
type codeTable struct {
	compiled []*code
	owners   serialgc.Root[weakCodeArray] // as long as compiled
	free     []int32
}

// owner returns the Code that has a number, or nil.
func (t *codeTable) owner(m *serialgc.Mutator, number int) serialgc.Ref[Code] {
	weak := weakCodeArrays.Get(m, t.owners.Get(m), number)
	if weak.IsNil() {
		return serialgc.Ref[Code]{}
	}
	return weakCodes.Get(m, weak)
}

// add may collect. If it runs out of memory, the table is still sound.
func (t *codeTable) add(m *serialgc.Mutator, c *code) serialgc.Ref[Code] {
	if len(t.free) == 0 {
		t.makeRoom(m)
	}
	number := t.free[len(t.free)-1]
	owner := serialgc.Keep(m, codes.New(m))
	codes.Number.Set(m, owner.Get(m), number)
	weakCodeArrays.SetIn(m, t.owners, int(number), weakCodes.New(m, owner.Get(m)))
	t.compiled[number], t.free = c, t.free[:len(t.free)-1]
	return owner.Pop(m)
}

// makeRoom lets go of dead code, and grows the table unless that frees a quarter of
// it, so that add takes constant time on average. It may collect.
func (t *codeTable) makeRoom(m *serialgc.Mutator) {
	n := len(t.compiled)
	for number := range n {
		if t.owner(m, number).IsNil() {
			t.compiled[number], t.free = nil, append(t.free, int32(number))
		}
	}
	if len(t.free) > n/4 {
		return
	}
	length := max(2*n, 256)
	larger := weakCodeArrays.New(m, length)
	weakCodeArrays.Copy(m, larger, 0, t.owners.Get(m), 0, n)
	t.owners.Set(m, larger)
	for number := n; number < length; number++ {
		t.compiled, t.free = append(t.compiled, nil), append(t.free, int32(number))
	}
}

// store copies the live code into the heap. It may collect.
func (t *codeTable) store(m *serialgc.Mutator) {
	for number, c := range t.compiled {
		if r := t.owner(m, number); !r.IsNil() && codes.Words.Get(m, r).IsNil() {
			owner := serialgc.Keep(m, r)
			codes.Name.SetIn(m, owner, serialgc.Strings.New(m, c.name))
			codes.Words.SetIn(m, owner, words.From(m, c.encode()))
			owner.Pop(m)
		}
	}
}

// rebuild makes the Go side again from what store left in the heap.
func (t *codeTable) rebuild(m *serialgc.Mutator) {
	t.compiled = make([]*code, weakCodeArrays.Len(m, t.owners.Get(m)))
	for number := range t.compiled {
		if owner := t.owner(m, number); !owner.IsNil() {
			stored := codes.Words.Get(m, owner)
			encoded := make([]int32, words.Len(m, stored))
			words.Read(m, stored, 0, encoded)
			t.compiled[number] = decode(serialgc.Strings.Get(m, codes.Name.Get(m, owner)), encoded)
		}
	}
}
