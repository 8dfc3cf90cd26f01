// Package collections provides a growable list, a hash map and a weak-keyed map
// that live in a serialgc heap. Their elements, keys and values are whatever a
// [serialgc.Array] can hold, except that a weak key is always an object.
//
// # Making and using one
//
// [DefineList], [DefineMap] and [DefineWeakMap] give descriptors. As with any
// object, the descriptor has the operations and a Ref names the object:
//
//	var names = collections.DefineList[serialgc.Ref[serialgc.String]]()
//
//	list := serialgc.Keep(m, names.New(m))
//	names.AppendIn(m, list, serialgc.Strings.New(m, "Ada"))
//
// # Roots and failure
//
// A method that may collect says so. It roots its own arguments, and makes the
// caller's Refs stale whether or not the collection grows. If it runs out of
// memory, the collection is as it was. A method whose name ends in In takes a
// root and reads it last, so its other arguments may allocate.
//
// A cancelled [serialgc.Heap.DoContext] may unwind such a method just before its
// change or just after it, but never halfway.
//
// # Loops
//
// An iterator holds no root or scope of its own, so [iter.Pull] may suspend any number
// of them. A root that a loop's body makes outlasts the turn, as in any other loop.
//
// # Goroutines
//
// Several goroutines may read a collection at once, but none may use it while
// another changes it. Such a data race may spoil the collection, so that it gives wrong
// answers or panics from then on, but it harms no other object.
package collections
