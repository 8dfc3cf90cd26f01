package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestEveryCommandIsTimedOnLogsOfTheSizeAskedFor(t *testing.T) {
	t.Chdir("..")
	var out strings.Builder
	if err := benchmark(t.Context(), options{rounds: 1, collections: 550}, t.TempDir(), &out); err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{
		"`sizes ", "`flags`", "`run ", "`report large", "`predict large", "`tune large",
		"`summary small.log` +\\| (9|10)\\d collections", "`summary large.log` +\\| 5\\d\\d collections",
	} {
		if !regexp.MustCompile(row).MatchString(out.String()) {
			t.Errorf("nothing matches %s in:\n%s", row, out.String())
		}
	}
}
