package main

import "golang.org/x/sys/unix"

// adviseHugePages gives span the pages that a heap would have. Where the system
// refuses, a heap has none either.
func adviseHugePages(span []byte) { _ = unix.Madvise(span, unix.MADV_HUGEPAGE) }
