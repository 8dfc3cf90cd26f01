package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestVetPrintsEachFindingAndFailsIfThereIsAny(t *testing.T) {
	if testing.Short() {
		t.Skip("runs go vet on the library's dependencies")
	}
	t.Setenv(actAsCommand, "1") // go vet runs this binary
	t.Chdir("../../vet/testdata")

	// A package's findings show when it is named, whether or not it was a dependency before.
	for range 2 {
		command(t, 0, "vet ./importer")
		command(t, 1, "vet ./silence")
	}
	stdout, stderr := command(t, 1, "vet ./silence ./clean")
	if lines := strings.Split(strings.TrimSpace(stdout), "\n"); len(lines) != 6 || !strings.HasPrefix(lines[0], "silence/silence.go:11:9: b is used after") {
		t.Errorf("got:\n%s", stdout)
	}
	requireParts(t, stdout, "(helper.Intern -> grow -> serialgc.Type.New)")
	requireParts(t, stderr, "6 findings")

	var result struct{ Findings []finding }
	stdout, _ = command(t, 1, "vet --json ./silence")
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || len(result.Findings) != 6 || result.Findings[0].Line != 11 {
		t.Errorf("got %v and:\n%s", err, stdout)
	}
	if stdout, stderr := command(t, 0, "vet ./clean"); stdout+stderr != "" {
		t.Errorf("got %q and %q", stdout, stderr)
	}
	_, stderr = command(t, 1, "vet ./missing")
	requireParts(t, stderr, "cannot check the packages", "missing")
}
