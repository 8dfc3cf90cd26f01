package workload

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/serialgc/serialgc"
)

const (
	megabyte = 1 << 20
	// maxLiveMB keeps every index within 31 bits.
	maxLiveMB  = 8192
	maxFixedMB = 1 << 20
)

// A load is the bytes that a program keeps alive, and those that it allocates
// once it has built them.
type load struct{ live, churn int64 }

// parseLoad reads MB or MB,FIXED: keep MB megabytes alive, and allocate
// FIXED + 3 × MB in all.
func parseLoad(argument string, defaultFixedMB int) (load, error) {
	liveText, fixedText, hasFixed := strings.Cut(argument, ",")
	if !hasFixed {
		fixedText = strconv.Itoa(defaultFixedMB)
	}
	liveMB, err := wholeNumber(liveText, 1, maxLiveMB)
	if err != nil {
		return load{}, err
	}
	fixedMB, err := wholeNumber(fixedText, 0, maxFixedMB)
	if err != nil {
		return load{}, fmt.Errorf("after the comma, %w", err)
	}
	return load{int64(liveMB) * megabyte, int64(fixedMB+2*liveMB) * megabyte}, nil
}

// loaded prepares a program whose argument is a load.
func loaded(defaultFixedMB int, run func(*serialgc.Mutator, io.Writer, load) error) func(string) (Program, error) {
	return func(argument string) (Program, error) {
		l, err := parseLoad(argument, defaultFixedMB)
		if err != nil {
			return nil, err
		}
		return func(_ context.Context, m *serialgc.Mutator, out io.Writer) error { return run(m, out, l) }, nil
	}
}
