package fray

import (
	"fmt"
	"math"
)

// ID names one character for as long as it exists. The zero value is nobody.
// A slot that is reused has a new Gen, so an old ID never names a newcomer.
type ID struct{ Slot, Gen uint32 }

// IDOf turns a host's own number into an ID, for use with the rule packages.
// Every number but [math.MinInt64], which is nobody, has an ID of its own:
// zero, negative and sparse ones too. [ID.Int] gives the number back.
func IDOf(n int64) ID {
	if n == math.MinInt64 {
		return ID{}
	}
	// The high half is shifted by one so that 0 is somebody.
	high := int32(n >> 32)
	switch {
	case high == math.MinInt32:
		high = 0
	case high >= 0:
		high++
	}
	return ID{Slot: uint32(n), Gen: uint32(high)}
}

// Int returns the number from which [IDOf] made id.
func (id ID) Int() int64 {
	high := int32(id.Gen)
	switch {
	case high == 0:
		high = math.MinInt32
	case high > 0 || high == math.MinInt32:
		high--
	}
	return int64(high)<<32 | int64(id.Slot)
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
