package profile_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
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
