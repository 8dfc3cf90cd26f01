package snapfile_test

import (
	"bytes"
	"testing"

	gc "github.com/serialgc/serialgc"
)

// Each of the others stands for Old in a later build.
type (
	Old struct {
		gc.Type[Old]
		Next  gc.RefField[Old, Old]
		Name  gc.RefField[Old, gc.String]
		Count gc.Field[Old, int32]
		Rank  gc.Field[Old, int32]
	}
	Grown struct {
		gc.Type[Grown]
		Rank  gc.Field[Grown, int32]
		Extra gc.ValueField[Grown] // which makes the references wide
		Name  gc.RefField[Grown, gc.Any]
		Count gc.Field[Grown, int32]
		Next  gc.RefField[Grown, Grown]
	}
	Shrunk struct {
		gc.Type[Shrunk]
		Next  gc.RefField[Shrunk, Shrunk]
		Name  gc.RefField[Shrunk, gc.String]
		Count gc.Field[Shrunk, int32]
	}
	Retyped struct {
		gc.Type[Retyped]
		Next        gc.RefField[Retyped, Retyped]
		Name        gc.RefField[Retyped, gc.String]
		Count       gc.Field[Retyped, float32]
		Rank, Other gc.Field[Retyped, int32]
	}
	Redirected struct {
		gc.Type[Redirected]
		Next        gc.RefField[Redirected, Redirected]
		Name        gc.RefField[Redirected, Small]
		Count, Rank gc.Field[Redirected, int32]
	}
)

var (
	old     = gc.Define[Old]()
	grown   = gc.Define[Grown]()
	_, _, _ = gc.Define[Shrunk](), gc.Define[Retyped](), gc.Define[Redirected]()
)

const chain = 100

func buildOld(m *gc.Mutator) error {
	for i := range int32(chain) {
		o := gc.Keep(m, old.New(m))
		old.Name.SetIn(m, o, gc.Strings.New(m, "name"))
		old.Count.SetIn(m, o, i)
		old.Rank.SetIn(m, o, -i)
		old.Next.SetIn(m, o, old.Cast(m, m.Global("chain")))
		m.SetGlobal("chain", o.Pop(m).Any())
	}
	return buildEverything(m)
}

func renameTo(name string, catalogue []byte) []byte {
	return bytes.ReplaceAll(catalogue, []byte(`_test.Old"`), []byte(`_test.`+name+`"`))
}

func rename(catalogue, objects []byte) (_, _ []byte) { return renameTo("Grown", catalogue), objects }

func TestAddedAndReorderedFieldsCarryOverByName(t *testing.T) {
	file := join(rename(split(fileOf(t, buildOld))))
	wantEverything(t, file)
	err := open(file, func(m *gc.Mutator) {
		left := int32(chain)
		for g := grown.Cast(m, m.Global("chain")); !g.IsNil(); g = grown.Next.Get(m, g) {
			left--
			name := gc.Strings.Get(m, gc.Strings.Cast(m, grown.Name.Get(m, g)))
			if grown.Count.Get(m, g) != left || grown.Rank.Get(m, g) != -left || name != "name" || !grown.Extra.Get(m, g).IsNil() {
				t.Fatalf("object %d has changed", left)
			}
		}
		if left != 0 {
			t.Errorf("%d objects are missing", left)
		}
	})
	if err != nil {
		t.Error(err)
	}
}

func TestChangeThatWouldLoseOrMisreadDataNamesTheTypeAndField(t *testing.T) {
	catalogue, objects := split(fileOf(t, buildOld))
	for name, words := range map[string]string{
		"Shrunk": `a field "Rank"`, "Retyped": `"Count" of snapfile_test.Retyped is a int32 in the file, and a float32`,
		"Redirected": `"Name"`, "Missing": "has not defined",
	} {
		wantRefusal(t, open(join(renameTo(name, catalogue), objects), ignore), name, words)
	}
}
