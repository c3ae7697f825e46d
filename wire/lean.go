package wire

import (
	"encoding/binary"
	"time"
)

// LeanSnapshot takes the place of [Snapshot] for a client with [CanLean]. It
// holds only the characters whose pose the client may not have.
type LeanSnapshot struct {
	Number  uint16        // one more than that of the client's last; it wraps
	Time    time.Duration // on the server's clock
	Changes Changes
}

// Kind returns [KindLeanSnapshot].
func (*LeanSnapshot) Kind() Kind { return KindLeanSnapshot }

func (m *LeanSnapshot) fields(c codec) codec {
	c.word(&m.Number)
	c.millis(&m.Time)
	c.bytes((*[]byte)(&m.Changes))
	if c.decoding {
		for list := (codec{buf: m.Changes, decoding: true}); len(list.buf) > 0; {
			if list.change(new(Change)); list.err != nil {
				c.fail(list.err)
			}
		}
	}
	return c
}

// Ack tells the server which lean snapshots a client has.
type Ack struct {
	Newest uint16 // the Number of the newest
	Missed uint32 // bit i is set if Newest-1-i has not come
}

// Kind returns [KindAck].
func (*Ack) Kind() Kind { return KindAck }

func (m *Ack) fields(c codec) codec {
	c.word(&m.Newest)
	number(&c, &m.Missed)
	return c
}

// word moves a number as two bytes.
func (c *codec) word(v *uint16) {
	if !c.decoding {
		c.buf = binary.LittleEndian.AppendUint16(c.buf, *v)
	} else if b := c.take(2); b != nil {
		*v = binary.LittleEndian.Uint16(b)
	}
}
