package jvmtest

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/internal/flags"
)

var differentialSeed = flag.Uint64("seed", 1, "base seed of the flags and scripts that are compared with the JVM")

// requireJDK25 skips the test unless the java on PATH is JDK 25. In CI it fails instead.
func requireJDK25(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("starts many JVMs")
	}
	version, err := runJDKTool(t, "java", "--version")
	version, _, _ = strings.Cut(version, "\n")
	if err == nil && regexp.MustCompile(`^\S+ 25\b`).MatchString(version) {
		return
	}
	giveUp := t.Skipf
	if os.Getenv("CI") == "true" {
		giveUp = t.Fatalf
	}
	if err != nil {
		giveUp("needs JDK 25 on PATH: %v", err)
	}
	giveUp("needs JDK 25 on PATH, and found %s", version)
}

// runJDKTool returns all that a tool printed. Options in the environment do not reach it.
func runJDKTool(t *testing.T, tool string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), tool, args...)
	cmd.Dir = t.TempDir() // a JVM that crashes leaves a report
	cmd.Env = slices.DeleteFunc(cmd.Environ(), regexp.MustCompile(`^\w*JAVA\w*_OPTIONS=`).MatchString)
	out, err := cmd.CombinedOutput()
	return string(bytes.ReplaceAll(out, []byte("\r"), nil)), err
}

// runSerialJVM runs java with the Serial collector.
func runSerialJVM(t *testing.T, args ...[]string) (string, error) {
	common := []string{"-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1"}
	return runJDKTool(t, "java", append(common, slices.Concat(args...)...)...)
}

// forEachSeed runs count parallel subtests, each with random numbers of its own.
func forEachSeed(t *testing.T, count int, check func(*testing.T, dice)) {
	for i := range count {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			t.Logf("go test ./internal/jvmtest -run '^%s$' -seed %d", t.Name(), *differentialSeed)
			check(t, dice{rand.New(rand.NewPCG(*differentialSeed, uint64(i)))})
		})
	}
}

type dice struct{ *rand.Rand }

// between includes both ends.
func (d dice) between(low, high int) int { return low + d.IntN(high-low+1) }

// A flagRange is a flag with a place for a number, and the numbers to try.
type flagRange struct {
	format    string
	low, high int
}

// someFlags gives each flag a chance of one in three, in a random order.
func (d dice) someFlags(ranges ...flagRange) []string {
	var args []string
	for _, i := range d.Perm(len(ranges)) {
		if r := ranges[i]; d.IntN(3) == 0 {
			args = append(args, strings.Replace(r.format, "#", strconv.Itoa(d.between(r.low, r.high)), 1))
		}
	}
	return args
}

// resolveFlags lays out the heap of args on a machine of 1 GB.
func resolveFlags(args []string) (flags.Resolved, error) {
	set, err := flags.Parse(args)
	if err != nil {
		return flags.Resolved{}, err
	}
	return set.Classic().Resolve(func() int64 { return 1 << 30 })
}

func TestRandomFlagsGiveTheSizesOfALiveJVM(t *testing.T) {
	requireJDK25(t)
	forEachSeed(t, 80, func(t *testing.T, d dice) {
		args := append(d.someFlags(
			flagRange{"-Xmx#k", 8 << 10, 400 << 10},
			flagRange{"-Xms#k", 4 << 10, 200 << 10},
			flagRange{"-Xmn#k", 512, 100 << 10},
			flagRange{"-XX:MinHeapSize=#m", 0, 40},
			flagRange{"-XX:NewSize=#", 1 << 19, 80 << 20},
			flagRange{"-XX:MaxNewSize=#m", 1, 200},
			flagRange{"-XX:NewRatio=#", 0, 12},
			flagRange{"-XX:SurvivorRatio=#", 0, 40},
			flagRange{"-XX:MaxRAMPercentage=#.5", 1, 105},
			flagRange{"-XX:MinRAMPercentage=#", 10, 105},
			flagRange{"-XX:InitialRAMPercentage=#.25", 0, 30},
			flagRange{"-XX:ErgoHeapSizeLimit=#m", 16, 500},
		), fmt.Sprintf("-XX:MaxRAM=%dm", d.between(64, 256)<<d.IntN(4)))
		t.Log(args)

		ours, refusal := resolveFlags(args)
		log, err := runSerialJVM(t, args, []string{"-Xlog:gc,gc+heap=trace,gc+exit", "-version"})
		if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
			t.Fatal(err)
		}
		// A JVM that has laid out its heap has accepted the flags, even if it then finds the heap too small to start in.
		if accepted := strings.Contains(log, "Using Serial"); accepted != (refusal == nil) {
			t.Fatalf("our error is %v, and the JVM says:\n%s", refusal, log)
		}
		if refusal != nil {
			return
		}
		g := ours.Geometry
		got := []int64{g.MinHeap, g.InitialHeap, g.MaxHeap, g.Young(), g.YoungMax, g.Tenured, g.TenuredMax, g.Eden >> 10, g.Survivor >> 10}
		want := slices.Concat(
			loggedNumbers(t, log, `Minimum heap (\d+) +Initial heap (\d+) +Maximum heap (\d+)`)[0],
			loggedNumbers(t, log, `DefNew +total \d+K, used \d+K \[(0x\w+), (0x\w+), (0x\w+)\)`)[0],
			loggedNumbers(t, log, `Initial old (\d+) +Maximum old (\d+)`)[0],
			loggedNumbers(t, log, `eden space (\d+)K.*\n.*from space (\d+)K`)[0])
		want = slices.Replace(want, 3, 6, want[4]-want[3], want[5]-want[3])
		if !slices.Equal(got, want) {
			t.Errorf("heap (least, initial, most), young and Tenured (initial, most), eden and survivor (K) are\n%v, want\n%v", got, want)
		}
	})
}
