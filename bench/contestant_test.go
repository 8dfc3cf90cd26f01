package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

func TestEachTableGivesItsContestantsTheirFlags(t *testing.T) {
	all, err := findSerialgc(t.Context(), os.Args[0], "scheme", "")
	must(t, err)
	all = slices.Concat(all, jvmContestants(harness.JDK{Java: "java", Feature: 17}, []string{"Twin"}), []contestant{goDefaults, goLimit})
	shorten := strings.NewReplacer(all[0].command[0], "serialgc", ":file=gc.log::filecount=0", "", " -XX:-UsePerfData", "")
	for _, tc := range []struct {
		table tableName
		p     program
		want  string
	}{
		{sameHeap, program{"w", ladder{usual: anyFit(size{"1", 2})}}, `
serialgc run -Xms6m -Xmx6m -Xlog:gc,gc+heap w 1
serialgc run -XX:+UseSerialGC -Xms6m -Xmx6m -Xlog:gc,gc+heap w 1
java -XX:+UseSerialGC -Xms6m -Xmx6m -Xlog:gc,gc+heap Twin w 1
java -XX:+UseParallelGC -Xms6m -Xmx6m -Xlog:gc Twin w 1
java -XX:+UseG1GC -Xms6m -Xmx6m -Xlog:gc Twin w 1
w 1
GOGC=off GOMEMLIMIT=6MiB w 1`},
		{noFlags, program{"w", ladder{usual: anyFit(size{"1", 2})}}, `
serialgc run -Xlog:gc,gc+heap w 1
java -Xlog:gc Twin w 1
w 1`},
		{heldOut, program{"w", ladder{usual: anyFit(size{"w.scm", 2})}}, `
scheme -Xms6m -Xmx6m -Xlog:gc,gc+heap w.scm
scheme -XX:+UseSerialGC -Xms6m -Xmx6m -Xlog:gc,gc+heap w.scm`},
	} {
		w := tc.p.rows(tc.table, usual, fits)[0]
		var got strings.Builder
		for _, c := range all {
			if argv, env := c.invocation(w); w.admits(c) {
				got.WriteString("\n" + shorten.Replace(strings.Join(append(env, argv...), " ")))
			}
		}
		if got.String() != tc.want {
			t.Errorf("%s: got%s\nwant%s", tc.table, &got, tc.want)
		}
	}
}

// Only the classic policy runs them here, so that no test tunes the other on them.
func TestSchemeProgramsFinishInTheirTightHeaps(t *testing.T) {
	dir := t.TempDir()
	scheme, err := harness.BuildGo(t.Context(), "..", "./examples/scheme", filepath.Join(dir, "scheme"))
	must(t, err)
	ours, err := findSerialgc(t.Context(), scheme, scheme, dir)
	must(t, err)
	results := map[string]string{"routes": "searches 291, steps 196602\n", "exchange": "orders 255000, turnover 4692213755\n"}
	for _, p := range heldOutSuite {
		if w := p.rows(heldOut, usual, []fit{tight})[0]; w.inScheme() {
			w.Arg, err = linkScheme(w.Arg, dir)
			must(t, err)
			if figures, got, err := measure(t.Context(), ours[1], w, dir); got != results[p.name] || figures[totalPause] == 0 {
				t.Errorf("%s: got %q, %v, %v", p.name, got, figures, err)
			}
		}
	}
}
