//go:build !linux && !darwin && !freebsd

package machine

import "math"

// Descriptors returns the process's limit on open files, and says whether about half of them are open.
func Descriptors() (limit int64, halfUsed bool) { return math.MaxInt32, false }
