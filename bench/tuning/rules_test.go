package main

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEstimatesAreJudgedAgainstTheTruth(t *testing.T) {
	for _, c := range []struct {
		rule            rule
		estimate, truth figures
		want            bool
	}{
		{youngRule, figures{Young: 90}, figures{Young: 100}, true},
		{youngRule, figures{Young: 100}, figures{Young: 90}, false},
		{youngRule, figures{Young: 4}, figures{Young: 3}, false},
		{fullRule, figures{Full: 1}, figures{}, true},
		{fullRule, figures{Full: 2}, figures{}, false},
		{fullRule, figures{Full: 25}, figures{Full: 20}, true},
		{fullRule, figures{Full: 26}, figures{Full: 20}, false},
		{pauseRule, figures{TotalMS: 129}, figures{TotalMS: 100}, true},
		{pauseRule, figures{TotalMS: 69}, figures{TotalMS: 100}, false},
		{pauseRule, figures{TotalMS: 100, OutOfMemory: true}, figures{TotalMS: 100}, false},
	} {
		if got := c.rule.near(c.estimate, c.truth); got != c.want {
			t.Errorf("%s: %+v for %+v is near: %t, want %t", c.rule.name, c.estimate, c.truth, got, c.want)
		}
	}
}

func TestMediansLeaveOutRunsThatEndedOtherwise(t *testing.T) {
	failed := figures{Young: 1, OutOfMemory: true}
	if got := medianFigures([]figures{{Young: 10}, failed, {Young: 20}}); got != (figures{Young: 15}) {
		t.Errorf("one failure in three gives %+v", got)
	}
	if got := medianFigures([]figures{{Young: 10}, failed}); got != failed {
		t.Errorf("one failure in two gives %+v", got)
	}
}

func casesOf(t *testing.T, text string) ([]testCase, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), casesName)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return readCases(path)
}

const threeCases = `log	base_flags	flags	young_pauses	full_pauses	total_pause_ms	out_of_memory	live_bytes
a.log	-Xms60m -Xmx60m	-Xms60m -Xmx60m	40	0	100	false	20971520
a.log	-Xms60m -Xmx60m	-Xms120m -Xmx120m	20	0	50	false	20971520
a.log	-Xms60m -Xmx60m	-Xms30m -Xmx30m	50	8	400	false	20971520
a.log	-Xms60m -Xmx60m	-Xms16m -Xmx16m	5	9	900	true	20971520
`

// requireRows takes rows whose cells have one "|" and no padding between them.
func requireRows(t *testing.T, markdown string, rows ...string) {
	t.Helper()
	unpadded := regexp.MustCompile(` *\| *`).ReplaceAllString(markdown, "|")
	for _, row := range rows {
		if !strings.Contains(unpadded, "|"+row+"|") {
			t.Errorf("no row %q in\n%s", row, markdown)
		}
	}
}

func TestEachScoreCountsOnlyTheCasesThatItIsAbout(t *testing.T) {
	cases, err := casesOf(t, "\uFEFF"+strings.ReplaceAll(threeCases, "\n", "\r\n\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	p := prediction{figures{Young: 20, TotalMS: 50}, "possible", map[string]interval{
		youngRule.key: {20, 50}, fullRule.key: {0, 0}, pauseRule.key: {40, 60},
	}}
	var outcomes []outcome
	for _, c := range cases {
		outcomes = append(outcomes, outcome{c, p})
	}
	requireRows(t, scoreTable(outcomes),
		"Young count within 10 %|80 %|missed|1/2, 50 %|1/2, 50 %",
		"Total pause within 30 %|80 %|missed|1/2, 50 %|0/2, 0 %",
		"Full count, where tenured has room|95 %|met|1/1, 100 %|1/1, 100 %",
		"Young count in range|90 %|met|2/2, 100 %",
		"The three pooled, in range|90 %|missed|4/6, 67 %",
		"Young count's median range, where tenured has room|±30 %|missed|±75 %",
		"Full count's median range, where tenured has room|±30 %|met|±0 %",
		"Out of memory or not|95 %|missed|2/3, 67 %",
		"Out of memory foreseen|100 %|missed|0/1, 0 %",
		"Out of memory foreseen or called possible|100 %|met|1/1, 100 %")
}

func TestBadCasesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"": "the first line must name",
		strings.Replace(threeCases, "\t400\t", "\tslow\t", 1):        "row 3",
		strings.Replace(threeCases, "-Xmx60m\t40", "-Xmx62m\t40", 1): "needs a row whose flags are its base_flags",
	} {
		if _, err := casesOf(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAdviceIsJudgedByMedianRatiosWithinRounds(t *testing.T) {
	costs := func(costs ...float64) contender { return contender{costs: costs} }
	base, never := costs(100, 200, 400), math.Inf(1)
	requireRows(t, adviceVerdicts([]trial{
		{"gains", base, costs(70, 300, 280), costs(54, 108, 216), costs(50, 100, 200)},
		{"stays", base, base, base, base},
		{"runs out of memory", base, costs(never, never, 1), base, base},
	}),
		"tune LOG is at most 10 % worse than before|all|missed|2/3, 67 %",
		"tune LOG is 20 % better|a third|met|1/3, 33 %",
		"tune COMMAND is within 10 % of the grid's best|all|met|3/3, 100 %")
}
