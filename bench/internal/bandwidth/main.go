// Bandwidth prints how many bytes a second one core copies and reads, going in
// order through a span of warm memory.
//
//	bandwidth MEGABYTES
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

func main() { harness.Main("bandwidth", run) }

func run(context.Context) error {
	megabytes, err := strconv.Atoi(strings.Join(os.Args[1:], " "))
	if err != nil || megabytes < 1 {
		return errors.New("want one argument: MEGABYTES")
	}
	span := make([]byte, megabytes<<20)
	adviseHugePages(span)
	for i := 0; i < len(span); i += 4096 {
		span[i] = 1 // or all pages would be the system's one page of zeros
	}
	half := len(span) / 2
	copying := fastest(func() { copy(span[half:], span[:half]) })
	var found int
	// A search for what is not there reads with the widest loads that the CPU has.
	reading := fastest(func() { found = bytes.IndexByte(span, 2) })
	if found >= 0 {
		return errors.New("the search ended before the span did")
	}
	_, err = fmt.Println(float64(half)/copying.Seconds(), float64(len(span))/reading.Seconds())
	return err
}

// fastest returns the best time of many passes, since it is to be a limit.
func fastest(pass func()) time.Duration {
	const leastPasses, leastTime = 3, 100 * time.Millisecond
	best := time.Hour
	for n, begin := 0, time.Now(); n < leastPasses || time.Since(begin) < leastTime; n++ {
		start := time.Now()
		pass()
		// A pass that a coarse clock misses says nothing.
		if elapsed := time.Since(start); elapsed > 0 {
			best = min(best, elapsed)
		}
	}
	return best
}
