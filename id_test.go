package fray_test

import (
	"math"
	"testing"

	"github.com/fray/fray"
)

func TestEveryHostNumberHasItsOwnID(t *testing.T) {
	seen := map[fray.ID]int64{}
	for _, high := range []int64{math.MinInt32, math.MinInt32 + 1, -2, -1, 0, 1, math.MaxInt32 - 1, math.MaxInt32} {
		for _, low := range []int64{0, 1, 7, math.MaxInt32, math.MaxUint32} {
			n := high<<32 | low
			id := fray.IDOf(n)
			if id.IsZero() != (n == math.MaxInt64) || id.Int() != n {
				t.Errorf("IDOf(%d) = %v, which gives back %d", n, id, id.Int())
			}
			if other, clash := seen[id]; clash {
				t.Errorf("%d and %d share %v", n, other, id)
			}
			seen[id] = n
		}
	}
}

func TestNobodyIsNotPlayerZeroInANarrowerType(t *testing.T) {
	if n := (fray.ID{}).Int(); int32(n) != -1 || uint16(n) != math.MaxUint16 {
		t.Errorf("nobody is %d", n)
	}
}
