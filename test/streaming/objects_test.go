package streaming_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

func east(x float32) fray.Place { return fray.Place{Pos: fray.Vec3{X: x}} }

func (s *scene) object(order world.ObjectOrder) fray.ID {
	id, err := s.World.Objects.Create(order)
	s.ok(err)
	return id
}

// row puts objects in a line to the east of Ann, some metres apart.
func (s *scene) row(count int, spacing float32) (ids []fray.ID) {
	for i := range count {
		ids = append(ids, s.object(world.ObjectOrder{Place: east(float32(i+1) * spacing)}))
	}
	return ids
}

func (s *scene) objectsSeen() (ids []fray.ID) {
	for o := range s.ann.Objects() {
		ids = append(ids, o.ID)
	}
	return ids
}

func (s *scene) wantObjects(what string, want ...fray.ID) {
	s.t.Helper()
	s.Advance(time.Second)
	if got := s.objectsSeen(); !slices.Equal(got, want) {
		s.t.Errorf("%s: Ann sees %v, want %v", what, got, want)
	}
}

func (s *scene) checkObjects(radius float32) {
	s.t.Helper()
	s.ok(check.Objects(s.World, s.ann, s.truth(s.ann.ID()).Place, radius))
}

func TestAnObjectArrivesWholeAtOnceAndIsNoCharacter(t *testing.T) {
	s := newScene(t, server.Config{})
	s.row(1, 1)
	s.Advance(100 * time.Millisecond)
	place := fray.Place{Pos: fray.Vec3{X: 2}, Heading: 90}
	id := s.object(world.ObjectOrder{Type: 7, Place: place, Pickup: true, State: map[string]string{"rounds": "30"}})
	s.Step()
	got, _ := s.ann.Object(id)
	check.Equal(t, "the object", got, client.Object{ID: id, Type: 7, Place: place, Reach: 3, Pickup: true})
	check.Equal(t, "its state", s.ann.State(id)["rounds"], "30")
	check.Equal(t, "characters", len(slices.Collect(s.ann.View())), 0)
	s.ok(s.World.State.Set(id, "rounds", "5"))
	s.Step()
	check.Equal(t, "its new state", s.ann.State(id)["rounds"], "5")
}

func TestOfTwoClientsThatAskForAPickupOneGetsIt(t *testing.T) {
	s := newScene(t, server.Config{})
	bob := s.Spawn("Bob", fray.Vec3{X: 2})
	id, far := s.object(world.ObjectOrder{Type: 7, Place: east(1), Pickup: true}), s.object(world.ObjectOrder{Place: east(900)})
	s.Step()
	s.ok(s.ann.Use(id), bob.Use(id))
	s.wantObjects("after the use")
	check.Equal(t, "uses", len(fraytest.Events[world.Use](s.Harness)), 1)
	check.Equal(t, "refusals", len(fraytest.Received[*wire.Refused](s.ann))+len(fraytest.Received[*wire.Refused](bob)), 1)

	s.ok(bob.Use(far))
	s.Advance(time.Second)
	refusals := fraytest.Received[*wire.Refused](bob)
	check.Equal(t, "a refusal about what is out of view", *refusals[len(refusals)-1], wire.Refused{Action: "use", Reason: fray.ErrTooFar})
}

func TestAClientThatCannotShowObjectsOrZonesHearsNothingOfThem(t *testing.T) {
	for _, without := range []wire.Capabilities{^wire.CanCarry, wire.CanSeeObjects | wire.CanSeeZones, wire.CanLean | wire.CanSeeZones} {
		s := newScene(t, server.Config{})
		old := s.Dial(client.Config{Name: "Old", Without: without})
		s.Advance(time.Second)
		old.OnEvent = func(m wire.Message) { t.Errorf("without %b, got a %v", without, m.Kind()) }
		id := s.row(1, 1)[0]
		zone := s.zone(fray.Sphere(east(0), 5))
		s.wantObjects("beside them", id)
		s.ok(s.World.State.Set(id, "k", "v"), s.World.Objects.Move(id, east(5), time.Second), s.World.Zones.Change(zone, fray.Sphere(east(0), 1), 0))
		s.Advance(time.Second)
		s.ok(s.World.Objects.Destroy(id), s.World.Zones.Destroy(zone))
		s.Advance(time.Second)
		check.Equal(t, "its use is unsupported", errors.Is(old.Use(id), client.ErrUnsupported), true)
	}
}

func TestStillObjectsCostNoBytesNorDoThoseThatHaveComeToRest(t *testing.T) {
	s := newScene(t, server.Config{})
	s.Advance(3 * time.Second)
	none := s.bytesPerTick(300)
	ids := s.row(200, 0.5)
	s.wantObjects("all", ids...)
	for _, id := range ids[:50] {
		s.ok(s.World.Objects.Move(id, east(-5), time.Second))
	}
	s.Advance(5 * time.Second)
	if got := s.bytesPerTick(300); got > none*1.1 {
		t.Errorf("a tick takes %.1f bytes, and %.1f without objects", got, none)
	}
	s.checkObjects(200)
}

func TestAMovingObjectGlidesForAFewBytesAndATeleportedOneJumps(t *testing.T) {
	s := newScene(t, server.Config{})
	car := s.row(100, 1)[0]
	s.npc(fray.Vec3{}) // so that snapshots go out anyway
	s.Advance(2 * time.Second)
	still := s.bytesPerTick(30)
	s.ok(s.World.Objects.Move(car, east(91), 3*time.Second))
	strides := func(ticks int) (list []float32) {
		for range ticks {
			before, _ := s.ann.Object(car)
			s.Step()
			after, _ := s.ann.Object(car)
			list = append(list, after.Place.Pos.X-before.Place.Pos.X)
		}
		return list
	}
	if start := strides(15); slices.Min(start) < 0 || slices.Max(start) > 1.1 {
		t.Errorf("it sets off with strides of %v", start)
	}
	if even := strides(30); slices.Min(even) < 0.9 || slices.Max(even) > 1.1 {
		t.Errorf("its strides are %v, want 1 m each", even)
	}
	if extra := s.bytesPerTick(30) - still; extra > 8 {
		t.Errorf("it takes %.1f bytes a tick", extra)
	}
	s.Advance(5 * time.Second)
	s.ok(s.World.Objects.Teleport(car, east(96)))
	if jump := strides(90); slices.Max(jump) != 5 || slices.Min(jump) != 0 {
		t.Errorf("its jump takes the strides %v", jump)
	}
}

func TestAViewHoldsTheNearestObjectsAndFillsUpAgain(t *testing.T) {
	s := newScene(t, server.Config{MaxObjectsInView: 3, MaxInView: 1})
	ids, guard := s.row(6, 10), s.npc(fray.Vec3{X: 150})
	s.wantObjects("at first", ids[:3]...)
	s.seen(guard)
	s.ok(s.World.Objects.Destroy(ids[0]))
	s.wantObjects("after one is gone", ids[1:4]...)
	s.ok(s.World.Objects.Move(ids[5], east(1), 200*time.Millisecond))
	s.wantObjects("after one has come near", ids[1], ids[2], ids[5])
	s.ok(s.World.Views.SetWeight(s.ann.ID(), ids[4], 10), s.World.Views.SetWeight(s.ann.ID(), ids[5], world.Hidden))
	s.ok(s.World.State.Set(ids[5], "secret", "1"))
	s.wantObjects("with weights", ids[1], ids[2], ids[4])
	check.Equal(t, "states told", len(fraytest.Received[*wire.State](s.ann)), 0)
}

func TestInAHeapOfObjectsAFewStepsBringOthersIntoView(t *testing.T) {
	s := newScene(t, server.Config{MaxObjectsInView: 20})
	ids := s.row(100, 0.125)
	s.Advance(time.Second)
	s.ok(s.ann.MoveTo(fray.Vec3{X: 6}))
	s.Advance(time.Second)
	if _, ok := s.ann.Object(ids[47]); !ok {
		t.Errorf("Ann does not see what is at her feet, but %v", s.objectsSeen())
	}
}

func TestCharactersArriveAheadOfObjectsOnANarrowLink(t *testing.T) {
	s := newScene(t, server.Config{})
	s.ann.SetNetwork(fraytest.Network{Delay: 50 * time.Millisecond, Down: fraytest.Path{Bandwidth: 96_000}})
	for i := range 200 {
		state := map[string]string{}
		for key := range 1 + 40*(i%100/99) {
			state[fmt.Sprint(key)] = strings.Repeat("v", 500)
		}
		s.object(world.ObjectOrder{Place: east(float32(i) / 2), State: state})
	}
	s.Advance(2 * time.Second)
	guard := s.npc(fray.Vec3{X: 150})
	s.Advance(time.Second)
	if s.seen(guard); len(s.objectsSeen()) > 100 {
		t.Fatal("the link is not narrow")
	}
	s.Advance(time.Minute)
	s.checkObjects(200)
}

func TestAClientsObjectsFollowAnyChangesOnADreadfulNetwork(t *testing.T) {
	const radius = 50
	s, random := newScene(t, server.Config{ObjectRadius: radius}), rand.New(rand.NewPCG(7, 8))
	w, ann := s.World, s.ann.ID()
	place := func() fray.Place {
		return fray.Place{Pos: fray.Vec3{X: random.Float32()*160 - 80, Y: random.Float32()*160 - 80}, Heading: random.Float32() * 360, World: uint32(random.IntN(6) / 5)}
	}
	var ids []fray.ID
	for range 100 {
		ids = append(ids, s.object(world.ObjectOrder{Place: place()}))
	}
	guard := s.npc(fray.Vec3{})
	for range 12 {
		s.ann.SetNetwork(dreadful)
		for range 300 {
			i, to := random.IntN(len(ids)), place()
			switch id, n := ids[i], random.IntN(40); {
			case n < 8:
				s.ok(w.Objects.Destroy(id))
				ids[i] = s.object(world.ObjectOrder{Type: fray.ObjectType(n), Place: to})
			case n < 20:
				o, _ := w.Objects.Get(id)
				to.World = o.Place.World
				s.ok(w.Objects.Move(id, to, time.Duration(n%3)*time.Second))
			case n < 26:
				s.ok(w.Objects.Teleport(id, to))
			case n < 32:
				s.ok(w.State.Set(id, "k", fmt.Sprint(n)))
			case n < 36:
				s.ok(w.Views.SetWeight(ann, id, float32(n%2)))
			case n < 39:
				s.ok(w.Teleport(guard, to))
			default:
				s.ok(w.Teleport(ann, to))
			}
			if random.IntN(2) == 0 {
				s.Step()
			}
		}
		s.ann.SetNetwork(fraytest.Network{})
		s.Advance(3 * time.Second)
		s.checkObjects(radius)
		s.ok(check.View(w, s.ann, 200))
		for range 10 {
			s.ok(s.ann.MoveTo(s.ann.Self().Place.Pos.Add(fray.Vec3{X: 0.9})))
			s.Advance(400 * time.Millisecond)
			s.checkObjects(radius)
		}
	}
}

func TestAFullViewMakesRoomForThePlayersOwnVehicle(t *testing.T) {
	s := newScene(t, server.Config{MaxObjectsInView: 4})
	w := s.World
	s.row(4, 0.1)
	s.Advance(time.Second)
	bus := s.object(world.ObjectOrder{Place: east(0)})
	s.Advance(time.Second)
	s.ok(w.Seats.SetVehicle(bus, world.Vehicle{Seats: 2}), w.Seats.Seat(world.SeatOrder{Who: s.ann.ID(), Vehicle: bus}))
	s.Advance(100 * time.Millisecond)
	if seen := s.objectsSeen(); len(seen) != 4 || !slices.Contains(seen, bus) {
		t.Errorf("Ann sees %v, want four with her bus %v", seen, bus)
	}
}
