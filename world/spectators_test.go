package world_test

import (
	"slices"
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// gallery is a duel in which Ann is dead and follows Bob.
func gallery(t *testing.T) (g *game, ann, bob fray.ID) {
	g, ann, bob = duel(t, world.Config{Spawn: spawn.Config{ManualRespawn: true}})
	g.ok(g.Combat.Kill(ann), g.Spectators.Follow(ann, bob))
	g.want("death Ann by nobody", "Ann watches Bob")
	return g, ann, bob
}

func (g *game) pose(id fray.ID) world.Pose {
	poses := slices.Collect(g.Poses())
	return poses[slices.IndexFunc(poses, func(p world.Pose) bool { return p.ID == id })]
}

func TestASpectatorsViewGoesWhereverTheTargetDoes(t *testing.T) {
	g, ann, bob := gallery(t)
	cellar := fray.Place{Pos: fray.Vec3{X: 900}, Interior: 2, World: 5}
	for _, step := range []func() error{
		func() error { return g.move(bob, 9) },
		func() error { return g.Teleport(bob, cellar) },
		func() error { return g.Combat.Kill(bob) },
		func() error { return g.Spawns.Respawn(bob, point(70)) },
	} {
		g.ok(step())
		now, _ := g.Spectators.Get(ann)
		equal(g, "the spectator", now, world.Spectator{Player: ann, Target: bob, Place: g.get(bob).Place})
		equal(g, "the centre of her view", g.pose(ann).Place, now.Place)
		equal(g, "she is seen", g.pose(ann).Visible, false)
	}
	equal(g, "her own place", g.get(ann).Place, at(0))
	told := notices[world.SpectateNotice](g)
	equal(g, "what she was told", [2]any{len(told), told[1].Place}, [2]any{3, cellar})
	g.refused(g.Input.Shoot(combat.Shot{Attacker: ann, Life: 1, Weapon: combat.Fists}), fray.ErrDead)
}

func TestSpectatingEndsOnceAndBeforeItsCause(t *testing.T) {
	for name, c := range map[string]struct {
		do     func(g *game, ann, bob fray.ID) error
		events []string
		seen   bool
	}{
		"the host stops it":  {func(g *game, ann, _ fray.ID) error { return g.Spectators.Stop(ann) }, []string{"Ann stops watching: stopped"}, true},
		"she respawns":       {func(g *game, ann, _ fray.ID) error { return g.Spawns.Respawn(ann, nil) }, []string{"Ann stops watching: spawned"}, false},
		"the target leaves":  {func(g *game, _, bob fray.ID) error { return g.Kick(bob, "") }, []string{"Ann stops watching: target gone", "leave Bob: kicked"}, true},
		"the target is sent": {func(g *game, _, bob fray.ID) error { return g.Spawns.Recall(bob) }, []string{"Ann stops watching: target gone"}, true},
		"the target is hidden": {
			func(g *game, ann, bob fray.ID) error { return g.Views.SetWeight(ann, bob, world.Hidden) }, []string{"Ann stops watching: target gone"}, true,
		},
		"the target spectates": {
			func(g *game, _, bob fray.ID) error { g.ok(g.Combat.Kill(bob)); return g.Spectators.Watch(bob, at(9)) },
			[]string{"death Bob by nobody", "Ann stops watching: target gone", "Bob watches nobody"}, true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, ann, bob := gallery(t)
			g.ok(c.do(g, ann, bob))
			g.want(c.events...)
			_, still := g.Spectators.Get(ann)
			equal(g, "she spectates, and is seen", [2]bool{still, g.pose(ann).Visible}, [2]bool{false, c.seen})
			equal(g, "her view", g.pose(ann).Place, g.get(ann).Place)
			equal(g, "a query finds her", slices.ContainsFunc(slices.Collect(g.Near(at(0), 1)), func(c world.Character) bool { return c.ID == ann }), c.seen)
		})
	}
	g, ann, _ := gallery(t)
	g.ok(g.Kick(ann, ""))
	g.want("Ann stops watching: left", "leave Ann: kicked")
}

func TestAPlaceCanBeWatchedFromPreSpawn(t *testing.T) {
	g, ann, bob := gallery(t)
	g.ok(g.Spawns.Recall(ann), g.Spectators.Follow(ann, bob), g.Spectators.Watch(ann, at(500)), g.Spectators.Watch(ann, at(600)))
	g.want("Ann stops watching: switched", "Ann watches nobody")
	equal(g, "her view", g.pose(ann).Place, at(600))
	g.ok(g.Spawns.Spawn(ann, spawn.Order{}), g.Input.RequestSpawn(ann), g.move(ann, 0))
	g.want("request Ann", "Ann stops watching: spawned", "spawn Ann life 2")
}

func TestOnlyTheDeadAndUnspawnedFollowWhomTheyMaySee(t *testing.T) {
	g, ann, bob := gallery(t)
	cat, dog := g.join(world.Newcomer{Name: "Cat"}), g.npc("dog", 0)
	g.ok(g.Views.SetWeight(ann, dog, world.Hidden))
	old := g.join(world.Newcomer{Name: "Old", NoSpectating: true})
	g.forget()
	g.refused(g.Spectators.Follow(bob, dog), world.ErrPlaying)
	g.refused(g.Spectators.Follow(dog, bob), world.ErrWrongKind)
	g.refused(g.Spectators.Follow(old, bob), world.ErrUnsupported)
	g.refused(g.Spectators.Follow(ann, ann), fray.ErrSelf)
	g.refused(g.Spectators.Follow(ann, nobody), fray.ErrUnknown)
	g.refused(g.Spectators.Follow(ann, cat), fray.ErrNotInWorld)
	g.refused(g.Spectators.Follow(ann, dog), fray.ErrNotInWorld)
	g.refused(g.Spectators.Follow(cat, ann), fray.ErrNotInWorld)
	g.refused(g.Spectators.Watch(ann, at(1e9)), fray.ErrBadPlace)
	g.want()
}

func TestTheHostMovesASpectatorOnToTheNextWhoIsApproved(t *testing.T) {
	g, ann, bob := gallery(t)
	cat, _ := g.player("Cat", 0), g.player("Dan", 0)
	g.forget()
	g.refused(g.Spectators.Next(ann), world.ErrDenied)
	g.Spectators.Approve(func(s world.Spectator) bool { return s.Target != cat })
	g.refused(g.Spectators.Next(bob), world.ErrPlaying)
	g.ok(g.Spectators.Next(ann), g.Spectators.Next(ann))
	g.want("Ann stops watching: switched", "Ann watches Dan", "Ann stops watching: switched", "Ann watches Bob")
	for range 20 { // more than a client may ask for
		g.ok(g.Spectators.Next(ann))
	}
}

func TestTheHostDecidesWhomAPlayerMayAskToFollow(t *testing.T) {
	g, ann, bob := gallery(t)
	cat, dan := g.player("Cat", 0), g.player("Dan", 0)
	g.refused(g.Input.Spectate(ann, dan), world.ErrDenied)
	g.Spectators.Approve(func(s world.Spectator) bool { return s.Target != cat })
	for _, target := range []fray.ID{cat, {Slot: 77, Gen: 1}} {
		equal(g, "the refusal", g.Input.Spectate(ann, target).Error(), "denied")
	}
	g.forget()
	g.ok(g.Input.Spectate(ann, nobody), g.Input.Spectate(ann, nobody), g.Input.Spectate(ann, ann))
	g.want("Ann stops watching: switched", "Ann watches Dan", "Ann stops watching: switched", "Ann watches Bob", "Ann stops watching: stopped")

	remove := g.Spectators.Approve(func(world.Spectator) bool { panic("oops") })
	g.refused(g.Input.Spectate(ann, bob), world.ErrDenied)
	g.takeReports(1)
	remove()
	g.Spectators.Approve(func(s world.Spectator) bool { return g.Kick(s.Target, "") == nil })
	g.refused(g.Input.Spectate(ann, bob), world.ErrLeaving)
	g.refused(g.Input.Spectate(ann, dan), fray.ErrTooFast)
}
