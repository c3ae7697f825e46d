package streaming_test

import (
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

func (s *scene) zone(region fray.Region) fray.ZoneID {
	id, err := s.World.Zones.Create(world.ZoneOrder{Type: 2, Region: region, Shown: true})
	s.ok(err)
	return id
}

func (s *scene) checkZones(c *fraytest.Client, count int) {
	s.t.Helper()
	s.ok(check.Zones(s.World, c, s.truth(c.ID()).Place))
	check.Equal(s.t, "zones", len(slices.Collect(c.Zones())), count)
}

func TestAClientDrawsAShrinkingZoneFromOneMessage(t *testing.T) {
	s := newScene(t, server.Config{})
	s.ann.SetNetwork(fraytest.Network{Delay: 100 * time.Millisecond})
	id := s.zone(fray.Cylinder(east(5000), 1000, 0))
	s.Advance(10 * time.Second)
	s.ok(s.World.Zones.Change(id, fray.Cylinder(east(5300), 400, 0), time.Minute))
	s.Advance(20 * time.Second)
	late := s.Join("Late")
	for range 50 {
		s.Advance(time.Second)
		truth, _ := s.World.Zones.Get(id)
		for _, c := range []*fraytest.Client{s.ann, late} {
			s.checkZones(c, 1)
			seen := slices.Collect(c.Zones())[0].Region
			if off := seen.Radius - truth.Region.Radius; max(off, -off) > 1 || seen.Centre.Pos.Dist(truth.Region.Centre.Pos) > 0.5 {
				t.Fatalf("a client draws %+v, want %+v", seen, truth.Region)
			}
		}
	}
	check.Equal(t, "messages", len(fraytest.Received[*wire.Zone](s.ann)), 2)
}

func TestAClientHasOnlyTheShownZonesOfItsOwnWorld(t *testing.T) {
	s := newScene(t, server.Config{})
	_, err := s.World.Zones.Create(world.ZoneOrder{Region: fray.Sphere(east(0), 5)})
	s.ok(err)
	here, there := s.zone(fray.Sphere(east(0), 5)), s.zone(fray.Sphere(fray.Place{World: 1}, 5))
	s.zone(fray.Box(fray.Place{World: 1, Heading: 30}, fray.Vec3{X: 1, Y: 2, Z: 3}))
	s.Step()
	s.ok(s.World.Zones.Change(there, fray.Sphere(fray.Place{World: 1}, 9), 0))
	s.Step()
	s.checkZones(s.ann, 1)
	s.ok(s.World.SetVirtualWorld(s.ann.ID(), 1), s.World.Zones.Change(here, fray.Sphere(east(0), 9), 0))
	s.Step()
	s.checkZones(s.ann, 2)
	s.ok(s.World.Zones.Destroy(there))
	s.Step()
	s.checkZones(s.ann, 1)
}

func TestAllTheZonesThatCanBeShownMayChangeInEachTickOnANarrowLink(t *testing.T) {
	s := newScene(t, server.Config{})
	s.ann.SetNetwork(fraytest.Network{Delay: 50 * time.Millisecond, Down: fraytest.Path{Bandwidth: 128_000}})
	var ids []fray.ZoneID
	for range 512 {
		ids = append(ids, s.zone(fray.Sphere(east(50), 1)))
	}
	s.Advance(10 * time.Second)
	for tick := range 30 {
		for _, id := range ids {
			s.ok(s.World.Zones.Change(id, fray.Sphere(east(50), float32(tick)), 0))
		}
		s.Step()
	}
	s.Advance(15 * time.Second)
	s.checkZones(s.ann, 512)
}

func TestAClientThatResumesHasItsZonesAndObjectsAgain(t *testing.T) {
	s := newScene(t, server.Config{ResumeWindow: time.Minute})
	gone, objects := s.zone(fray.Sphere(east(0), 5)), s.row(3, 1)
	s.zone(fray.Sphere(east(0), 9))
	s.Advance(time.Second)
	s.ann.SetNetwork(fraytest.Network{Loss: 1})
	s.ok(s.World.Zones.Destroy(gone), s.World.Objects.Destroy(objects[0]))
	s.Advance(15 * time.Second)
	s.ann.SetNetwork(fraytest.Network{})
	s.RunUntil("Ann is back", func() bool { return len(fraytest.Events[world.Resume](s.Harness)) > 0 })
	s.wantObjects("afterwards", objects[1:]...)
	s.checkZones(s.ann, 1)

	// A game that builds its scene from events must be left with no ghosts.
	check.Equal(t, "what vanished", fraytest.Received[*wire.Vanish](s.ann), []*wire.Vanish{{ID: objects[0]}, {ID: objects[1]}, {ID: objects[2]}})
	check.Equal(t, "the zones that went", fraytest.Received[*wire.ZoneGone](s.ann), []*wire.ZoneGone{{}})
}
