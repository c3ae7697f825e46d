package client

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

// Zone is a zone that the server shows.
type Zone struct {
	ID     fray.ZoneID
	Type   fray.ZoneType
	Region fray.Region // as it is now, by [Client.ServerTime]
	// Target is the region that it will have when the time Left has passed.
	Target fray.Region
	Left   time.Duration
}

// Zones yields the zones that are shown in the player's interior and virtual world,
// oldest first.
func (c *Client) Zones() iter.Seq[Zone] {
	return func(yield func(Zone) bool) {
		now := c.ServerTime()
		for _, z := range c.view.zones {
			if !yield(Zone{ID: z.ID, Type: z.Type, Region: z.At(now), Target: z.To, Left: max(z.End-now, 0)}) {
				return
			}
		}
	}
}

func (v *view) zoneIndex(id fray.ZoneID) (int, bool) {
	return slices.BinarySearchFunc(v.zones, id, func(z wire.Zone, id fray.ZoneID) int { return cmp.Compare(z.ID, id) })
}

func (v *view) setZone(m *wire.Zone) {
	if i, known := v.zoneIndex(m.ID); known {
		v.zones[i] = *m
	} else if len(v.zones) < maxInView {
		v.zones = slices.Insert(v.zones, i, *m)
	}
}

func (v *view) removeZone(id fray.ZoneID) {
	if i, known := v.zoneIndex(id); known {
		v.zones = slices.Delete(v.zones, i, i+1)
	} else if id == 0 {
		v.zones = nil
	}
}
