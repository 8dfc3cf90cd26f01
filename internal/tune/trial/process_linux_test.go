package trial

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"
)

func TestAnInterruptionStopsTheCommandsChildrenToo(t *testing.T) {
	b := newBench(t, "spawn,hang")
	var pid []byte
	ctx := cancelWhen(t, func() bool {
		pid, _ = os.ReadFile(b.journal + ".pid") // it appears once the child has started
		return len(pid) > 0
	})
	if _, err := Search(ctx, b.Request); err == nil || !strings.Contains(err.Error(), "interrupted") {
		t.Fatalf("got %v", err)
	}
	for range 1000 {
		if stat, err := os.ReadFile("/proc/" + string(pid) + "/stat"); err != nil || bytes.Contains(stat, []byte(") Z ")) {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %s still runs", pid)
}
