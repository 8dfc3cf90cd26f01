//go:build !linux

package harness

import "os"

// peakRSS is measured on Linux only, where a child's own peak can be told from
// one that it inherited.
func peakRSS(*os.ProcessState) (bytes int64, ok bool) { return 0, false }
