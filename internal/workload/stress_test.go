package workload

import (
	"context"
	"io"
	"testing"

	"github.com/serialgc/serialgc"
)

func TestWorkloadsPrintTheSameWithACollectionAtEveryAllocation(t *testing.T) {
	arguments := map[string]string{
		"index": writeFiles(t, map[string]string{"a": "the cat sat on the mat", "b": "the dog ate the cat's dinner"}),
		"list":  "500", "binarytrees": "5", "gcbench": "4", "cache": "50", "graph": "100",
		"shop": "20", "compiler": "2", "store": "20",
	}
	for _, w := range All {
		t.Run(w.Name, func(t *testing.T) {
			program, err := w.Prepare(arguments[w.Name])
			if run, ok := loadedPrograms[w.Name]; ok { // even one megabyte would take too long
				program, err = func(_ context.Context, m *serialgc.Mutator, out io.Writer) error {
					return run(m, out, load{8 << 10, 16 << 10})
				}, nil
			}
			must(t, err)
			want, _, err := runProgram(t, program, "-Xmx16m")
			must(t, err)
			for _, mode := range []string{
				"-XX:+ScavengeALot -XX:+VerifyAfterGC",
				"-XX:+FullGCALot",
				"-XX:+ScavengeALot -XX:+PromotionFailureALot -XX:PromotionFailureALotCount=2",
			} {
				got, stats, err := runProgram(t, program, "-Xmx16m -XX:+ZapUnusedHeapArea "+mode)
				if err != nil || got != want || stats.YoungCollections+stats.FullCollections < 10 {
					t.Errorf("%s: after %+v got %v and:\n%s\nwant:\n%s", mode, stats, err, got, want)
				}
			}
		})
	}
}
