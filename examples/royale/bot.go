package main

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/wire"
)

const (
	runSpeed = 6                      // metres a second
	reaction = 400 * time.Millisecond // between two decisions: time enough to see the answer to an ask
)

// A brain plays one client, honestly, and knows only what that client is told.
// It has no goroutine and no clock, so it plays the same on virtual time.
type brain struct {
	c    *client.Client
	rand *rand.Rand
	now  time.Time

	// What it saw when it last looked.
	me            client.Self
	mates, foes   []client.Character // the living, nearest first
	things        []client.Object    // nearest first
	circle        client.Zone
	nextDecision  time.Time
	goal          fray.Vec3
	lastBlow      time.Time // given or taken
	nextShot      time.Time
	weapon        fray.Weapon
	arrows        []arrow
	onFoot        time.Time // when it last was
	emptyHanded   time.Time // when it last carried nobody
	moved         fray.ID   // the teammate whom it has carried, and has yet to revive
	hasLookedOver bool      // as a spectator, at another teammate
}

func newBrain(c *client.Client, seed uint64, n int) *brain {
	return &brain{c: c, rand: rand.New(rand.NewPCG(seed, uint64(n)+1))}
}

// think does what is due at now. Call it after each step of the client.
func (b *brain) think(now time.Time) error {
	elapsed := min(now.Sub(b.now), 100*time.Millisecond) // no leap after a stall
	b.now = now
	if !b.c.Joined() || b.c.Resuming() {
		return nil
	}
	health := b.me.Health
	if b.me = b.c.Self(); b.me.Health < health {
		b.lastBlow = now
	}
	err := b.landArrows()
	if !now.Before(b.nextDecision) {
		b.nextDecision = now.Add(reaction + time.Duration(b.rand.Int64N(int64(reaction/2))))
		err = errors.Join(err, b.decide())
	}
	return errors.Join(err, b.walk(elapsed))
}

// decide looks around, and does the most pressing thing.
func (b *brain) decide() error {
	if !b.me.Alive() {
		return b.spectate()
	}
	b.look()
	b.goal, b.hasLookedOver = b.me.Place.Pos, false
	switch {
	case b.me.KnockedOut:
		return b.crawl()
	case !b.me.Carrying.IsZero():
		return b.carry()
	case !b.me.Seat.Vehicle.IsZero():
		return b.ride()
	}
	b.onFoot, b.emptyHanded = b.now, b.now
	if mate, ok := b.patient(); ok {
		return b.rescue(mate)
	}
	if loot, ok := b.wantedLoot(); ok {
		return errors.Join(b.attack(), b.approach(loot.Place, func() error { return b.c.Use(loot.ID) }))
	}
	if ride, ok := b.usefulCar(); ok {
		return b.approach(ride.Place, func() error { return b.c.GetIn(ride.ID, 0) })
	}
	b.roam()
	return b.attack()
}

// approach goes to a place, and acts once it is there.
func (b *brain) approach(at fray.Place, act func() error) error {
	if b.distance(at) > 1.5 {
		b.goal = at.Pos
		return nil
	}
	return act()
}

// roam gets away from the storm first, and then looks for a fight.
func (b *brain) roam() {
	switch {
	case !b.safe(b.me.Place):
		b.goal = b.circle.Target.Centre.Pos
	case len(b.foes) > 0 && b.safe(b.foes[0].Place) && b.distance(b.foes[0].Place) < 30:
		b.goal = b.around(b.foes[0].Place.Pos, 12)
	case len(b.mates) > 0 && b.distance(b.mates[0].Place) > 8 && b.safe(b.mates[0].Place):
		b.goal = b.mates[0].Place.Pos
	case b.rand.IntN(2) == 0:
		b.goal = b.around(b.circle.Target.Centre.Pos, b.circle.Target.Radius/2)
	}
}

// spectate asks once for the next player, a while after its death. Until then the server has chosen.
func (b *brain) spectate() error {
	if _, _, watching := b.c.Spectating(); !watching || b.hasLookedOver || b.now.Sub(b.lastBlow) < 8*time.Second {
		return nil
	}
	b.hasLookedOver = true
	return b.c.Spectate(fray.ID{})
}

// walk takes a step toward the goal, on foot, on all fours or at the wheel.
func (b *brain) walk(elapsed time.Duration) error {
	way := b.goal.Sub(b.me.Place.Pos)
	step := b.speed() * float32(elapsed.Seconds())
	if step <= 0 || way.Len() < 0.01 {
		return nil
	}
	return b.c.Move(wire.Pose{Pos: b.me.Place.Pos.Lerp(b.goal, min(step/way.Len(), 1)), Heading: way.Heading(), Weapon: b.weapon})
}

func (b *brain) speed() float32 {
	switch me := b.me; {
	case !me.Alive() || !me.CarriedBy.IsZero() || me.CarryPhase == wire.PhaseGrab || me.CarryPhase == wire.PhasePut:
		return 0
	case me.KnockedOut:
		return me.Crawl
	case !me.Carrying.IsZero():
		return me.Speed
	case me.Seat.Driving:
		return 0.9 * me.SpeedLimit
	case !me.Seat.Vehicle.IsZero():
		return 0
	}
	return runSpeed
}

// around returns a point at a distance from centre, in a random direction.
func (b *brain) around(centre fray.Vec3, distance float32) fray.Vec3 {
	return fray.Place{Pos: centre, Heading: 360 * b.rand.Float32()}.Ahead(distance)
}
