package sim_test

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/world"
)

const (
	maxObjects = 40
	maxZones   = 10
)

var thingsMustHappen = []string{
	"use", "pickup", "use refused: taken", "use refused: too far", "object glided", "objects compared", "zones compared",
	"zone: moved", "zone: teleported", "zone: removed", "zone: died", "zone: respawned", "zone: recalled", "zone: left",
}

// things is the model of objects and zones. It knows only their events.
type things struct {
	s      *sim
	visits map[visit]bool
	usedAt map[fray.ID]time.Duration
}

type visit struct {
	zone fray.ZoneID
	who  fray.ID
}

// start has the host interfere from inside their callbacks, too.
func (t *things) start(s *sim) {
	*t = things{s: s, visits: map[visit]bool{}, usedAt: map[fray.ID]time.Duration{}}
	world.On(s.w, t.handle)
	s.w.Objects.Approve(func(u world.Use) bool {
		me, _ := s.w.Character(u.Player)
		if !me.Alive() || me.KnockedOut || me.Carrying || me.Carried || me.Frozen || !me.Place.Meets(u.Object.Place) ||
			me.Place.Pos.Dist(u.Object.Place.Pos) > u.Object.Reach {
			s.failf("%+v may not use %+v", me, u.Object)
		}
		t.meddle(0.2, u.Player)
		return s.chance(0.9)
	})
}

func (t *things) handle(event world.Event) {
	s, m := t.s, &t.s.model
	switch e := event.(type) {
	case world.ZoneEnter:
		m.expect(!t.visits[visit{e.Zone, e.Who}], "nobody enters a zone that they are in")
		t.visits[visit{e.Zone, e.Who}] = true
		t.meddle(0.02, e.Who)
	case world.ZoneLeave:
		m.expect(t.visits[visit{e.Zone, e.Who}], "only someone who has entered a zone leaves it")
		delete(t.visits, visit{e.Zone, e.Who})
		s.counts["zone: "+string(e.Reason)]++
		t.meddle(0.02, e.Who)
	case world.Death:
		t.expectInNoZone(e.Victim)
	case world.Spawn:
		t.expectInNoZone(e.Who)
	case world.Leave:
		t.expectInNoZone(e.Player)
	case world.Destroy:
		t.expectInNoZone(e.Who)
	case world.Use:
		last, used := t.usedAt[e.Object.ID]
		m.expect(!used || !e.Object.Pickup && last != s.w.Uptime(), "an object is used once in a tick, and a pickup once")
		t.usedAt[e.Object.ID] = s.w.Uptime()
		s.counts[map[bool]string{false: "use", true: "pickup"}[e.Object.Pickup]]++
		t.meddle(0.2, e.Player)
	case world.Refused:
		if e.Action == world.ActionUse {
			s.counts["use refused: "+string(e.Refusal.Reason)]++
		}
	}
}

func (t *things) expectInNoZone(id fray.ID) {
	for key := range t.visits {
		t.s.model.expect(key.who != id, "the zones of a life are left before its end")
	}
}

func (t *things) meddle(odds float64, id fray.ID) {
	if s := t.s; s.stormy && s.chance(odds) {
		t.order()
		s.meddle(id)
	}
}

// order does something to an object or a zone. There may be none, or no room.
func (t *things) order() {
	s, w := t.s, t.s.w
	o, z := pick(s, append(slices.Collect(w.Objects.All()), world.Object{})...), pick(s, append(slices.Collect(w.Zones.All()), world.Zone{})...)
	place := s.point().In(pick[uint32](s, 0, 0, 0, 1))
	region := fray.Region{Shape: fray.Shape(s.IntN(3)), Centre: place, Radius: 8 * s.Float32(), Size: fray.Vec3{X: 4, Y: 12, Z: 6}}
	switch n := s.IntN(24); {
	case n < 7:
		_, _ = w.Objects.Create(world.ObjectOrder{Type: fray.ObjectType(n), Place: place, Reach: 6, Pickup: n%2 == 0, State: map[string]string{"made": "yes"}})
	case n < 9:
		_ = w.Objects.Destroy(o.ID)
	case n < 13:
		if w.Objects.Move(o.ID, place, pick(s, 0, s.upTo(2*time.Second))) == nil {
			s.counts["object glided"]++
		}
	case n < 15:
		_ = w.Objects.Teleport(o.ID, place)
	case n < 17:
		_ = w.State.Set(o.ID, "at", w.Uptime().String())
	case n < 19:
		_ = w.Views.SetWeight(s.anyone(), o.ID, pick[float32](s, world.Hidden, 1, 3))
	case n < 21:
		_, _ = w.Zones.Create(world.ZoneOrder{Type: fray.ZoneType(n), Region: region, Shown: s.chance(0.7)})
	case n < 23:
		region.Shape = z.Region.Shape
		_ = w.Zones.Change(z.ID, region, pick(s, 0, s.upTo(2*time.Second)))
	default:
		_ = w.Zones.Destroy(z.ID)
	}
}

// act has the host give orders, and all who can reach an object rush for it.
func (t *things) act() {
	s := t.s
	if !s.stormy {
		return
	}
	if s.every(time.Second / 8) {
		t.order()
	}
	if all := slices.Collect(s.w.Objects.All()); len(all) > 0 && s.every(time.Second) {
		prize := pick(s, all...)
		for b := range s.present {
			if seen, ok := b.Object(prize.ID); ok && seen.Place.Pos.Dist(b.Self().Place.Pos) < seen.Reach+2 {
				_ = b.Use(prize.ID) // the connection may be down
			}
		}
	}
}

// checkTick holds the events so far to where everyone is.
func (t *things) checkTick() {
	s, visits := t.s, 0
	zones := slices.Collect(s.w.Zones.All())
	for c := range s.w.Characters() {
		for _, z := range zones {
			inside := c.Phase == spawn.Alive && z.Region.Contains(c.Place)
			if inside != t.visits[visit{z.ID, c.ID}] {
				s.failf("that %+v holds %+v is %t, but not by its events", z, c, inside)
			}
			if inside {
				visits++
			}
		}
	}
	if visits != len(t.visits) {
		s.failf("%d are in zones, and %d by the events", visits, len(t.visits))
	}
}

// checkSeesThings holds a client of the first release to knowing of none.
func (b *bot) checkSeesThings() error {
	s := b.s
	objects, zones := len(slices.Collect(b.Objects())), len(slices.Collect(b.Zones()))
	if b.released {
		if objects+zones > 0 {
			return fmt.Errorf("a released client has %d objects and %d zones", objects, zones)
		}
		return nil
	}
	s.counts["objects compared"] += objects
	s.counts["zones compared"] += zones
	me, _ := s.w.Character(b.ID())
	return cmp.Or(check.Objects(s.w, b.Client, me.Place, viewRadius), check.Zones(s.w, b.Client, me.Place))
}
