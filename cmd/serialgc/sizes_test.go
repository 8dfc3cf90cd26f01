package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"
)

func sizesInJSON(t *testing.T, heapFlags string) (sizes map[string]int64, stderr string) {
	t.Helper()
	stdout, stderr := command(t, 0, "sizes --json "+heapFlags)
	if err := json.Unmarshal([]byte(stdout), &sizes); err != nil {
		t.Fatalf("%s: %v in:\n%s", heapFlags, err, stdout)
	}
	return sizes, stderr
}

func TestSizesMatchTheJVM(t *testing.T) {
	data, err := os.ReadFile("../../internal/flags/testdata/geometry.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		row := strings.Split(line, "\t")
		heapFlags := "-XX:MaxRAM=8g " + row[0]
		if strings.Contains(row[0], "-Xmx40g") {
			stdout, _ := command(t, 1, "--json sizes "+heapFlags)
			requireParts(t, stdout, `{"error":`, "at most 32g")
			continue
		}
		sizes, stderr := sizesInJSON(t, heapFlags)
		for i, key := range []string{"eden", "survivor", "tenured", "young_max", "tenured_max"} {
			if got := sizes[key]; got%1024 != 0 || fmt.Sprint(got/1024) != row[1+i] {
				t.Errorf("%s: %s is %d, want %sK", row[0], key, got, row[1+i])
			}
		}
		if (stderr == "") != (row[6] == "-") {
			t.Errorf("%s: got the warnings %q, want %s", row[0], stderr, row[6])
		}
	}
}

func TestSpacesAreDrawnToScale(t *testing.T) {
	bars := regexp.MustCompile(`\|(T+)(\.*)(E+)(0+)(1+)(\.*)\|`)
	for _, heapFlags := range []string{
		"-Xmx2m", "-Xms64m -Xmx256m", "-Xms2m -Xmx32g", "-Xms1g -Xmx1g -Xmn1m",
		"-Xms64m -Xmx64m -Xmn63m -XX:SurvivorRatio=1", "-Xms64m -Xmx1g -XX:SurvivorRatio=1000",
	} {
		s, _ := sizesInJSON(t, heapFlags)
		text, _ := command(t, 0, "sizes "+heapFlags)
		requireParts(t, text, fmt.Sprintf(" %dK ", s["eden"]>>10), fmt.Sprintf(" %dK ", s["tenured_max"]>>10))
		found := bars.FindAllStringSubmatch(text, -1)
		if len(found) == 0 {
			t.Fatalf("%s: no bar in:\n%s", heapFlags, text)
		}
		reserved := found[len(found)-1]
		for i, size := range []int64{s["tenured"], s["tenured_max"] - s["tenured"], s["eden"], s["survivor"], s["survivor"], s["young_max"] - s["young"]} {
			// The largest space pays for the character that each tiny one gets.
			exact := float64(size) / float64(s["max_heap"]) * barWidth
			if len(reserved[0]) != barWidth+2 || math.Abs(float64(len(reserved[1+i]))-exact) > 1+exact/10 {
				t.Errorf("%s: part %d should be %.1f wide in:\n%s", heapFlags, i, exact, text)
			}
		}
	}
}

func TestSizesOpensNoLog(t *testing.T) {
	t.Chdir(t.TempDir())
	command(t, 0, "sizes -Xmx32g -Xms32g -Xlog:gc*:file=gc.log")
	if files, err := os.ReadDir("."); err != nil || len(files) > 0 {
		t.Errorf("got %v and %v", files, err)
	}
}
