//go:build !linux && !darwin && !freebsd

package machine

// FreeAddressSpace returns how many more bytes the process may reserve, where that is limited.
func FreeAddressSpace() (bytes int64, limited bool) { return 0, false }
