package main

import (
	"fmt"
	"math"
)

// A setting is a whole set of heap flags. Its name is part of file names.
type setting struct{ name, flags string }

const (
	baseName = "base"
	// baseHeap is the base setting's heap, in live sets.
	baseHeap = 3
)

// heapMB returns a multiple of the live set, in the 2 MB steps of a JVM's heap.
func (p program) heapMB(liveSets float64) int {
	return 2 * int(math.Round(liveSets*float64(p.liveMB)/2))
}

func (p program) fixedHeap(liveSets float64) string {
	return fmt.Sprintf("-Xms%dm -Xmx%[1]dm", p.heapMB(liveSets))
}

func (p program) base() setting { return setting{baseName, p.fixedHeap(baseHeap)} }

// withYoung returns the base flags with a share of the heap for the young generation.
func (p program) withYoung(share float64) string {
	return fmt.Sprintf("%s -Xmn%.0fm", p.base().flags, share*float64(p.heapMB(baseHeap)))
}

// settings returns those to predict, after the base that they are predicted from.
func (p program) settings() []setting {
	base := p.base().flags
	return []setting{
		p.base(),
		{"heap-1.8", p.fixedHeap(1.8)},
		{"heap-6", p.fixedHeap(6)},
		{"heap-12", p.fixedHeap(12)},
		{"new-ratio-1", base + " -XX:NewRatio=1"},
		{"new-ratio-5", base + " -XX:NewRatio=5"},
		{"survivor-ratio-2", base + " -XX:SurvivorRatio=2"},
		{"survivor-ratio-30", base + " -XX:SurvivorRatio=30"},
		{"threshold-0", base + " -XX:MaxTenuringThreshold=0"},
		{"threshold-1", base + " -XX:MaxTenuringThreshold=1"},
		{"growing", fmt.Sprintf("-Xms8m -Xmx%dm", p.heapMB(baseHeap))},
		{"large-young", p.withYoung(5.0/8) + " -XX:SurvivorRatio=4"},
		{"large-eden", p.withYoung(0.45) + " -XX:SurvivorRatio=14 -XX:MaxTenuringThreshold=0"},
		{"heap-1.35", p.fixedHeap(1.35)},
		{"heap-0.75", p.fixedHeap(0.75)},
	}
}

// grid returns the 40 settings that tune competes with, all in the base heap.
func (p program) grid() []setting {
	var grid []setting
	for _, percent := range []int{20, 31, 42, 54, 65} {
		for _, ratio := range []int{2, 4, 8, 30} {
			for _, threshold := range []int{0, 15} {
				grid = append(grid, setting{
					fmt.Sprintf("grid-%d-%d-%d", percent, ratio, threshold),
					fmt.Sprintf("%s -XX:SurvivorRatio=%d -XX:MaxTenuringThreshold=%d", p.withYoung(float64(percent)/100), ratio, threshold),
				})
			}
		}
	}
	return grid
}
