package wire

import (
	"time"

	"github.com/fray/fray"
)

// Zone shows a zone, or replaces what was said of it. It needs [CanSeeZones].
type Zone struct {
	ID   fray.ZoneID
	Type fray.ZoneType
	// The zone changes evenly from From, at the server's time Start, to To, at End.
	From, To   fray.Region
	Start, End time.Duration
}

// Kind returns [KindZone].
func (*Zone) Kind() Kind { return KindZone }

func (m *Zone) fields(c codec) codec {
	number(&c, &m.ID)
	number(&c, &m.Type)
	c.region(&m.From)
	c.region(&m.To)
	c.millis(&m.Start)
	c.millis(&m.End)
	return c
}

// At returns the zone's region at a time on the server's clock.
func (m *Zone) At(now time.Duration) fray.Region {
	switch {
	case now >= m.End:
		return m.To
	case now <= m.Start:
		return m.From
	}
	return m.From.Lerp(m.To, float32(float64(now-m.Start)/float64(m.End-m.Start)))
}

// ZoneGone takes a zone away. It needs [CanSeeZones].
type ZoneGone struct {
	ID fray.ZoneID // 0 stands for all, when the player has gone to another interior or virtual world
}

// Kind returns [KindZoneGone].
func (*ZoneGone) Kind() Kind { return KindZoneGone }

func (m *ZoneGone) fields(c codec) codec {
	number(&c, &m.ID)
	return c
}

func (c *codec) region(r *fray.Region) {
	number(c, &r.Shape)
	c.place(&r.Centre)
	c.float(&r.Radius)
	c.vec(&r.Size)
}
