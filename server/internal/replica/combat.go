package replica

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// A catalog may have 65,535 weapons, so it goes out in parts, and only while
// little else waits.
const (
	weaponsPerTick    = 32
	maxCatalogBacklog = 4 << 10
)

// openCatalog starts to send the catalog to a viewer that can read it.
func (r *Replica) openCatalog(v *Viewer) {
	if v.capabilities&wire.CanReadCatalog == 0 {
		return
	}
	if r.catalog == nil {
		for w := range r.world.Combat.Weapons() {
			r.catalog = append(r.catalog, w.ID)
		}
	}
	v.catalog = r.catalog
	r.tell(v, &wire.Catalog{Weapons: uint32(len(r.catalog))})
	r.tellWeapons(v)
}

// tellWeapons owes a viewer the next part of the catalog.
func (r *Replica) tellWeapons(v *Viewer) {
	part := min(len(v.catalog), weaponsPerTick)
	for _, id := range v.catalog[:part] {
		w, _ := r.world.Combat.Weapon(id)
		r.tell(v, weaponMessage(&w))
	}
	v.catalog = v.catalog[part:]
}

func weaponMessage(w *combat.Weapon) *wire.Weapon {
	m := &wire.Weapon{
		ID: w.ID, Name: strings.ToValidUTF8(w.Name[:min(len(w.Name), wire.MaxWeaponName)], ""), Class: uint8(w.Class), Type: w.Type,
		Damage: w.Damage, MaxLoss: w.MaxLoss, Range: w.Range, Interval: roundUp(w.Interval), Draw: roundUp(w.Draw),
		Radius: w.Radius, Lifetime: roundUp(w.Lifetime), Speed: w.Speed, Flight: roundUp(w.Flight),
		Pellets: uint16(max(w.Pellets, 1)), Victims: uint16(max(w.Victims, 1)), Pierce: w.Pierce,
		FalloffStart: w.Falloff.Start, FalloffEnd: w.Falloff.End, FalloffLeast: w.Falloff.Least,
	}
	for part, factor := range w.Parts {
		m.Parts[part] = cmp.Or(factor, 1)
	}
	return m
}

// roundUp rounds to the wire's milliseconds, so that a client that keeps to an
// interval is never too fast.
func roundUp(d time.Duration) time.Duration {
	return (min(d, math.MaxInt64-time.Millisecond) + time.Millisecond - 1).Truncate(time.Millisecond)
}

func downedMessage(n *world.DownedNotice) *wire.Downed {
	m := &wire.Downed{ID: n.Victim, Down: n.Down, Ended: string(n.Ended)}
	at := func(left time.Duration) time.Duration { return n.At + min(left, math.MaxInt64-n.At) }
	if n.Down {
		m.Attacker, m.Weapon, m.Part, m.BleedsOut = n.Attacker, n.Weapon, n.Part, at(n.Left)
	}
	if !n.Reviver.IsZero() {
		m.Reviver, m.GetsUp = n.Reviver, at(n.ReviveLeft)
	}
	return m
}

// tellIfDowned follows the Appear of a character.
func (r *Replica) tellIfDowned(v *Viewer, id fray.ID) {
	if d, down := r.world.Combat.Downed(id); down {
		r.tell(v, downedMessage(&world.DownedNotice{Down: true, Downed: d, At: r.world.Uptime()}))
	}
}
