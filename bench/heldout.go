package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// heldOutSuite has no twins. It shows whether a policy's gains carry over to
// programs that it was not tuned on, so do not tune on it. The live data is the
// most that frequent forced full collections left, under the classic policy.
var heldOutSuite = []program{
	{"shop", ladder{usual: anyFit(size{"100000", 51})}},
	{"compiler", ladder{usual: anyFit(size{"30000", 56})}},
	{"store", ladder{usual: anyFit(size{"300000", 98})}},
	{"routes", ladder{usual: anyFit(size{"routes.scm", 26})}},
	{"exchange", ladder{usual: anyFit(size{"exchange.scm", 45})}},
}

func (w workload) inScheme() bool { return strings.HasSuffix(w.Arg, ".scm") }

// linkScheme puts a program behind the library, in a file in dir, and returns its path.
func linkScheme(name, dir string) (string, error) {
	file, err := os.Create(filepath.Join(dir, name))
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(
		copyFile(file, filepath.Join("heldout", "library.scm")), copyFile(file, filepath.Join("heldout", name)), file.Close())
}
