//go:build !race

package heap

import "unsafe"

// Without the race detector there is no shadow; see shadow_race.go.
type shadow struct{}

func (*shadow) forgetYoung() {}
func (*shadow) forgetAll()   {}

// These are called only under the race detector, from code that every build must compile.

func (*Mutator) RaceRead(unsafe.Pointer, uintptr)                { panic(errNoShadow) }
func (*Mutator) RaceWrite(unsafe.Pointer, uintptr)               { panic(errNoShadow) }
func (*Mutator) RaceLoad(*uint32) uint32                         { panic(errNoShadow) }
func (*Mutator) RaceStore(*uint32, uint32)                       { panic(errNoShadow) }
func (*Mutator) RaceCompareAndSwap(*uint32, uint32, uint32) bool { panic(errNoShadow) }

const errNoShadow = "serialgc: a race hook was called in a build without the race detector"
