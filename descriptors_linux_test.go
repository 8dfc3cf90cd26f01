package serialgc_test

import (
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/serialgc/serialgc"
)

// withFewDescriptors runs f in a process that may open 1,024 files, and holds some itself.
func withFewDescriptors(t *testing.T, held int, f func()) {
	inChildProcess(t, func() {
		succeed(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: 1024, Max: 1024}))
		holdDescriptors(t, held)
		f()
	})
}

func holdDescriptors(t *testing.T, n int) {
	for range n {
		openNull(t)
	}
}

func openNull(t *testing.T) int {
	fd, err := unix.Open(os.DevNull, unix.O_RDONLY, 0)
	succeed(t, err)
	return fd
}

func keepFile(t *testing.T, m *mutator) serialgc.Root[Node] {
	fd, port := openNull(t), serialgc.Keep(m, node.New(m))
	serialgc.AddCleaner(m, port.Get(m), func(*mutator) error { return unix.Close(fd) })
	return port
}

func TestDroppedFilesNeverUseUpTheDescriptors(t *testing.T) {
	withFewDescriptors(t, 300, func() {
		for _, collect := range []func(*mutator){(*mutator).Safepoint, (*mutator).CollectYoung} {
			inHeap(t, "-Xmx64m -XX:MaxTenuringThreshold=0", func(_ *serialgc.Heap, m *mutator) {
				for range 20_000 {
					port := keepFile(t, m)
					collect(m)
					port.Pop(m)
				}
			})
		}
	})
}

func TestCleanersThatHoldNoFilesCauseNoCollectionsWhenDescriptorsAreScarce(t *testing.T) {
	withFewDescriptors(t, 600, func() {
		inHeap(t, roomy, func(h *serialgc.Heap, m *mutator) {
			for range 10_000 {
				serialgc.AddCleaner(m, serialgc.Keep(m, node.New(m)).Get(m), doNothing)
			}
			if s := h.Stats(); s.YoungCollections+s.FullCollections > 1 {
				t.Error(collectionCounts(h))
			}
		})
	})
}

func TestIdleHeapClosesDroppedFilesWhenOthersNeedDescriptors(t *testing.T) {
	withFewDescriptors(t, 0, func() {
		h := newHeap(t, roomy)
		do(t, h, func(m *mutator) {
			for range 400 {
				keepFile(t, m)
			}
		})
		holdDescriptors(t, 300)
		eventually(t, "the files were closed", func() bool { runtime.GC(); return h.Stats().Cleaners == 0 })
	})
}
