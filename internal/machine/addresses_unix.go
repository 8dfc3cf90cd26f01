//go:build linux || darwin || freebsd

package machine

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// FreeAddressSpace returns how many more bytes the process may reserve under ulimit -v.
// Only Linux says how many it has already.
func FreeAddressSpace() (bytes int64, limited bool) {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur >= math.MaxInt64 {
		return 0, false
	}
	var pages int64
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &pages)
	}
	return int64(limit.Cur) - pages*int64(os.Getpagesize()), true
}
