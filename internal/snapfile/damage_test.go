package snapfile_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	gc "github.com/serialgc/serialgc"
)

// These helpers follow docs/snapshot-format.md, and share no code with the reader.
const preambleSize = 40

func split(file []byte) (catalogue, objects []byte) {
	end := preambleSize + binary.LittleEndian.Uint64(file[16:])
	return slices.Clone(file[preambleSize:end]), slices.Clone(file[end : len(file)-4])
}

func join(catalogue, objects []byte) []byte {
	return joinClaiming(catalogue, objects, uint64(len(objects)))
}

func joinClaiming(catalogue, objects []byte, size uint64) []byte {
	order, sum := binary.LittleEndian, func(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }
	file := order.AppendUint32([]byte("\x89serialgc\r\n\x1a"), 1)
	file = order.AppendUint32(order.AppendUint64(order.AppendUint64(file, uint64(len(catalogue))), size), sum(catalogue))
	return order.AppendUint32(slices.Concat(order.AppendUint32(file, sum(file)), catalogue, objects), sum(objects))
}

func ignore(*gc.Mutator) {}

func wantRefusal(t *testing.T, err error, words ...string) {
	t.Helper()
	if !errors.Is(err, gc.ErrSnapshot) || slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(err.Error(), w) }) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	file := must(os.ReadFile("testdata/version1.heap"))
	for i := 1; i < len(file); i += 1 + i/100 {
		wantRefusal(t, open(file[:i], ignore), "cut short")
		changed := slices.Clone(file)
		changed[i] ^= 0x10
		wantRefusal(t, open(changed, ignore))
	}
}

func TestOtherFilesAreNamedForWhatTheyAre(t *testing.T) {
	file := fileOf(t, buildEverything)
	newer := slices.Clone(file)
	newer[12] = 2
	for words, other := range map[string][]byte{
		"empty": nil, "not a snapshot": []byte("JAVA PROFILE 1.0.2"), "compressed": {0x1f, 0x8b, 8}, "version 2": newer,
		"converted as text": bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n")),
	} {
		wantRefusal(t, open(other, ignore), words)
	}
}

func TestClaimOfAHugeSizeTakesNoMemory(t *testing.T) {
	catalogue, objects := split(fileOf(t, buildEverything))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	wantRefusal(t, open(joinClaiming(catalogue, objects, 1<<30), ignore), "cut short")
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 2<<20 {
		t.Errorf("%d bytes were allocated", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestReferenceToAnotherTypeAndListPastItsArrayAreRefused(t *testing.T) {
	const origin = 8192
	catalogue, objects := split(fileOf(t, func(m *gc.Mutator) error {
		m.SetGlobal("a", small.New(m).Any())
		m.SetGlobal("b", list.New(m).Any())
		return nil
	}))
	second := small.Size()
	for words, change := range map[string]struct{ at, to int }{
		"no object of the type": {8, origin + second/8}, "leads to no object": {8, origin + 1}, "longer than its array": {second + 12, 1},
	} {
		changed := slices.Clone(objects)
		binary.LittleEndian.PutUint32(changed[change.at:], uint32(change.to))
		wantRefusal(t, open(join(catalogue, changed), ignore), words)
	}
}

// survive opens a file whose checksums match. It may be refused, and its data may be wrong, but
// a heap that opens must verify.
func survive(t *testing.T, catalogue, objects []byte) (opened bool) {
	err := open(join(catalogue, objects), func(m *gc.Mutator) {
		defer func() {
			if err, _ := recover().(error); errors.Is(err, gc.ErrCorrupt) {
				t.Error(err)
			}
		}()
		m.Histogram()
		gc.Pack(m, m.Global("wide")).Unpack(m)
		readEverything(m)
		list.Append(m, list.Cast(m, m.Global("list")), 1)
		byFloat.Put(m, byFloat.Cast(m, m.Global("byFloat")), -1, 1)
	})
	if err != nil && !errors.Is(err, gc.ErrSnapshot) {
		t.Error(err)
	}
	return err == nil
}

func FuzzFileWithMatchingChecksums(f *testing.F) {
	catalogue, objects := split(must(os.ReadFile("testdata/version1.heap")))
	f.Add(catalogue, objects)
	catalogue, objects = rename(split(fileOf(f, buildOld)))
	f.Add(catalogue, objects)
	f.Fuzz(func(t *testing.T, catalogue, objects []byte) { survive(t, catalogue, objects) })
}

func TestRandomDamageBehindMatchingChecksumsCrashesNothing(t *testing.T) {
	random, opened := rand.New(rand.NewPCG(1, 2)), 0
	const trials = 1500
	files := [][]byte{must(os.ReadFile("testdata/version1.heap")), join(rename(split(fileOf(t, buildOld))))}
	for trial := range trials {
		catalogue, objects := split(files[trial%2])
		if at := random.IntN(len(catalogue)); trial%3 == 0 {
			if digit := bytes.IndexAny(catalogue[at:], "0123456789"); digit >= 0 {
				catalogue[at+digit] = byte('0' + random.IntN(10))
			}
		} else {
			objects[random.IntN(len(objects)/4)*4+random.IntN(2)] ^= 1 << random.IntN(8)
		}
		if survive(t, catalogue, objects) {
			opened++
		}
	}
	if opened < trials/10 || opened > trials*9/10 {
		t.Errorf("%d of %d files opened, so the damage tests little", opened, trials)
	}
}

func TestCatalogueCannotMultiplyItsSize(t *testing.T) {
	const field = `{"name":"a","kind":"int64","holds":"int64","offset":0}`
	for words, catalogue := range map[string]string{
		"incomplete":                 `{"types":[` + strings.Repeat("{},", 1000) + `{}]}`,
		"not one that an object can": `{"types":[{"id":16384,"name":"t","words":1,"fields":[` + field + "," + field + `]}]}`,
	} {
		wantRefusal(t, open(join([]byte(catalogue), nil), ignore), words)
	}
}
