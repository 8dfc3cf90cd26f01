package object

import (
	"reflect"
	"slices"
	"sync"
)

// KeyOf returns the name by which a file knows a Go type in every build.
func KeyOf(t reflect.Type) string {
	if t.PkgPath() == "" {
		return t.String()
	}
	return t.PkgPath() + "." + t.Name()
}

// published has the types that a file may hold, by key. Those declared inside functions can share one.
var published = struct {
	sync.Mutex
	types map[string][]*Type
	// owners has the first Go type that was known by each key.
	owners map[string]reflect.Type
	// vectors is true for a vector, and false for a type that can no longer become one.
	vectors map[string]bool
}{types: map[string][]*Type{}, owners: map[string]reflect.Type{}, vectors: map[string]bool{}}

// Publish completes a type whose objects a Ref[T] refers to.
func Publish(t *Type, goType reflect.Type, members ...Member) {
	ownsKey(goType)
	published.Lock()
	defer published.Unlock()
	t.Key, t.Members = KeyOf(goType), members
	published.types[t.Key] = append(published.types[t.Key], t)
}

// ownsKey says whether t is the Go type that its key stands for in a file.
func ownsKey(t reflect.Type) bool {
	published.Lock()
	defer published.Unlock()
	if published.owners[KeyOf(t)] == nil {
		published.owners[KeyOf(t)] = t
	}
	return published.owners[KeyOf(t)] == t
}

// Published returns the types with a key.
func Published(key string) []*Type {
	published.Lock()
	defer published.Unlock()
	return slices.Clone(published.types[key])
}

// SettleVector decides, unless that was done before, whether the type with a key is a vector: one
// whose first word is an array, and a count that its length bounds. It returns the decision.
func SettleVector(key string, isVector bool) bool {
	published.Lock()
	defer published.Unlock()
	if _, settled := published.vectors[key]; !settled {
		published.vectors[key] = isVector
	}
	return published.vectors[key]
}

// String returns the Go type of the member.
func (m Member) String() string {
	switch m.Field {
	case RefField:
		return "Ref[" + m.Holds + "]"
	case ValueField:
		return "Value"
	}
	return m.Holds
}
