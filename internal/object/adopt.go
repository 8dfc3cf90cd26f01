package object

import (
	"fmt"
	"slices"
)

// WithType returns h with another type, which must have the same layout.
func (h Header) WithType(id TypeID) Header { return h ^ Header(h.Type()^id)<<typeShift }

// HoldsSame says whether two members are of one Go type.
func (m Member) HoldsSame(other Member) bool {
	switch {
	case m.Field != other.Field || m.Holds != other.Holds:
		return false
	case m.GoType == nil && other.GoType != nil:
		return ownsKey(other.GoType)
	case m.GoType != nil && other.GoType == nil:
		return ownsKey(m.GoType)
	}
	return m.GoType == other.GoType
}

// Adopt returns the type that stands here for a local type of any heap: t itself,
// or else the first with its name and members, or else a new one like it.
func (l *LocalTypes) Adopt(t *Type) (*Type, error) {
	if l.Has(t) {
		return t, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	types := l.all()
	for _, own := range types {
		if own.Name == t.Name && slices.EqualFunc(own.Members, t.Members, func(a, b Member) bool { return a.Name == b.Name && a.HoldsSame(b) }) {
			return own, nil
		}
	}
	if len(types) == MaxLocalTypes {
		return nil, fmt.Errorf("%s is one more than the %d types that a heap may define", t.Name, MaxLocalTypes)
	}
	own := new(*t)
	own.Header = t.Header.WithType(firstLocalType + TypeID(len(types)))
	l.types.Store(new(append(types, own)))
	return own, nil
}
