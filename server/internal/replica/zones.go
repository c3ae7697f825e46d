package replica

import (
	"cmp"
	"math"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/space"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// zoneView says which zones a client has: all that are shown in a scope, up to an ID.
// IDs only grow, so new zones and a new connection are served in the same way.
type zoneView struct {
	scope space.Scope
	upTo  fray.ZoneID
	any   bool
}

// openZones reads the zones that there were before the replica.
func (r *Replica) openZones() {
	for z := range r.world.Zones.All() {
		if z.Shown {
			r.applyZone(&world.ZoneNotice{Zone: z, At: r.world.Uptime()})
		}
	}
}

func (r *Replica) zoneIndex(id fray.ZoneID) (int, bool) {
	return slices.BinarySearchFunc(r.zones, id, func(z *wire.Zone, id fray.ZoneID) int { return cmp.Compare(z.ID, id) })
}

// applyZone notes a change, and tells those who have the zone already.
func (r *Replica) applyZone(n *world.ZoneNotice) {
	zone := &wire.Zone{ID: n.ID, Type: n.Type, From: n.Region, To: n.Target, Start: n.At, End: n.At + min(n.Left, math.MaxInt64-n.At)}
	news := wire.Message(zone)
	switch i, known := r.zoneIndex(n.ID); {
	case !known && !n.Gone:
		r.zones = slices.Insert(r.zones, i, zone)
		return
	case !known:
		return
	case n.Gone:
		r.zones, news = slices.Delete(r.zones, i, i+1), &wire.ZoneGone{ID: n.ID}
	default:
		r.zones[i] = zone
	}
	encoded, ok := r.encode(news)
	for _, v := range r.viewers {
		if ok && v != nil && n.ID <= v.zones.upTo && v.zones.scope == space.ScopeOf(n.Region.Centre) {
			v.mail.add(encoded)
		}
	}
}

// serveZones tells a viewer the zones that it lacks, as far as it has room.
func (r *Replica) serveZones(v *Viewer) {
	zv := &v.zones
	if v.capabilities&wire.CanSeeZones == 0 || len(r.zones) == 0 {
		return
	}
	if scope := r.eyeOf(v).Scope; scope != zv.scope {
		if zv.any {
			r.tell(v, &wire.ZoneGone{})
			r.Settle(v)
		}
		*zv = zoneView{scope: scope}
	}
	if zv.upTo >= r.zones[len(r.zones)-1].ID {
		return
	}
	next, _ := r.zoneIndex(zv.upTo + 1)
	for _, zone := range r.zones[next:] {
		if space.ScopeOf(zone.To.Centre) == zv.scope {
			if !v.mail.hasSpareRoom() {
				return
			}
			r.tell(v, zone)
			r.Settle(v)
			zv.any = true
		}
		zv.upTo = zone.ID
	}
}
