//go:build !linux && !darwin && !freebsd

package machine

import "math"

// Descriptors returns about how many files the process has open, and its limit on them.
func Descriptors() (open, limit int64) { return 0, math.MaxInt32 }
