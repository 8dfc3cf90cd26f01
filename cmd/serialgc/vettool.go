package main

import (
	"bytes"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/serialgc/serialgc/vet"
)

func isVetConfig(path string) bool { return filepath.Base(path) == "vet.cfg" }

// isCalledByGoVet recognises the three calls that "go vet -vettool" makes.
func isCalledByGoVet(args []string) bool {
	return len(args) > 0 && (args[0] == "-V=full" || args[0] == "-flags" || isVetConfig(args[len(args)-1]))
}

var factsOnly = regexp.MustCompile(`"VetxOnly":\s*true`)

// serveGoVet answers such a call, and exits.
//
// Go asks only for the facts of a package that was not named, but caches the empty output under
// the same key as if it had been. Its findings would then be lost, so they are always given.
func serveGoVet(lastArg string) {
	if isVetConfig(lastArg) {
		config, err := os.ReadFile(lastArg)
		if all := factsOnly.ReplaceAll(config, []byte(`"VetxOnly": false`)); err == nil && !bytes.Equal(all, config) {
			err = os.WriteFile(lastArg, all, 0o600)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	unitchecker.Main(vet.Analyzer)
}
