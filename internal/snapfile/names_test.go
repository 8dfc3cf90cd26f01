package snapfile_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"testing"

	gc "github.com/serialgc/serialgc"
)

type Padded struct {
	gc.Type[Padded]
	_, _ gc.Field[Padded, int32]
}

func TestTypeWithBlankFieldsComesBack(t *testing.T) {
	file := fileOf(t, func(m *gc.Mutator) error { m.SetGlobal("a", gc.Define[Padded]().New(m).Any()); return nil })
	if err := open(file, ignore); err != nil {
		t.Error(err)
	}
}

func TestTwoTypesWithOneNameAreNeverConfused(t *testing.T) {
	type Twin struct{ gc.Type[Twin] }
	gc.Define[Twin]()
	s := must(gc.ReadSnapshot(bytes.NewReader(fileOf(t, func(m *gc.Mutator) error {
		_, err := m.Heap().DefineType("holder", gc.MemberOf[gc.Ref[Twin]]("twin"))
		return err
	}))))
	h := must(s.New(gc.Config{MaxHeapSize: 2 << 20}))
	holder, _ := h.FindType("holder")
	must(gc.FieldOf[gc.Ref[Twin]](holder, "twin"))
	{
		type Twin struct{ gc.Type[Twin] }
		gc.Define[Twin]()
		if _, err := gc.FieldOf[gc.Ref[Twin]](holder, "twin"); !errors.Is(err, gc.ErrLayout) {
			t.Errorf("got %v", err)
		}
	}
	_, err := s.WriteTo(io.Discard)
	wantRefusal(t, err, "several types named")
	must(0, errors.Join(h.Close(), s.Close()))
}

type Late struct {
	gc.Type[Late]
	Array gc.RefField[Late, gc.Array[int16]]
	Count gc.Field[Late, int32]
}

func TestTypeWhoseLoadedCountIsPastItsArrayCannotBecomeAVector(t *testing.T) {
	late := gc.Define[Late]()
	catalogue, objects := split(fileOf(t, func(m *gc.Mutator) error { m.SetGlobal("a", late.New(m).Any()); return nil }))
	binary.LittleEndian.PutUint32(objects[12:], 1<<30)
	must(0, open(join(catalogue, objects), ignore))
	defer func() {
		if err, _ := recover().(error); !errors.Is(err, gc.ErrLayout) {
			t.Errorf("got the panic %v", err)
		}
	}()
	gc.UnsafeVectorOf(late.Array, late.Count)
}
