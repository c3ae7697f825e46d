package luaapi_test

import (
	"testing"
	"time"

	"github.com/fray/fray/carry"
	"github.com/fray/fray/luaapi"
	"github.com/fray/fray/world"
)

const traceCarries = `trace("OnPlayerKnockedOut", "OnPlayerWake", "OnPlayerCarry", "OnPlayerCarryStart", "OnPlayerCarryEnd") `

func TestKnockOuts(t *testing.T) {
	g, ann, bob := newDuel(t, traceCarries)
	g.eval("SetPlayerKnockedOut(0, true, 1.5), SetPlayerKnockedOut(1, true), IsPlayerKnockedOut(0)", "true true true", "OnPlayerKnockedOut 0", "OnPlayerKnockedOut 1")
	g.advance(1400 * time.Millisecond)
	g.expect()
	g.advance(time.Minute)
	g.expect("OnPlayerWake 0 woke")
	g.eval("SetPlayerKnockedOut(1, false), SetPlayerKnockedOut(1, false), IsPlayerKnockedOut(1)", "true true false", "OnPlayerWake 1 mode")

	g.eval("SetPlayerKnockedOut(0, true, 1e-30), SetPlayerKnockedOut(1, true, 1e30)", "true true", "OnPlayerKnockedOut 0", "OnPlayerKnockedOut 1")
	g.advance(time.Second)
	g.ok(g.w.Input.Leave(bob, world.LeaveQuit))
	g.expect("OnPlayerWake 0 woke", "OnPlayerWake 1 left")
	g.eval("SetPlayerKnockedOut(0, true, -1)", "false The time must be a number, 0 or more, not -1.")
	g.ok(g.w.Carries.Begin(ann, carry.Riding, 0))
	g.eval("SetPlayerKnockedOut(0, true)", "false They are riding.")
}

func TestCarryingAPlayer(t *testing.T) {
	g, ann, bob := newDuel(t, traceCarries)
	g.eval("SetPlayerPos(1, 8.2, 0, 0), CarryPlayer(0, 1)", "true false Bob is too far away (8.2 m; 6 m at most).")
	g.eval("GetPlayerCarrying(0), GetPlayerCarriedBy(1), IsPlayerCarrying(0), IsPlayerCarried(1)", "nil nil false false")
	g.eval("SetPlayerPos(1, 2, 0, 0), CarryPlayer(0, 1, 3)", "true true", "OnPlayerCarryStart 0 player 1")
	equal(t, g.who(ann).Carry.Speed, 3)
	g.eval("IsPlayerCarrying(0), IsPlayerCarried(0), IsPlayerCarried(1), IsPlayerKnockedOut(1)", "true false true false")
	g.eval("GetPlayerCarriedBy(0), GetPlayerCarrying(0)", "nil player 1")
	g.eval("GetPlayerCarrying(1), GetPlayerCarriedBy(1)", "nil player 0")

	g.eval("StopCarry(1, 5)", "false A position needs x, y and z together.")
	g.eval("StopCarry(1, 4.1, 5, 6, 90)", "true")
	g.advance(5 * time.Second)
	g.expect("OnPlayerCarryEnd 0 player 1 mode 4.1 5 6")
	equal(t, g.who(bob).Place.Heading, 90)
	g.eval("StopCarry(0)", "false They are neither carrying nor carried.")

	g.eval("SetPlayerPos(1, 0, 0, 0), CarryPlayer(0, 1), StopCarry(0, nil, nil, nil, nil, true)", "true true true",
		"OnPlayerCarryStart 0 player 1", "OnPlayerCarryEnd 0 player 1 mode 0 1 0")
}

func TestCarryingAnEntity(t *testing.T) {
	g, _, _ := newDuel(t, traceCarries+"CreateActor(nil, 0, 0, 0)")
	g.eval("CarryEntity(0, 1)", noSuch)
	g.eval("GetEntityCarrier(1000), CarryEntity(0, 1000), GetEntityCarrier(1000)", "nil true player 0", "OnPlayerCarryStart 0 actor 1000")
	g.eval("SetActorHealth(1000, 0)", "true", "OnPlayerCarryEnd 0 actor 1000 target died 0 1 0")
	g.eval("CarryEntity(1, 1000, 1), GetPlayerCarrying(1)", "true corpse 1000", "OnPlayerCarryStart 1 corpse 1000")
	g.eval("DestroyEntity(1000)", "true", "OnPlayerCarryEnd 1 corpse 1000 destroyed 0 1 0")
}

func TestAnActorsCarryAndKnockOutRaiseNoCallback(t *testing.T) {
	g, _, _ := newDuel(t, traceCarries+"CreateActor(nil, 0, 0, 0) CreateActor(nil, 0, 0, 0)")
	g.eval("SetActorKnockedOut(1001, true, 1), IsActorKnockedOut(1001), IsActorKnockedOut(1000)", "true true false")
	g.eval("ActorCarryPlayer(1000, 1), GetPlayerCarriedBy(1)", "true actor 1000")
	g.eval("ActorPutDown(1000, 1, 2, 3, 45)", "true")
	g.advance(5 * time.Second)
	g.eval("IsActorKnockedOut(1001), IsPlayerCarried(1), GetPlayerYaw(1), GetPlayerPos(1)", "false false 45 1 2 3")
	g.eval("ActorCarryEntity(1000, 1001), GetEntityCarrier(1001)", "true actor 1000")
	g.eval("SetActorKnockedOut(1000, true), SetActorKnockedOut(1000, false), GetEntityCarrier(1001)", "true true nil")
}

func TestGrabRules(t *testing.T) {
	g := newGame(t, `function rules() local on, r = GetCarrying() return on, r.range, r.speed, r.corpses, r.players, r.actors end`)
	g.eval("rules()", "false 3 2.4 true true true")
	g.eval(`SetCarrying(true, {range = 2.2, speed = 9, corpses = false, players = true, enabled = "ignored"}), rules()`, "true true 2.2 4 false true true")
	g.eval(`SetCarrying(true, {players = false}), rules()`, "true true 3 2.4 true false true")
	g.eval(`SetCarrying(false, {actors = false}), rules()`, "true false 3 2.4 true true false")
	g.eval(`SetCarrying(true), (SetCarrying(false, {range = -1})), rules()`, "true false true 3 2.4 true true true")
	g.run(`SetCarrying(true, {corpses = 0})`)
	_ = g.failed("bad argument #2 to 'SetCarrying' (field 'corpses': boolean expected, got number)")
}

func TestOnlyFalseRefusesAGrab(t *testing.T) {
	for answer, allowed := range map[string]bool{"false": false, "nil": true, "true": true, "0": true} {
		t.Run(answer, func(t *testing.T) {
			g, ann, bob := newDuel(t, `SetCarrying(true) function OnPlayerCarry(...) print(...) return `+answer+` end`)
			g.ok(g.w.Carries.KnockOut(bob, 0))
			equal(t, g.w.Input.Grab(ann, bob) == nil, allowed)
			g.expect("0 player 1 -1")
		})
	}
}

func TestAGrabNeedsNoCallback(t *testing.T) {
	g, ann, bob := newDuel(t, `SetCarrying(true) trace("OnPlayerCarryStart")`)
	g.ok(g.w.Carries.KnockOut(bob, 0))
	g.ok(g.w.Input.Grab(ann, bob))
	g.expect("OnPlayerCarryStart 0 player 1")
}

func TestTheGrabOfACorpseNamesItsPlayer(t *testing.T) {
	g := newWorld(t, world.Config{CorpseTime: time.Minute})
	g.load(`SetCarrying(true) function OnPlayerCarry(...) print(...) return false end`, luaapi.Config{})
	ann, bob := g.enter("Ann"), g.enter("Bob")
	g.ok(g.w.Combat.Kill(bob))
	grab := func() error { return g.w.Input.Grab(ann, g.w.InSlot(1000)) }
	contains(t, grab(), "denied")
	g.ok(g.w.Input.Leave(bob, world.LeaveQuit))
	g.join("Cat")
	contains(t, grab(), "denied")
	g.expect("0 corpse 1000 1", "0 corpse 1000 -1")

	g.eval("SetEntityCarryable(1000, false)", "true")
	contains(t, grab(), "cannot be picked up")
	g.eval("SetEntityCarryable(1000, true)", "true")
	contains(t, grab(), "denied")
	g.expect("0 corpse 1000 -1")
	g.eval("CarryEntity(0, 1000)", "true")
}

func TestACrawlAndTheTimeLeft(t *testing.T) {
	g, ann, _ := newDuel(t, "CreateActor(nil, 0, 0, 0)")
	g.eval("SetPlayerKnockedOut(0, true, 30, 0.5), SetPlayerKnockedOut(1, true), SetActorKnockedOut(1000, true, 10, 1)", "true true true")
	equal(t, g.who(ann).Crawl, 0.5)
	g.advance(2500 * time.Millisecond)
	g.eval("GetPlayerKnockOutTime(0), GetPlayerKnockOutTime(1), GetActorKnockOutTime(1000), MoveActor(1000, 1, 0, 0)", "27.5 nil 7.5 true")
}

func TestADisconnectCanTellHowThePlayerStood(t *testing.T) {
	g, _, bob := newDuel(t, "function OnPlayerDisconnect(pid) print(GetPlayerParting(pid)) end")
	g.eval("SetPlayerKnockedOut(1, true, 30), CarryPlayer(0, 1), GetPlayerParting(1)", "true true nil")
	g.ok(g.w.Input.Leave(bob, world.LeaveQuit))
	g.expect("true true false 30")
}
