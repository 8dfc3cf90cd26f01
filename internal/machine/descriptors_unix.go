//go:build linux || darwin || freebsd

package machine

import (
	"math"

	"golang.org/x/sys/unix"
)

// Descriptors returns the process's limit on open files, and says whether about half of them
// are open. The OS gives out the lowest free number, so it looks at the one in the middle.
func Descriptors() (limit int64, halfUsed bool) {
	var files unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &files) != nil || files.Cur > math.MaxInt32 {
		return math.MaxInt32, false
	}
	_, err := unix.FcntlInt(uintptr(files.Cur/2), unix.F_GETFD, 0)
	return int64(files.Cur), err == nil
}
