// Package serialgc gives a Go program a heap of its own, outside Go's, with the
// design of HotSpot's Serial collector: generational, moving, compacting and
// stop-the-world. A heap has a hard limit with a recoverable error, its pauses
// cost only what is live, and Go's collector never scans it. It is for
// interpreters, rule engines, caches and large graphs.
//
// # A first heap
//
// Describe objects once, with a struct of [Field] and [RefField] members. [Define]
// derives the layout and returns a descriptor, which makes and reaches the objects:
//
//	type Node struct {
//		serialgc.Type[Node]
//		Next  serialgc.RefField[Node, Node]
//		Value serialgc.Field[Node, int64]
//	}
//
//	var node = serialgc.Define[Node]()
//
// Make a heap with [New], from a [Config] or from the JVM's flags through
// [ParseFlags]. Work on it inside [Heap.Do], which lends you a [Mutator]:
//
//	heap, err := serialgc.New(serialgc.Config{MaxHeapSize: 64 << 20})
//	if err != nil {
//		return err
//	}
//	defer heap.Close()
//
//	return heap.Do(func(m *serialgc.Mutator) error {
//		n := node.New(m)
//		node.Value.Set(m, n, 7)
//		return nil
//	})
//
// # Rule 1: a Ref is good until the next call that may collect
//
// Objects move. A call that may move them says so: any allocation but Take, and
// [Mutator.Reserve], [Mutator.Safepoint], [Mutator.Blocking], [Mutex.Lock],
// [Mutator.AwaitCleaners], [Charge], the Collect methods, an inner [Heap.Do], and whatever
// stops the world to look at the heap, such as [Mutator.Verify]. Once such a call has run, a
// [Ref] from before it panics as stale, whether or not anything was collected. The command
// "serialgc vet" also finds the mistake on paths that have never run:
//
//	parent := node.New(m)
//	child := node.New(m)
//	node.Next.Set(m, parent, child) // panics: parent is stale
//
// To hold an object longer, put it in a root. Go evaluates arguments in order, so
// methods whose names end in In take a root and read it last:
//
//	parent := serialgc.Keep(m, node.New(m))
//	node.Next.SetIn(m, parent, node.New(m))
//	return parent.Pop(m)
//
// A root from [Keep] lasts until [Root.Pop], the end of its [Scope], or the end of
// Do. One from [Persist] lasts until [Persistent.Release]. To build a few objects
// without roots, call [Mutator.Reserve] and then [Type.Take], which never collects.
//
// # Rule 2: every store of a reference goes through the library
//
// [RefField.Set] and its kin apply the write barrier, so it cannot be forgotten.
// Layouts are derived from Go types, and nil, bounds and casts are checked.
// Breaking a rule is a panic that names the mistake and matches [ErrMisuse], and
// leaves the heap sound.
//
// # Rule 3: no Go pointer enters the heap, and none into it leaves
//
// Objects hold numbers, bools and references to objects of the same heap. A Go
// value is held through a [Handle]. Only a name that begins with Unsafe gives a
// pointer into the heap, and nothing checks that it is dropped in time.
//
// # Rule 4: running out of memory is an error
//
// It unwinds to the nearest [Mutator.Try] or [Heap.Do], which drops the roots made
// since and returns an error matching [ErrOutOfMemory]. The heap stays usable:
//
//	err := m.Try(func() error { return load(m, file) })
//	if errors.Is(err, serialgc.ErrOutOfMemory) {
//		// evict something, and try again
//	}
//
// # Holding data
//
//   - Arrays: [DefineScalarArray], [DefineRefArray], and [DefineArray] in generic code.
//   - Immutable strings: [Strings].
//   - Lists and maps: [github.com/serialgc/serialgc/collections].
//   - An object of any type: [Ref.Any], and back with [Type.As] or [Type.Cast].
//   - Identity: [Same] and [Ref.Hash]. Refs do not compare with ==.
//   - Caches and resources: [DefineWeak], [DefineSoft], [DefineEphemeron], [AddCleaner].
//
// # Sharing a heap among goroutines
//
// Each goroutine calls [Heap.Do] for a mutator of its own, and they share objects
// through a [Persistent]. A collection waits for them all, so wait for I/O, a
// channel or a Go lock only inside [Mutator.Blocking], and call [Mutator.Safepoint]
// in a long loop that does not allocate. A [Mutex] may be held while allocating.
// [Heap.DoContext] makes work cancellable.
//
// # Hosting a language
//
// A [Value] is a dynamically typed variable, and a [Stack] holds an interpreter's
// registers. [Heap.DefineType] makes a type at run time. [Heap.Snapshot] lets many
// scripts or tenants share one prepared heap, and [Snapshot.Save] keeps it in a file.
// [Pack] takes a value from one heap to another.
//
// # Seeing what the heap does
//
//   - Collections: the flag -Xlog:gc, [Heap.Stats] and [Heap.Subscribe].
//   - What is alive, and why: [Mutator.Histogram], [PathTo] and [Mutator.DumpFile].
//   - Which lines allocate: [github.com/serialgc/serialgc/profile].
//   - Metrics: [github.com/serialgc/serialgc/metrics/promheap] and
//     [github.com/serialgc/serialgc/metrics/expvarheap].
//   - Tests under stress: [github.com/serialgc/serialgc/serialgctest].
//   - Charts of a log, and better flags: [github.com/serialgc/serialgc/cmd/serialgc].
package serialgc
