package harness

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// peakRSS returns the most memory that a finished child held, in bytes.
//
// A child starts in our address space, and exec carries that space's peak into
// the child's figure. So the figure is the child's own only if it exceeds our
// peak, and is withheld otherwise. Ours is read from /proc, because getrusage
// would include that of the go command that started us.
func peakRSS(child *os.ProcessState) (bytes int64, ok bool) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0, false
	}
	_, field, _ := strings.Cut(string(status), "VmHWM:")
	var ownKB int64
	if _, err := fmt.Sscan(field, &ownKB); err != nil {
		return 0, false
	}
	childKB := child.SysUsage().(*syscall.Rusage).Maxrss
	return int64(childKB) << 10, int64(childKB) > ownKB //nolint:unconvert // Maxrss has 32 bits on some systems
}
