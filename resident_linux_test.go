package serialgc_test

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
)

func TestCollectFullGivesMemoryBackAtOnce(t *testing.T) {
	inChildProcess(t, func() {
		inHeap(t, "", func(_ *serialgc.Heap, m *mutator) {
			_, empty := processBytes(t)
			l := newList(m, 100*mb)
			_, full := processBytes(t)
			l.drop(m)
			m.CollectFull()
			if _, now := processBytes(t); full < empty+100*mb || now > empty+12*mb {
				t.Errorf("%d MB were resident at first, %d MB with the data, and %d MB without", empty/mb, full/mb, now/mb)
			}
		})
	})
}

func TestClonesOfACollectedHeapStaySmall(t *testing.T) {
	inChildProcess(t, func() {
		for _, policy := range []string{selfTuning, classic} {
			h := newHeap(t, policy)
			do(t, h, func(m *mutator) {
				serialgc.Persist(m, node.New(m))
				m.CollectFull()
			})
			const clones = 50
			_, before := processBytes(t)
			for range clones {
				do(t, cloneOf(t, h), func(m *mutator) { node.New(m) })
			}
			if _, after := processBytes(t); after-before > clones*128*kb {
				t.Errorf("%s: each clone takes %d KB", policy, (after-before)/clones/kb)
			}
		}
	})
}

func TestDefaultHeapThatOnlyMakesGarbageStaysSmall(t *testing.T) {
	inChildProcess(t, func() {
		const heaps = 20
		_, before := processBytes(t)
		for range heaps {
			do(t, newHeap(t, ""), func(m *mutator) { makeGarbage(m, 30*mb) })
		}
		if _, after := processBytes(t); after-before > heaps*6*mb {
			t.Errorf("each heap takes %d KB", (after-before)/heaps/kb)
		}
	})
}

// pageAdvice returns the kernel's flags for the mapping that holds an address.
func pageAdvice(t *testing.T, address uint64) []string {
	smaps, err := os.ReadFile("/proc/self/smaps")
	succeed(t, err)
	for _, m := range regexp.MustCompile(`(?ms)^([0-9a-f]+)-([0-9a-f]+) .*?^VmFlags:(.*?)$`).FindAllStringSubmatch(string(smaps), -1) {
		start, _ := strconv.ParseUint(m[1], 16, 64)
		if end, _ := strconv.ParseUint(m[2], 16, 64); start <= address && address < end {
			return strings.Fields(m[3])
		}
	}
	t.Fatalf("nothing is mapped at %#x", address)
	return nil
}

// The advice decides, whether the system's setting is "always" or "madvise".
func TestHeapRefusesHugePagesUntilItHasUsedSomeMemory(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no transparent huge pages")
	}
	underBothPolicies(t, "-Xms16m", func(t *testing.T, h *serialgc.Heap, m *mutator) {
		var tenured uint64
		h.Subscribe(func(e gclog.Event) { tenured = e.Layout.Tenured })
		newList(m, 100*kb)
		m.CollectFull()
		newList(m, 100*kb)
		wantWords(t, strings.Join(pageAdvice(t, tenured), " "), " nh")
		makeGarbage(m, 6*mb)
		wantWords(t, strings.Join(pageAdvice(t, tenured), " "), " hg")
	})
}

func TestDefaultLimitShrinksToFitTheAddressSpace(t *testing.T) {
	inChildProcess(t, func() {
		limitAddressSpace(t, 600*mb)
		for _, policy := range []string{selfTuning, classic} {
			inHeap(t, policy+" -XX:MaxRAM=64g", func(h *serialgc.Heap, m *mutator) {
				if limit := h.Stats().MaxHeap; limit < 50*mb || limit > 152*mb {
					t.Errorf("%s: the limit is %d MB", policy, limit/mb)
				}
				newList(m, 20*mb).check(t, m)
				m.Blocking(func() {
					clone, err := h.Clone()
					succeed(t, err)
					succeed(t, clone.Close())
				})
			})
		}
	})
}
