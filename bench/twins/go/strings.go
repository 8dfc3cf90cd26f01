package main

import (
	"bytes"
	"fmt"
	"math/bits"
)

const (
	stringsFixedMB = 896
	stringsScratch = 2
	maxTextLength  = 64 << 10
)

// textLength is from 8 bytes to 64 KB. Each doubling is half as common as the last.
func textLength(place int) int {
	hash := mix(uint64(place) + 1)
	least := 8 << bits.TrailingZeros64(hash|1<<12)
	return least + reduce(hash, least)
}

func textBytes(length int) int64 { return int64(12+length+7) &^ 7 }

// mixedStrings replaces pairs of a string and a buffer with the same bytes. Go
// slices and concatenates without the two temporary strings of the other twins.
func mixedStrings(l load) error {
	n := 0
	for size := int64(0); size < l.live; n++ {
		size += 2 * (slotBytes + textBytes(textLength(n)))
	}
	var random splitMix
	letters := make([]byte, 2*maxTextLength)
	for i := range letters {
		letters[i] = byte('a' + random.below(26))
	}
	texts, buffers := make([]string, n), make([][]byte, n)
	for place := range n {
		piece := letters[random.below(maxTextLength):][:textLength(place)]
		texts[place], buffers[place] = string(piece), bytes.Clone(piece)
	}

	var checksum uint64
	var steps int64
	for allocated := int64(0); allocated < l.churn; steps++ {
		checksum += scratch(steps, stringsScratch)
		place := random.below(n)
		length := textLength(place)
		cut := 1 + random.below(length/2)
		piece := letters[random.below(maxTextLength):][:cut]
		texts[place] = texts[place][cut:] + string(piece)
		buffers[place] = append(append(make([]byte, 0, length), buffers[place][cut:]...), piece...)
		allocated += stringsScratch*scratchBytes + textBytes(length-cut) + textBytes(cut) + 2*textBytes(length)
	}

	for place, buffer := range buffers {
		if len(buffer) != textLength(place) || string(buffer) != texts[place] {
			return fmt.Errorf("string %d differs from its buffer", place)
		}
		checksum = checksum*31 + uint64(buffer[0])
	}
	fmt.Printf("pairs %d, replacements %d, checksum %d\n", n, steps, checksum)
	return nil
}
