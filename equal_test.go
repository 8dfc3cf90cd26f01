package serialgc_test

import (
	"math"
	"testing"

	"github.com/serialgc/serialgc"
)

func seededHash[E any](m *mutator, e E, seed uint64) uint32 {
	return serialgc.DefineElement[E]().SeededHash(m, e, seed)
}

// Saved maps hold these hashes. If this test fails, mend the code and not the numbers.
func TestSeededHashNeverChanges(t *testing.T) {
	const seed, pangram = 0x0123456789abcdef, "The quick brown fox jumps over the lazy dog, and then it runs away."
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		text := func(length int) uint32 { return seededHash(m, serialgc.Strings.New(m, pangram[:length]), seed) }
		for _, tc := range []struct {
			name      string
			got, want uint32
		}{
			{"zero seed", seededHash(m, int64(1), 0), 0x00000000},
			{"true", seededHash(m, true, seed), 0x7d15385a},
			{"int8", seededHash(m, int8(-2), seed), 0x593b4c51},
			{"int16", seededHash(m, int16(-2), seed), 0x582b3d9e},
			{"int32", seededHash(m, int32(-2), seed), 0x566c03f7},
			{"int64", seededHash(m, int64(-2), seed), 0x26809c79},
			{"float32", seededHash(m, float32(1.5), seed), 0xd61c0227},
			{"float64", seededHash(m, 1.5, seed), 0x84920eea},
			{"minus zero", seededHash(m, math.Copysign(0, -1), seed), 0x3f1caf04},
			{"nil", seededHash(m, nodeRef{}, seed), 0x3f1caf04},
			{"int Value", seededHash(m, serialgc.IntValue(-7), seed), 0xfd11b099},
			{"float Value", seededHash(m, serialgc.FloatValue(1.5), seed), 0xf71879cd},
			{"constant Value", seededHash(m, serialgc.ConstValue(7), seed), 0xe8854f1f},
			{"0 bytes", text(0), 0x2be62a1b},
			{"4 bytes", text(4), 0x62b35413},
			{"5 bytes", text(5), 0xb9ce454c},
			{"12 bytes", text(12), 0x0f56b968},
			{"13 bytes", text(13), 0x4b2680c8},
			{"20 bytes", text(20), 0x96f291a0},
			{"21 bytes", text(21), 0x0d95d9a2},
			{"32 bytes", text(32), 0x1e109712},
			{"33 bytes", text(33), 0xba26eee1},
			{"67 bytes", text(67), 0x1870b0eb},
		} {
			if tc.got != tc.want {
				t.Errorf("%s: got %#08x, want %#08x", tc.name, tc.got, tc.want)
			}
		}
		n := node.New(m)
		equal(t, "hash of an object", seededHash(m, n, seed), seededHash(m, n.Hash(m), seed))
	})
}

func TestSeededHashSpreadsLikeKeysAndFollowsTheSeed(t *testing.T) {
	const keys, buckets = 4096, 16
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		for _, length := range []int{2, 12, 20, 21, 100} {
			var counts [buckets]int
			text, unmoved := make([]byte, length), 0
			for i := range keys {
				text[0], text[length-1] = byte(i), byte(i>>8)
				s := serialgc.Strings.FromBytes(m, text)
				hash := seededHash(m, s, 0x5851f42d4c957f2d)
				if counts[hash>>28]++; hash == seededHash(m, s, 0x5851f42d4c957f2f) {
					unmoved++
				}
			}
			equal(t, "hashes that another seed left alone", unmoved, 0)
			for bucket, n := range counts {
				if mean := keys / buckets; n < mean*3/4 || n > mean*5/4 {
					t.Errorf("bucket %d has %d of %d strings of length %d", bucket, n, keys, length)
				}
			}
		}
	})
}
