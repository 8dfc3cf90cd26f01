package snapfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// Replace has write fill a new file beside path, and renames it once it is on the disk. It follows
// a symbolic link, and keeps the mode of the file that it replaces.
func Replace(path string, write func(io.Writer) error) error {
	path = followLinks(path)
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("serialgc: cannot replace %s, which is not a plain file; use WriteTo for a device or pipe", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".serialgc-*.tmp")
	if err != nil {
		return fmt.Errorf("serialgc: cannot save %s: %w", path, err)
	}
	if err = write(file); err == nil && old != nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("serialgc: cannot save %s: %w", path, err), os.Remove(file.Name()))
	}
	return syncDirectory(filepath.Dir(path))
}

// followLinks also follows a link whose target does not exist yet.
func followLinks(path string) string {
	const maxLinks = 40
	for range maxLinks {
		if directory, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(directory, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}

func syncDirectory(path string) error {
	if runtime.GOOS == "windows" {
		return nil // Go opens a directory only to read, and Windows flushes only what is open to write
	}
	directory, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(directory.Sync(), directory.Close())
}
