//go:build race

package heap

import (
	"runtime"
	"unsafe"
)

const raceDetector = true

// Between these two, the race detector takes no lock or atomic operation to order anything.
func raceDisable() { runtime.RaceDisable() }
func raceEnable()  { runtime.RaceEnable() }

// All that comes before a raceRelease comes before any later raceAcquire.
func raceRelease(r *roster) { runtime.RaceReleaseMerge(unsafe.Pointer(r)) }
func raceAcquire(r *roster) { runtime.RaceAcquire(unsafe.Pointer(r)) }
