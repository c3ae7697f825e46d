package fraytest_test

import (
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// carryScene is a harness with the orders and checks that tests of carrying share.
type carryScene struct {
	*fraytest.Harness
	t *testing.T
	w *world.World
}

func newCarryScene(t *testing.T, worldCfg world.Config, cfg fraytest.Config) *carryScene {
	t.Helper()
	w, err := world.New(worldCfg)
	if err != nil {
		t.Fatal(err)
	}
	return &carryScene{Harness: fraytest.New(t, w, cfg), t: t, w: w}
}

// carryActor is a character, and its client if it is a player.
type carryActor struct {
	id     fray.ID
	client *fraytest.Client
}

func (s *carryScene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *carryScene) player(name string, at fray.Vec3) carryActor {
	s.t.Helper()
	c := s.Spawn(name, at)
	return carryActor{c.ID(), c}
}

func (s *carryScene) npc(name string, at fray.Place) carryActor {
	s.t.Helper()
	id, err := s.w.NPCs.Create(world.NPC{Name: name, Place: at})
	s.must(err)
	return carryActor{id: id}
}

// get returns a character as the server has it.
func (s *carryScene) get(a carryActor) world.Character {
	s.t.Helper()
	c, ok := s.w.Character(a.id)
	if !ok {
		s.t.Fatalf("%v does not exist", a.id)
	}
	return c
}

// settle lets what was said get to the server, and its answer be drawn.
func (s *carryScene) settle() { s.Advance(300 * time.Millisecond) }

// run has a player go east at a speed, from wherever his client has him.
func (s *carryScene) run(a carryActor, speed float32, lasts time.Duration) {
	s.t.Helper()
	tick := s.Server.TickInterval()
	for range lasts / tick {
		s.must(a.client.MoveTo(a.client.Self().Place.Pos.Add(fray.Vec3{X: speed * float32(tick.Seconds())})))
		s.Step()
	}
}

func (s *carryScene) expectAt(a carryActor, want fray.Place) {
	s.t.Helper()
	if got := s.get(a); !carrySamePlace(got.Place, want) {
		s.t.Errorf("%s is at %+v, want %+v", got.Name, got.Place, want)
	}
}

// expectViews checks that each client that is still there has the server's picture.
func (s *carryScene) expectViews(actors ...carryActor) {
	s.t.Helper()
	for _, a := range actors {
		if _, here := s.w.Character(a.id); here && a.client != nil {
			if err := carryCheckView(s.w, a.client, 200); err != nil {
				s.t.Errorf("%s's view: %v", s.w.Name(a.id), err)
			}
		}
	}
}

// expectFree checks that someone alive and awake moves at full speed and can
// strike, and that someone dead can be carried again.
func (s *carryScene) expectFree(a carryActor) {
	s.t.Helper()
	const speed = 17
	me := s.get(a)
	if me.Phase == spawn.Dead {
		if err := s.w.Carries.Start(carry.Order{Carrier: s.npc("Porter", me.Place).id, Body: a.id}); err != nil {
			s.t.Errorf("%s cannot be carried again: %v", me.Name, err)
		}
		return
	}
	if err := s.w.Carries.MayAct(a.id); err != nil {
		s.t.Errorf("%s may not act: %v", me.Name, err)
	}
	s.Reset()
	goal := me.Place.Pos.Add(fray.Vec3{X: speed})
	if a.client != nil {
		s.run(a, speed, time.Second)
		s.must(a.client.Shoot(combat.Fists, goal))
	} else {
		s.must(s.w.NPCs.Walk(a.id, goal, speed))
		s.Advance(time.Second)
		s.must(s.w.Input.Shoot(combat.Shot{Attacker: a.id, Life: me.Life, Weapon: combat.Fists, Aim: goal}))
	}
	s.settle()
	if got := s.get(a).Place.Pos; got.Dist(goal) > 0.01 {
		s.t.Errorf("%s ran to %v, want %v", me.Name, got, goal)
	}
	if len(fraytest.Events[world.Shot](s.Harness)) != 1 || len(fraytest.Events[world.Refused](s.Harness)) > 0 {
		s.t.Errorf("%s ran and struck, and this happened: %q", me.Name, s.Transcript())
	}
}

// carrySamePlace allows for the rounding of a heading on the wire.
func carrySamePlace(a, b fray.Place) bool {
	turn := fray.NormalHeading(a.Heading-b.Heading+180) - 180
	return a.Meets(b) && a.Pos.Dist(b.Pos) < 0.01 && max(turn, -turn) < 0.02
}

// carryCheckView compares all that a client knows with a world that has been still
// for a moment. radius is the server's view radius.
func carryCheckView(w *world.World, c *fraytest.Client, radius float32) error {
	self := c.Self()
	me, _ := w.Character(self.ID)
	if self.Spawned != (me.Phase != spawn.PreSpawn) {
		return fmt.Errorf("Spawned is %t in the phase %v", self.Spawned, me.Phase)
	}
	if got, want := self.Status, carryStatusOf(me); got != want {
		return fmt.Errorf("his status is %+v, want %+v", got, want)
	}
	if self.Spawned && (!carrySamePlace(self.Place, me.Place) || self.Life != me.Life || self.Health != me.Health || self.Armour != me.Armour) {
		return fmt.Errorf("he is %+v, want %+v", self, me)
	}
	if got, want := c.GlobalState(), maps.Collect(w.State.AllGlobal()); !maps.Equal(got, want) {
		return fmt.Errorf("the world's state is %v, want %v", got, want)
	}
	if got, want := c.State(me.ID), maps.Collect(w.State.All(me.ID)); !maps.Equal(got, want) {
		return fmt.Errorf("his state is %v, want %v", got, want)
	}
	for seen := range c.View() {
		other, ok := w.Character(seen.ID)
		switch {
		case !ok || other.Phase == spawn.PreSpawn || !other.Place.Meets(me.Place) || other.Place.Pos.Dist(me.Place.Pos) > 1.1*radius:
			return fmt.Errorf("he sees %+v, who is not there", seen)
		case seen.Status != carryStatusOf(other) || seen.Kind != other.Kind || seen.Name != other.Name || seen.Owner != other.Owner ||
			seen.Life != other.Life || seen.Look != other.Look || !carrySamePlace(seen.Place, other.Place):
			return fmt.Errorf("he sees %+v, want %+v", seen, other)
		}
		if got, want := c.State(seen.ID), maps.Collect(w.State.All(seen.ID)); !maps.Equal(got, want) {
			return fmt.Errorf("the state of %v is %v, want %v", seen.ID, got, want)
		}
	}
	for other := range w.Characters() {
		near := other.InWorld() && other.Place.Meets(me.Place) && other.Place.Pos.Dist(me.Place.Pos) < radius
		if _, seen := c.Character(other.ID); near && !seen && other.ID != me.ID {
			return fmt.Errorf("he does not see %+v", other)
		}
	}
	return nil
}

func carryStatusOf(c world.Character) wire.Status {
	status := wire.Status{
		ID: c.ID, Team: c.Team, Dead: c.Phase == spawn.Dead, KnockedOut: c.KnockedOut,
		Frozen: c.Frozen, Invulnerable: c.Invulnerable, CarryPhase: wire.CarryPhase(c.Carry.Phase), Speed: c.Carry.Speed,
	}
	switch {
	case c.Carrying:
		status.Carrying = c.Carry.Body
	case c.Carried:
		status.CarriedBy = c.Carry.Carrier
	}
	return status
}
