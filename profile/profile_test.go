package profile_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
	"github.com/serialgc/serialgc/profile"
)

var blocks = serialgc.DefineScalarArray[byte]()

func hoard(m *serialgc.Mutator, n int) {
	for range n {
		serialgc.Persist(m, blocks.New(m, 1000))
	}
}

func linger(m *serialgc.Mutator, n int) {
	for range n {
		//serialgc:ignore the profile is to show these objects alive
		serialgc.Keep(m, blocks.New(m, 1000))
	}
	m.CollectFull()
}

func waste(m *serialgc.Mutator, n int) {
	for range n {
		blocks.New(m, 1000)
	}
}

func newHeap(t *testing.T, c serialgc.Config) *serialgc.Heap {
	t.Helper()
	h, err := serialgc.New(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(h.Verify(), h.Close()); err != nil {
			t.Error(err)
		}
	})
	return h
}

func TestPprofShowsTheFunctionsThatAllocateKeepAndPromote(t *testing.T) {
	if testing.Short() {
		t.Skip("builds pprof")
	}
	h := newHeap(t, serialgc.Config{MaxHeapSize: 64 << 20, UseAdaptiveSizePolicy: new(false), SampleAllocations: true, AllocationSampleInterval: 4 << 10})
	var data bytes.Buffer
	file := filepath.Join(t.TempDir(), "heap.pprof")
	err := h.Do(func(m *serialgc.Mutator) error {
		hoard(m, 2000)
		linger(m, 8000)
		waste(m, 32000)
		return nil
	})
	if err = errors.Join(err, profile.Write(&data, h), os.WriteFile(file, data.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	ownSamples := regexp.MustCompile(`(?m)^ *[1-9]\S* .*profile_test\.(\w+)`)
	for index, want := range map[string]string{"alloc_space": "waste linger hoard", "live_space": "hoard", "promoted_space": "linger hoard"} {
		top, err := exec.CommandContext(t.Context(), "go", "tool", "pprof", "-top", "-sample_index="+index, file).CombinedOutput()
		var got []string
		for _, match := range ownSamples.FindAllSubmatch(top, -1) {
			got = append(got, string(match[1]))
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %v and the error %v, want %s, in:\n%s", index, got, err, want, top)
		}
	}
}

func TestAHeapWithoutSamplesIsAnErrorThatNamesTheFlag(t *testing.T) {
	err := profile.Write(io.Discard, newHeap(t, serialgc.Config{MaxHeapSize: 2 << 20}))
	if err == nil || !strings.Contains(err.Error(), "-XX:+SampleAllocations") {
		t.Errorf("got %v", err)
	}
}

var (
	lists = collections.DefineList[int64]()
	maps  = collections.DefineMap[int64, int64]()
)

func grow(m *serialgc.Mutator) error {
	list, other, third := serialgc.Keep(m, lists.New(m)), serialgc.Keep(m, lists.New(m)), serialgc.Keep(m, lists.New(m))
	table := serialgc.Keep(m, maps.New(m))
	for i := range int64(20_000) {
		lists.AppendIn(m, list, i)
		lists.Append(m, other.Get(m), i)
		lists.InsertIn(m, third, int(i), i)
		maps.PutIn(m, table, i, i)
	}
	return nil
}

func TestGrowthIsChargedToTheProgramsLine(t *testing.T) {
	h := newHeap(t, serialgc.Config{MaxHeapSize: 16 << 20, SampleAllocations: true, AllocationSampleInterval: 1 << 10})
	var data bytes.Buffer
	if err := errors.Join(h.Do(grow), profile.Write(&data, h)); err != nil {
		t.Fatal(err)
	}
	written, err := pprof.Parse(&data)
	if err != nil || len(written.Sample) < 2 {
		t.Fatalf("got %v and the error %v", written, err)
	}
	for _, sample := range written.Sample {
		if f := sample.Location[0].Line[0].Function; path.Base(f.Filename) != "profile_test.go" || !strings.HasSuffix(f.Name, ".grow") {
			t.Errorf("a sample is charged to %s in %s", f.Name, f.Filename)
		}
	}
}

func TestGrowthIsChargedAlikeUnderTrimpath(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the tests again")
	}
	const name = "TestGrowthIsChargedToTheProgramsLine"
	output, err := exec.CommandContext(t.Context(), "go", "test", "-trimpath", "-v", "-run", name, ".").CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte("--- PASS: "+name)) {
		t.Errorf("%v\n%s", err, output)
	}
}
