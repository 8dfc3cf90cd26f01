//go:build (darwin || freebsd) && (amd64 || arm64)

package mem

import (
	"errors"
	"os"
)

const uncharged = 0

// namelessFile is a temporary file, which both systems can map copy-on-write.
func namelessFile() (*os.File, error) {
	file, err := os.CreateTemp("", "serialgc-snapshot")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
