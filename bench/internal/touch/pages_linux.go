package main

import "golang.org/x/sys/unix"

// preferHugePages only makes touching faster, so a refusal does not matter.
func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
