package tune

import (
	"cmp"
	"strconv"

	"github.com/serialgc/serialgc/internal/policy"
)

// The flags that do nothing but choose a policy.
const (
	// SelectSerial selects the classic policy. A JVM needs it too: on two CPUs it would else pick G1.
	SelectSerial = "-XX:+UseSerialGC"
	// SelectSelfTuning outranks a SelectSerial that is left among a program's options.
	SelectSelfTuning = "-XX:+UseAdaptiveSizePolicy"
)

// A setting is the flags that tuning varies. Zero stands for a size or ratio
// that is left at its default.
type setting struct {
	initialHeap, maxHeap, young int64
	newRatio, survivorRatio     int
	maxThreshold                int
	youngMax                    int64 // if young may grow

	// selfTuning leaves only the sizes of the heap to set, and the pause goal in milliseconds.
	selfTuning bool
	pauseGoal  int
}

// fixedHeap returns the setting of a heap that starts at its full size.
func fixedHeap(heap, young int64, survivorRatio, maxThreshold int) setting {
	return setting{initialHeap: heap, maxHeap: heap, young: young, survivorRatio: survivorRatio, maxThreshold: maxThreshold}
}

func selfTuningHeap(initialHeap, maxHeap int64, pauseGoal int) setting {
	return setting{initialHeap: initialHeap, maxHeap: maxHeap, maxThreshold: policy.Defaults().MaxTenuringThreshold, selfTuning: true, pauseGoal: pauseGoal}
}

func (s setting) resolve(rules policy.Rules) policy.Flags {
	f := policy.Defaults()
	f.Rules, f.UseAdaptiveSizePolicy, f.MaxGCPauseMillis = rules, s.selfTuning, s.pauseGoal
	f.InitialHeapSize, f.MinHeapSize, f.MaxHeapSize = s.initialHeap, s.initialHeap, s.maxHeap
	f.NewSize, f.MaxNewSize = s.young, max(s.young, s.youngMax)
	f.NewRatio, f.SurvivorRatio = cmp.Or(s.newRatio, f.NewRatio), cmp.Or(s.survivorRatio, f.SurvivorRatio)
	f.MaxTenuringThreshold = min(s.maxThreshold, policy.MaxAge)
	f.NeverTenure = s.maxThreshold > policy.MaxAge
	return f
}

// spell returns the flags that give the program of r the setting, with its policy.
func (r *Run) spell(s setting) []string {
	defaults := policy.Defaults()
	flags := []string{"-Xms" + policy.FormatSize(s.initialHeap), "-Xmx" + policy.FormatSize(s.maxHeap)}
	if s.youngMax > s.young {
		flags = append(flags, "-XX:NewSize="+policy.FormatSize(s.young), "-XX:MaxNewSize="+policy.FormatSize(s.youngMax))
	} else if s.young != 0 {
		flags = append(flags, "-Xmn"+policy.FormatSize(s.young))
	}
	if s.newRatio != 0 && s.newRatio != defaults.NewRatio {
		flags = append(flags, "-XX:NewRatio="+strconv.Itoa(s.newRatio))
	}
	if s.survivorRatio != 0 && s.survivorRatio != defaults.SurvivorRatio {
		flags = append(flags, "-XX:SurvivorRatio="+strconv.Itoa(s.survivorRatio))
	}
	switch {
	case s.maxThreshold > policy.MaxAge:
		flags = append(flags, "-XX:+NeverTenure")
	case s.maxThreshold != defaults.MaxTenuringThreshold:
		flags = append(flags, "-XX:MaxTenuringThreshold="+strconv.Itoa(s.maxThreshold))
	}
	switch onlySizes := len(flags) == 2; {
	case s.selfTuning && !r.SelfTuning():
		flags = append([]string{SelectSelfTuning}, flags...)
	case !s.selfTuning && r.Ours && onlySizes:
		flags = append([]string{SelectSerial}, flags...)
	}
	if s.pauseGoal != 0 {
		flags = append(flags, "-XX:MaxGCPauseMillis="+strconv.Itoa(s.pauseGoal))
	}
	return flags
}
