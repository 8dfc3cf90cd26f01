package policy

import (
	"slices"
	"testing"
	"time"
)

func TestOverheadLimitNeedsFiveStrikesInARow(t *testing.T) {
	f := Defaults()
	f.InitialHeapSize, f.MaxHeapSize = 64*mb, 64*mb
	g, _, err := Sizes(f, gb)
	if err != nil {
		t.Fatal(err)
	}
	for name, tc := range map[string]struct {
		pausedPercent       time.Duration
		eden, tenured       int64
		roomyCollection     int // this one leaves eden empty
		wantExceededAtTimes []int
	}{
		"thrashing":           {99, g.Eden, g.TenuredMax, 0, []int{5, 10}},
		"one good collection": {99, g.Eden, g.TenuredMax, 4, []int{9}},
		"time to spare":       {97, g.Eden, g.TenuredMax, 0, nil},
		"room in eden":        {99, g.Eden - g.MaxHeap*3/100, g.TenuredMax, 0, nil},
		"room in tenured":     {99, g.Eden, g.TenuredMax - g.MaxHeap*3/100, 0, nil},
		// That is 4 % of eden.
		"too little room, all of it in eden": {99, g.Eden - g.MaxHeap/100, g.TenuredMax, 0, []int{5, 10}},
	} {
		p := New(f, g)
		var got []int
		for n := 1; n <= 12; n++ {
			eden := tc.eden
			if n == tc.roomyCollection {
				eden = 0
			}
			if p.OverheadLimitExceeded(tc.pausedPercent, 100, p.Usable()-eden-tc.tenured) {
				got = append(got, n)
			}
		}
		if !slices.Equal(got, tc.wantExceededAtTimes) {
			t.Errorf("%s: exceeded at collections %v, want %v", name, got, tc.wantExceededAtTimes)
		}
	}
}
