package main

import (
	"slices"
	"testing"
)

func TestEachRoundRunsEverySettingInARepeatableOrderOfItsOwn(t *testing.T) {
	for _, p := range programs {
		n := len(p.settings())
		var earlier [][]int
		for round := 1; round <= adviceRounds; round++ {
			order := runOrder(p, round, n)
			if len(slices.Compact(slices.Sorted(slices.Values(order)))) != n {
				t.Errorf("%s, round %d: %v leaves out a setting", p.name, round, order)
			}
			if again := runOrder(p, round, n); !slices.Equal(order, again) {
				t.Errorf("%s, round %d: %v, then %v", p.name, round, order, again)
			}
			if slices.ContainsFunc(earlier, func(e []int) bool { return slices.Equal(e, order) }) {
				t.Errorf("%s, round %d: %v repeats an earlier round", p.name, round, order)
			}
			earlier = append(earlier, order)
		}
	}
}
