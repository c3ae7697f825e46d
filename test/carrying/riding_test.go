package carrying_test

import (
	"errors"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// ride is a scene in which Ann drives Bob on a horse, and Cat looks on.
type ride struct {
	*scene
	ann, bob, cat, horse actor
}

func newRide(t *testing.T, cfg fraytest.Config) *ride { return newRideIn(t, anNPC, cfg) }

func newRideIn(t *testing.T, sort sorts, cfg fraytest.Config) *ride {
	r := &ride{scene: newScene(t, world.Config{}, cfg)}
	r.ann, r.bob, r.cat = r.player("Ann", fray.Vec3{}), r.player("Bob", fray.Vec3{}), r.player("Cat", fray.Vec3{X: 90, Y: 1})
	if sort == anNPC {
		r.horse = r.npc("Dobbin", fray.Place{})
	} else {
		id, err := r.w.Objects.Create(world.ObjectOrder{})
		r.must(err)
		r.horse.id = id
	}
	r.must(r.w.Seats.SetVehicle(r.horse.id, world.Vehicle{Seats: 3, Speed: carSpeed, Open: true}))
	r.must(errors.Join(r.w.Seats.Seat(world.SeatOrder{Who: r.ann.id, Vehicle: r.horse.id}), r.w.Seats.Seat(world.SeatOrder{Who: r.bob.id, Vehicle: r.horse.id})))
	r.Advance(time.Second)
	r.Reset()
	return r
}

func drawn(by, whom actor) fray.Vec3 {
	if by == whom {
		return by.client.Self().Place.Pos
	}
	if o, ok := by.client.Object(whom.id); ok {
		return o.Place.Pos
	}
	c, _ := by.client.Character(whom.id)
	return c.Place.Pos
}

func TestARideOverABadNetworkIsDrawnTogetherAndNeverCorrected(t *testing.T) {
	for _, sort := range []sorts{anNPC, anObject} {
		t.Run(sortNames[sort], func(t *testing.T) { rideOverABadNetwork(t, sort) })
	}
}

func rideOverABadNetwork(t *testing.T, sort sorts) {
	r := newRideIn(t, sort, fraytest.Config{Server: server.Config{ObjectRadius: 200}})
	players := []actor{r.ann, r.bob, r.cat}
	for _, a := range players {
		a.client.SetNetwork(fraytest.Network{Delay: 60 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.1})
	}
	for tick := range 180 {
		if tick == 60 {
			r.StallServer(time.Second)
		}
		r.must(r.bob.client.MoveTo(fray.Vec3{Y: 50}))
		r.run(r.ann, carSpeed-1, r.Server.TickInterval())
		for _, by := range players {
			if at := drawn(by, r.horse); drawn(by, r.ann) != at || drawn(by, r.bob) != at {
				t.Fatalf("in tick %d %s draws the horse at %v, Ann at %v and Bob at %v", tick, r.w.Name(by.id), at, drawn(by, r.ann), drawn(by, r.bob))
			}
		}
	}
	r.Advance(2 * time.Second)
	check.Equal(t, "corrections", len(fraytest.Received[*wire.Teleport](r.ann.client)), 0)
	r.expectAt(r.bob, fray.Place{Pos: fray.Vec3{X: 6 * (carSpeed - 1)}})
	r.expectViews(players...)
}

func TestAPassengerIsHitWhereTheyAreDrawn(t *testing.T) {
	r := newRide(t, fraytest.Config{})
	r.cat.client.SetNetwork(fraytest.Network{Delay: 60 * time.Millisecond})
	for drawn(r.cat, r.bob).X < 89.5 {
		r.run(r.ann, carSpeed, r.Server.TickInterval())
	}
	if gone := r.get(r.bob).Place.Pos.X - 90; gone < 4 {
		t.Fatalf("Bob is only %v m past Cat, which needs no rewind", gone)
	}
	r.must(r.cat.client.Claim(r.bob.id, combat.Fists, fray.Torso))
	r.run(r.ann, carSpeed, time.Second)
	check.Equal(t, "hits", len(fraytest.Events[world.Hit](r.Harness)), 1)
}

func TestADriverWhoIsTooFastIsTakenBackWithTheVehicle(t *testing.T) {
	r := newRide(t, fraytest.Config{})
	r.run(r.ann, 2*carSpeed, 3*time.Second)
	r.settle()
	if x := r.get(r.horse).Place.Pos.X; x > carSpeed*4.6 || len(fraytest.Received[*wire.Teleport](r.ann.client)) == 0 {
		t.Errorf("the horse got %v m, and its driver was not corrected", x)
	}
	r.expectViews(r.ann, r.bob, r.cat)
}

func TestARiderSeesTheirMountThoughItIsHidden(t *testing.T) {
	r := newRide(t, fraytest.Config{})
	r.must(errors.Join(r.w.Views.SetWeight(r.bob.id, r.horse.id, world.Hidden), r.w.Views.SetWeight(r.bob.id, r.ann.id, world.Hidden)))
	r.run(r.ann, carSpeed, time.Second)
	r.settle()
	if _, seen := r.bob.client.Character(r.ann.id); seen || drawn(r.bob, r.bob).Dist(fray.Vec3{X: carSpeed}) > 0.01 {
		t.Errorf("Bob is at %v, and sees Ann: %t", drawn(r.bob, r.bob), seen)
	}
}

func TestALonePassengerGoesWithAHiddenObjectThatTheHostMoves(t *testing.T) {
	r := newRideIn(t, anObject, fraytest.Config{})
	bus, stop := r.horse.id, fray.Place{Pos: fray.Vec3{X: 600}}
	r.must(errors.Join(r.w.Seats.Unseat(r.ann.id), r.w.Seats.Unseat(r.bob.id), r.w.Views.SetWeight(r.bob.id, bus, world.Hidden)))
	r.settle()
	r.must(r.w.Seats.Seat(world.SeatOrder{Who: r.bob.id, Vehicle: bus, Number: 2}))
	r.settle()
	r.must(r.w.Objects.Move(bus, stop, 6*time.Second))
	r.Advance(3 * time.Second)
	if at := drawn(r.bob, r.bob); at != drawn(r.bob, r.horse) || at.X < 270 || at.X > 300 {
		t.Errorf("half way, Bob is at %v and the bus at %v", at, drawn(r.bob, r.horse))
	}
	r.Advance(4 * time.Second)
	r.expectViews(r.bob)
	r.must(r.bob.client.GetOut())
	r.settle()
	r.expectAt(r.bob, stop)
	r.must(check.Objects(r.w, r.bob.client, stop, 100))
}

func TestADriverWhoIsAwayStandsAndComesBackToTheWheel(t *testing.T) {
	r := newRide(t, fraytest.Config{Server: server.Config{ResumeWindow: time.Minute, Limits: link.Limits{Timeout: time.Second}}})
	r.run(r.ann, carSpeed, time.Second)
	r.settle()
	r.ann.client.Vanish()
	r.RunUntil("Ann is away", func() bool { return r.get(r.ann).Away })
	back := r.Dial(client.Config{Name: "Ann", Secret: r.ann.client.Secret()})
	r.ann.client = back
	r.Advance(time.Second)
	r.run(r.ann, carSpeed, 3*time.Second)
	r.settle()
	r.expectAt(r.bob, fray.Place{Pos: fray.Vec3{X: 4 * carSpeed}})
	r.expectViews(r.ann, r.bob, r.cat)
	fraytest.Expect[world.SeatEnd](r.Harness)

	back.Vanish()
	r.ann.client = r.Dial(client.Config{Name: "Ann", Secret: back.Secret(), Without: wire.CanRide})
	r.Advance(time.Second)
	check.Equal(t, "the reason", fraytest.Events[world.SeatEnd](r.Harness)[0].Reason, world.SeatLeft)
	r.expectFree(r.ann)
}

func TestAnOlderClientTakesNoSeatAndHearsOfNone(t *testing.T) {
	r := newRide(t, fraytest.Config{})
	old := r.Dial(client.Config{Name: "Old", Without: ^wire.CanCarry})
	r.RunUntil("it has joined", old.Joined)
	r.must(r.w.Spawns.Spawn(old.ID(), spawn.Order{}))
	r.WaitAlive(old)
	if err := r.w.Seats.Seat(world.SeatOrder{Who: old.ID(), Vehicle: r.horse.id}); !errors.Is(err, world.ErrUnsupported) || !errors.Is(old.GetOut(), client.ErrUnsupported) {
		t.Errorf("seating it gave %v", err)
	}
	r.must(r.w.SetTeam(r.bob.id, 1))
	r.run(r.ann, carSpeed, time.Second)
	r.settle()
	bob, _ := old.Character(r.bob.id)
	ann, _ := old.Character(r.ann.id)
	check.Equal(t, "their seats", [2]wire.Seat{ann.Seat, bob.Seat}, [2]wire.Seat{})
	check.Equal(t, "Bob is with the horse", check.SamePlace(bob.Place, r.get(r.horse).Place), true)
	r.must(r.bob.client.GetOut())
	r.settle()
	check.Equal(t, "the ends that it heard", len(fraytest.Received[*wire.SeatEnd](old)), 0)
}
