package world_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/world"
)

// watchZones has the game's log name the zones' events in full.
func (g *game) watchZones() {
	world.On(g.World, func(e world.ZoneEnter) { g.log[len(g.log)-1] = fmt.Sprintf("%s enters %d", g.names[e.Who], e.Zone) })
	world.On(g.World, func(e world.ZoneLeave) {
		g.log[len(g.log)-1] = fmt.Sprintf("%s leaves %d: %s", g.names[e.Who], e.Zone, e.Reason)
	})
}

func (g *game) zone(region fray.Region) fray.ZoneID {
	g.t.Helper()
	id, err := g.Zones.Create(world.ZoneOrder{Region: region})
	g.ok(err)
	return id
}

func TestEveryWayOutOfAZoneRaisesOneLeave(t *testing.T) {
	for name, c := range map[string]struct {
		cause func(g *game, ann fray.ID) error
		want  []string
	}{
		"step":     {func(g *game, ann fray.ID) error { return g.move(ann, 1.1) }, []string{"Ann leaves 1: moved"}},
		"teleport": {func(g *game, ann fray.ID) error { return g.Teleport(ann, at(50)) }, []string{"Ann leaves 1: teleported"}},
		"within":   {func(g *game, ann fray.ID) error { return g.Teleport(ann, at(1)) }, nil},
		"interior": {func(g *game, ann fray.ID) error { return g.Teleport(ann, fray.Place{Interior: 1}) }, []string{"Ann leaves 1: teleported"}},
		"world":    {func(g *game, ann fray.ID) error { return g.SetVirtualWorld(ann, 1) }, []string{"Ann leaves 1: teleported"}},
		"death": {
			func(g *game, ann fray.ID) error { return g.hurt(ann, nobody, 100) },
			[]string{"hit Ann by nobody: 100", "Ann leaves 1: died", "death Ann by nobody"},
		},
		"respawn": {
			func(g *game, ann fray.ID) error { g.ok(g.Spawns.Respawn(ann, point(0))); return g.move(ann, 0) },
			[]string{"Ann leaves 1: respawned", "spawn Ann life 2", "Ann enters 1"},
		},
		"recall":  {func(g *game, ann fray.ID) error { return g.Spawns.Recall(ann) }, []string{"Ann leaves 1: recalled"}},
		"kick":    {func(g *game, ann fray.ID) error { return g.Kick(ann, "") }, []string{"Ann leaves 1: left", "leave Ann: kicked"}},
		"removal": {func(g *game, _ fray.ID) error { return g.Zones.Destroy(1) }, []string{"Ann leaves 1: removed"}},
		"change":  {func(g *game, _ fray.ID) error { return g.Zones.Change(1, fray.Sphere(at(-900), 1), 0) }, []string{"Ann leaves 1: moved"}},
	} {
		t.Run(name, func(t *testing.T) {
			g, ann, _ := duel(t, world.Config{})
			g.watchZones()
			zone := g.zone(fray.Sphere(at(0), 1))
			g.want("Ann enters 1")
			g.ok(c.cause(g, ann))
			g.want(c.want...)
			equal(g, "inside", g.Zones.Has(zone, ann), name == "within" || name == "respawn")
		})
	}
}

func TestAnNPCIsInZonesWhileItLives(t *testing.T) {
	g := newGame(t, world.Config{})
	g.watchZones()
	g.zone(fray.Box(at(0), fray.Vec3{X: 2, Y: 2, Z: 2}))
	g.zone(fray.Cylinder(at(3), 1.5, 0))
	guard := g.npc("Guard", 0)
	g.ok(g.NPCs.Walk(guard, fray.Vec3{X: 3}, 100))
	g.Advance(time.Second / 10)
	g.want("Guard enters 1", "arrive Guard", "Guard leaves 1: moved", "Guard enters 2")
	g.ok(g.hurt(guard, nobody, 100), g.Teleport(guard, at(0)), g.Spawns.Respawn(guard, nil), g.NPCs.Destroy(guard))
	g.want("hit Guard by nobody: 100", "Guard leaves 2: died", "death Guard by nobody",
		"spawn Guard life 2", "Guard enters 1", "Guard leaves 1: left", "destroy Guard")
}

func TestAShrinkingZonePassesThoseWhoStandStillAndIsToldOnce(t *testing.T) {
	g, _, _ := duel(t, world.Config{})
	g.watchZones()
	from, to := fray.Cylinder(at(0), 10, 0), fray.Cylinder(at(-4), 2, 0)
	id, err := g.Zones.Create(world.ZoneOrder{Type: 9, Region: from, Shown: true})
	g.ok(err)
	g.forget()
	g.ok(g.Zones.Change(id, to, 12*time.Second))
	g.Advance(6 * time.Second)
	zone, _ := g.Zones.Get(id)
	equal(g, "half way", zone, world.Zone{ID: id, Type: 9, Shown: true, Region: fray.Cylinder(at(-2), 6, 0), Target: to, Left: 6 * time.Second})
	g.Advance(1900 * time.Millisecond)
	g.want()
	g.Advance(200 * time.Millisecond)
	g.want("Bob leaves 1: moved")
	g.Advance(time.Minute)
	g.want("Ann leaves 1: moved")
	zone, _ = g.Zones.Get(id)
	equal(g, "at the end", zone, world.Zone{ID: id, Type: 9, Shown: true, Region: to, Target: to})
	g.zone(from)
	g.wantEffects("Zone to everyone")
}

func TestABadOrderAboutAZoneChangesNothing(t *testing.T) {
	g := newGame(t, world.Config{MaxZones: 514})
	id := g.zone(fray.Cylinder(at(0), 5, 0))
	before, _ := g.Zones.Get(id)
	nan := float32(math.NaN())
	for region, reason := range map[*fray.Region]fray.Reason{
		{Shape: 9}:                fray.ErrBadValue,
		{Radius: -1}:              fray.ErrBadValue,
		{Radius: 1e8}:             fray.ErrBadValue,
		{Size: fray.Vec3{Y: nan}}: fray.ErrBadValue,
		{Centre: at(1e6)}:         fray.ErrBadPlace,
	} {
		_, err := g.Zones.Create(world.ZoneOrder{Region: *region})
		g.refused(err, reason)
		g.refused(g.Zones.Change(id, *region, 0), reason)
	}
	g.refused(g.Zones.Change(id, fray.Sphere(at(0), 5), 0), fray.ErrBadValue)
	g.refused(g.Zones.Change(id, fray.Cylinder(at(0), 5, 2), time.Second), fray.ErrBadValue)
	g.refused(g.Zones.Change(id, before.Region, -1), fray.ErrBadValue)
	g.refused(g.Zones.Change(id, fray.Cylinder(fray.Place{World: 1}, 5, 0), 0), fray.ErrElsewhere)
	g.refused(g.Zones.Change(id+1, before.Region, 0), fray.ErrUnknown)
	g.refused(g.Zones.Destroy(0), fray.ErrUnknown)
	after, _ := g.Zones.Get(id)
	equal(g, "zone", after, before)

	fill := func(order world.ZoneOrder) int {
		_, err := g.Zones.Create(order)
		for ; err == nil; _, err = g.Zones.Create(order) {
			g.drain()
		}
		g.refused(err, fray.ErrFull)
		return g.Zones.Len()
	}
	equal(g, "with those shown", fill(world.ZoneOrder{Shown: true}), 513)
	g.ok(g.Zones.Destroy(id + 1))
	equal(g, "with one shown again", fill(world.ZoneOrder{Shown: true}), 513)
	equal(g, "with all", fill(world.ZoneOrder{}), 514)
}

// Handlers make changes of their own, among many zones of all sizes.
func TestZoneEventsPairUpAndAgreeWithTheRegions(t *testing.T) {
	g := newGame(t, world.Config{})
	random := rand.New(rand.NewPCG(5, 6))
	place := func() fray.Place {
		return fray.Place{Pos: fray.Vec3{X: random.Float32() * 80, Y: random.Float32() * 80, Z: random.Float32() * 4}, Heading: random.Float32() * 360}
	}
	region := func(shape fray.Shape) fray.Region {
		size := float32(math.Pow(3, 1+4*random.Float64()))
		return fray.Region{Shape: shape, Centre: place(), Radius: size / 2, Size: fray.Vec3{X: size, Y: size / 2, Z: 3}}
	}
	disturb := func() {
		var who fray.ID
		var zone world.Zone
		if all := slices.Collect(g.Characters()); len(all) > 0 {
			who = all[random.IntN(len(all))].ID
		}
		if all := slices.Collect(g.Zones.All()); len(all) > 0 {
			zone = all[random.IntN(len(all))]
		}
		// A refusal is as good as a change.
		switch n := random.IntN(20); {
		case n < 3 && g.Stats().NPCs < 30:
			_, _ = g.NPCs.Create(world.NPC{Place: place()})
		case n < 6 && g.Zones.Len() < 25:
			g.zone(region(fray.Shape(n % 3)))
		case n == 6:
			_ = g.Zones.Destroy(zone.ID)
		case n < 10:
			_ = g.Zones.Change(zone.ID, region(zone.Region.Shape), time.Duration(n%3)*time.Second)
		case n == 10:
			_ = g.NPCs.Destroy(who)
		case n == 11:
			_ = g.hurt(who, nobody, 100)
		case n < 14:
			_ = g.Spawns.Respawn(who, nil)
		case n < 16:
			_ = g.Teleport(who, place())
		default:
			_ = g.NPCs.Walk(who, place().Pos, 10)
		}
	}
	type stay struct {
		zone fray.ZoneID
		who  fray.ID
	}
	inside, reasons := map[stay]bool{}, map[world.ZoneReason]bool{}
	cross := func(s stay, enters bool) {
		if _, readable := g.Character(s.who); inside[s] == enters || !readable {
			t.Fatalf("%+v: entering is %v twice, or they cannot be read", s, enters)
		}
		if inside[s] = true; !enters {
			delete(inside, s)
		}
		if random.IntN(12) == 0 {
			disturb()
		}
	}
	world.On(g.World, func(e world.ZoneEnter) { cross(stay{e.Zone, e.Who}, true) })
	world.On(g.World, func(e world.ZoneLeave) { reasons[e.Reason] = true; cross(stay{e.Zone, e.Who}, false) })

	for range 1500 {
		disturb()
		g.Advance(time.Second / 10)
		g.forget()
		stays := 0
		for zone := range g.Zones.All() {
			var want []world.Character
			for c := range g.Characters() {
				in := c.Alive() && zone.Region.Contains(c.Place)
				if in != inside[stay{zone.ID, c.ID}] || in != slices.Contains(g.Zones.Of(c.ID), zone.ID) {
					t.Fatalf("that %+v holds %v is %v, but not by the events or Of", zone, c.Place, in)
				}
				if in {
					want = append(want, c)
				}
			}
			if stays += len(want); !slices.Equal(slices.Collect(g.Zones.Inside(zone.ID)), want) {
				t.Fatalf("Inside is wrong for %+v", zone)
			}
		}
		equal(g, "stays", len(inside), stays)
	}
	equal(g, "reasons seen", len(reasons), 6)
}
