package workload

import (
	"fmt"
	"io"
	"math/bits"

	"github.com/serialgc/serialgc"
)

const (
	stringsFixedMB = 896
	stringsScratch = 2
	maxTextLength  = 64 << 10
)

var byteBuffers = serialgc.DefineScalarArray[byte]()

// textLength is from 8 bytes to 64 KB. Each doubling is half as common as the last.
func textLength(place int) int {
	hash := mix(uint64(place) + 1)
	least := 8 << bits.TrailingZeros64(hash|1<<12)
	return least + reduce(hash, least)
}

func textBytes(length int) int64 { return int64(12+length+7) &^ 7 }

func randomLetters(random *splitMix) []byte {
	letters := make([]byte, 2*maxTextLength)
	for i := range letters {
		letters[i] = byte('a' + random.below(26))
	}
	return letters
}

// mixedStrings keeps pairs of a string and a buffer with the same bytes. A step
// replaces a pair, by dropping the front of each and adding new letters.
func mixedStrings(m *serialgc.Mutator, out io.Writer, l load) error {
	n := 0
	for size := int64(0); size < l.live; n++ {
		size += 2 * (slotBytes + textBytes(textLength(n)))
	}
	var random splitMix
	letters := randomLetters(&random)
	texts, buffers := newTable[serialgc.String](m, n, l.live), newTable[serialgc.Array[byte]](m, n, l.live)
	for place := range n {
		piece := letters[random.below(maxTextLength):][:textLength(place)]
		texts.set(m, place, serialgc.Strings.FromBytes(m, piece))
		buffers.set(m, place, byteBuffers.From(m, piece))
	}

	var checksum uint64
	var steps int64
	for allocated := int64(0); allocated < l.churn; steps++ {
		checksum += scratch(m, steps, stringsScratch)
		place := random.below(n)
		length := textLength(place)
		cut := 1 + random.below(length/2)
		piece := letters[random.below(maxTextLength):][:cut]

		kept := serialgc.Keep(m, serialgc.Strings.Slice(m, texts.get(m, place), cut, length))
		added := serialgc.Strings.FromBytes(m, piece)
		texts.set(m, place, serialgc.Strings.Concat(m, kept.Pop(m), added))

		buffer := byteBuffers.New(m, length)
		byteBuffers.Copy(m, buffer, 0, buffers.get(m, place), cut, length-cut)
		byteBuffers.Write(m, buffer, length-cut, piece)
		buffers.set(m, place, buffer)
		allocated += stringsScratch*scratchBytes + textBytes(length-cut) + textBytes(cut) + 2*textBytes(length)
	}

	for place := range n {
		buffer := byteBuffers.UnsafeSlice(m, buffers.get(m, place))
		if len(buffer) != textLength(place) || string(buffer) != serialgc.Strings.UnsafeView(m, texts.get(m, place)) {
			return fmt.Errorf("string %d differs from its buffer", place)
		}
		checksum = checksum*31 + uint64(buffer[0])
	}
	fmt.Fprintf(out, "pairs %d, replacements %d, checksum %d\n", n, steps, checksum)
	return nil
}
