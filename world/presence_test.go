package world_test

import (
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/roster"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

func TestNewNamesTheBadField(t *testing.T) {
	for field, cfg := range map[string]world.Config{
		"CorpseTime":    {CorpseTime: -1},
		"Config.Bounds": {Spawn: spawn.Config{Bounds: fray.Bounds{Max: fray.Vec3{X: 1}}}},
		"MaxSlots":      {Roster: roster.Config{MaxSlots: -1}},
		"RespawnDelay":  {Spawn: spawn.Config{RespawnDelay: -1}},
		"Policy":        {Spawn: spawn.Config{Policy: spawn.RoundRobin(*point(1e9))}},
		"FullHealth":    {Combat: combat.Config{FullHealth: 500}},
		"GrabTime":      {Carry: carry.Config{GrabTime: -1}},
	} {
		if _, err := world.New(cfg); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("got %v, want an error about %s", err, field)
		}
	}
}

func TestANewcomerGetsTheBaselineAndTheWorldsState(t *testing.T) {
	g := newGame(t, world.Config{})
	noon := world.Baseline{TimeOfDay: 12 * time.Hour, Weather: 3}
	g.ok(g.State.SetBaseline(noon), g.State.SetGlobal("round", "2"))
	g.forget()
	ann := g.join(world.Newcomer{Name: " Ann "})
	g.want("connect Ann")
	equal(g, "baseline", notices[world.Baseline](g)[0], noon)
	g.wantEffects("Baseline to Ann", "State to Ann", "Pace to Ann")
	equal(g, "by name", g.Named("ANN"), ann)
	equal(g, "by slot", g.InSlot(0), ann)
}

func TestARefusedJoinChangesNothing(t *testing.T) {
	g := newGame(t, world.Config{Roster: roster.Config{MaxSlots: 2}})
	g.join(world.Newcomer{Name: "Ann", Account: "a"})
	g.join(world.Newcomer{Name: "Bob"})
	g.forget()
	for n, reason := range map[world.Newcomer]fray.Reason{
		{Name: "Cy"}:                fray.ErrFull,
		{Name: "", Account: "a"}:    roster.ErrBadName,
		{Name: "bob", Account: "a"}: roster.ErrNameTaken,
	} {
		_, err := g.Input.Join(n)
		g.refused(err, reason)
	}
	g.want()
	g.wantEffects()
}

func TestASecondLoginReplacesTheFirstEvenOnAFullServer(t *testing.T) {
	g := newGame(t, world.Config{Roster: roster.Config{MaxSlots: 1}})
	ann := world.Newcomer{Name: "Ann", Account: "a"}
	first, second := g.join(ann), g.join(ann)
	g.want("connect Ann", "leave Ann: replaced", "connect Ann")
	g.refused(g.SetTeam(first, 1), fray.ErrUnknown)
	equal(g, "account", g.get(second).Account, "a")
}

func TestALoginThatCannotFinishLeavesTheFirstAlone(t *testing.T) {
	g := newGame(t, world.Config{MaxEventsPerTick: 1})
	ann := world.Newcomer{Name: "Ann", Account: "a"}
	g.join(ann)
	_, err := g.Input.Join(ann)
	g.refused(err, fray.ErrBacklog)
	g.After(0, func() { _, err = g.Input.Join(ann) })
	g.Advance(time.Second)
	g.refused(err, world.ErrNested)
	g.want("connect Ann")
}

func TestAKickedPlayersNameIsFreeForTheNextJoin(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	g.ok(g.Kick(ann, ""))
	g.join(world.Newcomer{Name: "Ann"})
	g.want("leave Ann: kicked", "connect Ann")
}

func TestALeavingPlayerCanBeReadButNotChanged(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	seen := 0
	world.On(g.World, func(world.Event) {
		seen++
		c := g.get(bob)
		equal(g, "Bob", [4]any{c.Name, c.Team, c.Place, c.InWorld()}, [4]any{"Bob", fray.Team(2), at(2), false})
		equal(g, "attackers", g.Combat.Attackers(bob)[0], combat.Assist{Attacker: ann, Amount: 30})
		g.refused(g.Teleport(bob, at(9)), world.ErrLeaving)
		g.ok(g.Kick(bob, "again"))
	})
	g.ok(g.SetTeam(bob, 2), g.hurt(bob, ann, 30), g.Kick(bob, "Go\x1b away"))
	for c := range g.Players() {
		equal(g, "the only player", c.ID, ann)
	}
	g.want("hit Bob by Ann: 30", "leave Bob: kicked")
	equal(g, "events", seen, 2)
	equal(g, "drop", notices[world.DropNotice](g)[0], world.DropNotice{Reason: world.LeaveKicked, Text: "Go away"})
	g.refused(g.Kick(bob, ""), fray.ErrUnknown)
}

func TestAHandlerCanKickAtEachStepOfTheGate(t *testing.T) {
	for _, step := range []string{"connect Ann", "request Ann", "spawn Ann life 1"} {
		g := newGame(t, world.Config{})
		world.On(g.World, func(e world.Event) {
			if g.line(e) == step {
				g.ok(g.Kick(g.Named("Ann"), ""))
			}
		})
		ann := g.join(world.Newcomer{Name: "Ann"})
		_, _, _ = g.Spawns.Spawn(ann, spawn.Order{}), g.Input.RequestSpawn(ann), g.move(ann, 0)
		equal(g, "last events", strings.Join(g.log[len(g.log)-2:], ", "), step+", leave Ann: kicked")
		g.drain()
		equal(g, "what is left", g.Stats(), world.Stats{})
	}
}

func TestTimeoutsInOneTickComeInOrder(t *testing.T) {
	g := newGame(t, world.Config{Spawn: spawn.Config{PreSpawnLimit: time.Minute}})
	g.join(world.Newcomer{Name: "Ann"})
	g.join(world.Newcomer{Name: "Bob"})
	g.Advance(time.Minute)
	g.want("connect Ann", "connect Bob", "leave Ann: timeout", "leave Bob: timeout")
}

func TestEveryCallRefusesSomeoneWhoIsGone(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.ok(g.Input.Leave(ann, world.LeaveQuit))
	equal(g, "the newcomer's slot", g.player("Cy", 0).Slot, ann.Slot)
	for _, err := range []error{
		g.SetTeam(ann, 1), g.Teleport(ann, at(1)), g.SetVirtualWorld(ann, 1), g.SetFrozen(ann, true), g.SetSpeed(ann, 9),
		g.Spawns.Spawn(ann, spawn.Order{}), g.Spawns.Respawn(ann, nil), g.Spawns.Recall(ann),
		g.Combat.Kill(ann), g.Carries.KnockOut(ann, 0), g.Carries.SetGrabbable(ann, false),
		g.Carries.Start(carry.Order{Carrier: bob, Body: ann}), g.NPCs.Destroy(ann), g.NPCs.Walk(ann, fray.Vec3{}, 0),
		g.Chat.Send(ann, world.Line{}), g.Chat.Broadcast(world.Line{From: ann}), g.State.Set(ann, "k", "v"),
		g.Send(world.Message{Player: ann}), g.Input.RequestSpawn(ann), g.move(ann, 1), g.Input.Say(ann, "hi"),
		g.Input.Shoot(combat.Shot{Attacker: ann}), g.fall(ann, 1), g.Input.ReportDeath(combat.DeathReport{Victim: ann}),
	} {
		g.refused(err, fray.ErrUnknown)
	}
	g.want()
	g.wantEffects()
	equal(g, "state", g.State.Get(ann, "k"), "")
}

func TestAFullOutboxRefusesOrdersButNotKicks(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	for range 1 << 16 {
		g.ok(g.Broadcast(world.Message{}))
	}
	_, join := g.Input.Join(world.Newcomer{Name: "Cy"})
	_, create := g.NPCs.Create(world.NPC{})
	for _, err := range []error{join, create, g.SetTeam(ann, 1), g.Broadcast(world.Message{}), g.Carries.SetGrabRules(carry.GrabRules{})} {
		g.refused(err, fray.ErrBacklog)
	}
	g.ok(g.Kick(ann, ""))
	g.want("leave Ann: kicked")
}
