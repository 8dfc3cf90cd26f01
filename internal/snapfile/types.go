package snapfile

import (
	"slices"

	"github.com/serialgc/serialgc/internal/object"
)

// A match is one of a file's types, with the program's type that takes its objects.
type match struct {
	*object.Type
	// storedWords is the size of an object in the file, or 0 for an array.
	storedWords uint64
	// moves take a struct's fields from the file's layout to the program's.
	moves []move
	// slots has a rule for each reference of a struct, or one for all those of an array.
	slots                []rule
	mayBeVector, isInUse bool
}

type move struct{ from, to, size uint64 }

// A rule says what a slot may refer to: an object whose type is from least to most.
type rule struct {
	// slot counts from the object's start.
	slot        object.Slot
	least, most object.TypeID
	// A wide slot may hold a number only if it is a Value.
	isWide, isValue bool
}

// matches has the types of a file.
type matches struct {
	// These are by the ID in the file, and by the program's.
	stored, own []*match
	local       object.LocalTypes
	// migrates means that some layout has changed.
	migrates bool
}

func matchTypes(all []storedType, conventions Conventions) (*matches, error) {
	m := &matches{stored: make([]*match, object.TypeIDs), own: make([]*match, object.TypeIDs)}
	for _, stored := range all {
		t, err := m.find(stored)
		if err != nil {
			return nil, err
		}
		if stored.ID >= object.TypeIDs || m.stored[stored.ID] != nil || m.own[t.Header.Type()] != nil {
			return nil, damaged("it lists the type %q twice", stored.Name)
		}
		found := &match{Type: t, storedWords: uint64(stored.Words), mayBeVector: mayBeVector(t)}
		if err := m.compare(found, stored, conventions); err != nil {
			return nil, err
		}
		found.makeRules(conventions)
		m.stored[stored.ID], m.own[t.Header.Type()] = found, found
	}
	return m, nil
}

// mayBeVector goes by the layout, since a program may declare a vector after loading.
func mayBeVector(t *object.Type) bool {
	has := func(kind string, offset uint32) bool {
		return slices.ContainsFunc(t.Members, func(m object.Member) bool { return fieldOf(m).Kind == kind && fieldOf(m).Offset == offset })
	}
	return t.Key != "" && has("ref", object.WordSize) && has("int32", object.WordSize+object.SlotSize)
}

// find returns the program's type of that name, or defines a run-time type again.
func (m *matches) find(stored storedType) (*object.Type, error) {
	var members []object.Member
	var size uint64 // bounds how much larger than the file the objects can become
	for _, f := range stored.Fields {
		member, known := kinds[f.Kind]
		size += member.Size
		if !known || max(size, uint64(f.Offset)+member.Size) > max(uint64(stored.Words), 1)*object.WordSize {
			return nil, damaged("the field %q of %q is not one that an object can have", f.Name, stored.Name)
		}
		member.Name, member.Holds = string(f.Name), string(f.Holds)
		members = append(members, member)
	}
	if stored.ID.IsLocal() {
		for _, member := range members {
			if member.Field == object.RefField && len(object.Published(member.Holds)) > 1 {
				return nil, ambiguous(member.Holds)
			}
		}
		t, err := m.local.RegisterStruct(string(stored.Name), members)
		if err != nil {
			return nil, damaged("%v", err)
		}
		return t, nil
	}
	switch found := object.Published(string(stored.Name)); len(found) {
	case 0:
		return nil, refuse("the file has objects of the type %q, which this program has not defined; define it before loading", stored.Name)
	case 1:
		return found[0], nil
	}
	return nil, ambiguous(string(stored.Name))
}

// compare requires that each stored field is still there, and means what it did.
func (m *matches) compare(t *match, stored storedType, conventions Conventions) error {
	differs := t.storedWords != t.Words || len(stored.Fields) != len(t.Members)
	unused := make(map[string]object.Member, len(t.Members))
	for _, member := range t.Members {
		unused[member.Name] = member
	}
	for _, was := range stored.Fields {
		member, found := unused[string(was.Name)]
		if !found {
			return refuse("the file has a field %q in %s, and this program does not, so its data would be lost", was.Name, t.Name)
		}
		delete(unused, member.Name)
		now := fieldOf(member)
		if was.Kind != now.Kind || was.Kind == "ref" && was.Holds != now.Holds && member.Holds != conventions.Any {
			return refuse("the field %q of %s is a %v in the file, and a %v in this program", was.Name, t.Name, was, now)
		}
		t.moves = append(t.moves, move{uint64(was.Offset), member.Offset, member.Size})
		differs = differs || was.Offset != now.Offset
	}
	if isStruct := t.Words != 0 && !t.Header.IsWeak(); differs && (!isStruct || t.storedWords == 0) {
		return damaged("the layout of %s is wrong", t.Name)
	}
	m.migrates = m.migrates || differs
	return nil
}

func (t *match) makeRules(conventions Conventions) {
	for _, member := range t.Members {
		if !member.IsRef {
			continue
		}
		r := rule{slot: object.Slot(member.Offset / object.SlotSize), isWide: t.Header.IsWide(), isValue: member.Field == object.ValueField}
		targets := object.Published(member.Holds)
		switch {
		case r.isValue || member.Holds == conventions.Any:
			r.most = object.TypeIDs - 1
		case member.Holds == conventions.Object:
			r.least, r.most = object.TypeIDs-object.MaxLocalTypes, object.TypeIDs-1
		case len(targets) == 1: // otherwise no object in the file has that type, and neither does any have type 0
			r.least, r.most = targets[0].Header.Type(), targets[0].Header.Type()
		}
		t.slots = append(t.slots, r)
	}
}

func ambiguous(key string) error {
	return refuse("the program has several types named %s; declare them outside functions, with names of their own", key)
}
