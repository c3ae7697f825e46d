package wire

import (
	"fmt"
	"iter"
	"time"

	"github.com/fray/fray"
)

// MaxSighting is the most bytes that this version takes for one sighting.
const MaxSighting = 27 + fray.MaxExtra

// Snapshot gives the poses of some or all of the characters in view.
type Snapshot struct {
	Time      time.Duration // on the server's clock
	Sightings Sightings
}

// Kind returns [KindSnapshot].
func (*Snapshot) Kind() Kind { return KindSnapshot }

func (m *Snapshot) fields(c codec) codec {
	c.millis(&m.Time)
	c.bytes((*[]byte)(&m.Sightings))
	if c.decoding {
		for list := (codec{buf: m.Sightings, decoding: true}); len(list.buf) > 0; {
			if list.nextSighting(new(Sighting)); list.err != nil {
				c.fail(list.err)
			}
		}
	}
	return c
}

// Sighting is one character's pose in a snapshot.
type Sighting struct {
	Slot uint32 // of a character that has appeared
	// Jumps changes, and wraps, when the character was put somewhere. Poses
	// with different counts must not be interpolated.
	Jumps uint8
	Pose  Pose
}

func (c *codec) sighting(s *Sighting) {
	number(c, &s.Slot)
	number(c, &s.Jumps)
	c.pose(&s.Pose)
}

// nextSighting decodes a sighting from behind its length.
func (c *codec) nextSighting(s *Sighting) {
	one := codec{decoding: true}
	c.bytes(&one.buf)
	if one.sighting(s); one.err != nil {
		c.fail(one.err)
	}
}

// Sightings is a list of sightings in their encoded form. Two lists laid end to
// end are a list, so a server encodes each character once and copies the bytes
// for each viewer.
type Sightings []byte

// Append returns the list with s at its end. On an error it returns it as it was.
func (list Sightings) Append(s *Sighting) (Sightings, error) {
	c := codec{buf: append(list, 0)} // a length under 128 is one byte
	if c.sighting(s); c.err != nil {
		return list, fmt.Errorf("wire: cannot encode a sighting: %w", c.err)
	}
	c.buf[len(list)] = byte(len(c.buf) - len(list) - 1)
	return c.buf, nil
}

// All yields the sightings. It stops at a bad one, of which a list from
// [Decode] has none.
func (list Sightings) All() iter.Seq[Sighting] {
	return func(yield func(Sighting) bool) {
		for c := (codec{buf: list, decoding: true}); len(c.buf) > 0; {
			var s Sighting
			if c.nextSighting(&s); c.err != nil || !yield(s) {
				return
			}
		}
	}
}
