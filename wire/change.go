package wire

import (
	"fmt"
	"iter"
	"math"
	"time"

	"github.com/fray/fray"
)

// Form is how much of a pose a [Change] holds. The first three hold the heading
// to within 1.5 degrees, and only the low bits of the position's [Cell].
type Form uint8

// The forms.
const (
	FormLevel  Form = iota // up to 127 cells each way, at the same height
	FormStep               // up to 127 cells each way
	FormStride             // up to 1,023 cells across, and 511 up or down
	FormWhole              // all of it, exactly
	FormRest               // FormWhole for a character that has stopped
	FormGear               // only the weapon and the extra bytes
)

// lowBits is how many bits of x, y and z each of the short forms holds.
var lowBits = [FormWhole][3]uint{FormLevel: {8, 8, 0}, FormStep: {8, 8, 8}, FormStride: {11, 11, 10}}

const (
	// MaxAge is the highest [Change.Age].
	MaxAge = 63

	cellsPerMetre = 64
	headingSteps  = 128
	gearBit       = 1 << 7
)

// AgeUnit returns the time that 1 stands for in [Change.Age], at a tick rate.
func AgeUnit(tickRate int) time.Duration {
	return max(2*time.Millisecond, time.Second/16/time.Duration(max(tickRate, 1)))
}

// Cell is a position in whole 64ths of a metre.
type Cell [3]int64

// CellOf rounds a position to its cell. The short forms are only for positions
// within 1,000 km of the origin on each axis.
func CellOf(pos fray.Vec3) Cell {
	round := func(metres float32) int64 { return int64(math.Floor(float64(metres)*cellsPerMetre + 0.5)) }
	return Cell{round(pos.X), round(pos.Y), round(pos.Z)}
}

// Change is one character's part of a [LeanSnapshot].
type Change struct {
	Tag  uint32 // from the character's [Appear]
	Form Form
	// Age is how long before the snapshot's time the pose was made, in [AgeUnit]s.
	Age uint8
	// Gear says that a short form has the weapon and the extra bytes too. The
	// other forms always do.
	Gear  bool
	Jumps uint8 // as in [Sighting]; only in FormWhole and FormRest
	// Pose has what the form holds. A decoded short form has no position of its
	// own: see [Change.Position].
	Pose Pose

	low Cell
}

// Position returns where a decoded change puts its character, given where the
// change before it did. For a short form that is the nearest cell with its low bits.
func (ch *Change) Position(last fray.Vec3) fray.Vec3 {
	switch ch.Form {
	case FormWhole, FormRest:
		return ch.Pose.Pos
	case FormLevel, FormStep, FormStride:
		cell := CellOf(last)
		for axis, bits := range lowBits[ch.Form] {
			// The shifts keep the low bits of the difference, as a signed number.
			cell[axis] += (ch.low[axis] - cell[axis]) << (64 - bits) >> (64 - bits)
		}
		return fray.Vec3{X: float32(cell[0]), Y: float32(cell[1]), Z: float32(cell[2])}.Scale(1.0 / cellsPerMetre)
	}
	return last
}

func (c *codec) change(ch *Change) {
	number(c, &ch.Tag)
	c.changeHeader(ch)
	switch ch.Form {
	case FormLevel, FormStep, FormStride:
		c.lowBits(ch)
	case FormWhole, FormRest:
		number(c, &ch.Jumps)
		c.vec(&ch.Pose.Pos)
		c.float(&ch.Pose.Heading)
	case FormGear:
	default:
		c.fail(ErrRange)
	}
	if ch.Gear || ch.Form >= FormWhole {
		c.gear(&ch.Pose)
	}
}

// changeHeader moves two bytes. The first has the age and a short form, or else
// FormWhole. The second has a short form's heading, or else which long form it is.
func (c *codec) changeHeader(ch *Change) {
	if !c.decoding {
		second := byte(ch.Form - FormWhole)
		if ch.Form < FormWhole {
			c.checkFinite(ch.Pose.Heading)
			second = byte(int32(fray.NormalHeading(ch.Pose.Heading)*(headingSteps/360.0)+0.5) % headingSteps)
			if ch.Gear {
				second |= gearBit
			}
		}
		if c.buf = append(c.buf, ch.Age<<2|byte(min(ch.Form, FormWhole)), second); ch.Age > MaxAge {
			c.fail(ErrRange)
		}
		return
	}
	b := c.take(2)
	if b == nil {
		return
	}
	if ch.Age, ch.Form = b[0]>>2, Form(b[0]&3); ch.Form < FormWhole {
		ch.Gear, ch.Pose.Heading = b[1]&gearBit != 0, float32(b[1]&^gearBit)*(360.0/headingSteps)
	} else {
		ch.Gear, ch.Form = true, FormWhole+Form(min(b[1], gearBit)) // min, so that the sum cannot wrap
	}
}

// lowBits moves those of x, y and z as one little-endian number, x lowest.
func (c *codec) lowBits(ch *Change) {
	widths := &lowBits[ch.Form]
	size, packed := (widths[0]+widths[1]+widths[2])/8, int64(0)
	if !c.decoding {
		if !ch.Pose.Pos.Finite() {
			c.fail(ErrNotFinite)
		}
		cell := CellOf(ch.Pose.Pos)
		for axis := 2; axis >= 0; axis-- {
			packed = packed<<widths[axis] | cell[axis]&(1<<widths[axis]-1)
		}
		for i := range size {
			c.buf = append(c.buf, byte(packed>>(8*i)))
		}
		return
	}
	for i, b := range c.take(uint64(size)) {
		packed |= int64(b) << (8 * i)
	}
	for axis, bits := range widths {
		ch.low[axis], packed = packed&(1<<bits-1), packed>>bits
	}
}

// Changes is a list of changes in their encoded form. Each starts with its tag as
// a uvarint, and the rest is the same for every client, so a server encodes that
// once and copies the bytes.
type Changes []byte

// Append returns the list with ch at its end. On an error it returns it as it was.
func (list Changes) Append(ch *Change) (Changes, error) {
	c := codec{buf: list}
	if c.change(ch); c.err != nil {
		return list, fmt.Errorf("wire: cannot encode a change: %w", c.err)
	}
	return c.buf, nil
}

// All yields the changes. It stops at a bad one, of which a list from [Decode]
// has none.
func (list Changes) All() iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for c := (codec{buf: list, decoding: true}); len(c.buf) > 0; {
			var ch Change
			if c.change(&ch); c.err != nil || !yield(ch) {
				return
			}
		}
	}
}
