package world_test

import (
	"errors"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/roster"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// wantPanics checks that n panics have been reported, all in one lookup.
func (g *game) wantPanics(n int, in string) {
	g.t.Helper()
	g.Advance(0)
	for _, err := range g.takeReports(n) {
		p, ok := errors.AsType[*world.PanicError](err)
		equal(g, "a panic in "+in, ok && p.In == in && p.Value == "oops", true)
	}
}

// failsInRespawns is a policy that panics in the middle of reading its enemies.
func failsInRespawns(r spawn.Request) spawn.Point {
	for range r.Enemies {
		if r.Respawn {
			panic("oops")
		}
	}
	return *point(5)
}

func TestAPolicyThatPanicsIsReportedAndTheDeadReturnNearestToTheOrigin(t *testing.T) {
	g := newGame(t, world.Config{
		Spawn:  spawn.Config{Policy: spawn.PolicyFunc(failsInRespawns)},
		Bounds: fray.Bounds{Min: fray.Vec3{X: 1}, Max: fray.Vec3{X: 9}},
	})
	ann, bob := g.player("Ann", 3), g.player("Bob", 4)
	g.player("Cy", 5)
	g.ok(g.Combat.Kill(ann), g.Combat.Kill(bob))
	g.forget()
	g.Advance(5 * time.Second)
	g.wantPanics(2, "Config.Spawn.Policy")
	g.ok(g.move(ann, 1), g.move(bob, 1))
	g.want("spawn Ann life 2", "spawn Bob life 2")
	equal(g, "place", g.get(ann).Place, at(1))
}

func TestTheErrorCallbackOfALookupMayCallAnything(t *testing.T) {
	g, ann, _ := duel(t, world.Config{Spawn: spawn.Config{Policy: spawn.PolicyFunc(failsInRespawns)}})
	g.OnError(func(error) {
		equal(g, "her phase", g.get(ann).Phase, spawn.Granted)
		g.ok(g.Kick(ann, ""))
	})
	g.ok(g.Spawns.Respawn(ann, nil))
	g.want("leave Ann: kicked")
	g.wantPanics(1, "Config.Spawn.Policy")
}

func TestACatalogThatPanicsRefusesTheSkinAndItsReportsAreBounded(t *testing.T) {
	g := newGame(t, world.Config{Spawn: spawn.Config{HasSkin: func(skin fray.Skin) bool {
		if skin == 7 {
			panic("oops")
		}
		return true
	}}})
	ann := g.join(world.Newcomer{Name: "Ann"})
	for range 65 {
		g.refused(g.Spawns.Spawn(ann, spawn.Order{Look: fray.Look{Skin: 7}}), spawn.ErrUnknownSkin)
	}
	g.wantPanics(64, "Config.Spawn.HasSkin")
	g.ok(g.Spawns.Spawn(ann, spawn.Order{Look: fray.Look{Skin: 9999}}))
}

func TestANameRuleThatPanicsRefusesTheNameAndReplacesNobody(t *testing.T) {
	g := newGame(t, world.Config{Roster: roster.Config{NameRule: func(asked string) (roster.Name, error) {
		if asked == "Bob" {
			panic("oops")
		}
		return roster.DefaultNameRule(asked)
	}}})
	g.join(world.Newcomer{Name: "Ann", Account: "a"})
	for _, account := range []string{"", "a"} {
		_, err := g.Input.Join(world.Newcomer{Name: "Bob", Account: account})
		g.refused(err, roster.ErrBadName)
	}
	equal(g, "by name", g.Named("Bob"), nobody)
	g.wantPanics(3, "Config.Roster.NameRule")
	g.want("connect Ann")
}

func TestGeometryThatPanicsIsInTheWay(t *testing.T) {
	failsToTheEast := func(_ fray.Place, to fray.Vec3) bool {
		if to.X > 0 {
			panic("oops")
		}
		return true
	}
	g, ann, bob := duel(t, world.Config{Combat: combat.Config{Sight: failsToTheEast}, Carry: carry.Config{Open: failsToTheEast}, NoFights: true})
	g.refused(g.Input.Claim(punch(ann, bob)), combat.ErrNoSight)
	g.ok(g.Input.Claim(punch(bob, ann)))
	g.wantPanics(1, "Config.Combat.Sight")

	g.lift(ann, bob)
	g.ok(g.Input.PutDown(ann, &carry.Rest{Pos: fray.Vec3{X: 2}}))
	g.Advance(2 * time.Second)
	g.wantPanics(1, "Config.Carry.Open")
	equal(g, "Bob's rest", g.get(bob).Place, ahead)
}
