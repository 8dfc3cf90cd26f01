package workload

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

func prepare(name, argument string) (Program, error) {
	return All[slices.IndexFunc(All, func(w Workload) bool { return w.Name == name })].Prepare(argument)
}

// run prepares a workload and runs it on a new heap, which it then verifies.
func run(t *testing.T, name, argument, flags string) (string, serialgc.Stats, error) {
	t.Helper()
	program, err := prepare(name, argument)
	if err != nil {
		return "", serialgc.Stats{}, err
	}
	return runProgram(t, program, flags)
}

func runProgram(t *testing.T, program Program, flags string) (string, serialgc.Stats, error) {
	t.Helper()
	config, err := serialgc.ParseFlags(strings.Fields(flags)...)
	must(t, err)
	heap, err := serialgc.New(config)
	must(t, err)
	var out strings.Builder
	err = heap.Do(func(m *serialgc.Mutator) error { return program(t.Context(), m, &out) })
	must(t, errors.Join(heap.Verify(), heap.Close()))
	return out.String(), heap.Stats(), err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func requireError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func TestWorkloadsPrintTheSameUnderAnyFlags(t *testing.T) {
	arguments := map[string]string{
		"index": writeRandomTexts(t), "list": "100000", "binarytrees": "11", "gcbench": "9", "cache": "10000", "graph": "20000",
		"shop": "3000", "compiler": "600", "store": "6000",
	}
	for name := range loadedPrograms {
		arguments[name] = "1,8"
	}
	for _, w := range All {
		t.Run(w.Name, func(t *testing.T) {
			want, _, err := run(t, w.Name, arguments[w.Name], "-Xms256m -Xmx256m")
			if err != nil || want == "" {
				t.Fatalf("got %q, %v", want, err)
			}
			for _, flags := range []string{
				"-Xmx8m -Xmn256k",
				"-Xms2m -Xmx16m -XX:+AlwaysTenure",
				"-Xmx8m -Xmn1m -XX:+NeverTenure -XX:SurvivorRatio=1",
				"-Xms2m -Xmx6m -Xmn512k -XX:MaxTenuringThreshold=1 -Xminf0 -Xmaxf0.1 -XX:MarkSweepDeadRatio=50",
				"-Xms2m -Xmx8m -Xmn256k -XX:PretenureSizeThreshold=64k -XX:+DisableExplicitGC",
			} {
				got, stats, err := run(t, w.Name, arguments[w.Name], flags)
				if err != nil || got != want {
					t.Errorf("%s: got %v and:\n%s\nwant:\n%s", flags, err, got, want)
				}
				if stats.YoungCollections+stats.FullCollections == 0 {
					t.Errorf("%s: nothing was collected", flags)
				}
			}
		})
	}
}

func TestWorkloadsRunOutOfMemoryCleanly(t *testing.T) {
	arguments := map[string]string{
		"index": writeFiles(t, map[string]string{"word": strings.Repeat("a", 3<<20)}), "list": "1000000", "binarytrees": "18",
	}
	for _, w := range All {
		argument, ok := arguments[w.Name]
		if !ok {
			argument = w.Default
		}
		if _, _, err := run(t, w.Name, argument, "-Xmx2m"); !errors.Is(err, serialgc.ErrOutOfMemory) {
			t.Errorf("%s: got %v, want to run out of memory", w.Name, err)
		}
	}
}

func TestBadLoadsAreRefused(t *testing.T) {
	for argument, want := range map[string]string{
		"0": `"0" is not a whole number from 1 to 8192`, "8m": `"8m" is not`, ",8": `"" is not`,
		"8,": `after the comma, "" is not`, "8,-1": `after the comma, "-1" is not`, "8,1,1": `"1,1" is not`,
	} {
		_, _, err := run(t, "queue", argument, "")
		requireError(t, err, want)
	}
}

func TestBadSizesAreRefused(t *testing.T) {
	for _, argument := range []string{"", "ten", "-1", "1.5", "31", "99999999999999999999"} {
		_, _, err := run(t, "binarytrees", argument, "")
		requireError(t, err, `"`+argument+`" is not a whole number from 0 to 30`)
	}
}
