package main

import (
	"fmt"
	"strings"

	"github.com/serialgc/serialgc"
)

type text = serialgc.Ref[serialgc.String]

var textArray = serialgc.DefineRefArray[serialgc.String]()

// kept makes Go put a string in its heap, as it must for one that outlives the call.
var kept string

func newTexts(m *serialgc.Mutator, n int, nth func(int) string) (serialgc.Root[serialgc.Array[text]], []string) {
	ours, theirs := serialgc.Keep(m, textArray.New(m, n)), make([]string, n)
	for i := range n {
		theirs[i] = nth(i)
		textArray.SetIn(m, ours, i, serialgc.Strings.New(m, theirs[i]))
	}
	return ours, theirs
}

// The strings have the given length, and differ only at their ends.
func stringOperations(m *serialgc.Mutator, length int) []operation {
	const n = 1024
	nth := func(i int) string { return fmt.Sprintf("%0*d", length, i) }
	texts, goTexts := newTexts(m, n+1, nth)
	first, second := serialgc.Keep(m, serialgc.Strings.New(m, nth(1))), serialgc.Keep(m, serialgc.Strings.New(m, nth(2)))
	goFirst, goSecond, buffer := nth(1), nth(2), []byte(nth(0))
	return []operation{
		{"Strings.New", n, nil, func() (sum int) {
			for range n {
				sum += serialgc.Strings.Len(m, serialgc.Strings.New(m, goFirst))
			}
			return sum
		}, func() (sum int) {
			for range n {
				kept = strings.Clone(goFirst)
				sum += len(kept)
			}
			return sum
		}},
		{"Strings.FromBytes", n, nil, func() (sum int) {
			for range n {
				sum += serialgc.Strings.Len(m, serialgc.Strings.FromBytes(m, buffer))
			}
			return sum
		}, func() (sum int) {
			for range n {
				kept = string(buffer)
				sum += len(kept)
			}
			return sum
		}},
		{"Strings.Concat", n, nil, func() (sum int) {
			for range n {
				sum += serialgc.Strings.Len(m, serialgc.Strings.Concat(m, first.Get(m), second.Get(m)))
			}
			return sum
		}, func() (sum int) {
			for range n {
				kept = goFirst + goSecond
				sum += len(kept)
			}
			return sum
		}},
		{"Strings.Slice, against a copy", n, nil, func() (sum int) {
			for range n {
				sum += serialgc.Strings.Len(m, serialgc.Strings.Slice(m, first.Get(m), 1, length-1))
			}
			return sum
		}, func() (sum int) {
			for range n {
				kept = strings.Clone(goFirst[1 : length-1])
				sum += len(kept)
			}
			return sum
		}},
		{"Strings.Slice, against sharing", n, nil, func() (sum int) {
			for range n {
				sum += serialgc.Strings.Len(m, serialgc.Strings.Slice(m, first.Get(m), 1, length-1))
			}
			return sum
		}, func() (sum int) {
			for range n {
				kept = goFirst[1 : length-1]
				sum += len(kept)
			}
			return sum
		}},
		{"Strings.Get, against a copy", n, nil, func() (sum int) {
			s := first.Get(m)
			for range n {
				kept = serialgc.Strings.Get(m, s)
				sum += len(kept)
			}
			return sum
		}, func() (sum int) {
			for range n {
				kept = strings.Clone(goFirst)
				sum += len(kept)
			}
			return sum
		}},
		{"Strings.Len", n, nil, func() (sum int) {
			s := first.Get(m)
			for i := range n {
				sum += i ^ serialgc.Strings.Len(m, s)
			}
			return sum
		}, func() (sum int) {
			for i := range n {
				sum += i ^ len(goFirst)
			}
			return sum
		}},
		{"Strings.Len, from an array", n, nil, func() (sum int) {
			a := texts.Get(m)
			for i := range n {
				sum += serialgc.Strings.Len(m, textArray.Get(m, a, i))
			}
			return sum
		}, func() (sum int) {
			for i := range n {
				sum += len(goTexts[i])
			}
			return sum
		}},
		{"Strings.At", n * 16, nil, func() (sum int) {
			s := first.Get(m)
			for i := range n * 16 {
				sum += int(serialgc.Strings.At(m, s, i&(length-1)))
			}
			return sum
		}, func() (sum int) {
			for i := range n * 16 {
				sum += int(goFirst[i&(length-1)])
			}
			return sum
		}},
		{"Strings.Append", n, nil, func() (sum int) {
			a := texts.Get(m)
			for i := range n {
				sum += int(serialgc.Strings.Append(m, buffer[:0], textArray.Get(m, a, i))[length-1])
			}
			return sum
		}, func() (sum int) {
			for i := range n {
				sum += int(append(buffer[:0], goTexts[i]...)[length-1])
			}
			return sum
		}},
		{"Strings.Equal", n, nil, func() (sum int) {
			a := texts.Get(m)
			for i := range n {
				sum += count(serialgc.Strings.Equal(m, textArray.Get(m, a, i), goFirst))
			}
			return sum
		}, func() (sum int) {
			for i := range n {
				sum += count(goTexts[i] == goFirst)
			}
			return sum
		}},
		{"Strings.Compare", n, nil, func() (sum int) {
			a := texts.Get(m)
			for i := range n {
				sum += serialgc.Strings.Compare(m, textArray.Get(m, a, i), textArray.Get(m, a, i+1))
			}
			return sum
		}, func() (sum int) {
			for i := range n {
				sum += strings.Compare(goTexts[i], goTexts[i+1])
			}
			return sum
		}},
	}
}
