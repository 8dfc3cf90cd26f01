package main

import (
	"runtime"
	"testing"
)

func TestEveryCommandHasExamplesAndAVersion(t *testing.T) {
	version = "v1.2.3"
	defer func() { version = "" }()
	names := []string{"", "completion"}
	for _, cmd := range newRootCommand(new(bool)).Commands() {
		names = append(names, cmd.Name())
	}
	for _, name := range names {
		help, _ := command(t, 0, name+" --help")
		requireParts(t, help, "Examples:", "--version")
		stdout, _ := command(t, 0, name+" --version")
		requireParts(t, stdout, "serialgc v1.2.3 "+runtime.Version())
	}
	if got := resultOf[versionResult](t, "run --version"); got.Version != version {
		t.Errorf("got %+v", got)
	}
}

func TestVersionOfAPastedProgramIsNotOurs(t *testing.T) {
	stdout, _ := command(t, 0, "sizes java -Xmx64m -jar app.jar --version 3")
	requireParts(t, stdout, "65536K")
}
