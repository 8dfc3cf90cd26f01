//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package mem

import (
	"errors"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

func (i *Image) create() (err error) {
	if i.file, err = namelessFile(); err != nil {
		return err
	}
	if err = i.file.Truncate(int64(i.view.size)); err == nil {
		i.view.base, err = unix.MmapPtr(int(i.file.Fd()), 0, nil, uintptr(i.view.size), readWrite, unix.MAP_SHARED)
	}
	if err != nil {
		return errors.Join(err, i.file.Close())
	}
	i.view.open = true
	return nil
}

func (i *Image) share(pages []byte, start uint64) error {
	defer runtime.KeepAlive(i.file)
	_, err := unix.MmapPtr(int(i.file.Fd()), int64(start), unsafe.Pointer(&pages[0]), uintptr(len(pages)), readWrite,
		unix.MAP_PRIVATE|unix.MAP_FIXED|uncharged)
	return err
}
