//go:build linux || darwin || freebsd

package machine

import (
	"math"
	"sort"

	"golang.org/x/sys/unix"
)

// Descriptors returns about how many files the process has open, or 0 if that is under half of
// its limit on them. The OS gives out the lowest free number, so it searches for where they end.
func Descriptors() (open, limit int64) {
	var files unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &files) != nil || files.Cur > math.MaxInt32 {
		return 0, math.MaxInt32
	}
	half := int(files.Cur / 2)
	isFree := func(aboveHalf int) bool {
		_, err := unix.FcntlInt(uintptr(half+aboveHalf), unix.F_GETFD, 0)
		return err != nil
	}
	if isFree(0) {
		return 0, int64(files.Cur)
	}
	return int64(half + sort.Search(half, isFree)), int64(files.Cur)
}
