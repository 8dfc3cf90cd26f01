package main

import (
	"fmt"
	"strconv"
	"strings"
)

const megabyte = 1 << 20

// A load is the bytes that a program keeps alive, and those that it allocates
// once it has built them. Both are at serialgc's object sizes, as are all the
// constants that turn them into counts.
type load struct{ live, churn int64 }

// parseLoad reads MB or MB,FIXED.
func parseLoad(arg string, defaultFixedMB int) (load, error) {
	liveText, fixedText, hasFixed := strings.Cut(arg, ",")
	if !hasFixed {
		fixedText = strconv.Itoa(defaultFixedMB)
	}
	liveMB, liveErr := strconv.ParseInt(liveText, 10, 32)
	fixedMB, fixedErr := strconv.ParseInt(fixedText, 10, 32)
	if liveErr != nil || fixedErr != nil || liveMB < 1 || fixedMB < 0 {
		return load{}, fmt.Errorf("want MB or MB,FIXED in whole megabytes, not %q", arg)
	}
	return load{liveMB * megabyte, (fixedMB + 2*liveMB) * megabyte}, nil
}
