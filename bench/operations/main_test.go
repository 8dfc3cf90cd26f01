package main

import (
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

func TestBothSidesOfEveryOperationAgree(t *testing.T) {
	for _, s := range suites {
		err := inHeap(func(m *serialgc.Mutator) error {
			for _, op := range s.build(m, 64) {
				if _, err := (plan{rounds: 1}).compare(op); err != nil {
					t.Error(err)
				}
			}
			return m.Verify()
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestSidesThatDisagreeAreRefused(t *testing.T) {
	_, err := plan{rounds: 1}.compare(operation{"Sum", 1, nil, func() int { return 1 }, func() int { return 2 }})
	if err == nil || !strings.Contains(err.Error(), "Sum gave 1") {
		t.Errorf("got %v", err)
	}
}
