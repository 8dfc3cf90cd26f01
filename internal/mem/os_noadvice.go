//go:build !linux || !(amd64 || arm64)

package mem

func populate([]byte)        {}
func preferHugePages([]byte) {}
func avoidHugePages([]byte)  {}

// HasHugePages says whether PreferHugePages asks for anything on this system.
const HasHugePages = false
