package heap

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/serialgc/serialgc/gclog"
)

// limitGrowth lets this process have only so many more bytes of a resource, whose
// present use is the given field of its status.
func limitGrowth(t *testing.T, resource int, field string, bytes uint64) {
	status, err := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), field+":")
	var usedKB uint64
	var old unix.Rlimit
	_, parseErr := fmt.Sscan(line, &usedKB)
	if err := errors.Join(err, parseErr, unix.Getrlimit(resource, &old)); err != nil {
		t.Fatal(err)
	}
	set := func(limit unix.Rlimit) {
		if err := unix.Setrlimit(resource, &limit); err != nil {
			t.Fatal(err)
		}
	}
	set(unix.Rlimit{Cur: usedKB<<10 + bytes, Max: old.Max})
	t.Cleanup(func() { set(old) })
}

func TestMemoryThatTheSystemRefusesIsOutOfMemory(t *testing.T) {
	m := enterNewHeap(t, 8<<30)
	keepArray(t, m, 1000)
	limitGrowth(t, unix.RLIMIT_DATA, "VmData", 1<<30)
	var err error
	func() {
		defer func() { err = m.Catch(Handler{}, recover(), err) }()
		m.Reserve(wordsIn(2 << 30))
	}()
	if !errors.Is(err, ErrOutOfMemory) || !errors.Is(err, unix.ENOMEM) || !strings.Contains(err.Error(), "the system refused") {
		t.Errorf("got the error %v", err)
	}
	keepArray(t, m, 1<<20)
	m.Collect(gclog.Full)
	mustVerify(t, m)
}

func TestHeapThatTheSystemRefusesIsAnError(t *testing.T) {
	for field, resource := range map[string]int{"VmData": unix.RLIMIT_DATA, "VmSize": unix.RLIMIT_AS} {
		t.Run(field, func(t *testing.T) {
			limitGrowth(t, resource, field, 1<<30)
			if _, err := New(options(t, 8<<30, 8<<30)); !errors.Is(err, unix.ENOMEM) {
				t.Errorf("got the error %v", err)
			}
		})
	}
}
