package serialgc_test

import (
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/serialgc/serialgc"
)

var tenantMapping = regexp.MustCompile(`(?s) rw-p [^\n]*memfd:serialgc-snapshot.*?Rss: +(\d+) kB.*?Anonymous: +(\d+) kB`)

func TestCollectionsNeitherReadNorChangeTheRestOfTheBase(t *testing.T) {
	skipUnderRaceDetector(t)
	const nodes = 1_000_000
	do(t, newTenant(t, tableSnapshot(t, nodes), smallest), func(m *mutator) {
		own := newNode(m, 1)
		node.Next.Set(m, entry(m, nodes/2), own)
		for i := range 100 {
			entry(m, i).Hash(m)
		}
		makeGarbage(m, 10*mb)
		m.CollectFull()
		mappings, err := os.ReadFile("/proc/self/smaps")
		succeed(t, err)
		found := tenantMapping.FindAllSubmatch(mappings, -1)
		equal(t, "mappings of the base", len(found), 1)
		read, _ := strconv.Atoi(string(found[0][1]))
		copied, _ := strconv.Atoi(string(found[0][2]))
		if read*kb > 128*os.Getpagesize() || copied*kb != os.Getpagesize() {
			t.Errorf("%d KB of the base are mapped, and %d KB copied", read, copied)
		}
	})
}

func TestSaveThatRunsOutOfRoomLeavesTheOldFile(t *testing.T) {
	inChildProcess(t, func() {
		path, large := filepath.Join(t.TempDir(), "index.heap"), tableSnapshot(t, 100_000)
		succeed(t, tableSnapshot(t, 10).Save(path))
		var limit unix.Rlimit
		succeed(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
		signal.Ignore(unix.SIGXFSZ)
		succeed(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: mb, Max: limit.Max}))
		err := large.Save(path)
		succeed(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &limit))
		equal(t, "the error is the system's", errors.Is(err, unix.EFBIG), true)
		left, err := os.ReadDir(filepath.Dir(path))
		succeed(t, err)
		equal(t, "files", len(left), 1)
		old, err := serialgc.LoadSnapshot(path)
		succeed(t, err)
		do(t, newTenant(t, old, smallest), func(m *mutator) { equal(t, "length", nodeArray.Len(m, tableOf(m)), 10) })
		succeed(t, old.Close())
	})
}
