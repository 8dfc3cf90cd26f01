package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// hardTexts are files on which word splitters tend to disagree.
var hardTexts = map[string]string{
	"empty":        "",
	"a/plain.txt":  "\ufeffThe the THE\r\nend_of 2nd end",
	"a/Þ/case.txt": "Éa éA \u212a k İ i 𐐀𐐨 𐐨𐐀 世界 世界",
	// An overlong "A", a surrogate, a rune past U+10FFFF, and runes cut short.
	"binary": "z\xc1\x81z\xed\xa0\x80z\xf4\x90\x80\x80z\xe4\xb8z\x80z\xffz\xe4\xb8",
	// A letter of Unicode 15, which JDK 17 does not know.
	"recent": "\U00031350 \U00031350",
	// A rune, and so a word, across the end of a 64 KB buffer.
	"split": strings.Repeat(" ", 64<<10-1) + "世界",
	"long":  strings.Repeat("É", 100_000),
}

const hardTextsIndex = "files 7, words 28, distinct 12\n" +
	"7 z\n3 the\n3 世界\n2 end\n2 i\n2 k\n2 éa\n2 𐐨𐐨\n2 \U00031350\n1 nd\n"

func writeHardTexts(t *testing.T) string {
	dir := t.TempDir()
	for name, text := range hardTexts {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	if err := os.Symlink("a", filepath.Join(dir, "link")); err != nil {
		t.Log("testing without a link:", err)
	}
	return dir
}

// tinyWorkloads still fill eden, so that every heap collects.
func tinyWorkloads(t *testing.T) []workload {
	return []workload{
		newWorkload("index", size{writeHardTexts(t), 4}),
		newWorkload("index", size{t.TempDir(), 4}),
		newWorkload("binarytrees", size{"13", 4}),
		newWorkload("gcbench", size{"11", 4}),
		newWorkload("cache", size{"20000", 4}),
		newWorkload("cache", size{"1", 4}),
		newWorkload("graph", size{"20000", 4}),
		newWorkload("graph", size{"1", 4}),
		newWorkload("sparse", size{"2,16", 4}),
		newWorkload("queue", size{"2,16", 4}),
		newWorkload("strings", size{"2,16", 4}),
		newWorkload("linked", size{"2,16", 4}),
		newWorkload("json", size{"2,16", 4}),
		newWorkload("weak", size{"2,16", 4}),
		newWorkload("mutators", size{"2,16", 4}),
	}
}

func requireSameAsGoTwin(t *testing.T, rivals []contestant) {
	scratch := t.TempDir()
	goTwins, err := buildGoTwins(t.Context(), scratch)
	must(t, err)
	r := race{contestants: append(goTwins[1:], rivals...), scratch: scratch, rounds: 1, bar: newProgress(-1)}
	for _, w := range tinyWorkloads(t) {
		entries, err := r.run(t.Context(), w)
		if err != nil {
			t.Error(err)
		} else if full := best(entries, wallTime, classicTeam, serialTeam).median(fullCount); w.Name == "graph" && full != 6 {
			t.Errorf("%s logged %v full collections, want 6", w.title, full)
		}
	}
}

func TestGoTwinIndexesHardTexts(t *testing.T) {
	scratch := t.TempDir()
	goTwins, err := buildGoTwins(t.Context(), scratch)
	must(t, err)
	_, got, err := measure(t.Context(), goTwins[1], newWorkload("index", size{writeHardTexts(t), 4}), scratch)
	must(t, err)
	if got != hardTextsIndex {
		t.Errorf("got:\n%s\nwant:\n%s", got, hardTextsIndex)
	}
}

func TestJavaTwinsPrintWhatGoTwinsPrint(t *testing.T) {
	if _, err := exec.LookPath("java"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("needs a JDK:", err)
	}
	jvms, err := buildJavaTwin(t.Context(), t.TempDir(), "java")
	must(t, err)
	requireSameAsGoTwin(t, jvms)
}

func TestSerialgcPrintsWhatGoTwinsPrint(t *testing.T) {
	ours, err := findSerialgc(t.Context(), "", "", t.TempDir())
	must(t, err)
	requireSameAsGoTwin(t, ours)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
