package world_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

func (g *game) phaseOf(id fray.ID) spawn.Phase {
	c, _ := g.Character(id)
	return c.Phase
}

func TestARequestToSpawnFromBeforeARecallTakesNoGrant(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	g.ok(g.Spawns.Recall(ann), g.Spawns.Spawn(ann, spawn.Order{}))
	g.refused(g.Input.During(0).RequestSpawn(ann), fray.ErrStale)
	equal(g, "her phase", g.phaseOf(ann), spawn.PreSpawn)

	g.drain()
	g.effects = nil
	g.ok(g.Input.During(1).RequestSpawn(ann), g.Input.During(1).RequestSpawn(ann))
	g.refused(g.Input.During(0).RequestSpawn(ann), fray.ErrStale)
	g.drain()
	grants := 0
	for _, e := range g.effects {
		if _, ok := e.Notice.(world.GrantNotice); ok {
			grants++
		}
	}
	equal(g, "grants, one of them for a client that lost the first", grants, 2)
}

func TestCarryingInputFromAnEarlierLifeIsDroppedWithoutAWord(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.ok(g.Carries.SetGrabRules(carry.GrabRules{Enabled: true}), g.Carries.KnockOut(bob, 0))
	g.forget()
	earlier, present := g.Input.During(0), g.Input.During(1)
	g.refused(earlier.Grab(ann, bob), fray.ErrStale)
	g.want()
	g.ok(present.Grab(ann, bob))
	g.refused(earlier.FailGrab(ann), fray.ErrStale)
	g.refused(earlier.PutDown(ann, nil), fray.ErrStale)
	g.Advance(10 * time.Second)
	g.want("carry Bob by Ann")
	equal(g, "refusals counted", len(g.Input.Refusals()), 0)
	g.ok(present.PutDown(ann, nil))
	g.Advance(3 * time.Second)
	g.ok(present.Grab(ann, bob), present.FailGrab(ann))
	g.want("carry end: put down", "carry Bob by Ann", "carry end: failed")
}

func TestAdmitLeavesTheConnectHandlersForLater(t *testing.T) {
	g := newGame(t, world.Config{})
	_, err := g.Input.Admit(world.Newcomer{Name: "Ann"})
	g.ok(err)
	equal(g, "events handled", len(g.log), 0)
	g.want("connect Ann")
}

func TestAJumpOfAServedWorldsTimeMakesNoClientLate(t *testing.T) {
	g, ann, _ := duel(t, world.Config{Spawn: spawn.Config{PreSpawnLimit: time.Minute}})
	_, err := g.Input.Join(world.Newcomer{Name: "Cat"})
	g.ok(err, g.Combat.Kill(ann))
	g.Input.Tick(time.Second)
	g.forget()
	g.Advance(time.Hour)
	equal(g, "the phase of the dead", g.phaseOf(ann), spawn.Granted)
	g.Input.Tick(29 * time.Second)
	g.want()
	g.Input.Tick(time.Minute)
	g.want("leave Ann: timeout", "leave Cat: timeout")
}
