package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

func TestShapesKeepTheirSizeAlive(t *testing.T) {
	const megabytes = 3
	for name, build := range map[string]shape{"tree": plantTree, "graph": weaveGraph} {
		h, err := newHeap(fixedHeap(3 * megabytes))
		if err != nil {
			t.Fatal(err)
		}
		err = h.Do(func(m *serialgc.Mutator) error {
			build(m, megabytes)
			m.CollectFull()
			return m.Verify()
		})
		if live := float64(h.Stats().Used()) / megabyte; err != nil || live < 0.99*megabytes || live > 1.01*megabytes {
			t.Errorf("the %s keeps %.2f MB, %v", name, live, err)
		}
		if err := h.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestEachExperimentTimesEveryRound(t *testing.T) {
	findings, err := runExperiments(t.Context(), options{rounds: 2, tenuredMB: 4, liveMB: 1}, []string{"tenured", "tree", "graph"})
	if err != nil || len(findings) != 5 {
		t.Fatalf("got %v, %v", findings, err)
	}
	for _, f := range findings {
		if len(f.ours) != 2 || len(f.baseline) != 2 {
			t.Errorf("got %v", f)
		}
	}
}

func TestVerdictFollowsTheMedianOfTheRoundsRatios(t *testing.T) {
	for goal, verdict := range map[float64]string{2: "met", 1.9: "missed"} {
		var out strings.Builder
		err := write(&out, options{}, []finding{{ours: []float64{1, 4, 9}, baseline: []float64{1, 2, 1}, goal: goal}})
		if err != nil || !strings.Contains(out.String(), "2.00x (1.00 to 9.00)") || !slices.Contains(strings.Fields(out.String()), verdict) {
			t.Errorf("with a goal of %g: %v\n%s", goal, err, out.String())
		}
	}
}
