package wire

import (
	"encoding/binary"
	"math"
	"time"
	"unicode/utf8"

	"golang.org/x/exp/constraints"

	"github.com/fray/fray"
)

// codec moves fields into bytes or out of them. After its first error it does
// nothing that matters, so a list of fields needs no checks of its own.
type codec struct {
	buf      []byte // what is written so far, or is left to read
	decoding bool
	err      error

	// While encoding: whether the list has appended groups, and where those
	// begin that may yet be left out.
	grown    bool
	groupsAt int
}

func (c *codec) fail(err error) {
	if c.err == nil {
		c.err = err
	}
	if c.decoding {
		c.buf = nil
	}
}

// take consumes n bytes, or fails and returns nil.
func (c *codec) take(n uint64) []byte {
	if n > uint64(len(c.buf)) {
		c.fail(ErrTruncated)
		return nil
	}
	b := c.buf[:n:n]
	c.buf = c.buf[n:]
	return b
}

// number moves an unsigned integer as a varint.
func number[T constraints.Unsigned](c *codec, v *T) {
	if !c.decoding {
		c.buf = binary.AppendUvarint(c.buf, uint64(*v))
		return
	}
	u, n := binary.Uvarint(c.buf)
	switch {
	case n == 0:
		c.fail(ErrTruncated)
	case n < 0 || uint64(T(u)) != u:
		c.fail(ErrRange)
	default:
		*v, c.buf = T(u), c.buf[n:]
	}
}

// flags moves booleans as the bits of a number, lowest first.
func (c *codec) flags(flags ...*bool) {
	var bits uint32
	for i, f := range flags {
		if *f {
			bits |= 1 << i
		}
	}
	if number(c, &bits); c.decoding {
		for i, f := range flags {
			*f = bits&(1<<i) != 0
		}
	}
}

func (c *codec) float(v *float32) {
	if !c.decoding {
		c.buf = binary.LittleEndian.AppendUint32(c.buf, math.Float32bits(*v))
	} else if b := c.take(4); b != nil {
		*v = math.Float32frombits(binary.LittleEndian.Uint32(b))
	}
	c.checkFinite(*v)
}

func (c *codec) checkFinite(v float32) {
	const exponent = 0xff << 23 // all ones in NaN and the infinities
	if math.Float32bits(v)&exponent == exponent {
		c.fail(ErrNotFinite)
	}
}

func (c *codec) millis(d *time.Duration) {
	ms := uint64(d.Milliseconds())
	if c.decoding {
		ms = 0
	}
	if number(c, &ms); ms > math.MaxInt64/uint64(time.Millisecond) {
		c.fail(ErrRange)
	} else if c.decoding {
		*d = time.Duration(ms) * time.Millisecond
	}
}

func (c *codec) bytes(b *[]byte) {
	n := uint64(len(*b))
	if number(c, &n); !c.decoding {
		c.buf = append(c.buf, *b...)
	} else if *b = c.take(n); len(*b) == 0 {
		*b = nil
	}
}

// rest moves bytes that run to the end of the body.
func (c *codec) rest(b *[]byte) {
	if !c.decoding {
		c.buf = append(c.buf, *b...)
	} else if *b, c.buf = c.buf, nil; len(*b) == 0 {
		*b = nil
	}
}

func (c *codec) text(s *string) {
	n := uint64(len(*s))
	if number(c, &n); c.decoding {
		*s = string(c.take(n))
	} else {
		c.buf = append(c.buf, *s...)
	}
	if !utf8.ValidString(*s) {
		c.fail(ErrText)
	}
}

func (c *codec) entries(list *[]Entry) {
	n := uint64(len(*list))
	if number(c, &n); c.decoding {
		if *list = nil; n > uint64(len(c.buf))/2 { // an entry is two lengths at least
			c.fail(ErrTruncated)
		} else if n > 0 {
			*list = make([]Entry, n)
		}
	}
	for i := range *list {
		c.text(&(*list)[i].Key)
		c.text(&(*list)[i].Value)
	}
}

func (c *codec) id(id *fray.ID) {
	number(c, &id.Slot)
	number(c, &id.Gen)
}

func (c *codec) look(l *fray.Look) {
	number(c, &l.Skin)
	if number(c, &l.Variant); l.Variant == 0 {
		c.fail(ErrRange)
	}
}

func (c *codec) vec(v *fray.Vec3) {
	c.float(&v.X)
	c.float(&v.Y)
	c.float(&v.Z)
}

// turn moves a heading as two bytes.
func (c *codec) turn(degrees *float32) {
	const steps = 1 << 16
	if !c.decoding {
		c.checkFinite(*degrees)
		c.buf = binary.LittleEndian.AppendUint16(c.buf, uint16(int32(fray.NormalHeading(*degrees)*(steps/360.0)+0.5)))
	} else if b := c.take(2); b != nil {
		*degrees = float32(binary.LittleEndian.Uint16(b)) * (360.0 / steps)
	}
}

// radians moves a heading as a float in radians. Decoding rounds it to a
// thousandth of a degree, so that 90 comes back as 90.
func (c *codec) radians(degrees *float32) {
	var rad float32
	if !c.decoding {
		rad = float32(float64(*degrees) * math.Pi / 180)
	}
	if c.float(&rad); c.decoding {
		turned := math.Mod(math.Mod(float64(rad)*180/math.Pi, 360)+360, 360)
		*degrees = fray.NormalHeading(float32(math.Round(turned*1000) / 1000))
	}
}

func (c *codec) place(p *fray.Place) {
	c.vec(&p.Pos)
	c.radians(&p.Heading)
	number(c, &p.Interior)
	number(c, &p.World)
}

func (c *codec) pose(p *Pose) {
	c.vec(&p.Pos)
	c.turn(&p.Heading)
	c.gear(p)
}

func (c *codec) gear(p *Pose) {
	number(c, &p.Weapon)
	if c.bytes(&p.Extra); len(p.Extra) > fray.MaxExtra {
		c.fail(ErrRange)
	}
}
