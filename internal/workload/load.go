package workload

import (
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

// loaded prepares a program whose argument is MB or MB,FIXED. It keeps MB
// megabytes alive, and allocates FIXED + 3 × MB in all.
func loaded(defaultFixedMB int, run func(*serialgc.Mutator, io.Writer, load) error) func(string) (Program, error) {
	return func(argument string) (Program, error) {
		liveText, fixedText, hasFixed := strings.Cut(argument, ",")
		if !hasFixed {
			fixedText = strconv.Itoa(defaultFixedMB)
		}
		liveMB, err := wholeNumber(liveText, 1, maxLiveMB)
		if err != nil {
			return nil, err
		}
		fixedMB, err := wholeNumber(fixedText, 0, maxFixedMB)
		if err != nil {
			return nil, fmt.Errorf("after the comma, %w", err)
		}
		l := load{int64(liveMB) * megabyte, int64(fixedMB+2*liveMB) * megabyte}
		return func(m *serialgc.Mutator, out io.Writer) error { return run(m, out, l) }, nil
	}
}
