package wire

import (
	"math"
	"slices"
)

// absent stands in for the appended fields that a body lacks. Every type of
// field decodes from zero bytes as its zero value.
var absent [256]byte

// appended starts a group of fields that was added after the first release. It
// runs to the next call, or to the end of the list.
//
// Groups at the end that hold only zero values are not written, so a peer that
// is given none gets the bytes that it always got. A group that a body lacks
// decodes as zero values, whatever the message held before.
func (c *codec) appended() {
	switch {
	case c.decoding && len(c.buf) == 0 && c.err == nil:
		c.buf = absent[:]
	case !c.decoding && !c.endsInEmptyGroups():
		c.grown, c.groupsAt = true, len(c.buf)
	}
}

func (c *codec) endsInEmptyGroups() bool {
	return c.grown && !slices.ContainsFunc(c.buf[c.groupsAt:], func(b byte) bool { return b != 0 })
}

// written returns the bytes that were encoded, less the empty groups at their end.
func (c *codec) written() []byte {
	if c.endsInEmptyGroups() {
		return c.buf[:c.groupsAt]
	}
	return c.buf
}

// nested moves a list of appended groups behind its length, so that it can grow
// although other fields follow it. It takes up to 127 bytes.
func (c *codec) nested(groups func(codec) codec) {
	inner := codec{decoding: c.decoding}
	if c.decoding {
		c.bytes(&inner.buf)
		inner = groups(inner)
	} else {
		lengthAt := len(c.buf)
		inner.buf = append(c.buf, 0) //nolint:gocritic // c takes the buffer back below
		inner = groups(inner)
		c.buf = inner.written()
		length := len(c.buf) - lengthAt - 1
		if c.buf[lengthAt] = byte(length); length > math.MaxInt8 {
			c.fail(ErrRange)
		}
	}
	if inner.err != nil {
		c.fail(inner.err)
	}
}
