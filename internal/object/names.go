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
	types   map[string][]*Type
	vectors map[string]bool
}{types: map[string][]*Type{}, vectors: map[string]bool{}}

// Publish completes a type whose objects a Ref[T] refers to.
func Publish(t *Type, goType reflect.Type, members ...Member) {
	published.Lock()
	defer published.Unlock()
	t.Key, t.Members = KeyOf(goType), members
	published.types[t.Key] = append(published.types[t.Key], t)
}

// Published returns the types with a key.
func Published(key string) []*Type {
	published.Lock()
	defer published.Unlock()
	return slices.Clone(published.types[key])
}

// PublishVector notes that a type's first word is an array, and a count that its length bounds.
func PublishVector(goType reflect.Type) {
	published.Lock()
	defer published.Unlock()
	published.vectors[KeyOf(goType)] = true
}

// IsVector says whether PublishVector was called for t.
func (t *Type) IsVector() bool {
	published.Lock()
	defer published.Unlock()
	return published.vectors[t.Key]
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
