package client_test

import (
	"math"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

func TestOthersMoveSmoothlyThoughSnapshotsAreLostAndLate(t *testing.T) {
	h, ann, _ := pair(t, fraytest.Config{Network: fraytest.Network{Delay: 50 * time.Millisecond, Jitter: 30 * time.Millisecond}})
	guard, err := h.World.NPCs.Create(world.NPC{Name: "Guard"})
	noError(t, err, h.World.NPCs.Walk(guard, fray.Vec3{X: 150}, 6))
	h.Advance(2 * time.Second)
	last, _ := ann.Character(guard)
	for tick := range 300 {
		// The view's delay rides out one lost snapshot. Random loss can take several in a row.
		if tick%10 == 0 {
			ann.DropNext(wire.KindSnapshot)
		}
		h.Step()
		seen, _ := ann.Character(guard)
		if stride := seen.Place.Pos.X - last.Place.Pos.X; stride < 0.1 || stride > 0.3 {
			t.Fatalf("he is drawn %v m on, want about 0.2", stride)
		}
		last = seen
	}
}

func TestOthersStandStillWhenSnapshotsStop(t *testing.T) {
	h, ann, _ := pair(t, fraytest.Config{})
	guard, err := h.World.NPCs.Create(world.NPC{Name: "Guard"})
	noError(t, err, h.World.NPCs.Walk(guard, fray.Vec3{X: 150}, 6))
	h.Advance(2 * time.Second)
	last, _ := h.World.Character(guard)
	ann.SetNetwork(fraytest.Network{Loss: 1})
	h.Advance(2 * time.Second)
	seen, _ := ann.Character(guard)
	if seen.Place.Pos.Dist(last.Place.Pos) > 0.02 {
		t.Errorf("the guard is drawn at %v, and was last sent at %v", seen.Place.Pos, last.Place.Pos)
	}
}

func TestInvulnerabilityReachesHimAndThoseWhoSeeHim(t *testing.T) {
	h, ann, bob := pair(t, fraytest.Config{})
	for _, on := range []bool{true, false} {
		noError(t, h.World.Combat.SetInvulnerable(bob.ID(), on))
		h.Step()
		seen, _ := ann.Character(bob.ID())
		wantEqual(t, "the flag for Bob and Ann", []bool{bob.Self().Invulnerable, seen.Invulnerable}, []bool{on, on})
	}
}

func TestAHeadingTurnsTheShortWayBetweenSnapshots(t *testing.T) {
	h := serve(t, fraytest.Config{Server: server.Config{TickRate: 10}})
	bob := h.Spawn("Bob", fray.Vec3{})
	ann, _ := byHand(t, h)
	face := func(heading float32, ticks int) {
		noError(t, bob.Move(wire.Pose{Heading: heading}))
		for range ticks {
			h.Step()
			noError(t, ann.Step(h.Now()))
		}
	}
	face(350, 10)
	face(30, 3) // a tick to leave, one to arrive, and the view is two behind
	noError(t, ann.Step(h.Now().Add(50*time.Millisecond)))
	if seen, _ := ann.Character(bob.ID()); math.Abs(float64(seen.Place.Heading-10)) > 1.5 {
		t.Errorf("halfway from 350 to 30 he faces %v, want 10", seen.Place.Heading)
	}
}

func TestAPoseCarriesTheWeaponAndTheHostsBytes(t *testing.T) {
	h, ann, bob := pair(t, fraytest.Config{})
	for _, extra := range []string{"sixteen bytes ok", "short", ""} {
		noError(t, bob.Move(wire.Pose{Weapon: combat.Bow, Extra: []byte(extra)}))
		h.Advance(time.Second)
		seen, _ := ann.Character(bob.ID())
		wantEqual(t, "the bytes", string(seen.Extra), extra)
		wantEqual(t, "the weapon", seen.Weapon, combat.Bow)
	}
}

func TestTheBaselineComesOnJoiningAndOnChange(t *testing.T) {
	h := serve(t, fraytest.Config{})
	noError(t, h.World.State.SetBaseline(world.Baseline{TimeOfDay: 6 * time.Hour, Weather: 2}))
	ann := h.Join("Ann")
	wantEqual(t, "on joining", ann.Baseline(), wire.Baseline{TimeOfDay: 6 * time.Hour, Weather: 2})
	noError(t, h.World.State.SetBaseline(world.Baseline{Weather: 3}))
	h.Step()
	wantEqual(t, "after a change", ann.Baseline(), wire.Baseline{Weather: 3})
	wantEqual(t, "baselines", len(fraytest.Received[*wire.Baseline](ann)), 2)
}

func TestStateReachesThoseWhoSeeItsOwner(t *testing.T) {
	h, ann, bob := pair(t, fraytest.Config{})
	state := h.World.State
	noError(t, state.SetGlobal("round", "1"), state.Set(bob.ID(), "flag", "red"), state.Set(bob.ID(), "score", "1"))
	cat := h.Spawn("Cat", fray.Vec3{X: 1000})
	noError(t, state.Set(bob.ID(), "flag", ""), state.Set(bob.ID(), "score", "2"))
	h.Advance(time.Second)
	for _, c := range []*fraytest.Client{ann, bob} {
		clear(c.State(bob.ID())) // a copy
		wantEqual(t, "Bob's state", c.State(bob.ID()), map[string]string{"score": "2"})
	}
	wantEqual(t, "Bob's state from afar", cat.State(bob.ID()), nil)
	wantEqual(t, "the world's state", cat.GlobalState(), map[string]string{"round": "1"})
}

func TestTheViewIsInTheOrderOfSlots(t *testing.T) {
	h, _, _ := pair(t, fraytest.Config{})
	cat := h.Spawn("Cat", fray.Vec3{X: 2})
	for first := range cat.View() {
		wantEqual(t, "the first in view", first.Name, "Ann")
		return
	}
	t.Error("Cat sees nobody")
}
