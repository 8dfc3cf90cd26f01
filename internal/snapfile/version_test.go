package snapfile_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	gc "github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

// The files in testdata name these types and their fields, so none may be renamed or removed.
type (
	Small struct {
		gc.Type[Small]
		Next   gc.RefField[Small, Small]
		Any    gc.RefField[Small, gc.Any]
		Flag   gc.Field[Small, bool]
		Byte   gc.Field[Small, int8]
		Short  gc.Field[Small, uint16]
		Float  gc.Field[Small, float32]
		Number gc.Field[Small, int64]
	}
	Wide struct {
		gc.Type[Wide]
		Small  gc.RefField[Wide, Small]
		Values [4]gc.ValueField[Wide]
	}
	Large struct {
		gc.Type[Large]
		Smalls [40]gc.RefField[Large, Small]
		Last   gc.Field[Large, float64]
	}
)

var (
	small     = gc.Define[Small]()
	wide      = gc.Define[Wide]()
	large     = gc.Define[Large]()
	shorts    = gc.DefineScalarArray[int16]()
	doubles   = gc.DefineScalarArray[float64]()
	smalls    = gc.DefineRefArray[Small]()
	values    = gc.DefineValueArray()
	weak      = gc.DefineWeak[Small]()
	soft      = gc.DefineSoft[Small]()
	phantom   = gc.DefinePhantom[Small]()
	ephemeron = gc.DefineEphemeron[Small, gc.Ref[gc.String]]()
	list      = collections.DefineList[int32]()
	byText    = collections.DefineMap[gc.Ref[gc.String], int64]()
	byFloat   = collections.DefineMap[float64, int64]()
	byObject  = collections.DefineMap[gc.Ref[Small], int64]()
	weakMap   = collections.DefineWeakMap[Small, int64]()
)

const (
	oddName = "not UTF-8: \xff \" \\ é"
	keys    = 40
)

func textKey(i int) string { return strings.Repeat("key ", i) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func first(m *gc.Mutator) gc.Ref[Small] { return small.Cast(m, m.Global(oddName)) }

// buildEverything makes an object of each kind.
func buildEverything(m *gc.Mutator) error {
	s := small.New(m)
	small.Next.Set(m, s, s)
	small.Any.Set(m, s, s.Any())
	small.Flag.Set(m, s, true)
	small.Byte.Set(m, s, -2)
	small.Short.Set(m, s, 3)
	small.Float.Set(m, s, 4.5)
	small.Number.Set(m, s, 1<<40)
	m.SetGlobal(oddName, s.Any())

	w := wide.New(m)
	wide.Small.Set(m, w, first(m))
	for i, v := range []gc.Value{gc.IntValue(-1), gc.FloatValue(0.5), gc.ConstValue(7), first(m).Value()} {
		wide.Values[i].Set(m, w, v)
	}
	m.SetGlobal("wide", w.Any())
	l := large.New(m)
	large.Smalls[39].Set(m, l, first(m))
	large.Last.Set(m, l, 6.25)
	m.SetGlobal("large", l.Any())

	m.SetGlobal("shorts", shorts.From(m, []int16{1, -2, 3}).Any())
	m.SetGlobal("doubles", doubles.From(m, []float64{1.5}).Any())
	refs := smalls.New(m, 3)
	smalls.Set(m, refs, 2, first(m))
	m.SetGlobal("smalls", refs.Any())
	mixed := values.New(m, 2)
	values.Set(m, mixed, 0, gc.IntValue(9))
	values.Set(m, mixed, 1, first(m).Value())
	m.SetGlobal("values", mixed.Any())

	m.SetGlobal("weak", weak.New(m, first(m)).Any())
	m.SetGlobal("cleared", weak.New(m, small.New(m)).Any())
	m.SetGlobal("soft", soft.New(m, first(m)).Any())
	m.SetGlobal("phantom", phantom.New(m, first(m)).Any())
	note := gc.Strings.New(m, "note")
	m.SetGlobal("ephemeron", ephemeron.New(m, first(m), note).Any())

	numbers, texts, floats := gc.Keep(m, list.New(m)), gc.Keep(m, byText.New(m)), gc.Keep(m, byFloat.New(m))
	objects, weakly := gc.Keep(m, byObject.New(m)), gc.Keep(m, weakMap.New(m))
	for i := range keys {
		list.AppendIn(m, numbers, int32(i))
		byText.PutIn(m, texts, gc.Strings.New(m, textKey(i)), int64(i))
		byFloat.PutIn(m, floats, float64(i)/2, int64(i))
	}
	byObject.PutIn(m, objects, first(m), 11)
	weakMap.PutIn(m, weakly, first(m), 12)
	for name, r := range map[string]gc.Ref[gc.Any]{"list": numbers.Get(m).Any(), "byText": texts.Get(m).Any(),
		"byFloat": floats.Get(m).Any(), "byObject": objects.Get(m).Any(), "weakMap": weakly.Get(m).Any()} {
		m.SetGlobal(name, r)
	}

	for name, fields := range map[string]int{"record": 1, "long record": 50} {
		members := []gc.Member{gc.MemberOf[gc.Ref[Small]]("small")}
		for i := range fields {
			members = append(members, gc.MemberOf[int64](fmt.Sprint("n", i)))
		}
		t := must(m.Heap().DefineType(name, members...))
		o := t.New(m)
		must(gc.FieldOf[gc.Ref[Small]](t, "small")).Set(m, o, first(m))
		must(gc.FieldOf[int64](t, "n0")).Set(m, o, int64(fields))
		m.SetGlobal(name, o.Any())
	}
	return nil
}

// readEverything describes what buildEverything made.
func readEverything(m *gc.Mutator) string {
	var all []any
	add := func(values ...any) { all = append(all, values...) }
	isFirst := func(r gc.Ref[gc.Any]) bool { return gc.Same(m, r, first(m)) }
	s, w, l := first(m), wide.Cast(m, m.Global("wide")), large.Cast(m, m.Global("large"))
	add(isFirst(small.Next.Get(m, s).Any()), isFirst(small.Any.Get(m, s)), small.Flag.Get(m, s), small.Byte.Get(m, s),
		small.Short.Get(m, s), small.Float.Get(m, s), small.Number.Get(m, s))
	add(wide.Values[0].Get(m, w).Int())
	add(wide.Values[1].Get(m, w).Float())
	add(wide.Values[2].Get(m, w).Is(7), isFirst(wide.Values[3].Get(m, w).Ref()), isFirst(wide.Small.Get(m, w).Any()))
	add(isFirst(large.Smalls[39].Get(m, l).Any()), large.Last.Get(m, l))
	add(shorts.Get(m, shorts.Cast(m, m.Global("shorts")), 1), doubles.Get(m, doubles.Cast(m, m.Global("doubles")), 0))
	add(isFirst(smalls.Get(m, smalls.Cast(m, m.Global("smalls")), 2).Any()), isFirst(values.Get(m, values.Cast(m, m.Global("values")), 1).Ref()))
	add(isFirst(weak.Get(m, weak.Cast(m, m.Global("weak"))).Any()), weak.IsCleared(m, weak.Cast(m, m.Global("cleared"))),
		isFirst(soft.Get(m, soft.Cast(m, m.Global("soft"))).Any()), !phantom.IsCleared(m, phantom.Cast(m, m.Global("phantom"))),
		gc.Strings.Get(m, ephemeron.Value(m, ephemeron.Cast(m, m.Global("ephemeron")))))
	add(byObject.Get(m, byObject.Cast(m, m.Global("byObject")), s))
	add(weakMap.Get(m, weakMap.Cast(m, m.Global("weakMap")), s))
	for _, name := range []string{"record", "long record"} {
		t, found := m.Heap().FindType(name)
		if !found {
			panic(gc.ErrMisuse)
		}
		o := t.Cast(m, m.Global(name))
		add(isFirst(must(gc.FieldOf[gc.Ref[Small]](t, "small")).Get(m, o).Any()), must(gc.FieldOf[int64](t, "n0")).Get(m, o))
	}
	var sum int64
	for i := range keys {
		key := gc.Strings.New(m, textKey(i))
		fromText, _ := byText.Get(m, byText.Cast(m, m.Global("byText")), key)
		fromFloat, _ := byFloat.Get(m, byFloat.Cast(m, m.Global("byFloat")), float64(i)/2)
		sum += fromText + fromFloat + int64(list.Get(m, list.Cast(m, m.Global("list")), i))
	}
	return fmt.Sprintln(append(all, sum)...)
}

const everything = "true true true -2 3 4.5 1099511627776 -1 true 0.5 true true true true true 6.25 -2 1.5 true true " +
	"true true true true note 11 true 12 true true 1 true 50 2340\n"

// fileOf returns the file of a heap that build has filled.
func fileOf(t testing.TB, build func(*gc.Mutator) error) []byte {
	h := must(gc.New(gc.Config{MaxHeapSize: 16 << 20}))
	if err := h.Do(build); err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	s := must(h.Snapshot())
	n, err := s.WriteTo(&file)
	if err = errors.Join(err, s.Close(), h.Close()); err != nil || n != int64(file.Len()) {
		t.Fatalf("wrote %d of %d bytes: %v", n, file.Len(), err)
	}
	return file.Bytes()
}

// open runs use in a heap that is loaded from the file, and verifies the heap before and after a collection.
func open(file []byte, use func(*gc.Mutator)) error {
	s, err := gc.ReadSnapshot(bytes.NewReader(file))
	if err != nil {
		return err
	}
	h := must(s.New(gc.Config{MaxHeapSize: 2 << 20, VerifyBeforeGC: true, VerifyAfterGC: true}))
	return errors.Join(s.Close(), h.Do(func(m *gc.Mutator) error {
		use(m)
		m.CollectFull()
		return nil
	}), h.Close())
}

func wantEverything(t *testing.T, file []byte) {
	t.Helper()
	var got string
	if err := open(file, func(m *gc.Mutator) { got = readEverything(m) }); err != nil || got != everything {
		t.Errorf("got %v and\n%swant\n%s", err, got, everything)
	}
}

var newVersion = flag.String("new-version", "", "write a `file` of the present format, which must not exist yet")

func TestFileOfEveryVersionOpens(t *testing.T) {
	if *newVersion != "" {
		file := must(os.OpenFile(*newVersion, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644))
		must(file.Write(fileOf(t, buildEverything)))
		must(0, file.Close())
	}
	wantEverything(t, must(os.ReadFile("testdata/version1.heap")))
}

func TestSnapshotComesBackWholeThroughCompressionAndASecondSave(t *testing.T) {
	var packed, again bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	must(compressor.Write(fileOf(t, buildEverything)))
	must(0, compressor.Close())
	s := must(gc.ReadSnapshot(must(gzip.NewReader(&packed))))
	must(s.WriteTo(&again))
	must(0, s.Close())
	wantEverything(t, again.Bytes())
}
