package hprof

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// CreateFile has write fill a new file with mode 0600. A failure leaves no file.
func CreateFile(path string, write func(io.Writer) error) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	written := false // a panic leaves no file either
	defer func() {
		if err = errors.Join(err, file.Close()); err != nil || !written {
			err = errors.Join(err, os.Remove(path))
		}
	}()
	err, written = write(file), true
	return err
}

// Save is CreateFile for a path as HeapDumpPath gives it, and says what became of the dump.
func Save(path string, write func(io.Writer) error) string {
	pid := strconv.Itoa(os.Getpid())
	path = cmp.Or(strings.ReplaceAll(path, "%p", pid), ".")
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		err = CreateFile(path, write)
	} else {
		stem := filepath.Join(path, "serialgc_pid"+pid)
		path = stem + ".hprof"
		for n := 1; ; n++ {
			if err = CreateFile(path, write); !errors.Is(err, fs.ErrExist) {
				break
			}
			path = fmt.Sprintf("%s.%d.hprof", stem, n)
		}
	}
	if err != nil {
		return fmt.Sprintf("no heap dump (%v): HeapDumpPath must name a new file or a directory, with room to write", err)
	}
	return "heap dumped to " + path
}
