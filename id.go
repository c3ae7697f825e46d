package fray

import (
	"fmt"
	"math"
)

// ID names one character or object for as long as it exists. The zero value is nobody.
// A slot that is reused has a new Gen, so an old ID never names a newcomer.
type ID struct{ Slot, Gen uint32 }

// IDOf turns a host's own number into an ID, for use with the rule packages.
// Every number but [math.MaxInt64], which is nobody, has an ID of its own: zero,
// negative and sparse ones too. [ID.Int] gives the number back.
func IDOf(n int64) ID {
	// The high half is shifted by one so that 0 is somebody. That would make
	// nobody of one negative number, which swaps places with the largest.
	u := uint64(swapNobody(n))
	return ID{Slot: uint32(u), Gen: uint32(u>>32) + 1}
}

// Int returns the number from which [IDOf] made id. For nobody, such as the
// killer after a fall, that is [math.MaxInt64]: all ones in any narrower type,
// and so never player 0.
func (id ID) Int() int64 { return swapNobody(int64(uint64(id.Gen-1)<<32 | uint64(id.Slot))) }

func swapNobody(n int64) int64 {
	const shiftsToZero = -1 << 32
	switch n {
	case shiftsToZero:
		return math.MaxInt64
	case math.MaxInt64:
		return shiftsToZero
	}
	return n
}

// IsZero reports whether id is nobody.
func (id ID) IsZero() bool { return id == ID{} }

// String gives slot and generation, such as "7#2", or "nobody".
func (id ID) String() string {
	if id.IsZero() {
		return "nobody"
	}
	return fmt.Sprintf("%d#%d", id.Slot, id.Gen)
}
