package world_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

func (g *game) drop(id fray.ID, window time.Duration) {
	g.t.Helper()
	g.ok(g.Input.Disconnect(id, world.LeaveTimeout, window))
}

func (g *game) comeBack(id fray.ID) {
	g.t.Helper()
	equal(g, "the ID", g.join(world.Newcomer{Resumes: id}), id)
}

func TestAPlayerWhoIsAwayLeavesOnceAtTheEndOfTheWindow(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	g.drop(ann, time.Minute)
	g.drop(ann, time.Hour)
	g.Advance(time.Minute - time.Millisecond)
	g.want("away Ann: timeout, 1m0s")
	equal(g, "away", g.get(ann).Away, true)
	g.Advance(time.Hour)
	g.want("leave Ann: timeout")
	_, err := g.Input.Join(world.Newcomer{Resumes: ann})
	g.refused(err, fray.ErrUnknown)
}

func TestDisconnectWithNoWindowIsLeave(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	g.refused(g.Input.Disconnect(ann, world.LeaveQuit, -1), fray.ErrBadValue)
	g.refused(g.Input.Disconnect(g.npc("Rex", 0), world.LeaveQuit, time.Second), world.ErrWrongKind)
	g.refused(g.Input.Disconnect(nobody, world.LeaveQuit, time.Second), fray.ErrUnknown)
	g.drop(ann, 0)
	g.want("leave Ann: timeout")
}

func TestAKickEndsAnAbsence(t *testing.T) {
	g, ann, _ := duel(t, world.Config{LingerTime: time.Hour})
	g.ok(g.Carries.KnockOut(ann, 0))
	g.drop(ann, time.Minute)
	g.forget()
	g.ok(g.Kick(ann, ""))
	g.Advance(2 * time.Hour)
	g.want("wake Ann: left", "leave Ann: kicked")
}

func TestAKnockOutACarryAndAttackersOutlastAnAbsence(t *testing.T) {
	g, ann, bob := duel(t, world.Config{NoFights: true})
	g.ok(g.hurt(ann, bob, 30), g.Carries.KnockOut(ann, time.Minute))
	g.lift(bob, ann)
	g.drop(ann, time.Minute)
	g.drop(bob, time.Minute)
	g.Advance(2 * time.Second)
	g.comeBack(ann)
	g.comeBack(bob)
	g.want("away Ann: timeout, 1m0s", "away Bob: timeout, 1m0s", "resume Ann", "resume Bob")
	left, _ := g.Carries.TimeLeft(ann)
	equal(g, "the knock-out's time", left, 55*time.Second)
	equal(g, "carried", g.get(ann).Carried, true)
	equal(g, "attackers", len(g.Combat.Attackers(ann)), 1)
	g.Advance(time.Hour)
	equal(g, "players", g.Stats().Players, 2)
}

func TestOnlyThoseInTroubleLinger(t *testing.T) {
	for name, c := range map[string]struct {
		trouble func(g *game, ann, bob fray.ID) error
		lingers bool
	}{
		"free":        {func(*game, fray.ID, fray.ID) error { return nil }, false},
		"hit":         {func(g *game, ann, bob fray.ID) error { return g.hurt(ann, bob, 1) }, true},
		"hitting":     {func(g *game, ann, bob fray.ID) error { return g.hurt(bob, ann, 1) }, true},
		"bleeding":    {func(g *game, ann, _ fray.ID) error { return g.bleed(ann, nobody, 1) }, true},
		"knocked out": {func(g *game, ann, _ fray.ID) error { return g.Carries.KnockOut(ann, 0) }, true},
		"carried":     {func(g *game, ann, bob fray.ID) error { return g.Carries.Start(carry.Order{Carrier: bob, Body: ann}) }, true},
		"carrying":    {func(g *game, ann, bob fray.ID) error { return g.Carries.Start(carry.Order{Carrier: ann, Body: bob}) }, false},
		"a fight that is over": {func(g *game, ann, bob fray.ID) error {
			defer g.Advance(10 * time.Second)
			return g.hurt(ann, bob, 1)
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			g, ann, bob := duel(t, world.Config{LingerTime: 20 * time.Second})
			g.ok(c.trouble(g, ann, bob), g.Input.Disconnect(ann, world.LeaveQuit, 0))
			g.Advance(19 * time.Second)
			equal(g, "lingers", slices.Contains(g.log, "leave Ann: quit"), !c.lingers)
			g.Advance(time.Second)
			equal(g, "has left", slices.Contains(g.log, "leave Ann: quit"), true)
		})
	}
}

func TestOneWhoIsKilledWhileLingeringComesBackDead(t *testing.T) {
	g := newGame(t, world.Config{LingerTime: time.Minute})
	ann, bob := g.enter(g.join(world.Newcomer{Name: "Ann", Account: "a"}), 0), g.player("Bob", 2)
	g.ok(g.bleed(ann, bob, 50), g.Input.Disconnect(ann, world.LeaveQuit, 0))
	g.Advance(30 * time.Second)
	equal(g, "the ID", g.join(world.Newcomer{Name: "Other", Account: "a"}), ann)
	g.want("away Ann: quit, 1m0s", "hit Ann by Bob: 50", "hit Ann by Bob: 50", "death Ann by Bob", "resume Ann")
	g.Advance(4900 * time.Millisecond)
	equal(g, "the phase", g.get(ann).Phase, spawn.Dead)
	g.Advance(100 * time.Millisecond)
	g.ok(g.move(ann, 0))
	g.want("spawn Ann life 2")
}

func TestASecondLoginIsNoEscape(t *testing.T) {
	g := newGame(t, world.Config{LingerTime: time.Minute})
	login := world.Newcomer{Name: "Ann", Account: "a"}
	ann := g.enter(g.join(login), 0)
	g.ok(g.Carries.KnockOut(ann, 0))
	equal(g, "the ID", g.join(login), ann)
	g.want("knock out Ann", "away Ann: replaced, 0s", "resume Ann")

	login.NoCarry = true
	_, err := g.Input.Join(login)
	g.refused(err, carry.ErrUnsupported)
	g.ok(g.Carries.Wake(ann))
	g.join(login)
	g.want("wake Ann: "+string(carry.WakeOrdered), "leave Ann: replaced", "connect Ann")
}

func TestAHandlerOfAwayCanRefuseATakeover(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	world.On(g.World, func(e world.Away) { g.ok(g.Kick(e.Player, "")) })
	_, err := g.Input.Join(world.Newcomer{Resumes: ann})
	g.refused(err, world.ErrLeaving)
	g.want("away Ann: replaced, 0s", "leave Ann: kicked")
}

func TestNoDeadlineWaitsForAClientThatIsAway(t *testing.T) {
	g := newGame(t, world.Config{Spawn: spawn.Config{PreSpawnLimit: 10 * time.Second, GrantTimeout: 10 * time.Second}})
	waiting, granted, respawned := g.join(world.Newcomer{Name: "Ann"}), g.join(world.Newcomer{Name: "Bob"}), g.player("Cleo", 0)
	g.ok(g.Spawns.Spawn(granted, spawn.Order{}), g.Input.RequestSpawn(granted))
	g.Advance(4 * time.Second)
	for _, id := range []fray.ID{waiting, granted, respawned} {
		g.drop(id, time.Hour)
	}
	g.ok(g.Spawns.Respawn(respawned, nil))
	g.Advance(time.Minute)
	for _, id := range []fray.ID{waiting, granted, respawned} {
		g.comeBack(id)
	}
	g.forget()
	g.Advance(5 * time.Second)
	g.ok(g.move(granted, 0))
	g.want("spawn Bob life 1")
	g.Advance(time.Second)
	g.want("leave Ann: timeout")
	g.Advance(4 * time.Second)
	g.want("leave Cleo: timeout")
}

func TestAJumpOfTheGamesClockEndsNoAbsence(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	g.Input.Tick(time.Millisecond)
	g.drop(ann, time.Second)
	g.Advance(time.Hour)
	g.want("away Ann: timeout, 1s")
	g.Input.Tick(time.Second)
	g.want("leave Ann: timeout")
}

func TestWhereVictimsReportOneWhoIsAwayIsHurtByClaims(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.ok(g.Input.SetWay(world.Reported), g.Combat.Give(bob, combat.Rifle, 9))
	shoot := func() error {
		g.Advance(time.Second)
		g.ok(g.Input.Shoot(combat.Shot{Attacker: bob, Life: 1, Weapon: combat.Rifle}))
		return g.Input.Claim(combat.Claim{Attacker: bob, Life: 1, Victim: ann, VictimLife: 1, Weapon: combat.Rifle, Part: fray.Torso})
	}
	g.refused(shoot(), combat.ErrWrongWay)
	g.drop(ann, time.Minute)
	g.ok(shoot())
	equal(g, "hurt", g.get(ann).Health < 100, true)
}

func TestANewClientCountsItsReportsFromOne(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	fall := func(seq uint32) error {
		return g.Input.Report(combat.Report{Victim: ann, Life: 1, Seq: seq, Weapon: combat.Fall, Health: 10})
	}
	g.ok(fall(7))
	g.comeBack(ann)
	g.drain()
	equal(g, "settled", g.client(ann).vitals.Settled, 0)
	g.ok(fall(1))
	g.refused(fall(1), combat.ErrDuplicate)
	equal(g, "health", g.get(ann).Health, 80)
}

func TestAReviveEndsWhenTheReviverGoesAwayButNotTheVictim(t *testing.T) {
	g, ann, bob := duel(t, world.Config{Combat: combat.Config{Downed: combat.DownedRules{BleedOut: time.Minute}}})
	var ends []string
	world.On(g.World, func(e world.ReviveEnd) { ends = append(ends, string(e.Reason)) })
	g.ok(g.hurt(ann, nobody, 100), g.Combat.StartRevive(combat.Revive{Reviver: bob, Victim: ann}))
	g.drop(ann, time.Minute)
	equal(g, "ends", len(ends), 0)
	g.drop(bob, time.Minute)
	equal(g, "ends", fmt.Sprint(ends), fmt.Sprint([]combat.ReviveReason{combat.ReviveLeft}))
}

func TestAPlayerWhoIsStillDownedAtTheEndOfTheirStayDiesByWhoeverDownedThem(t *testing.T) {
	g, ann, bob := duel(t, world.Config{LingerTime: time.Minute, Combat: combat.Config{Downed: combat.DownedRules{BleedOut: time.Hour}}})
	g.ok(g.Combat.Deal(combat.Damage{Victim: bob, Attacker: ann, Weapon: combat.Rifle, Amount: 500}), g.Input.Disconnect(bob, world.LeaveQuit, 0))
	g.forget()
	g.Advance(time.Minute)
	g.want("wake Bob: died", "death Bob by Ann", "leave Bob: quit")
}
