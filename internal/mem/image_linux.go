//go:build amd64 || arm64

package mem

import (
	"os"

	"golang.org/x/sys/unix"
)

// uncharged keeps Linux from counting each sharer as if it would change every page.
const uncharged = unix.MAP_NORESERVE

func namelessFile() (*os.File, error) {
	const name = "serialgc-snapshot"
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	return os.NewFile(uintptr(fd), name), nil
}
