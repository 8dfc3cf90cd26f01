//go:build amd64 || arm64

package mem

import "golang.org/x/sys/unix"

// These calls are advice. When the kernel refuses (it is too old, or the pages
// are locked), the memory is as usable as before.

func discard(pages []byte)         { _ = unix.Madvise(pages, unix.MADV_DONTNEED) }
func populate(pages []byte)        { _ = unix.Madvise(pages, unix.MADV_POPULATE_WRITE) }
func preferHugePages(pages []byte) { _ = unix.Madvise(pages, unix.MADV_HUGEPAGE) }
func avoidHugePages(pages []byte)  { _ = unix.Madvise(pages, unix.MADV_NOHUGEPAGE) }

// HasHugePages says whether PreferHugePages asks for anything on this system.
const HasHugePages = true
