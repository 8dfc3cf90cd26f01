//go:build !race

package heap

const raceDetector = false

func raceDisable()        {}
func raceEnable()         {}
func raceRelease(*roster) {}
func raceAcquire(*roster) {}
